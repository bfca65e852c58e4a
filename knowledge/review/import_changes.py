"""Turn the import statements that a turn wrote and removed into changes of the ties between files."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from knowledge.review.current_code import NO_LIFE, Ground
from knowledge.review.import_history import Tie
from knowledge.store.review_queue import Subject
from snapshot.facts import Import
from snapshot.selection import MAX_SNAPSHOT_FILES


class Rewired(NamedTuple):
    source: str
    target: str
    shown: str  # the target, or its package in Go
    line: int  # 0 when unknown
    before: int
    after: int


class _Use(NamedTuple):
    tie: Tie
    shown: str
    line: int


def touches_imports(turn: Subject) -> bool:
    return bool(turn.trace.imports_added or turn.trace.imports_removed or turn.trace.overwritten)


def rewiring(turn: Subject, ground: Ground) -> list[Rewired]:
    """Netted after resolving, since different statements may mean the same file."""
    trace, baseline = turn.trace, json.loads(turn.baseline)
    changes = []
    for path in sorted({*trace.imports_added, *trace.imports_removed, *baseline}):
        written, removed = trace.imports_added.get(path, ()), trace.imports_removed.get(path, ())
        now = _uses(ground, path, written, turn.sort_key)
        were = _uses(ground, path, removed, turn.sort_key, before=True)
        was_replaced = path in trace.overwritten and turn.files.get(path) != "added"
        if was_replaced and path in baseline:
            were = {target: _Use(Tie(tie), target, 0) for target, tie in baseline[path].items()}
        is_whole = was_replaced or turn.files.get(path) != "modified"
        kept = {} if is_whole else _untouched(ground, path, [*written, *removed], turn.sort_key)
        for target, use in (were | now).items():
            before, after = (
                max(uses[target].tie if target in uses else 0 for uses in (side, kept)) for side in (were, now)
            )
            if was_replaced and path not in baseline and not before:
                before = Tie.UNKNOWN
            if before != after:
                changes.append(Rewired(path, target, use.shown, use.line, before, after))
    return changes


def baseline_of(turn: Subject, ground: Ground) -> str:
    """What the files that a running turn overwrote had imported. Only a snapshot from before the write shows it."""
    baseline = json.loads(turn.baseline)
    started_ns = datetime.fromisoformat(turn.occurred_at).timestamp() * 1e9
    for path in turn.trace.overwritten:
        file = ground.snapshot.files.get(path)
        is_new = file is None and len(ground.snapshot.files) < MAX_SNAPSHOT_FILES
        if path not in baseline and (is_new or (file and file.mtime_ns < started_ns)):
            links = ground.links.get(path, ())
            baseline[path] = {link.target: Tie.DEFERRED if link.deferred else Tie.ON_LOAD for link in links}
    return json.dumps(baseline)


def origins(turn: Subject) -> dict[str, str]:
    """The old path of each file that the turn moved, by a command or by writing it anew under the same name."""
    deleted = {path.rpartition("/")[2]: path for path, status in turn.files.items() if status == "deleted"}
    new = (path for path, status in turn.files.items() if status in ("added", "written"))
    return {path: old for path in new if (old := deleted.get(path.rpartition("/")[2]))} | turn.trace.moves


def _uses(ground: Ground, path: str, imports: Iterable[Import], when: str, *, before: bool = False) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for imported in imports:
        tie = Tie.DEFERRED if imported.deferred else Tie.ON_LOAD
        for target, shown in ground.resolve(path, imported, when, before=before).items():
            if target not in uses or uses[target].tie < tie:
                uses[target] = _Use(tie, shown, imported.line)
    return uses


def _untouched(ground: Ground, path: str, touched: list[Import], when: str) -> dict[str, _Use]:
    """A patch shows only part of a file, and a statement elsewhere in it may name the same target."""
    file = ground.snapshot.files.get(path)
    modules = {imported.module for imported in touched}
    if file is None or ground.lives.get(path, NO_LIFE).last_written > when:
        return {}  # today's statements may be a later turn's
    return _uses(ground, path, (each for each in file.facts.imports if each.module not in modules), when)
