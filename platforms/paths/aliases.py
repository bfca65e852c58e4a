"""Finds the other paths that mean a project: its worktrees, and spellings through symbolic links."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from platforms.paths import worktrees
from platforms.paths.links import Links, is_local
from platforms.paths.spelling import absolute
from platforms.turns.attribution import Projects
from snapshot.git.ignore import enclosing_repository


class Alias(NamedTuple):
    path: str
    project: str
    folder: str  # what it stands for: the project, or a folder in it


class AliasFinder:
    """Each method gives only aliases that are new to `projects`."""

    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        self._repositories = {name: enclosing_repository(Path(name)) for name in projects.names}

    @cached_property
    def _links(self) -> Links:
        return Links(self._projects.names)  # an idle poll never needs it

    def listed_by_git(self) -> list[Alias]:
        repositories = {repository for repository in self._repositories.values() if repository}
        listed = [(repository, top) for repository in repositories for top in worktrees.linked_to(repository)]
        return [alias for repository, top in listed for alias in self._as_worktree(top.as_posix(), repository)]

    def from_folder(self, cwd: str) -> list[Alias]:
        """What the working folder of a logged turn shows."""
        found = self._through_link(*link) if (link := self._links.last_link(cwd)) else []
        if (place := worktrees.managed(cwd)) and not self._projects.locate(cwd) and not self._exists(place[0]):
            namesakes = {known for known in self._repositories.values() if known and known.name == place[1]}
            if len(namesakes) == 1:
                found += self._as_worktree(place[0], namesakes.pop())
        return found

    def from_command(self, command: str, cwd: str) -> list[Alias]:
        """The worktrees that a successful command made, and that are gone. Git knows about the others."""
        found = []
        for ran_in, top in worktrees.added_by(command, cwd):
            folder = self._projects.real(ran_in) or ran_in
            if is_local(folder) and self._links.may_enter(Path(folder)) and not self._exists(top):
                repository = enclosing_repository(Path(folder))
                found += self._as_worktree(top, repository) if repository else []
        return found

    def replaced(self, cwd: str) -> Iterator[str]:
        """The aliases above a working folder that now lead elsewhere, or hold another repository."""
        for alias, folder in self._projects.spellings.items():
            if alias != folder and Path(cwd).is_relative_to(alias) and self._is_taken(alias, folder):
                yield alias

    def _through_link(self, link: str, target: str) -> list[Alias]:
        """A link may lead into a project, or to a folder above some."""
        below = [absolute(folder) for folder in self._projects.spellings if Path(folder).is_relative_to(target)]
        found = [
            Alias(Path(link, Path(folder).relative_to(target)).as_posix(), place[0], str(Path(*place)))
            for folder in dict.fromkeys([target, *below])
            if self._links.real(folder) == folder and (place := self._projects.locate(folder))
        ]
        return [alias for alias in found if self._is_new(alias)]

    def _as_worktree(self, top: str, repository: Path) -> list[Alias]:
        """A project may be one folder of its repository."""
        inside = [project for project, known in self._repositories.items() if known == repository]
        found = [Alias(Path(top, Path(name).relative_to(repository)).as_posix(), name, name) for name in inside]
        return [alias for alias in found if self._is_new(alias) and not self._is_taken(alias.path, alias.folder)]

    def _is_new(self, alias: Alias) -> bool:
        if str(Path(alias.path)) in self._projects.names:
            return False  # the user tracks it in its own right
        return self._projects.locate(alias.path) != self._projects.locate(absolute(alias.folder))

    def _is_taken(self, alias: str, folder: str) -> bool:
        """It is now a link to another place, or a checkout of another repository."""
        real = self._links.real(alias)
        if not self._exists(real) or os.path.realpath(real) == os.path.realpath(folder):
            return False
        top, repository = enclosing_repository(Path(real)), enclosing_repository(Path(folder))
        if top and repository and worktrees.is_worktree_of(top, repository):
            return False
        return real != absolute(alias) or top == Path(real)

    def _exists(self, path: str) -> bool:
        """What may not be looked at counts as gone."""
        real = self._links.real(path)
        return is_local(real) and self._links.may_enter(Path(real).parent) and os.path.lexists(real)
