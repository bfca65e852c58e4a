"""Turn the import statements that a turn wrote and removed into changes of the imports between files."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from knowledge.review.current_code import NO_HISTORY, CurrentCode
from knowledge.review.import_history import ImportKind
from knowledge.store.review_queue import ImportChange, ReviewedTurn
from snapshot.facts import Import
from snapshot.selection import MAX_SNAPSHOT_FILES


class ResolvedImportChange(NamedTuple):
    sort_key: str  # of the turn
    source: str
    target: str
    shown: str  # the target, or its package in Go
    line: int  # 0 when unknown
    before: int
    after: int

    def as_stored(self) -> ImportChange:
        return ImportChange(self.sort_key, self.source, self.target, self.before, self.after)


class _Use(NamedTuple):
    import_kind: ImportKind
    shown: str
    line: int


def touches_imports(turn: ReviewedTurn) -> bool:
    return bool(turn.trace.imports_added or turn.trace.imports_removed or turn.trace.overwritten)


def import_changes_of(turn: ReviewedTurn, code: CurrentCode) -> list[ResolvedImportChange]:
    """Additions and removals cancel only after they are resolved, since two statements may mean the same file."""
    trace, baseline = turn.trace, json.loads(turn.baseline)
    changes = []
    for path in sorted({*trace.imports_added, *trace.imports_removed, *baseline}):
        written, removed = trace.imports_added.get(path, ()), trace.imports_removed.get(path, ())
        now = _uses(code, path, written, turn.sort_key)
        were = _uses(code, path, removed, turn.sort_key, before=True)
        was_replaced = path in trace.overwritten and turn.files.get(path) != "added"
        if was_replaced and path in baseline:
            were = {target: _Use(ImportKind(import_kind), target, 0) for target, import_kind in baseline[path].items()}
        is_whole = was_replaced or turn.files.get(path) != "modified"
        kept = {} if is_whole else _untouched(code, path, [*written, *removed], turn.sort_key)
        for target, use in (were | now).items():
            before, after = (
                max(uses[target].import_kind if target in uses else 0 for uses in (side, kept)) for side in (were, now)
            )
            if was_replaced and path not in baseline and not before:
                before = ImportKind.UNKNOWN
            if before != after:
                changes.append(ResolvedImportChange(turn.sort_key, path, target, use.shown, use.line, before, after))
    return changes


def baseline_of(turn: ReviewedTurn, code: CurrentCode) -> str:
    """What the files that a running turn overwrote had imported. Only a snapshot from before the write shows it."""
    baseline = json.loads(turn.baseline)
    started_ns = datetime.fromisoformat(turn.occurred_at).timestamp() * 1e9
    for path in turn.trace.overwritten:
        file = code.snapshot.files.get(path)
        is_new = file is None and len(code.snapshot.files) < MAX_SNAPSHOT_FILES
        if path not in baseline and (is_new or (file and file.mtime_ns < started_ns)):
            links = code.links.get(path, ())
            baseline[path] = {
                link.target: ImportKind.DEFERRED if link.deferred else ImportKind.ON_LOAD for link in links
            }
    return json.dumps(baseline)


def old_paths(turn: ReviewedTurn) -> dict[str, str]:
    """The old path of each file that the turn moved, by a command or by writing it anew under the same name."""
    deleted = {path.rpartition("/")[2]: path for path, status in turn.files.items() if status == "deleted"}
    new = (path for path, status in turn.files.items() if status in ("added", "written"))
    return {path: old for path in new if (old := deleted.get(path.rpartition("/")[2]))} | turn.trace.moves


def _uses(
    code: CurrentCode, path: str, imports: Iterable[Import], when: str, *, before: bool = False
) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for imported in imports:
        import_kind = ImportKind.DEFERRED if imported.deferred else ImportKind.ON_LOAD
        for target, shown in code.resolve(path, imported, when, before=before).items():
            if target not in uses or uses[target].import_kind < import_kind:
                uses[target] = _Use(import_kind, shown, imported.line)
    return uses


def _untouched(code: CurrentCode, path: str, touched: list[Import], when: str) -> dict[str, _Use]:
    """A patch shows only part of a file, and a statement elsewhere in it may name the same target."""
    file = code.snapshot.files.get(path)
    modules = {imported.module for imported in touched}
    if file is None or code.file_histories.get(path, NO_HISTORY).last_written > when:
        return {}  # today's statements may be a later turn's
    return _uses(code, path, (each for each in file.facts.imports if each.module not in modules), when)
