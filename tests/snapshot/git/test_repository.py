import os
import select
import subprocess
import sys

import pytest

from snapshot.git import runner
from snapshot.git.moves import remote_default_branch
from snapshot.git.repository import Repository
from snapshot.git.runner import GitError, run_git
from tests.support.checkouts import git, init_repository, needs_git
from tests.support.process import Launched
from tests.support.product import lay_files

pytestmark = needs_git
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe and a shell script")


def commit(folder, subject):
    git(folder, "commit", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "HEAD").strip()


def test_branches_worktrees_and_commits(project, home):
    init_repository(project)
    base = commit(project, "Base")
    git(project, "worktree", "add", "-b", "fix/税", str(home / "fix"))
    git(project, "worktree", "add", "--detach", str(home / "loose"))
    tip = commit(home / "fix", "Mend the 税")
    commit(project, "Main moves on")
    repository = Repository.find(project / "library")
    refs = repository.refs()
    assert (sorted(refs.branches), refs.default) == (["fix/税", "main"], "main")
    assert [(each.folder, each.branch) for each in repository.worktrees()] == [
        (project / "library", "main"),
        (home / "fix/library", "fix/税"),
        (home / "loose/library", None),
    ]
    assert repository.merge_base(tip, *refs.default_tips) == base
    assert [(each.subject, each.parents) for each in repository.commits(tip, exclude=[base])] == [
        ("Mend the 税", (base,))
    ]
    assert [repository.resolve(name) for name in (tip[:8], "nothing", "--all", "^main")] == [tip, None, None, None]
    assert [repository.commit_at(tip, moment) for moment in (86_400, 4_000_000_000)] == [None, tip]


def test_a_default_branch_of_any_name(project, home):
    git(project, "init", "-b", "stable")
    commit(project, "One")
    git(project, "switch", "-c", "feature")
    commit(project, "Two")
    assert Repository.find(project).refs().default == "stable"
    git(project, "switch", "stable")
    git(home, "clone", str(project), "copy")
    git(home / "copy", "worktree", "add", "-b", "main", str(home / "linked"))
    assert Repository.find(home / "copy").refs().default == "stable"
    assert remote_default_branch(home / "linked") == "stable"


def test_a_shallow_clone_may_have_no_merge_base(project, home):
    git(init_repository(project), "branch", "old")
    commit(project, "Two")
    git(home, "clone", "--depth=1", "--no-single-branch", project.as_uri(), "shallow")
    assert Repository.find(home / "shallow").merge_base("origin/old", "main") is None


def test_there_is_no_repository_when_git_is_absent_or_refuses(project, monkeypatch):
    assert Repository.find(project) is None
    lay_files(init_repository(project), {"library/.git/HEAD": "nonsense"})
    assert Repository.find(project / "library") is None
    monkeypatch.setenv("PATH", "")
    assert Repository.find(project) is None


@pytest.mark.parametrize("command", ["status", "diff", "config a.b c", "worktree prune", "cat-file --filters"])
def test_only_commands_that_read_are_run(project, command):
    with pytest.raises(ValueError, match="not known to be read-only"):
        run_git(project, *command.split())


@posix_only
def test_a_call_that_hangs_is_ended(project, monkeypatch):
    git(init_repository(project), "config", "include.path", "pipe")
    os.mkfifo(project / ".git/pipe")
    monkeypatch.setattr(runner, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(GitError, match="gave no answer"):
        run_git(project, "rev-parse", "HEAD")


@posix_only
def test_git_ends_with_the_server(project, home):
    os.mkfifo(home / "alive")
    lay_files(home, {"bin/git": f"#!/bin/sh\nexec 3>{home}/alive\necho started >&3\nexec sleep 60\n"})
    (home / "bin/git").chmod(0o755)
    init_repository(project)
    with Launched("--project", project, PATH=f"{home}/bin:{os.defpath}") as server:
        alive = os.open(home / "alive", os.O_RDONLY | os.O_NONBLOCK)
        assert next_read(alive) == b"started\n"
        server.terminate()
        assert next_read(alive) == b""  # the pipe closes when its last writer has ended
        os.close(alive)


def next_read(pipe):
    return os.read(pipe, 100) if select.select([pipe], [], [], 10)[0] else None


def test_refs_kept_in_a_reftable(project, home):
    if "ref-format" not in subprocess.run(["git", "init", "-h"], capture_output=True, text=True).stdout:
        pytest.skip("this git has no reftable")
    git(project, "init", "-b", "stable", "--ref-format=reftable")
    commit(project, "One")
    git(project, "worktree", "add", "-b", "fix", str(home / "fix"))
    repository = Repository.find(home / "fix")
    assert repository.refs().default == "stable"
    assert [each.branch for each in repository.worktrees()] == ["stable", "fix"]
