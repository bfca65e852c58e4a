"""What is known about a project's files. Facts hold names, paths, line numbers and counts, never code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from snapshot.system_facts import SystemFact

Role = Literal["source", "test", "docs", "tooling", "asset", "vendored", "generated"]


class Import(NamedTuple):
    """One import as it was written; `graph.imports` decides which file it means."""

    module: str
    names: tuple[str, ...] = ()
    line: int = 0
    form: str = ""  # a flavour that the language's resolver needs, such as "mod", "static" or "angle"
    deferred: bool = False  # for types only, or inside a function, so it does not run when the file loads
    for_tests: bool = False  # in a test that a source file holds


class Symbol(NamedTuple):
    name: str  # qualified with dots
    kind: str
    start: int  # leaves out doc comments
    end: int | None  # None when unknown


@dataclass(frozen=True, slots=True)
class FileFacts:
    """Everything taken from the text of one file."""

    lines: int = 0
    summary: str = ""  # the first sentence of its docstring, header comment, README or manifest description
    imports: tuple[Import, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    package: str = ""  # as declared, in languages and manifests that declare one
    startup: tuple[int, int] | None = None  # the lines of its `main` function or block
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON-shaped names and paths that resolvers need
    system: tuple[SystemFact, ...] = ()  # see `snapshot.frameworks.with_system_facts`


@dataclass(frozen=True, slots=True)
class ProjectFile:
    path: str  # relative, with "/"
    size: int
    mtime_ns: int
    language: str  # "" when it is not code
    role: Role
    facts: FileFacts


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of the project a selection holds, and why the rest is missing."""

    total: int = 0
    included: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)  # by reason
    stage_counts: Mapping[str, int] = field(default_factory=dict)  # by the stage of selection that chose them


@dataclass(frozen=True, slots=True)
class Snapshot:
    root: Path
    files: Mapping[str, ProjectFile]
    coverage: Coverage = field(default_factory=Coverage)
    taken_ns: int = field(default=0, compare=False)  # when the scan began
