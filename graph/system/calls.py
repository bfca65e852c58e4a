"""Match HTTP calls, in any language, to the routes that they reach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph.system.index import FactIndex, Name
from graph.system.model import Call, Route, Unresolved
from snapshot.patterns import lazy
from snapshot.system_facts import BASE_URL, Constant, HttpCall

_UNKNOWN = "{}"
_PARAMETER = lazy(r"\$?\{[^}]*\}")
_UNKNOWN_START = lazy(r"^(?:/?\{\})+(?=/)|^\{\}")
_AGREEING = 0.8  # the share of a client's calls that must show the same base

_ByEnd = dict[str, list[tuple[list[str], Route]]]  # the routes with their segments, by the last of those


class _Rank(NamedTuple):
    """How well a route fits a call, the weightiest first."""

    is_whole: bool
    fixed_segments: int
    is_same_app: bool
    is_same_method: bool


@dataclass(frozen=True, slots=True)
class _Request:
    file: str
    call: HttpCall
    path: str  # with its constants filled in
    client: Name | None
    tries: list[str]  # the whole paths that it may have, the likeliest first


def join_calls(index: FactIndex, routes: Sequence[Route]) -> tuple[list[Call], list[Unresolved]]:
    """A call that fits no route, or fits several equally, is unresolved. One to another host is neither."""
    by_end = _by_end(routes)
    requests = list(_requests(index))
    reached = [_first_reached(index, request, request.tries, by_end) for request in requests]
    bases = _likely_bases(zip(requests, reached, strict=True))
    calls: dict[Call, None] = {}
    missed: dict[tuple[str, int], Unresolved] = {}
    for request, route in zip(requests, reached, strict=True):
        file, call, path = request.file, request.call, request.path
        if route is None and request.client in bases:
            route = _first_reached(index, request, [f"{bases[request.client]}/{_known_part(path)}"], by_end)
        if route:
            method = call.method if route.method == "ANY" else route.method
            calls[Call(file, call.line, method, route.path, route.file, route.handler_file)] = None
        else:
            missed[file, call.line] = Unresolved("call", f"{call.method} {path}", file, call.line)
    matched = {(call.file, call.line) for call in calls}
    return list(calls), [each for place, each in missed.items() if place not in matched]


def _by_end(routes: Sequence[Route]) -> _ByEnd:
    found = defaultdict(list)
    for route in routes:
        if route.kind == "api" and (segments := _segments(route.path)):
            found[segments[-1]].append((segments, route))
    return found


def _requests(index: FactIndex) -> Iterator[_Request]:
    for file, call in index.all(HttpCall):
        path = index.text(file, call.path)
        client = index.resolve(file, call.client) if call.client else None
        base = _base(index, client) if client else ""
        if call.host or path.startswith("//") or base.startswith("//"):
            continue
        path = _PARAMETER.sub(_UNKNOWN, path)
        tries = [f"{_PARAMETER.sub(_UNKNOWN, base)}/{path}", path] if base else [path]
        if client:
            tries.append(f"{_UNKNOWN}/{path}")  # its base may be set where it cannot be seen
        yield _Request(file, call, path, client, tries)


def _likely_bases(reached: Iterable[tuple[_Request, Route | None]]) -> dict[Name, str]:
    """The prefix that a client's certain calls have in common, by which its other calls can be told."""
    prefixes: dict[Name, Counter[str]] = defaultdict(Counter)
    for request, route in reached:
        if request.client and route:
            base = _segments(route.path)[: -len(_segments(_known_part(request.path)))]
            prefixes[request.client]["".join(f"/{segment}" for segment in base)] += 1
    return {
        client: prefix
        for client, found in prefixes.items()
        for prefix, count in found.most_common(1)
        if prefix and count > max(1, _AGREEING * found.total())
    }


def _base(index: FactIndex, client: Name) -> str:
    for name in (f"{client.name}.{BASE_URL}", BASE_URL):
        if found := index.definition(Name(client.file, name), Constant):
            return index.text(client.file, found.text)
    return ""


def _first_reached(index: FactIndex, request: _Request, paths: list[str], by_end: _ByEnd) -> Route | None:
    reached = (_reached(index, request.file, request.call.method, path, by_end) for path in paths)
    return next(filter(None, reached), None)


def _known_part(path: str) -> str:
    return path if path.startswith("/") else _UNKNOWN_START.sub("", path)


def _reached(index: FactIndex, file: str, method: str, path: str, by_end: _ByEnd) -> Route | None:
    known = _known_part(path)
    wanted = _segments(known)
    if all(segment == _UNKNOWN for segment in wanted):
        return None
    fits = []
    for end in dict.fromkeys((wanted[-1], wanted[-1].removesuffix(_UNKNOWN), _UNKNOWN)):
        for segments, route in by_end.get(end, ()):
            left_out = len(segments) - len(wanted)
            if left_out < 0 or (left_out and known == path) or not _is_base(segments, left_out, wanted):
                continue
            if (method == "ANY" or route.method in (method, "ANY")) and (fixed := _fit(wanted, segments[left_out:])):
                is_same_app = index.home(route.file) == index.home(file)
                fits.append((_Rank(not left_out, fixed, is_same_app, route.method == method != "ANY"), route))
    best = max((rank for rank, _ in fits), default=None)
    found = {(route.method, route.path): route for rank, route in fits if rank == best}
    if method == "ANY" and len(found) > 1 and len({path for _, path in found}) == 1:
        return replace(found.popitem()[1], method="ANY")  # the path is certain, and the method stays unknown
    return next(iter(found.values())) if len(found) == 1 else None


def _is_base(segments: list[str], length: int, wanted: list[str]) -> bool:
    """Whether a route's first segments can be a base that the call leaves out. A parameter would fit anything."""
    return not length or _UNKNOWN not in segments[: length + (wanted[0] != _UNKNOWN)]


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
