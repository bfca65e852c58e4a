"""Changes to the application as lines of a report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from graph.system.changes import SystemChange
from knowledge.history.markdown import code

_VERBS = {"added": "Adds", "removed": "Removes", "changed": "Changes"}


def system_lines(changes: Sequence[SystemChange]) -> list[str]:
    return list(map(_line, changes))


def net_of(changes: Iterable[SystemChange]) -> list[SystemChange]:
    """Of several turns' changes, given the oldest first. What came and went is left out."""
    net: dict[tuple[str, str], SystemChange] = {}
    for change in changes:
        first = net.pop((change.kind, change.name), None)
        if first is None or {first.change, change.change} != {"added", "removed"}:
            is_new = first is not None and first.change == "added"
            net[change.kind, change.name] = replace(change, change="added") if is_new else change
    return list(net.values())


def _line(change: SystemChange) -> str:
    line = f"{_VERBS[change.change]} the {change.kind} {code(change.name)}"
    if change.missing_guards or (change.change == "changed" and not change.guards):
        line += ", with no guard"
    elif change.guards:
        line += f", guarded by {', '.join(map(code, change.guards))}"
    place = f"{change.file}:{change.line}" if change.line and change.change != "removed" else change.file
    return f"{line} ({code(place)})" if place else line
