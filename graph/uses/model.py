"""What the search for uses takes and gives. It holds names and places, never code."""

from collections.abc import Callable
from typing import NamedTuple

ReadText = Callable[[str], str | None]  # a project's file with "\n" line ends, or None where it cannot be read


class Definition(NamedTuple):
    path: str
    name: str  # qualified with dots
    kind: str  # a symbol's kind; or "constant", "variable" or "type" for an assignment at the top of a file
    start: int
    end: int | None


class Use(NamedTuple):
    """One name in the code, and what it means."""

    path: str
    line: int
    column: int  # in characters, from 0
    text: str  # the one word that stands there, which may be an alias
    within: str  # the innermost symbol around it, decorators included; "" at the top of the file
    target: Definition
    sure: bool  # False for "may be": a method of that name, on an object whose type is not plain


class Module(NamedTuple):
    """Something that holds names and is no symbol: a file, a package or a namespace."""

    files: tuple[str, ...]
    name: str = ""  # for the language's own use, in `LanguageNames.inner_module`


class Binding(NamedTuple):
    """A name that an import brings into a file or passes on."""

    name: str  # "*" for every name of the source
    source: Module | None  # None when it is this file; one without files is outside the project
    steps: tuple[str, ...] = ()  # the names that lead from the source to the thing
    written: str = ""  # the import's module, as it was written
    inside: bool = True  # the file's own code sees it
    exported: bool = False  # other files can take it from this one
    scope: tuple[int, int] | None = None  # offsets, when it does not hold for the whole file
    class_line: int = 0  # that of the class or inline module whose body imports it, which makes it a member


class Local(NamedTuple):
    """A parameter, variable or field. It hides other things of its name between two offsets."""

    name: str  # a field that is reached through the object is ".name"
    start: int
    end: int
    type: str = ""  # as it is annotated; without one, the value assigned at its declaration gives the type
    at: int = -1  # the offset at which it is declared


Meaning = Definition | Module
