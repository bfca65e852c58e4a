"""The suppressions of a linter or type checker, and the stubs, that an edit adds or takes away."""

import re

from platforms.digest.edit_lines import EditLines
from platforms.digest.shape import Shortcut
from platforms.digest.suite import is_test_path
from snapshot.languages.base import Language
from snapshot.patterns import lazy

_MAX_LINE = 400
_LOOK_UP = 200  # characters

# A pattern is tried only on the lines that have one of its words, which are far quicker to find.
_SUPPRESSION_WORDS = ("noqa", "ignore", "disable", "nolint", "NOLINT", "allow(", "uppress", "@ts-", "nosec")
_SUPPRESSION = lazy(
    r"(?:#|//|/\*+|<!--) *+(?:noqa\b|(?:type|pyright|ty): ?ignore|(?:ruff|flake8): noqa"
    r"|mypy: (?:ignore|disable)|nosec\b"
    r"|(?:pylint|rubocop|swiftlint|phpcs): ?(?:disable|ignore)|(?:es|ts|ox|style)lint[-:]disable"
    r"|(?:biome|deno-lint)-ignore"
    r"|@ts-(?:ignore|nocheck|expect-error)|nolint\b|NOLINT|lint:ignore|@phpstan-ignore"
    r"|@psalm-suppress|shellcheck disable"
    r"|ignore(?:_for_file)?: [a-z]++_)"
    r"|^\s*+(?:#!?\[allow\(|@(?:file:)?Suppress(?:Warnings|Lint)?\(|\[SuppressMessage"
    r"|#pragma .*(?:warning.disable|ignored))"
)
_STUB_WORDS = ("mplement", "todo!", "TODO(")
_STUB = lazy(
    r"^\s*+(?:raise NotImplementedError"
    r"|throw (?:new )?(?:NotImplemented|Unimplemented)\w++)|\b(?:todo|unimplemented)!\("
    r"|(?:^\s*+|= )TODO\((?:\"|\))|(?:#|//) *+TODO:? [Ii]mplement\b"
    r"|\b(?:throw|panic|fatalError|raise)\b[^\"'`]*+[\"'`](?i:(?:TODO:? )?(?:not (?:yet )?|un)implemented)"
)
# An abstract method, or a case that is refused, is finished code.
_IS_MEANT = lazy(
    r"(?i)abstract|subclass|overrid(?:den|e this)|"
    r"(?:\b(?:if|else|elif|case|default)\b|_ =>)[^\n]*+\n?[^\n]*+\Z"
)


def changed_shortcuts(change: EditLines, language: Language) -> tuple[Shortcut, ...]:
    if not language.name or change.edit.status == "written":  # an overwritten file may have had them already
        return ()
    found = [_net(change, "suppression", _SUPPRESSION_WORDS, _SUPPRESSION)]
    if not is_test_path(change.edit.path):
        found.append(_net(change, "stub", _STUB_WORDS, _STUB))
    return tuple(filter(None, found))


def _net(change: EditLines, kind: str, words: tuple[str, ...], pattern: re.Pattern[str]) -> Shortcut | None:
    added, removed = _lines(change.added_text, words, pattern), _lines(change.removed_text, words, pattern)
    if len(added) == len(removed):
        return None
    first = next((line for line in added if line not in removed), None)
    return Shortcut(kind, len(added) - len(removed), change.line_of(first) if first else None)


def _lines(text: str, words: tuple[str, ...], pattern: re.Pattern[str]) -> list[str]:
    lines: dict[int, str] = {}
    for word in words if text else ():
        at = text.find(word)
        while at >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
            end = len(text) if end < 0 else end
            found = pattern.search(line := text[start:end], 0, _MAX_LINE)
            is_code = found and not any(line.count(quote, 0, found.start()) % 2 for quote in '"`')
            if is_code and not (pattern is _STUB and _IS_MEANT.search(text, max(0, start - _LOOK_UP), end)):
                lines[start] = line
            at = text.find(word, end)
    return [lines[start] for start in sorted(lines)]
