from contextlib import closing
from datetime import UTC, datetime

import pytest

from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from tests.support.logs import ClaudeLog
from tests.support.product import age, lay_files, observe

PARTS = {"web": "checkout", "checkout": "storage", "payments": "storage", "storage": None}


@pytest.fixture
def project(home):
    """Four packages. Only the file `a` of each imports anything."""
    body = "".join(f"\n\ndef step_{number}():\n    return {number}\n" for number in range(5))
    files = {f"{part}/{name}.py": f"# {name}\n{body}" for part in PARTS for name in ("__init__", "a", "b", "c")}
    files |= {f"{part}/a.py": f"# a\nimport {used}.a\n{body}" for part, used in PARTS.items() if used}
    return lay_files(home / "shop", files | {"tests/test_b.py": "import checkout.b\n", "requirements.txt": "flask\n"})


def add_import(agent, path, module):
    header = f"# {path[-4]}\n"
    agent.replace(path, header, f"{header}import {module}\n")


def pairs(listed):
    return [(each["from"], each["to"]) for each in listed]


def test_a_dependency_is_new_only_in_the_turn_that_first_made_it(agent):
    with agent.turn("first"):
        add_import(agent, "checkout/b.py", "payments.b")
    with agent.turn("second"):
        add_import(agent, "checkout/c.py", "payments.c")
        add_import(agent, "web/b.py", "web.c")
        agent.replace("web/b.py", "import web.c\n", "")
    with agent.turn("undo"):
        agent.replace("checkout/b.py", "import payments.b\n", "")
    first, second, undo = (event.impact for event in agent.events())
    assert (first.components, pairs(first.dependencies_added)) == (["checkout"], [("checkout", "payments")])
    assert pairs(second.imports_added) == [("checkout/c.py", "payments/c.py")]
    assert (second.imports_removed, second.dependencies_added) == ([], [])
    assert pairs(undo.imports_removed) == [("checkout/b.py", "payments/b.py")]
    assert agent.findings() == {}


def test_components_can_form_a_cycle_that_no_files_do(agent):
    with agent.turn("close"):
        add_import(agent, "storage/b.py", "checkout.c")
    [finding] = agent.events()[0].findings
    assert [part["id"] for part in finding.evidence["components"]] == ["storage", "checkout", "storage"]
    assert pairs(finding.evidence["imports"]) == [("storage/b.py", "checkout/c.py"), ("checkout/a.py", "storage/a.py")]
    with agent.turn("open"):
        agent.replace("storage/b.py", "import checkout.c\n", "")
    assert agent.findings() == {"close": ["new_cycle < open"]}


def test_no_component_is_guessed_for_a_file_gone_from_a_folder_of_several(home):
    flat = lay_files(home / "flat", {f"{name}.py": "def run():\n    pass\n" for name in ("cart", "tax", "stock")})
    with ClaudeLog(home, flat).turn("Remove it") as log:
        log.run("rm legacy.py")
    assert observe(flat)[0].impact.components == []


def test_symbols_packages_and_the_component_of_a_deleted_file(agent):
    with agent.turn("work"):
        agent.replace("web/b.py", "def step_1():", "def first_step():")
        agent.replace("requirements.txt", "flask\n", "flask\nrequests>=2\n")
        agent.run("npm install -D vitest@2 @types/node && npm i -g serve && uv add --group dev 'httpx>=0.2'")
        agent.remove("payments/c.py")
    impact = agent.events()[0].impact
    assert sorted(impact.symbols["web/b.py"]) == ["first_step", "step_1"]
    assert impact.packages_added == ["requests", "vitest", "@types/node", "httpx"]
    assert {"payments", "web"} <= set(impact.components)


def test_an_import_in_an_overwritten_file_is_unsure_in_history_and_sure_when_watched(agent, project, monkeypatch):
    """The jobs run on this thread, since the outcome rests on the review coming before the next scan."""
    with agent.turn("before"):
        agent.overwrite("web/b.py", "import payments.b\n")
    with closing(Store()) as store:
        observer = Observer(store)
        name = observer.track(str(project))
        observer.scheduler.drain("map")
        observer.catch_up()
        monkeypatch.setattr("tests.support.logs.next_time", lambda: datetime.now(UTC).isoformat())
        with agent.turn("watched"):
            agent.overwrite("checkout/a.py", "import checkout.b\n")
        age(agent.path, -1)  # file times lag the clock, and this one must be later than the scan
        observer.catch_up()
        observer.scheduler.drain("map", "review")
        assert observer.maps.current(name).graph.imports["checkout/a.py"] == ("checkout/b.py",)
    before, watched = (event.impact for event in agent.events())
    assert before.imports_added == [{"from": "web/b.py", "to": "payments/b.py", "line": 1, "unsure": True}]
    assert before.dependencies_added == []
    assert watched.imports_added == [{"from": "checkout/a.py", "to": "checkout/b.py", "line": 1}]
    assert pairs(watched.imports_removed) == [("checkout/a.py", "storage/a.py")]


def test_reach_and_the_history_of_the_architecture_name_the_right_turn(agent, project, start, monkeypatch):
    product = start(project)
    monkeypatch.setattr("tests.support.logs.next_time", lambda: datetime.now(UTC).isoformat())
    with agent.turn("reword"):
        agent.replace("checkout/b.py", "return 1", "return -1")
    with agent.turn("depend"):
        add_import(agent, "checkout/b.py", "payments.b")
    event_id = product.settle().events()[0]["event_id"]
    reach = product.get("/api/event", event_id=event_id)["impact"]["reach"]
    assert reach == {"files": ["tests/test_b.py"], "total": 1, "tests": 1}
    changes = product.get("/api/architecture/changes", **{"from": 1, "to": 2})
    assert [(turn["request_text"], turn["files"]) for turn in changes["turns"]] == [("depend", ["checkout/b.py"])]
