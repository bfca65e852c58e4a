"""Controllers and their concerns: what each inherits, and the filters that run before its actions."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.rails.calls import UNKNOWN, Call, all_calls, calls_in, parsed
from snapshot.frameworks.rails.names import class_ref
from snapshot.patterns import lazy
from snapshot.system_facts import ActionFilter, Alias, Handler, SystemFact

_PARENT = lazy(r"\s*+<\s*+([\w:]++)")
_ADDS = ("before_action", "prepend_before_action", "append_before_action", "before_filter")
_SKIPS = ("skip_before_action", "skip_before_filter")
_GUARDS = ("http_basic_authenticate_with", "load_and_authorize_resource", "authorize_resource")
_ONLY_LOOKS_UP = ("set_", "find_", "build_", "store_", "redirect_")  # as `set_current_user` does
_KEEPS_USER = lazy(r"(?:@|@current_|Current\.)user (?:\|\|)?= ")
_MAY_STOP = lazy(
    r"(?i)redirect|render|\bhead\b|raise|throw|deny|denied|unauthori|forbid|not_found|authentic|authoriz|require|\w!"
)


def _read(source: SourceFile) -> Iterator[SystemFact]:
    if "controllers/" not in source.path:
        return
    names = {symbol.start: symbol.name for symbol in source.facts.symbols if symbol.kind in ("class", "module")}
    lines = source.text.split("\n")
    for owner in all_calls(calls_in(source)):
        if owner.name not in ("class", "module") or owner.line not in names:
            continue
        name = names[owner.line]
        calls = [inner for call in owner.body for inner in (call.body if call.name == "included" else [call])]
        bases = [base for call in reversed(calls) if call.name == "include" for base in call.arguments]
        bases += _PARENT.findall(lines[owner.line - 1])[:1]
        yield Handler(name, owner.line, bases=tuple(map(class_ref, bases)))
        if "." in name:
            yield Alias(name.rpartition(".")[2], name)
        for call in calls:
            yield from _filters(name, call)
    yield from _noting_the_user(source, names)


def _noting_the_user(source: SourceFile, owners: dict[int, str]) -> Iterator[Handler]:
    """The methods that only note who the visitor is, whatever their names suggest."""
    file = parsed(source)
    for block in file.blocks:
        owner = owners.get(file.line_at(block.parent.start)) if block.keyword == "def" and block.parent else None
        body = file.code[block.body : block.end] if owner else ""
        if _KEEPS_USER.search(body) and not _MAY_STOP.search(body):
            yield Handler(f"{owner}.{block.name}", file.line_at(block.start), demands_login=False)


def _filters(owner: str, call: Call) -> Iterator[ActionFilter]:
    if call.name in _ADDS + _SKIPS:
        guards = [name for name in call.texts if name != UNKNOWN and not name.startswith(_ONLY_LOOKS_UP)]
    elif call.name == "allow_unauthenticated_access":  # from the authentication generator
        guards = ["require_authentication"]
    else:
        guards = [call.name] if call.name in _GUARDS else []
    skips = call.name not in _ADDS + _GUARDS
    if not (skips and call.options.keys() & {"if", "unless"}):
        for guard in guards:
            yield ActionFilter(owner, guard, call.line, tuple(call.listed("only")), tuple(call.listed("except")), skips)


RAILS_CONTROLLERS = Framework("Rails", (".rb",), ("Controller", "before_action", "Concern"), _read)
