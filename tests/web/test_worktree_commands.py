import json
import subprocess
import sys

import pytest

from tests.support.checkouts import Worker, branch_off, git, init_repository, needs_git
from tests.support.product import LIBRARY, ROOT, Product, command_environment, lay_files, observe, run_command

pytestmark = needs_git


@pytest.fixture
def project(home):
    return init_repository(lay_files(home / "library", LIBRARY))


@pytest.fixture
def product(project):
    running = Product(project)
    yield running
    running.stop()


def test_commands_mean_the_worktree_that_they_run_in(home, project):
    good, bad = branch_off(home, project, "fines"), branch_off(home, project, "limits")
    with good.turn("Try a scratch module"):
        good.create("library/scratch.py", "TRIAL = 1\n")
    with good.turn("Charge fines"):
        good.remove("library/scratch.py")
        good.create("library/fines.py", "DAILY_FINE = 2\n")
        good.run("pytest -q", "2 passed in 0.1s")
    with bad.turn("Limit loans"):
        bad.create("library/limits.py", "MOST_LOANS = 3\n")
        bad.run("pytest -q", "1 failed, 1 passed in 0.1s", 1)
    observe(project)
    inside = good.folder / "library"
    assert [run_command("check", cwd=folder).returncode for folder in (inside, bad.folder, project)] == [0, 1, 0]
    assert json.loads(run_command("check", "--json", cwd=bad.folder).stdout)["checks"][0]["outcome"] == "failed"
    assert "Charge fines" in run_command("brief", cwd=inside).stdout
    assert "Charge fines" in run_command("why", "library/fines.py:1", cwd=inside).stdout
    assert "DAILY_FINE" in run_command("context", "read", "library/fines.py", cwd=inside).stdout
    report = run_command("report", cwd=inside).stdout
    assert report == run_command("report", "--branch", "fines", cwd=project).stdout
    assert report.startswith("## Charge fines\n\n1 file changed against `main`, +1 -0. 1 file not committed yet.")
    assert "- Tests passed: `pytest -q`\n- Not run: build, lint, types\n" in report
    assert "scratch" not in report
    in_hook = command_environment() | {"GIT_DIR": str(project / ".git"), "GIT_WORK_TREE": str(project)}
    hook = subprocess.run([sys.executable, ROOT / "server.py", "check"], cwd=bad.folder, env=in_hook, check=False)
    assert hook.returncode == 1


def test_a_file_of_a_worktree_opens_from_there(home, project, product):
    work = branch_off(home, project, "fines")
    with work.turn("Charge fines"):
        work.create("library/fines.py", "DAILY_FINE = 2\n")
    lay_files(work.folder, {".env": "A=1\n"})
    product.settle()
    assert product.get("/api/file_guide", file="library/fines.py")["worktree"] == str(work.folder.resolve())
    assert product.get("/api/file_guide", file="library/app.py")["worktree"] is None
    assert product.get("/api/why", file="library/fines.py")["lines"] == [product.events()[0]["event_id"]]
    assert [product.try_get("/api/why", file=name)[0] for name in (".env", "../fines/library/fines.py")] == [403, 403]
    assert product.get("/api/change/description", branch="fines")["title"] == "Charge fines"


def test_the_users_commits_and_squashes_lead_to_their_turns(home, project, product):
    def commits():
        return [[(one["subject"], one["tied_by"]) for one in event["commits"]] for event in product.settle().events()]

    work = Worker(home, project)
    with work.turn("Charge fines"):
        work.create("library/fines.py", "DAILY_FINE = 2\n")
    git(project, "add", "-A")
    git(project, "commit", "-m", "Fines")
    with work.turn("Limit loans"):
        work.create("library/limits.py", "MOST_LOANS = 3\n")
        work.commit("Limits")
    assert commits() == [[("Fines", "lines")], [("Limits", "log")]]
    git(project, "commit", "--amend", "-m", "Limits", "-m", "With a body")
    assert commits() == [[("Fines", "lines")], [("Limits", "log")]]
    assert product.events()[1]["commits"][0]["sha"] == git(project, "rev-parse", "HEAD").strip()
    git(project, "reset", "--soft", "HEAD~2")
    git(project, "commit", "-m", "Both")
    assert commits() == [[("Both", "lines")], [("Limits", "log"), ("Both", "lines")]]


def test_a_commit_that_only_moves_or_indents_the_lines_of_a_turn_is_not_tied_to_it(home, project, product):
    work = Worker(home, project)
    with work.turn("Charge fines"):
        work.create("library/fines.py", "DAILY_FINE = 2\nMOST_FINE = 20\n")
        work.commit("Fines")
    lay_files(project, {"library/fines.py": "class Rates:\n    DAILY_FINE = 2\n    MOST_FINE = 20\n"})
    git(project, "commit", "-am", "Mine")
    assert [one["subject"] for one in product.settle().events()[0]["commits"]] == ["Fines"]


def test_every_turn_that_amended_a_commit_leads_to_its_last_form(home, project, product):
    work = Worker(home, project)
    with work.turn("Limit loans"):
        work.create("library/limits.py", "MOST_LOANS = 3\n")
        work.commit("Limits")
    with work.turn("Allow four"):
        work.change("library/limits.py", "3", "4")
        work.run("git commit -a --amend --no-edit", git(project, "commit", "-a", "--amend", "--no-edit"))
    product.settle()
    git(project, "commit", "--amend", "-m", "Limits", "-m", "With a body")
    head = git(project, "rev-parse", "HEAD").strip()
    assert [[one["sha"] for one in event["commits"]] for event in product.settle().events()] == [[head], [head]]
