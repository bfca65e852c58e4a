"""The knowledge bank: short explanations of common terms, in English and Chinese, that need no model.

The entries are data under `entries/`, read on the first call of `load_bank`.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from knowledge.bank.entry import Entry, Signals
from knowledge.bank.file_fit import FileClues
from knowledge.bank.mentions import mentioned, phrases_of
from knowledge.bank.reader import read_entries
from knowledge.bank.terms import normalise, plural
from snapshot.facts import ProjectFile

__all__ = ["Bank", "Entry", "load_bank"]

MAX_SELECTION_CHARACTERS = 2000


class Bank:
    """Look-ups over a fixed set of entries. Nothing changes after construction, so threads may share it."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._by_id = {entry.id: entry for entry in self.entries}
        names = {normalise(name): entry for entry in self.entries for name in entry.names}
        self._by_name = {plural(name): entry for name, entry in names.items()} | names
        self._phrases = phrases_of(self.entries)

    def entry(self, entry_id: str) -> Entry | None:
        """The entry with this id, if there is one."""
        return self._by_id.get(entry_id)

    def lookup(self, text: str) -> Entry | None:
        """The entry whose term or alias, singular or plural, is the whole of `text`, brackets aside."""
        name = normalise(text)
        return self._by_name.get(name) or self._by_name.get(normalise(name.strip("()[]")))

    def find_in(self, text: str, limit: int = 8) -> list[Entry]:
        """Entries for the terms in the first 2,000 characters of a selection, longest match first."""
        selection = text[:MAX_SELECTION_CHARACTERS]
        whole = self.lookup(selection)
        found = [whole] if whole else mentioned(self._phrases, selection)
        return list({entry.id: entry for entry in found}.values())[:limit]

    def search(self, query: str) -> list[Entry]:
        """Entries for what may be half a word or a whole question: those it names first, then those that use it."""
        sought = normalise(query)
        if not sought:
            return []
        names = sorted(self._by_name.items(), key=lambda named: len(named[0]))
        found = [
            *filter(None, [self.lookup(query)]),
            *(entry for name, entry in names if name.startswith(sought)),
            *(entry for name, entry in names if _begins_a_word(sought, name)),
            *self.find_in(query),
            *(entry for entry, words in self._summaries if all(_begins_a_word(one, words) for one in sought.split())),
        ]
        return list({entry.id: entry for entry in found}.values())

    def for_file(
        self, path: str, imported_modules: Iterable[str], symbol_names: Iterable[str], limit: int = 6
    ) -> list[Entry]:
        """The concepts that fit a file, best first. Modules are named as the file's import statements name them."""
        clues = FileClues.of(path, imported_modules, symbol_names)
        fits = {entry.id: clues.fit(entry.signals) for entry in self.entries}
        fitting = [entry for entry in self.entries if fits[entry.id]]
        return sorted(fitting, key=lambda entry: -fits[entry.id])[:limit]

    def files_using(self, entry: Entry, files: Iterable[ProjectFile]) -> list[str]:
        """The paths of the files that a concept fits, best first, by the same signs as `for_file`."""
        if entry.signals == Signals():
            return []
        fits = {}
        for file in files:
            modules, names = (one.module for one in file.facts.imports), (one.name for one in file.facts.symbols)
            fits[file.path] = FileClues.of(file.path, modules, names).fit(entry.signals)
        return sorted(filter(fits.__getitem__, fits), key=lambda path: (-fits[path], path))

    @cached_property
    def _summaries(self) -> list[tuple[Entry, str]]:
        return [(entry, normalise(f"{entry.summary.en} {entry.summary.zh}")) for entry in self.entries]


def _begins_a_word(sought: str, text: str) -> bool:
    """Chinese has no spaces between words, so any position in it counts as the start of one."""
    return f" {sought}" in f" {text}" if sought.isascii() else sought in text


@cache
def load_bank() -> Bank:
    """The built-in bank, read once."""
    return Bank(read_entries(Path(__file__).parent / "entries"))
