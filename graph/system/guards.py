"""Tell which middleware, decorators and dependencies demand a login."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from graph.system.index import FactIndex, Name
from snapshot.paths import stem_of
from snapshot.patterns import lazy
from snapshot.system_facts import EITHER, ONLY_IF_KNOWN, ActionFilter, Handler, Ref

_WORD = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LOGIN = lazy(
    r"\b(?:o?auth[nz]?|authed|authenticat\w+|authori[sz]\w+|\w*jwt|bearer|protect|protected|secured"
    r"|(?:logged|signed) in"
    r"|current (?:\w+ )?(?:user|superuser|admin|account)|user passes test|(?:admins?|staff) only|only admin|http basic"
    r"|is (?:admin|staff|superuser|owner)|has (?:any )?(?:roles?|permissions?|authority)|model permissions"
    r"|(?:login|admin|staff|member|user|superuser|roles?|permissions?|token|key|session) (?:required|guard|accepted)"
    r"|(?:requires?|required|ensure|verify|check|must|needs?) (?:\w+ )?"
    r"(?:login|sign in|user|admin|staff|superuser|roles?|permissions?|token|session|api key|scopes?)"
    r"|validate (?:\w+ )?(?:token|session|api key)|roles allowed)\b"
)
_LETS_ANYONE_IN = lazy(
    r"\b(?:optional\w*|maybe|loose|or none|anonymous|guest|public|skip|exempt|no|not|(?<!auth )without|try)\b"
)
_SOMETHING_ELSE = lazy(
    r"\b(?:limit\w*|throttl\w+|csrf|xsrf|cors|captcha|log|logger|service|repository|form|schema|config|settings"
    r"|manager|provider|client|input|body)\b"
)
# These say nothing alone, as in `auth.required`, so the name before them counts too.
_PLAIN_MEMBERS = ("required", "optional", "handle", "handler", "middleware", "use", "verify", "check", "wrap")
_READS = ("GET", "HEAD", "OPTIONS")


class Guards:
    def __init__(self, index: FactIndex) -> None:
        self._index = index
        self._filters: dict[Name, list[ActionFilter]] = defaultdict(list)
        for path, each in index.all(ActionFilter):
            self._filters[Name(path, each.owner)].append(each)

    def among(self, path: str, refs: Iterable[Ref], method: str, seen: frozenset[Name] = frozenset()) -> list[str]:
        """The names, as the file writes them, of those that demand a login."""
        return [
            EITHER.join(self._shown(path, ref) for ref in either)
            for either in (ref.split(EITHER) for ref in refs)
            if all(self._demands_login(path, ref, method, seen) for ref in either)
        ]

    def of_handler(self, name: Name, method: str, seen: frozenset[Name] = frozenset()) -> list[str]:
        """Its own guards, then those of its class and of what that inherits from."""
        owner = Name(name.file, name.name.rpartition(".")[0])
        found = []
        for each, handler in (*self.lineage(name), *self.lineage(owner)):
            found += self.among(each.file, handler.guards, method, seen | {name, each})
            if handler.replaces_guards:
                break
        return found + (self._filtered(owner, name.name.rpartition(".")[2], method) if self._filters else [])

    def _filtered(self, owner: Name, action: str, method: str) -> list[str]:
        """The guards among the filters that are left for an action, from the furthest base down."""
        files: dict[Ref, str] = {}
        lineage = [name for name, _ in self.lineage(owner)]
        for name in reversed(lineage):
            for each in self._filters.get(name, ()):
                applies = action in (each.only or (action,)) and action not in each.excepted
                if applies and not each.skips:
                    files[each.guard] = name.file
                elif applies or not each.skips:  # setting a filter again replaces it
                    files.pop(each.guard, None)
        stopping = {ref: file for ref, file in files.items() if not self._only_looks(lineage, ref)}
        return [guard for ref, file in stopping.items() for guard in self.among(file, (ref,), method)]

    def _only_looks(self, lineage: list[Name], member: str) -> bool:
        """Whether one of these classes defines the member, as a filter that turns nobody away."""
        found = (self._index.definition(Name(file, f"{name}.{member}"), Handler) for file, name in lineage)
        return any(handler and handler.demands_login is False for handler in found)

    def lineage(self, name: Name, seen: frozenset[Name] = frozenset()) -> Iterator[tuple[Name, Handler]]:
        """A handler and its bases, the nearest first."""
        handler = self._index.definition(name, Handler)
        if handler and name not in seen:
            yield name, handler
            for base in handler.bases:
                yield from self.lineage(self._index.resolve(name.file, base), seen | {name})

    def _demands_login(self, path: str, ref: Ref, method: str, seen: frozenset[Name]) -> bool:
        name = self._index.resolve(path, ref.removesuffix(ONLY_IF_KNOWN))
        handler = self._index.definition(name, Handler)
        if handler is None and ref.endswith(ONLY_IF_KNOWN):
            return False
        if handler and handler.demands_login is not None:
            return handler.demands_login
        words = f"{_words(self._shown(path, ref))}, {_words(name.name)}"
        if _LETS_ANYONE_IN.search(words) or ("read only" in words and method in _READS):
            return False
        if _LOGIN.search(words) and not _SOMETHING_ELSE.search(words):
            return True
        return handler is not None and name not in seen and bool(self.of_handler(name, method, seen))

    def _shown(self, path: str, ref: Ref) -> str:
        module, _, name = ref.removesuffix(ONLY_IF_KNOWN).rpartition(":")
        if name not in ("", "default"):
            return name
        defined = self._index.resolve(path, ref).name
        return defined if defined not in ("", "default") else stem_of(module)


def _words(name: str) -> str:
    parts = name.removesuffix("WithConfig").split(".")
    kept = parts[-2:] if parts[-1].lower() in _PLAIN_MEMBERS else parts[-1:]
    return " ".join(_WORD.findall(" ".join(kept))).lower()
