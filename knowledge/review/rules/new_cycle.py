"""An added import closes a cycle between files or components. One that is unlikely to fail on load is a mark."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypedDict

from knowledge.review.context import ReviewContext
from knowledge.review.impact import components_of
from knowledge.review.import_changes import ResolvedImportChange, old_paths
from knowledge.review.import_history import ImportKind, Moment
from knowledge.review.mark import Marked
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.reviews import FileImport
from snapshot.git.ignore import parent_folder
from snapshot.languages import language_of

_SCRIPTS = ("javascript", "typescript", "vue", "svelte")
_ENTITY = ".entity.ts"  # the two sides of an ORM's relation import each other by design


class NamedComponent(TypedDict):
    id: str
    name: str


@dataclass(frozen=True)
class Evidence:
    files: list[str]  # the cycle, or empty if only components form one
    components: list[NamedComponent]  # the cycle, or empty if only files form one
    imports: list[FileImport]  # the new one first


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence] | Marked]:
    reported: list[set[str]] = []
    for change in _new_imports(turn, context):
        files, components = _file_cycle(change, turn, context), _component_cycle(change, turn, context)
        cycles = [set(cycle) for cycle in (files, components) if cycle]
        # Two new imports may close the same cycle.
        if any(cycle not in reported for cycle in cycles) and _runs_on_load(change, turn, context):
            reported += cycles
            if _may_fail_to_load(change.source, files):
                yield _detection(change, files, components, Moment(turn.sort_key), context)
            else:
                yield Marked("import_cycle", path=change.source)


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """The first turn after which the import is gone, or no way leads back."""
    import_history = context.import_history
    source, target = evidence.imports[0]["from"], evidence.imports[0]["to"]
    ids = [component["id"] for component in evidence.components]
    for turn in later:
        after = Moment(turn.sort_key)
        if evidence.files:
            holds = bool(
                import_history.can_close_cycle(source, target, after)
                and import_history.file_route(target, source, after)
            )
        else:
            holds = bool(
                import_history.import_joining(ids[0], ids[1], after)
                and import_history.component_route(ids[1], ids[0], after)
            )
        if not holds:
            return turn
    return None


def _new_imports(turn: ReviewedTurn, context: ReviewContext) -> list[ResolvedImportChange]:
    changes = context.import_changes_in(turn)
    if not changes:
        return []
    import_history, old = context.import_history, old_paths(turn)
    start, end = Moment(turn.sort_key, before=True), Moment(turn.sort_key)
    removed = {(change.source, change.target) for change in changes if change.before == ImportKind.ON_LOAD}
    return [
        change
        for change in changes
        if import_history.can_close_cycle(change.source, change.target, end)
        and import_history.import_kind(change.source, change.target, start) in (ImportKind.NONE, ImportKind.DEFERRED)
        # A move carries its imports along, and those who imported the old path follow it.
        and not (change.source in old and turn.files.get(change.source) != "modified")
        and (change.source, old.get(change.target)) not in removed
    ]


def _runs_on_load(change: ResolvedImportChange, turn: ReviewedTurn, context: ReviewContext) -> bool:
    history, written = context.import_history, turn.trace.imports_added.get(change.source, [])
    if history.inert.names_only_types(change.source, change.target, written):
        return False
    return history.runs_on_load(change.source, change.target, Moment(turn.sort_key))


def _may_fail_to_load(source: str, files: list[str]) -> bool:
    """Python binds imported names at once. Scripts bind them late, and the other languages do not run an import."""
    language, is_pair = language_of(source), len(set(files)) == 2
    return language == "python" or (is_pair and language in _SCRIPTS)


def _follow_up(evidence: Evidence, path: str) -> str:
    cycle = " → ".join(evidence.files or [component["name"] for component in evidence.components])
    return (
        f"Importing {evidence.imports[0]['to']} in {path} closes an import cycle: {cycle}. "
        "Break it, for example by moving what both sides need into a module of its own."
    )


def _file_cycle(change: ResolvedImportChange, turn: ReviewedTurn, context: ReviewContext) -> list[str]:
    if change.source.endswith(_ENTITY) and change.target.endswith(_ENTITY):
        return []
    back = context.import_history.file_route(change.target, change.source, Moment(turn.sort_key))
    # Another import among files that were already in a cycle is not reported, unless two now import each other.
    if len(back) > 2 and context.import_history.file_route(
        change.source, change.target, Moment(turn.sort_key, before=True)
    ):
        return []
    return [change.source, *back] if back else []


def _component_cycle(change: ResolvedImportChange, turn: ReviewedTurn, context: ReviewContext) -> list[str]:
    pair, start = components_of(change, context.code), Moment(turn.sort_key, before=True)
    # Within one folder the borders of components are TopoCode's own, so crossing one breaks no rule of the project's.
    if (
        pair is None
        or change.source.endswith(".go")  # its compiler refuses a real cycle, so only the grouping makes this one
        or parent_folder(change.source) == parent_folder(change.target)
        or context.import_history.depends(*pair, start)
    ):
        return []
    back = context.import_history.component_route(pair[1], pair[0], Moment(turn.sort_key))
    if len(back) > 2 and context.import_history.component_route(*pair, start):
        return []
    return [pair[0], *back] if back else []


def _detection(
    change: ResolvedImportChange, files: list[str], components: list[str], moment: Moment, context: ReviewContext
) -> Detection[Evidence]:
    joining = (
        context.import_history.import_joining(source, target, moment) for source, target in pairwise(components[1:])
    )
    back = list(pairwise(files[1:]) if files else filter(None, joining))
    closing: FileImport = {"from": change.source, "to": change.target, "line": change.line or None}
    evidence = Evidence(
        files=files,
        components=[{"id": component, "name": context.code.names[component]} for component in components],
        imports=[closing, *(FileImport({"from": source, "to": target}) for source, target in back)],
    )
    watched = sorted({change.source, change.target, *(path for pair in back for path in pair)})
    return Detection(f"{change.source}\n{change.target}", evidence, change.source, watched)


RULE = Rule(
    kind="new_cycle",
    version=2,
    severity="medium",
    wording="a new import closes a cycle",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: " → ".join(evidence.files),
    follow_up=_follow_up,
)
