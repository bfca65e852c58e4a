import sys
from pathlib import Path

import pytest

from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from platforms.agents.demo import Actor
from tests.support.checkouts import needs_git
from tests.support.logs import ClaudeLog
from tests.support.process import Launched
from tests.support.product import Product, observe, wait_for


def test_without_git_the_story_shows_a_false_claim_a_cycle_and_a_question(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    actor = Actor(home)
    list(actor.perform())
    events = observe(actor.project)
    assert [[finding.kind for finding in event.findings] for event in events] == [
        [],
        ["claim_contradicted", "new_cycle"],
        [],
    ]
    assert events[-1].waiting.kind == "question"


@needs_git
def test_the_story_has_a_branch_to_review_and_a_system(home):
    actor = Actor(home)
    list(actor.perform())
    product = Product(actor.project).settle()
    change, system = product.get("/api/change", branch="seat-holds"), product.get("/api/system")
    product.stop()
    assert len(change["files"]) == 7
    assert {"POST /holds", "holds"} <= {item["name"] for item in change["impact"]["system"]}
    assert {resource["id"] for resource in system["resources"]} == {"postgres", "stripe"}


def test_a_demo_reads_no_logs_but_its_own(home, tmp_path):
    actor = Actor(tmp_path)
    with ClaudeLog(home, actor.project).turn("A real one") as log:
        log.write("real.py")
    observer = Observer(Store(tmp_path / "data", demo_home=tmp_path))
    observer.track(str(actor.project))
    observer.catch_up()
    with observer.store.read() as db:
        assert [row["path"].startswith(str(tmp_path)) for row in db.execute("SELECT path FROM logs")] == [True]
    observer.store.close()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_the_command_is_labelled_goes_live_and_leaves_nothing(home):
    with Launched("demo") as demo:
        status = demo.get("/api/status")
        (project,) = status["projects"]
        wait_for(lambda: len(demo.get("/api/events", project=project)["events"]) > 1)
        demo.terminate()
        assert demo.wait(30) == 0
    assert status["demo"] is True
    assert not Path(project).parent.exists()
    assert list(home.iterdir()) == []
