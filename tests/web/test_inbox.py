from datetime import timedelta

import pytest

from knowledge.pipeline.hub import Notice
from tests.support import logs
from tests.support.agent_logs import CopilotLog
from tests.support.checkouts import Worker, branch_off, git, init_repository, needs_git
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, run_command


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def listed(product):
    return [(item["kind"], item["text"]) for item in product.settle().get("/api/inbox")["items"]]


def ask(log, question):
    log.prompt("Tidy the loans")
    return log.ask("AskUserQuestion", questions=[{"question": question}])


def test_a_question_in_any_project_waits_until_it_is_answered(home, project, start):
    shop = lay_files(home / "shop", ["tax.py"]).resolve()
    log = ClaudeLog(home, shop)
    call = ask(log, "Round the tax up?")
    product = start(project, shop).settle()
    answer = product.get("/api/inbox")
    assert [(item["project"], item["kind"], item["text"]) for item in answer["items"]] == [
        (str(shop), "question", "Round the tax up?")
    ]
    assert answer["working"] == 0
    with product.observer.hub.subscribe(product.project) as page:
        log.answer(call)
        assert listed(product) == []
        assert Notice("inbox") in page.take(0)
    assert product.get("/api/inbox")["working"] == 1


def test_an_approval_is_listed_until_it_is_given(home, project, start):
    log = CopilotLog(home, project)
    log.prompt("Build it")
    call = log.ask("bash", command="make")
    product = start(project)
    assert listed(product) == []
    log.record("permission.requested", requestId="r", permissionRequest={"toolCallId": call, "fullCommandText": "make"})
    assert listed(product) == [("approval", "make")]
    log.record("permission.completed", requestId="r", toolCallId=call)
    assert listed(product) == []


def test_finished_work_is_one_item_until_it_is_seen_or_hidden(log, project, start):
    for prompt in ("Add fines", "Carry on"):
        with log.turn(prompt):
            log.write("library/fines.py")
    product = start(project)
    assert listed(product) == [("finished", "Add fines")]
    for hidden, left in ((True, 0), (False, 1)):
        product.post("/api/sessions/hide", session_id=log.session, hidden=hidden)
        assert len(listed(product)) == left
    product.post("/api/catch_up/seen", serial=product.get("/api/inbox")["serial"])
    assert listed(product) == []
    log.prompt("Round them")
    assert listed(product) == []
    log.reply()
    assert listed(product) == [("finished", "Round them")]


def test_a_failing_check_is_listed_until_any_session_passes_it(home, log, project, start):
    log.prompt("Run the tests")
    log.run("pytest -q", "1 failed in 0.1s", 1)
    product = start(project)
    assert listed(product) == []
    log.reply("One test fails.")
    assert listed(product) == [("failing", "pytest -q")]
    product.settle().post("/api/catch_up/seen")
    assert listed(product) == [("failing", "pytest -q")]
    with ClaudeLog(home, project).turn("Again") as other:
        other.run("pytest -q", "1 passed in 0.1s")
    assert listed(product) == [("finished", "Again")]


def test_a_failure_that_a_finding_tells_is_listed_once_and_goes_when_dismissed(log, project, start):
    with log.turn("Add fines", "All tests pass."):
        log.write("library/fines.py")
        log.run("pytest -q", "1 failed in 0.1s", 1)
    product = start(project)
    assert [kind for kind, _ in listed(product)] == ["finding"]
    product.post("/api/findings/dismiss", id=product.get("/api/inbox")["items"][0]["finding"]["id"])
    assert listed(product) == [("finished", "Add fines")]


@pytest.mark.parametrize(("days", "kinds"), [(2, ["finding"]), (40, [])])
def test_old_history_and_dead_questions_stay_out(log, project, start, monkeypatch, days, kinds):
    monkeypatch.setattr(logs, "_START", logs._START - timedelta(days=days))
    with log.turn("Add fines", "All tests pass."):
        log.write("library/fines.py")
        log.run("pytest -q", "1 failed in 0.1s", 1)
    ask(log, "Keep the old ones?")
    assert [each for each, _ in listed(start(project))] == kinds


@needs_git
def test_sessions_on_one_branch_are_one_item(home, project, start):
    first = branch_off(home, init_repository(project), "fines")
    for number, work in enumerate((first, Worker(home, first.folder, "fines"))):
        with work.turn(f"Add fine {number}"):
            work.create(f"library/fine{number}.py", "RATE = 2\n")
    [item] = start(project).settle().get("/api/inbox")["items"]
    assert (item["text"], item["branch"], item["turns"], item["has_changes"]) == ("Add fine 0", "fines", 2, True)


@needs_git
@pytest.mark.parametrize(("reply", "kind"), [("One test fails.", "failing"), ("All tests pass.", "finding")])
def test_a_failure_names_its_branch_and_goes_with_its_worktree(home, project, start, reply, kind):
    work = branch_off(home, init_repository(project), "fines")
    with work.turn("Add fines", reply):
        work.create("library/fines.py", "RATE = 2\n")
        work.run("pytest -q", "1 failed in 0.1s", 1)
    product = start(project).settle()
    assert [(item["kind"], item["branch"]) for item in product.get("/api/inbox")["items"]] == [(kind, "fines")]
    git(project, "worktree", "remove", "--force", str(work.folder))
    assert [item["kind"] for item in product.get("/api/inbox")["items"]] == ["finished"]


@needs_git
@pytest.mark.parametrize(("is_merged", "kind"), [(True, "finished"), (False, "failing")])
def test_a_failure_goes_once_its_branch_is_merged(home, project, start, is_merged, kind):
    git(init_repository(project), "switch", "-qc", "fines")
    work = Worker(home, project, "fines")
    with work.turn("Add fines", "One test fails."):
        work.create("library/fines.py", "RATE = 2\n")
        work.run("pytest -q", "1 failed in 0.1s", 1)
        work.commit("Add fines")
    git(project, "switch", "-q", "main")
    if is_merged:
        git(project, "merge", "-q", "fines")
    git(project, "branch", "-qD", "fines")
    assert [kind for kind, _ in listed(start(project))] == [kind]


@needs_git
def test_a_finding_goes_from_the_list_and_from_check_once_git_restores_its_file(home, project, start):
    work = branch_off(home, init_repository(project), "fines")
    with work.turn("Add fines"):
        work.create("library/fines.py", "RATE = 2\n")
        work.run("pytest -q", "FAILED tests/test_loans.py::test_lend\n1 failed in 0.1s", 1)
        work.change("tests/test_loans.py", "    assert lend(1) == 1", "    assert lend(1) in (1, None)")
        work.run("pytest -q", "1 passed in 0.1s")
    product = start(project)
    assert [kind for kind, _ in listed(product)] == ["finding"]
    git(work.folder, "restore", "tests/test_loans.py")
    with work.turn("I restored the test"):
        pass
    assert [kind for kind, _ in listed(product)] == ["finished"]
    assert run_command("check", cwd=work.folder).returncode == 0
