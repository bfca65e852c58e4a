"""How names work in a language. A language overrides only what it needs, and is listed in `registry.py`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graph.imports import ImportGraph, Resolver
from graph.uses.declarations import brace_locals, header_bases
from graph.uses.model import Binding, Definition, Local, Module
from snapshot.facts import FileFacts, Snapshot, Symbol
from snapshot.languages import likely_spans_of
from snapshot.languages.lexer import blank
from snapshot.patterns import lazy


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    text: str
    code: str  # the text with comments and strings blanked, at the same offsets
    facts: FileFacts


class LanguageNames:
    """The defaults fit a language with braces, where a file sees the top-level names of those it has edges to."""

    separator = r"\??\.|::|\??->"  # between the parts of a name
    word = r"(?:[^\W\d]|\$)[\w$]*+"
    own_object: tuple[str, ...] = ("this", "self", "Self")
    parent_object: tuple[str, ...] = ("super",)
    needs_import = False  # True when only a file that imports another, at any remove, can use it
    has_open_types = True  # a type's members may be declared in other files
    calls_need_brackets = True
    calls_ignore_locals = False  # `size()` is a method even where a variable is called `size`
    static_holders: tuple[str, ...] = ()  # nested objects whose members are reached through the type itself
    import_statement: re.Pattern[str] = lazy(r"(?m)^[ \t]*+(?:import|package|using|namespace)[ \t][^\n;{(]*+")
    # Matches just after a word that only labels something, such as a named argument.
    label_end: re.Pattern[str] = lazy(r" *+:(?!:)")
    unwrap: re.Pattern[str] = lazy("(?!)")  # after a call, takes the value out of what wraps it

    def __init__(self, snapshot: Snapshot, graph: ImportGraph, resolver: Resolver) -> None:
        self.files, self.graph, self.resolver = snapshot.files, graph, resolver

    def code(self, path: str, text: str) -> str:
        return blank(text, likely_spans_of(path, text))

    def bindings(self, source: Source) -> Iterable[Binding]:
        """The names that imports give, with their aliases."""
        return ()

    def neighbours(self, path: str) -> Sequence[str]:
        """The files whose top-level names this one sees without a binding, likeliest first."""
        return [link.target for link in self.graph.links.get(path, ())]

    def member_files(self, owner_path: str, user_path: str) -> Sequence[str]:
        """Other files that may declare members of a type."""
        return [*self.neighbours(owner_path), user_path, *self.neighbours(user_path)] if self.has_open_types else ()

    def root_module(self, source: Source, name: str, line: int) -> Module | None:
        """The package or namespace that a first name means, when nothing else has that name."""
        return None

    def inner_module(self, module: Module, name: str) -> Module | None:
        return None

    def variables(self, source: Source) -> Iterable[Symbol]:
        """Constants, variables and type aliases at the top of the file, which its facts do not list."""
        return ()

    def locals(self, source: Source) -> Iterable[Local]:
        return brace_locals(source.code)

    def extension(self, source: Source, name: str) -> Binding | None:
        """The method that a call means, whatever the type before its dot."""
        return None

    def puts_type_first(self, path: str) -> bool:
        """Whether a function's result is written before its name."""
        return False

    def names_fields_apart(self, path: str) -> bool:
        """Whether a field and a method may share a name, so that only a call means the method."""
        return False

    def overloads_by_count(self, path: str) -> bool:
        """Whether an inherited method is called when the type's own takes another number of arguments."""
        return False

    def bases(self, header: str) -> list[str]:
        """The types that a class extends, as written. `header` is its code from just after its name."""
        return header_bases(header)

    def is_exported(self, source: Source, name: str, *, by_wildcard: bool) -> bool:
        """Whether other files can take one of the file's own top-level names."""
        return True

    def is_label(self, code: str, start: int, end: int) -> bool:
        """Whether a lone word is a key or a named argument, and so no use of anything."""
        return bool(self.label_end.match(code, end)) and code[max(start - 200, 0) : start].rstrip()[-1:] in ("(", ",")

    def body_of(self, definition: Definition) -> Definition:
        """What a mere declaration stands for."""
        return definition

    def is_same(self, found: Definition, sought: Definition) -> bool:
        return found[:2] == sought[:2]
