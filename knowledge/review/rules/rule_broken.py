"""A turn added an import that the user had forbidden. What was there before the rule raises nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.review.import_changes import ResolvedImportChange, old_paths
from knowledge.review.import_history import ImportKind, Moment
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.reviews import FileImport


@dataclass(frozen=True)
class Evidence:
    rule: dict[str, str]  # its "from" and "to"
    imports: list[FileImport]  # all of one file


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    for forbidden in (each for each in context.forbidden if each.rule.after < turn.sort_key):
        old, start = old_paths(turn), Moment(turn.sort_key, before=True)
        breaking = [each for each in context.import_changes_in(turn) if forbidden.forbids(each.source, each.target)]
        removed = {(change.source, change.target) for change in breaking if not change.after}
        by_file: dict[str, dict[str, ResolvedImportChange]] = {}
        for change in breaking:
            source, target = old.get(change.source, change.source), old.get(change.target, change.target)
            only_moved = (source, target) in removed or (source != change.source and forbidden.is_source(source))
            was = context.import_history.import_kind(change.source, change.target, start)
            if change.after and was == ImportKind.NONE and not only_moved:
                by_file.setdefault(change.source, {})[change.shown] = change
        rule = {"from": forbidden.rule.source, "to": forbidden.rule.target}
        for path, changes in by_file.items():
            imports: list[FileImport] = [
                {"from": path, "to": c.target, "line": c.line or None} for c in changes.values()
            ]
            watched = [path, *(change.target for change in changes.values())]
            yield Detection("\n".join([path, *rule.values()]), Evidence(rule, imports), path, watched)


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """The first turn after which all of the imports are gone."""
    for turn in later:
        after = Moment(turn.sort_key)
        if not any(context.import_history.import_kind(path, each["to"], after) for each in evidence.imports):
            return turn
    return None


def _follow_up(evidence: Evidence, path: str) -> str:
    source, target = (", ".join(evidence.rule[side].splitlines()) for side in ("from", "to"))
    return (
        f"{path} now imports {', '.join(each['to'] for each in evidence.imports)}, but in this project {source} "
        f"must not import {target}. Remove the import, and go through a part that may use it."
    )


RULE = Rule(
    kind="rule_broken",
    severity="medium",
    wording="a new import breaks one of the project's rules",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: f"{evidence.imports[0]['from']} → {evidence.imports[0]['to']}",
    follow_up=_follow_up,
)
