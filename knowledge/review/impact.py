"""What a turn did to the architecture, in names."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from graph.components.architecture import Links
from knowledge.review.current_code import CurrentCode
from knowledge.review.import_changes import ResolvedImportChange
from knowledge.review.import_history import ImportHistory, ImportKind, Moment
from snapshot.facts import Snapshot

_MOST_IMPORTS = 200
_MOST_REACHED = 100


def structure_of(
    changes: Sequence[ResolvedImportChange], turn: str, code: CurrentCode, import_history: ImportHistory
) -> dict[str, list[dict[str, Any]]]:
    """The imports that came and went, and the dependencies between components that are new with them."""
    start = Moment(turn, before=True)
    were = {
        change: import_history.import_kind(change.source, change.target, start) for change in changes if change.after
    }
    added = [change for change, import_kind in were.items() if import_kind <= ImportKind.UNKNOWN]
    pairs = sorted({pair for change in added if (pair := components_of(change, code))})
    structure = {
        "imports_added": _listed(_added(change, were[change]) for change in added),
        "imports_removed": _listed({"from": c.source, "to": c.shown} for c in changes if not c.after),
        "dependencies_added": [
            {"from": source, "to": target, "from_name": code.names[source], "to_name": code.names[target]}
            for source, target in pairs
            if not import_history.depends(source, target, start)
        ],
    }
    return {name: found for name, found in structure.items() if found}


def components_of(change: ResolvedImportChange, code: CurrentCode) -> tuple[str, str] | None:
    """The two components that the import joins. What tests and tools import is no part of the structure."""
    source, target = (code.component_of.get(path, "") for path in (change.source, change.target))
    return (source, target) if source != target and source in code.names and target in code.names else None


def reach_of(changed: Collection[str], snapshot: Snapshot, links: Links) -> dict[str, Any]:
    """The other files that import any of these today, tests last."""
    reached = [path for path, own in links.items() if path not in changed and any(a.target in changed for a in own)]
    tests = {path for path in reached if snapshot.files[path].role == "test"}
    files = sorted(reached, key=lambda path: (path in tests, path))[:_MOST_REACHED]
    return {"files": files, "total": len(reached), "tests": len(tests)}


def _added(change: ResolvedImportChange, before: int) -> dict[str, Any]:
    doubt = {"unsure": True} if before == ImportKind.UNKNOWN else {}
    return {"from": change.source, "to": change.shown, "line": change.line or None, **doubt}


def _listed(imports: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return list({(each["from"], each["to"]): each for each in imports}.values())[:_MOST_IMPORTS]
