"""The record of checks, and each turn's branch."""

from contextlib import closing

import pytest

from knowledge.review.checks.standing import standing
from knowledge.review.checks.wording import summary
from knowledge.store import Store, event_content
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.product import lay_files
from tests.support.repositories import add_worktree, make_repository

RED, GREEN = "1 failed, 3 passed in 0.1s", "4 passed in 0.1s"


def by_prompt(agent):
    return {event.request_text: event for event in agent.events()}


def told(event):
    return [(check.command, check.outcome, check.stale) for check in event.checks]


def test_only_a_covering_pass_ends_a_failure_within_a_turn(agent):
    with agent.turn("narrow"):
        agent.fails()
        agent.passes("pytest tests/test_a.py")
    with agent.turn("wide"):
        agent.fails("pytest tests/test_a.py")
        agent.passes()
    with agent.turn("hidden"):
        agent.fails()
        agent.run("pytest -q | tail -0")
    events = by_prompt(agent)
    assert told(events["narrow"]) == [("pytest -q", "failed", False), ("pytest tests/test_a.py", "passed", False)]
    assert (events["narrow"].tests, summary(events["narrow"].checks)) == ("passed", "tests failed")
    assert told(events["wide"]) == [("pytest -q", "passed", False)]
    assert told(events["hidden"]) == [("pytest -q", "failed", False)]
    assert [command["check"] for command in events["hidden"].commands] == ["failed", "unknown"]


@pytest.mark.parametrize(
    ("branch", "command", "stands"),
    [("tax", "pytest", False), (None, "pytest", False), ("main", "pytest", True), ("tax", "cd api && pytest", True)],
)
def test_a_failure_stands_until_any_session_covers_it(agent, home, project, branch, command, stands):
    agent.fields["gitBranch"] = "tax"
    with agent.turn("first"):
        agent.fails()
    with ClaudeLog(home, project, gitBranch=branch).turn("second") as other:
        other.run(command, GREEN)
    events = by_prompt(agent)
    [check] = events["first"].checks
    assert (check.stands, check.covered_by) == (stands, None if stands else events["second"].event_id)


@pytest.mark.parametrize(
    ("name", "new", "is_stale"),
    [
        ("api/a.py", "x = 2", True),
        ("api/a.py", "x = 1  # why", False),
        ("api/a.md", "x = 2", False),
        ("web/a.py", "x = 2", False),
    ],
)
def test_only_code_in_its_scope_makes_a_result_stale(agent, project, name, new, is_stale):
    lay_files(project, {name: "x = 1\n"})
    with agent.turn("go"):
        agent.passes("cd api && pytest")
        agent.replace(name, "x = 1", new)
    assert told(agent.events()[0]) == [("pytest", "passed", is_stale)]


def test_a_run_under_a_stash_is_no_result(agent):
    with agent.turn("go"):
        agent.create("a.py", "x = 1\n")
        agent.passes()
        agent.run("git stash && pytest -q; git stash pop", RED)
    assert told(agent.events()[0]) == [("pytest -q", "passed", False)]


def test_what_stands_now_follows_later_turns(agent, home, project):
    agent.fields["gitBranch"] = "tax"
    with agent.turn("check"):
        agent.fails("cd api && pytest")
        agent.passes("cd web && pytest")
    with ClaudeLog(home, project, gitBranch="tax").turn("edit") as other:
        other.write("web/a.py")
    with ClaudeLog(home, project, gitBranch="main").turn("elsewhere") as other:
        other.write("api/a.py")
        other.run("pytest", GREEN)
    agent.events()
    with closing(Store()) as store, store.read() as db:
        for wanted in ({"branch": "tax"}, {"session": agent.session}):
            results = standing(db, str(project), **wanted)
            assert [(each.check.folder, each.check.run.outcome, each.edited_since) for each in results] == [
                ("api", "failed", ()),
                ("web", "passed", ("web/a.py",)),
            ]


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "branch"),
    [
        ("git checkout -qb tax", "", 0, "tax"),
        ("git switch -", "Switched to branch 'tax'", 0, "tax"),
        ("git switch -q tax", "", 0, "tax"),
        ("git commit -am 'Add tax'", "[tax 1a2b3c4] Add tax", 0, "tax"),
        ("git checkout 1a2b3c4", "HEAD is now at 1a2b3c4 Start", 0, None),
        ("git switch tax", "fatal: invalid reference: tax", 128, "main"),
        ("git checkout a.py", "Updated 1 path from the index", 0, "main"),
        ("git -C /elsewhere switch tax", "Switched to branch 'tax'", 0, "main"),
        ("grep 'git switch' notes.txt", "Switched to branch 'tax'", 0, "main"),
    ],
)
def test_commands_outrank_a_log_that_lags(agent, command, output, exit_code, branch):
    agent.fields["gitBranch"] = "main"
    with agent.turn("switch"):
        agent.run(command, output, exit_code)
    with agent.turn("go on"):
        pass
    assert [event.branch for event in agent.events()] == [branch, branch]


def test_a_new_branch_takes_the_turns_failure_along(agent):
    agent.fields["gitBranch"] = "main"
    with agent.turn("go"):
        agent.fails()
        agent.run("git switch -c tax && pytest -q", GREEN)
    assert told(agent.events()[0]) == [("pytest -q", "passed", False)]


def test_work_in_a_worktree_belongs_to_it(agent, home, project):
    make_repository(project)
    add_worktree(project, home / "tax")
    agent.fields["gitBranch"] = "main"
    with agent.turn("fail"):
        agent.fails()
    with agent.turn("there"):
        agent.run(f"git worktree add -b tax {home / 'tax'}")
        agent.write(home / "tax/a.py")
        agent.passes(f"cd {home / 'tax'} && pytest -q")
    events = by_prompt(agent)
    assert (events["there"].branch, events["there"].worktree) == ("tax", (home / "tax").as_posix())
    assert (events["fail"].branch, events["fail"].worktree, events["fail"].checks[0].stands) == ("main", None, True)


@pytest.mark.parametrize(("live_seconds", "branch"), [(10**6, "now"), (0, "at-start")])
def test_only_a_live_turn_goes_by_head(agent, home, project, monkeypatch, live_seconds, branch):
    monkeypatch.setattr(event_content, "_LIVE_SECONDS", live_seconds)
    lay_files(project, {".git/HEAD": "ref: refs/heads/now\n"})
    with CodexLog(home, project, git={"branch": "at-start"}).turn("go") as log:
        log.add("a.py")
        agent.events()
        monkeypatch.setattr(event_content, "_LIVE_SECONDS", 0)
        lay_files(project, {".git/HEAD": "ref: refs/heads/later\n"})
    assert agent.events()[0].branch == branch


def test_the_branch_of_another_repository_is_not_the_projects(agent, home, project):
    lay_files(project, {".git/HEAD": "ref: refs/heads/main\n", "vendor/lib/.git": "gitdir: ../../.git/modules/lib\n"})
    with ClaudeLog(home, project.parent, gitBranch="workspace").turn("go") as log:
        log.write(project / "a.py")
        log.run(f"cd {project}/vendor/lib && git switch -c fix", "Switched to a new branch 'fix'")
    assert agent.events()[0].branch is None


@pytest.mark.parametrize(("rest", "outcome"), [("", "passed"), (" --no-verify", "failed"), (" | tail -0", "failed")])
def test_a_commit_that_goes_through_ends_its_hooks_failure(agent, rest, outcome):
    with agent.turn("go"):
        agent.run("git commit -am 'Add tax'", RED, 1)
        agent.run(f"git commit -qam 'Add tax; round'{rest}")
    assert told(agent.events()[0]) == [("git commit", outcome, False)]


@pytest.mark.parametrize(
    ("fetched", "checks", "findings"),
    [
        ({"task": {"task_id": "b1", "status": "completed", "exitCode": 0, "output": GREEN}}, ["passed"], []),
        ({"shellId": "b1", "status": "failed", "exitCode": 1, "stdout": RED}, ["failed"], ["claim_contradicted"]),
        ({"task": {"task_id": "b1", "status": "running", "exitCode": None, "output": ""}}, [], []),
    ],
)
def test_a_run_in_the_background_counts_once_its_end_is_fetched(agent, fetched, checks, findings):
    with agent.turn("go", "All tests pass."):
        agent.create("a.py", "x = 1\n")
        agent.answer(agent.ask("Bash", command="pytest", run_in_background=True), "", {"backgroundTaskId": "b1"})
        agent.events()  # the log is put down and taken up again
        agent.answer(agent.ask("TaskOutput", task_id="b1"), "", fetched)
    [event] = agent.events()
    assert ([check.outcome for check in event.checks], [each.kind for each in event.findings]) == (checks, findings)


def test_a_pull_request_outlasts_a_restart_in_its_turn(agent):
    agent.prompt("Open it")
    agent.run("gh pr create --fill", "https://example.org/a/b/pull/7")
    agent.events()
    agent.reply()
    assert agent.events()[0].pull_request == "https://example.org/a/b/pull/7"
