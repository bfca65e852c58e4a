"""Which checkout of a project a turn worked in, and which branch each checkout was on."""

import os
from functools import lru_cache

from platforms.paths.spelling import absolute, comparable, parts
from platforms.shell.branches import BranchNote
from platforms.turns.attribution import Projects

OWN = ""  # the checkout in the project's own folder; a worktree is named by the project's folder within it


class Checkouts:
    """Follows one turn in one project."""

    def __init__(self, project: str, projects: Projects) -> None:
        self._project, self._projects = project, projects
        self.branches: dict[str, str | None] = {}
        self.confirmed: set[str] = set()  # those whose branch the turn itself showed

    def locate(self, path: str) -> tuple[str, str] | None:
        """The checkout that holds a path, and the path within it. A folder above the project stands for it."""
        return _locate(self._projects, self._project, path)

    def in_repository(self, folder: str) -> tuple[str, str] | None:
        """As `locate`, but only for a folder in which git works on the project's own repository."""
        found = self.locate(folder)
        return None if not found or _is_other_repository(self._project, folder, found) else found

    def note(self, note: BranchNote) -> str | None:
        """Returns the checkout that the note is about."""
        found = self.in_repository(note.folder)
        if not found:
            return None
        if note.basis != "presumed":
            self.confirmed.add(found[0])
        elif found[0] in self.confirmed or self._is_elsewhere(note.name, found[0]):
            return None
        self.branches[found[0]] = note.name or None
        return found[0]

    def _is_elsewhere(self, branch: str, checkout: str) -> bool:
        """Git lets only one checkout be on a branch."""
        return any(other != checkout and self.branches[other] == branch for other in self.confirmed)


@lru_cache(maxsize=4096)
def _locate(projects: Projects, project: str, path: str) -> tuple[str, str] | None:
    own, names = parts(absolute(project)), parts(path)
    found = projects.locate(path)
    if found and (found[0] == project or found[0].startswith(project + os.sep)):
        inner = [*parts(absolute(found[0]))[len(own) :], *filter(None, found[1].split("/"))]
        top = names[: len(names) - len(inner)]
        is_own = comparable(top) == comparable(own) or _is_link_to("/".join(top), project)
        return OWN if is_own else "/".join(top), "/".join(inner)
    return (OWN, "") if path and comparable(own[: len(names)]) == comparable(names) else None


@lru_cache(maxsize=256)
def _is_other_repository(project: str, folder: str, place: tuple[str, str]) -> bool:
    """A submodule has branches of its own, and so has a repository that merely holds the project's."""
    names = place[1].split("/") if place[1] else []
    is_above = (
        place[0] == OWN and len(parts(folder)) < len(parts(absolute(project))) and not _is_link_to(folder, project)
    )
    inner = [names[: depth + 1] for depth in range(len(names))] or [[]] * is_above
    return any(os.path.lexists(os.path.join(project, *each, ".git")) for each in inner)


@lru_cache(maxsize=256)
def _is_link_to(folder: str, project: str) -> bool:
    return not folder.startswith("//") and os.path.realpath(folder) == project
