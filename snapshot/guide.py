"""A guide to one file: what it is for, what it defines and what each part calls. Names and lines only, never code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from snapshot.facts import Import, Role, Symbol
from snapshot.languages import language_of, read_facts, spans_of
from snapshot.languages.lexer import blank
from snapshot.languages.preamble import Preambles
from snapshot.paths import SafePath
from snapshot.roles import looks_generated, looks_minified, role_of
from snapshot.source import MAX_FILE_BYTES, read_unredacted
from snapshot.take import MAX_PARSED_BYTES


@dataclass(frozen=True, slots=True)
class SymbolCall:
    name: str  # as written, with dots
    line: int  # of the first call
    symbol: str | None = None  # the symbol of this file that it means
    module: str | None = None  # or the import, as written, that it comes from


# From a path, its text and some symbols, the calls of each. Names are resolved a layer up, in `graph.uses.calls`.
CallFinder = Callable[[str, str, Sequence[Symbol]], list[tuple[SymbolCall, ...]]]


@dataclass(frozen=True, slots=True)
class GuideSymbol:
    name: str  # qualified with dots
    kind: str
    start: int
    end: int | None  # None when unknown
    calls: tuple[SymbolCall, ...]
    code_start: int  # with its decorators and doc comment


@dataclass(frozen=True, slots=True)
class Guide:
    path: str
    role: Role
    language: str
    summary: str
    lines: int
    startup: GuideSymbol | None  # its `main` function or block
    symbols: tuple[GuideSymbol, ...]
    imports: tuple[Import, ...]  # as written
    code_too_large: bool = False  # its symbols are read, but its code is not shown


def build_guide(path: SafePath, find_calls: CallFinder) -> Guide:
    """Reads the file as it is now. A folder, a binary file or one over 2 MB gives a UserError."""
    name, language = path.relative, language_of(path.relative)
    text = read_unredacted(path, MAX_PARSED_BYTES)
    facts = read_facts(name, text)
    found = spans_of(name, text)
    spans = list(found or ())
    code = "" if found is None else blank(text, spans)
    # Where strings and comments cannot be told from code, their words could pass for calls, so none is listed.
    readable = "" if found is None else text
    calls = find_calls(name, readable, facts.symbols)
    startup = None
    if facts.startup:
        block = Symbol("main", "startup", *facts.startup)
        startup = GuideSymbol(*block, calls=find_calls(name, readable, [block])[0], code_start=block.start)
    preambles = Preambles(text, code, spans)
    symbols = tuple(
        GuideSymbol(*symbol, calls=made, code_start=preambles.first_line(symbol.start))
        for symbol, made in zip(facts.symbols, calls, strict=True)
    )
    role, is_too_large = _role(path, language, text), path.real.stat().st_size > MAX_FILE_BYTES
    return Guide(name, role, language, facts.summary, facts.lines, startup, symbols, facts.imports, is_too_large)


def _role(path: SafePath, language: str, text: str) -> Role:
    """The file's role, judged without the rest of the project. Prefer a snapshot's role where there is one."""
    role = role_of(path.relative)
    is_machine_written = language and role != "vendored" and (looks_generated(text) or looks_minified(text))
    return "generated" if is_machine_written else role
