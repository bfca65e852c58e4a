"""The application as an engineer would describe it: apps, routes, tables and what lies outside."""

from dataclasses import dataclass
from typing import Literal

AppKind = Literal["web", "service", "worker", "cli", "library"]
LinkKind = Literal["http", "imports", "uses"]


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class App:
    id: str
    name: str
    root: str  # "" for the project's own folder
    kind: AppKind
    framework: str = ""


@dataclass(frozen=True, slots=True)
class Resource:
    id: str
    name: str
    places: tuple[Place, ...] = ()
    settings: tuple[str, ...] = ()  # those that are named after it


@dataclass(frozen=True, slots=True)
class Link:
    source: str  # an app's id
    target: str  # an app's or a resource's id
    kind: LinkKind
    places: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class Route:
    method: str  # "ANY" where none is bound
    path: str  # with all its prefixes, and each parameter in braces
    file: str  # where it is declared
    line: int
    guards: tuple[str, ...] = ()  # what demands a login
    kind: Literal["api", "page"] = "api"
    handler: str = ""
    handler_file: str = ""  # "" when it is not known


@dataclass(frozen=True, slots=True)
class TableUse:
    file: str
    line: int
    access: Literal["read", "write", "model"]  # "model" when the file uses its model, to read or to write


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[str, ...]
    file: str
    line: int = 0
    uses: tuple[TableUse, ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    file: str
    line: int
    method: str
    path: str  # that of the route it reaches
    route_file: str = ""
    handler_file: str = ""  # "" when it is not known


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    file: str
    line: int
    places: tuple[Place, ...] = ()  # all that name it


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    kind: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Unresolved:
    """Something that was seen but could not be followed to its end."""

    kind: Literal["route", "table", "call"]
    name: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class System:
    apps: tuple[App, ...] = ()
    resources: tuple[Resource, ...] = ()
    links: tuple[Link, ...] = ()
    routes: tuple[Route, ...] = ()
    tables: tuple[Table, ...] = ()
    calls: tuple[Call, ...] = ()
    settings: tuple[Setting, ...] = ()
    commands: tuple[Command, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    unread_languages: tuple[str, ...] = ()  # of source files whose imports are not read, so they draw no arrows
