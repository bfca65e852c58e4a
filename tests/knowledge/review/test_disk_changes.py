import pytest

from knowledge.review.disk_changes import sole_turn
from knowledge.store.disk_evidence import TurnTime
from snapshot.disk_poller import DiskPoller
from tests.support.checkouts import branch_off, git, init_repository, needs_git
from tests.support.logs import ClaudeLog
from tests.support.product import age, lay_files


@pytest.fixture(autouse=True)
def no_probe(monkeypatch):
    """The tests ask for each scan. One that came by itself while git is at work would leave the changes out."""
    monkeypatch.setattr(DiskPoller, "changed", lambda _: False)


@pytest.fixture
def product(start, project):
    return start(project)


def files(product):
    """After a scan: for each prompt, its files with their status and evidence."""
    product.settle().observer.map_job.expect_change(product.project)
    events = product.settle().events()
    return {e["request_text"]: [(f["path"], f["status"], f["evidence"]) for f in e["files"]] for e in events}


def test_files_join_the_one_running_turn_and_raise_no_finding(agent, project, product):
    agent.prompt("format")
    agent.passes()
    product.settle()
    lay_files(project, {"library/shelf.py": "from library import app\n", "library/made.py": "", "library/tmp.py": ""})
    (project / "tests/test_loans.py").unlink()
    assert ("library/tmp.py", "added", "disk") in files(product)["format"]
    (project / "library/tmp.py").unlink()
    agent.reply("All tests pass.")
    joined = [
        ("library/made.py", "added", "disk"),
        ("library/shelf.py", "modified", "disk"),
        ("tests/test_loans.py", "deleted", "disk"),
    ]
    assert files(product) == {"format": joined}
    assert product.events()[0]["findings"] == []


def test_a_change_in_the_tick_that_ended_a_turn_is_its_own():
    turn = TurnTime(1, "a", 1798192430.0, 1798192437.1929064)
    assert [sole_turn([turn], at) for at in (1798192437.1929066, 1798192437.2)] == [turn, None]


def test_nothing_joins_when_no_turn_or_two_are_running(agent, project, product, home):
    lay_files(project, {"library/before.py": ""})
    files(product)
    agent.prompt("one")
    ClaudeLog(home, project).prompt("two")
    product.settle()
    lay_files(project, {"library/during.py": ""})
    assert files(product) == {"one": [], "two": []}


def test_the_log_outranks_the_disk(agent, project, product):
    agent.prompt("work")
    product.settle()
    lay_files(project, {"library/kept.py": "", "library/scratch.py": ""})
    files(product)
    agent.write("library/kept.py")
    agent.write("library/scratch.py")
    agent.remove("library/scratch.py")
    assert files(product) == {"work": [("library/kept.py", "added", "tool")]}


@needs_git
def test_a_branch_switch_is_not_the_agents_work_but_a_commit_hides_nothing(agent, project, start):
    init_repository(project)
    git(project, "switch", "-c", "other")
    lay_files(project, {"library/other.py": "", "library/shelf.py": ""})
    git(project, "add", ".")
    git(project, "commit", "-m", "Two")
    age(project / ".git/logs/refs", 60)  # made within a tick of the first scan, it would count as a use of the stash
    agent.prompt("work")
    product = start(project)
    lay_files(project, {"README.md": "Formatted\n"})
    git(project, "commit", "-am", "Three")
    assert files(product) == {"work": [("README.md", "modified", "disk")]}
    git(project, "switch", "main")
    assert files(product) == {"work": [("README.md", "modified", "disk")]}


@needs_git
@pytest.mark.parametrize("verb", ["pop", "apply"])
def test_what_comes_out_of_the_stash_is_not_the_agents_work(agent, project, start, verb):
    init_repository(project)
    lay_files(project, {"README.md": "Half done\n"})
    git(project, "stash")
    agent.prompt("work")
    product = start(project)
    git(project, "stash", verb)
    assert files(product) == {"work": []}


@needs_git
def test_a_turn_in_a_worktree_gets_no_change_of_the_projects_own_folder(home, project, start):
    branch_off(home, init_repository(project), "fines").prompt("work")
    age(project / ".git/logs/refs", 60)
    product = start(project)
    lay_files(project, {"README.md": "The user's own words\n"})
    assert files(product) == {"work": []}
