"""What a framework's reader must offer, and the spelling of URL paths that readers share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from snapshot.facts import FileFacts
from snapshot.languages import read_facts
from snapshot.patterns import lazy
from snapshot.system_facts import Ref, SystemFact, UrlPath

HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
# The `Constant` under which a whole app is served. Its middleware sees paths without it.
BASE_PATH = "@base_path"

_PARAMETER = lazy(
    r"""\$\{[^}]*\}
    |\{\*{0,2}(\w[\w-]*)(?:[^{}]|\{[^{}]*\})*\}
    |<(?:\w+(?:\([^)]*\))?:)?(\w+)>
    |\[{1,2}(?:\.\.\.)?(\w+)(?:=\w+)?\]{1,2}
    |(?<!\w)[:*]([A-Za-z_]\w*)(?:\([^)]*\)|\{[^}]*\})?[?*+]?""".replace("\n    ", "")
)


@dataclass(frozen=True, eq=False)
class SourceFile:
    """One object is handed to every reader of a file, so a shared parse can be kept with `lru_cache(maxsize=1)`."""

    path: str
    text: str  # with "\n" line ends
    known_facts: FileFacts | None = None

    @cached_property
    def facts(self) -> FileFacts:
        """Its imports and symbols. Few readers ask, and they cost more than most readers do."""
        return self.known_facts or read_facts(self.path, self.text)


@dataclass(frozen=True, slots=True)
class Framework:
    """`read` accepts half-edited files and never raises."""

    name: str
    endings: tuple[str, ...]  # how the paths of its files end
    marks: tuple[str, ...]  # a file is read only if its text has one of these; none means always
    read: Callable[[SourceFile], Iterable[SystemFact]]


def constant(ref: Ref, default: str | None = None) -> UrlPath:
    """Stands in a path for a constant. If it is not found and has no default, the route is unresolved."""
    return f"${{{ref}}}" if default is None else f"${{{ref}|{default}}}"


def in_braces(path: str) -> UrlPath:
    """Writes ":id", "*id", "<int:id>", "[...id]" and "{id:[0-9]+}" all as "{id}"."""
    return _PARAMETER.sub(lambda found: f"{{{found[found.lastindex]}}}" if found.lastindex else found[0], path)
