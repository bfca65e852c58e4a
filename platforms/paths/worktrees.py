"""Git's linked worktrees, read from the few small files that name them. Git itself is never run."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from platforms.paths.spelling import absolute
from platforms.shell.lexer import Word
from platforms.shell.parser import commands_in, parse
from platforms.shell.paths import resolve
from snapshot.git.folders import common_folder, git_folder, read_pointer, read_small
from snapshot.git.ignore import enclosing_repository

_BARE = re.compile(r"^\s*bare\s*=\s*true\s*$", re.MULTILINE | re.IGNORECASE)
# Where editors and agents keep worktrees under a home folder. They name the repository, and little else outlasts them.
_MANAGED = re.compile(r".*?/\.(?:codex/worktrees/[^/]+/([^/]+)|cursor/worktrees/([^/]+)/[^/]+)(?=/|$)")
_TAKE_A_VALUE = ("-b", "-B", "--reason")


def linked_to(repository: Path) -> list[Path]:
    """The worktrees that a main checkout lists, whether or not they are still there."""
    git = git_folder(repository)
    try:
        names = os.listdir(git / "worktrees")
    except OSError:
        return []
    pointers = [] if _is_bare(git) else [read_pointer(git / "worktrees" / name / "gitdir") for name in sorted(names)]
    return [pointer.parent for pointer in pointers if pointer]


def records_folder(repository: Path) -> Path:
    """Where git lists a repository's worktrees. It changes when one is added or removed."""
    return git_folder(repository) / "worktrees"


def main_checkout(folder: Path) -> Path | None:
    """None unless `folder` is the top of a linked worktree. Those of a bare repository have no main checkout."""
    common = common_folder(folder)
    return common.parent if common and common.name == ".git" and not _is_bare(common) else None


def is_worktree_of(folder: Path, repository: Path) -> bool:
    common = common_folder(folder)
    return common is not None and os.path.realpath(common) == os.path.realpath(git_folder(repository))


def head_branch(folder: Path) -> str | None:
    """The branch that the checkout around a folder is on now. None if its head is detached or kept in a reftable."""
    top = enclosing_repository(folder)
    head = read_small(git_folder(top) / "HEAD").strip() if top and os.path.isdir(folder) else ""
    name = head.removeprefix("ref: refs/heads/")
    return name if name not in (head, ".invalid") else None


def managed(path: str) -> tuple[str, str] | None:
    """The top of the managed worktree that holds a path, and the name of its repository's folder."""
    found = _MANAGED.match(path)
    return (found[0], found[1] or found[2]) if found else None


def added_by(command: str, cwd: str) -> Iterator[tuple[str, str]]:
    """For each `git worktree add` in a command that plainly says so: the folder it ran in, and the worktree."""
    folder: str | None = cwd
    for step in commands_in(parse(command)):
        words = step.arguments
        if step.program == "cd":
            folder = resolve(words[0], folder) if words else None
        elif step.program == "git" and not step.is_remote:
            ran_in = folder
            if len(words) > 1 and words[0].text == "-C":
                ran_in, words = resolve(words[1], folder), words[2:]
            if ran_in and [word.text for word in words[:2]] == ["worktree", "add"]:
                target = _first_operand(words[2:])
                if worktree := target and resolve(target, ran_in):
                    yield absolute(ran_in), absolute(worktree)


def _first_operand(words: Sequence[Word]) -> Word | None:
    before = ["", *(word.text for word in words)]
    operands = (w for w, last in zip(words, before, strict=False) if last not in _TAKE_A_VALUE and w.text[:1] != "-")
    return next(operands, None)


def _is_bare(git: Path) -> bool:
    return _BARE.search(read_small(git / "config")) is not None
