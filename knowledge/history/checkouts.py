"""A project's checkouts on disk: which one a command runs in, and which one holds a file."""

import os
from collections.abc import Collection
from pathlib import Path

from knowledge.store import Store, checkouts
from platforms.paths.spelling import path_key
from platforms.paths.worktrees import head_branch, linked_to, main_checkout
from platforms.turns.steps import branch_name
from snapshot.errors import UserError
from snapshot.git.ignore import enclosing_repository
from snapshot.paths import SafePath, safe_path


def checkout_holding(real: Path, tracked: Collection[str]) -> Path:
    """The folder of the tracked project around a path, or its like in a worktree. Otherwise the path itself."""
    for folder in (real, *real.parents):
        if str(folder) in tracked:
            return folder
        if main := main_checkout(folder):
            inner = real.relative_to(folder)
            found = next((up for up in (inner, *inner.parents) if str(main.resolve() / up) in tracked), None)
            if found is not None:
                return folder / found
    return real


def place_of(store: Store, project: str, root: Path) -> checkouts.Place:
    """The checkout at `root` as turns name it, with the branch that it is on now."""
    with store.read() as db:
        names = [name for name in checkouts.worktrees(db, project) if _is_same(os.path.realpath(name), root)]
    name = "" if root == Path(project) else next(iter(names), root.as_posix())
    return checkouts.Place(name, branch_name(head_branch(root)) or None)


def latest_session(store: Store, project: str, root: Path) -> str:
    """Empty, which stands for the project's latest, if no turn has worked there or on its branch."""
    place = place_of(store, project, root)
    with store.read() as db:
        return checkouts.latest_session(db, project, place)


def file_in_any_checkout(store: Store, project: str, name: str) -> SafePath:
    """The project's own file, or else that of a worktree. The worktree where it was last changed comes first."""
    try:
        return safe_path(Path(project), name)
    except UserError as error:
        if error.code != "file_not_found":
            raise
        roots = [root for root in _worktree_roots(Path(project)) if os.path.exists(root / name)]
        if not roots:
            raise
    with store.read() as db:
        last = checkouts.last_changing(db, project, name)
    return safe_path(next((root for root in roots if last and _is_same(os.path.realpath(last), root)), roots[0]), name)


def linked_worktree(project: str, folder: str | None) -> Path | None:
    """The folder, if it is the project's in one of its linked worktrees."""
    return next((root for root in _worktree_roots(Path(project)) if _is_same(folder, root)), None) if folder else None


def _is_same(logged: str, root: Path) -> bool:
    return path_key(logged) == path_key(str(root))


def _worktree_roots(project: Path) -> list[Path]:
    """Only worktrees that git lists and that point back count, so a log cannot open another folder."""
    top = enclosing_repository(project) or project
    listed = [each.resolve() for each in linked_to(top) if (main := main_checkout(each)) and main.resolve() == top]
    roots = [worktree / project.relative_to(top) for worktree in listed]
    return [root for root in roots if root.resolve() == root]
