"""Score how well a concept fits a file, from its path, imports and symbol names. It prefers none to a wrong one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from knowledge.bank.entry import Signals
from knowledge.bank.terms import normalise, plural

_FILE_NAME_SCORE = 4
_IMPORT_SCORE = 3
_SYMBOLS_SCORE = 2
_FOLDER_SCORE = 1
# One helper called `clear_cache` does not make a file about caching.
_SYMBOLS_NEEDED = 2

_CAMEL_HUMP = re.compile("(?<=[a-z0-9])(?=[A-Z])")
_MODULE_SEPARATOR = re.compile("[./:]")


@dataclass(frozen=True)
class FileClues:
    """A file's names as space-padded words, and every package that its imports pass through."""

    file_name: str
    folder: str
    symbols: str
    packages: frozenset[str]

    @classmethod
    def of(cls, path: str, imported_modules: Iterable[str], symbol_names: Iterable[str]) -> "FileClues":
        file = PurePosixPath(path)
        return cls(
            file_name=_words(file.name),
            folder=_words(file.parent.name),
            symbols="".join(_words(name) for name in symbol_names),
            packages=frozenset(package for module in imported_modules for package in _packages(module)),
        )

    def fit(self, signals: Signals) -> int:
        """Zero when nothing points to the concept; higher when more does, and more directly."""
        score = 0 if self.packages.isdisjoint(signals.imports) else _IMPORT_SCORE
        for form in [f" {form} " for word in signals.words for form in dict.fromkeys((word, plural(word)))]:
            score += _FILE_NAME_SCORE * (form in self.file_name)
            score += _FOLDER_SCORE * (form in self.folder)
            score += _SYMBOLS_SCORE * (self.symbols.count(form) >= _SYMBOLS_NEEDED)
        return score


def _words(name: str) -> str:
    """`RateLimiter.allow` becomes " rate limiter allow "."""
    return f" {normalise(_CAMEL_HUMP.sub(' ', name).replace('.', ' '))} "


def _packages(module: str) -> list[str]:
    """`torch.nn.functional` passes through `torch` and `torch.nn`; a relative import passes through no package."""
    name = module.removeprefix("node:").lower()
    return [name, *(name[: separator.start()] for separator in _MODULE_SEPARATOR.finditer(name))]
