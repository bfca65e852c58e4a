"""What a turn did to the architecture, in names."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import TypedDict

from graph.components.architecture import Links
from graph.system.changes import SystemChange
from knowledge.review.current_code import CurrentCode
from knowledge.review.import_changes import ResolvedImportChange
from knowledge.review.import_history import ImportHistory, ImportKind, Moment
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.reviews import Dependency, FileImport, Impact, ImpactWithReach, Reach
from snapshot.facts import Snapshot

_MOST_IMPORTS = 200
_MOST_REACHED = 100


class Structure(TypedDict, total=False):
    """The fields of `Impact` that a review works out and stores as JSON."""

    imports_added: list[FileImport]
    imports_removed: list[FileImport]
    dependencies_added: list[Dependency]


def structure_of(
    changes: Sequence[ResolvedImportChange], turn: str, code: CurrentCode, import_history: ImportHistory
) -> Structure:
    """The imports that came and went, and the dependencies between components that are new with them."""
    start = Moment(turn, before=True)
    were = {
        change: import_history.import_kind(change.source, change.target, start) for change in changes if change.after
    }
    added = [change for change, import_kind in were.items() if import_kind <= ImportKind.UNKNOWN]
    pairs = sorted({pair for change in added if (pair := components_of(change, code))})
    return {
        "imports_added": _listed(_added(change, were[change]) for change in added),
        "imports_removed": _listed({"from": c.source, "to": c.shown} for c in changes if not c.after),
        "dependencies_added": [
            {"from": source, "to": target, "from_name": code.names[source], "to_name": code.names[target]}
            for source, target in pairs
            if not import_history.depends(source, target, start)
        ],
    }


def system_of(turn: ReviewedTurn) -> list[SystemChange]:
    """What the turn did to the application, as its latest review found."""
    return [SystemChange(**each) for each in json.loads(turn.structure).get("system", ())]


def components_of(change: ResolvedImportChange, code: CurrentCode) -> tuple[str, str] | None:
    """The two components that the import joins. What tests and tools import is no part of the structure."""
    source, target = (code.component_of.get(path, "") for path in (change.source, change.target))
    return (source, target) if source != target and source in code.names and target in code.names else None


def with_reach(impact: Impact, changed: Collection[str], snapshot: Snapshot, links: Links) -> ImpactWithReach:
    """Add the other files that import a changed one today, tests last."""
    reached = [path for path, own in links.items() if path not in changed and any(a.target in changed for a in own)]
    tests = {path for path in reached if snapshot.files[path].role == "test"}
    files = sorted(reached, key=lambda path: (path in tests, path))[:_MOST_REACHED]
    return ImpactWithReach(**vars(impact), reach=Reach(files, len(reached), len(tests)))


def _added(change: ResolvedImportChange, before: int) -> FileImport:
    added: FileImport = {"from": change.source, "to": change.shown, "line": change.line or None}
    if before == ImportKind.UNKNOWN:
        added["unsure"] = True
    return added


def _listed(imports: Iterable[FileImport]) -> list[FileImport]:
    return list({(each["from"], each["to"]): each for each in imports}.values())[:_MOST_IMPORTS]
