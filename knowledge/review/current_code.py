"""The project's code today, and which files the turns made and removed. Turns are reviewed against this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from graph.components.architecture import Links
from graph.imports import Resolver
from knowledge.store.review_queue import FileHistory
from snapshot.facts import FileFacts, Import, ProjectFile, Snapshot
from snapshot.languages import language_of
from snapshot.roles import role_of

NO_HISTORY = FileHistory("", "", "", "")


@dataclass
class CurrentCode:
    snapshot: Snapshot
    links: Links
    resolver: Resolver
    component_of: Mapping[str, str]  # files that have gone included
    names: Mapping[str, str]  # of the components that are not tests, docs or tooling
    file_histories: Mapping[str, FileHistory]

    @property
    def root(self) -> Path:
        return self.snapshot.root

    def existed(self, path: str, when: str, *, before: bool = False) -> bool:
        """Whether the file was there after the turn with this sort key, or else before it."""
        if path in self.snapshot.files:
            return True
        history = self.file_histories.get(path, NO_HISTORY)
        return history.last_written > history.last_deleted or (
            history.last_deleted >= when if before else history.last_deleted > when
        )

    def is_traceable(self, path: str, when: str) -> bool:
        """Whether the file is on disk, or a later turn changed it. Otherwise it may have gone before this turn."""
        history = self.file_histories.get(path, NO_HISTORY)
        return path in self.snapshot.files or max(history.last_written, history.last_deleted) > when

    def resolve(self, path: str, imported: Import, when: str, *, before: bool = False) -> dict[str, str]:
        """Each file that the import meant at that turn, with the name to show: itself, or its package in Go."""
        for resolver in (self._with_absent_files, self.resolver):
            language = resolver.for_file(path)
            targets = resolver.targets(path, imported)
            files = language.linked_files(path, imported, targets) if language else []
            present = [file for file in files if file != path and self.existed(file, when, before=before)]
            if present or not files:
                return {file: file if file in targets else targets[0] for file in present}
        return {}

    @cached_property
    def _with_absent_files(self) -> Resolver:
        """Knows also the files that have since gone, and those that are too new for the snapshot."""
        absent = {
            path: ProjectFile(path, 0, 0, language, role_of(path), FileFacts())
            for path in self.file_histories.keys() - self.snapshot.files.keys()
            if (language := language_of(path))
        }
        return Resolver(replace(self.snapshot, files={**self.snapshot.files, **absent})) if absent else self.resolver
