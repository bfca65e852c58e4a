"""Match HTTP calls, in any language, to the routes that they reach."""

from collections import defaultdict
from collections.abc import Sequence

from graph.system.index import FactIndex, Name
from graph.system.model import Call, Route, Unresolved
from snapshot.patterns import lazy
from snapshot.system_facts import BASE_URL, Constant, HttpCall

_UNKNOWN = "{}"
_PARAMETER = lazy(r"\$?\{[^}]*\}")
_UNKNOWN_START = lazy(r"^(?:/?\{\})+(?=/)|^\{\}")


def join_calls(index: FactIndex, routes: Sequence[Route]) -> tuple[list[Call], list[Unresolved]]:
    """A call that fits no route, or fits several equally, is unresolved. One to another host is neither."""
    by_length = defaultdict(list)
    for route in routes:
        if route.kind == "api":
            segments = _segments(route.path)
            by_length[len(segments)].append((segments, route))
    calls: dict[Call, None] = {}
    missed: dict[tuple[str, int], Unresolved] = {}
    for file, call in index.all(HttpCall):
        path = index.text(file, call.path)
        base = _base(index, file, call)
        if call.host or path.startswith("//") or (base or "").startswith("//"):
            continue
        path = _PARAMETER.sub(_UNKNOWN, path)
        tries = [f"{_PARAMETER.sub(_UNKNOWN, base)}/{path}", path] if base else [path]
        if call.client:
            tries.append(f"{_UNKNOWN}/{path}")  # its base may be set where it cannot be seen
        reached = next(filter(None, (_reached(index, file, call.method, each, by_length) for each in tries)), None)
        if reached:
            method = call.method if reached.method == "ANY" else reached.method
            calls[Call(file, call.line, method, reached.path, reached.file)] = None
        else:
            missed[file, call.line] = Unresolved("call", f"{call.method} {path}", file, call.line)
    matched = {(call.file, call.line) for call in calls}
    return list(calls), [each for place, each in missed.items() if place not in matched]


def _base(index: FactIndex, file: str, call: HttpCall) -> str | None:
    if not call.client:
        return None
    client = index.resolve(file, call.client)
    for name in (f"{client.name}.{BASE_URL}", BASE_URL):
        if found := index.definition(Name(client.file, name), Constant):
            return index.text(client.file, found.text)
    return None


def _reached(
    index: FactIndex, file: str, method: str, path: str, by_length: dict[int, list[tuple[list[str], Route]]]
) -> Route | None:
    known = path if path.startswith("/") else _UNKNOWN_START.sub("", path)
    wanted = _segments(known)
    if all(segment == _UNKNOWN for segment in wanted):
        return None
    longest = max(by_length, default=0) if known != path else len(wanted)
    fits = [
        ((length == len(wanted), score, index.home(route.file) == index.home(file)), route)
        for length in range(len(wanted), longest + 1)
        for segments, route in by_length.get(length, ())
        if method == "ANY" or route.method in (method, "ANY")
        if _UNKNOWN not in segments[: length - len(wanted)] and (score := _fit(wanted, segments[-len(wanted) :]))
    ]
    best = max((rank for rank, _ in fits), default=None)
    found = {(route.method, route.path): route for rank, route in fits if rank == best}
    return next(iter(found.values())) if len(found) == 1 else None


def _fit(wanted: list[str], segments: list[str]) -> int:
    """How many fixed segments agree, or 0 if any differs. An unknown end of a segment is taken for a query."""
    agreed = 0
    for given, segment in zip(wanted, segments, strict=True):
        if segment != _UNKNOWN and segment not in (given, given.removesuffix(_UNKNOWN)):
            return 0
        agreed += segment != _UNKNOWN
    return agreed


def _segments(path: str) -> list[str]:
    return [segment for segment in _PARAMETER.sub(_UNKNOWN, path).split("/") if segment]
