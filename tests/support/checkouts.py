"""A real git repository, and an agent that works in its checkouts: each act happens on disk and in the log."""

import shutil
import subprocess

import pytest

from tests.support.logs import ClaudeLog
from tests.support.product import command_environment, lay_files

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *words, date=None):
    # Maintenance would go on writing in `.git` after the command has ended.
    settings = ("user.name=Tester", "user.email=tester@example.com", "maintenance.auto=false", "gc.auto=0")
    options = [word for setting in settings for word in ("-c", setting)]
    environment = command_environment() | {"GIT_CONFIG_NOSYSTEM": "1"} | ({"GIT_COMMITTER_DATE": date} if date else {})
    done = subprocess.run(["git", *options, *words], cwd=folder, env=environment, capture_output=True, check=True)
    return done.stdout.decode()


def init_repository(folder):
    """Commits the folder's files on `main`, long before any made-up turn."""
    git(folder, "init", "-qb", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start", date="2020-01-01T00:00:00Z")
    return folder


def branch_off(home, project, name):
    """An agent on a new branch, in a worktree of its own."""
    git(project, "worktree", "add", "-qb", name, str(home / name))
    return Worker(home, home / name, name)


class Worker(ClaudeLog):
    def __init__(self, home, folder, branch=None):
        super().__init__(home, folder, **({"gitBranch": branch} if branch else {}))
        self.folder = folder

    def create(self, name, text):
        lay_files(self.folder, {name: text})
        self.write(name, text)

    def change(self, name, old, new):
        lay_files(self.folder, {name: (self.folder / name).read_text().replace(old, new, 1)})
        self.edit(name, old, new)

    def remove(self, name):
        (self.folder / name).unlink()
        self.run(f"rm {name}")

    def commit(self, subject):
        git(self.folder, "add", "-A")
        self.run(f"git add -A && git commit -m '{subject}'", git(self.folder, "commit", "-m", subject))
