"""The checks that stand: a failure until a pass covers it, and a pass until another run of its scope."""

from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter

from knowledge.store import checkouts, checks
from knowledge.store.checks import END, StoredCheck
from knowledge.store.database import Connection
from platforms.turns.check_history import Checked, CheckResult, affecting, last_results
from platforms.turns.checkouts import OWN

_MOST_NARROW = 30  # runs of a few tests
_MOST_OF_TURNS = 100  # different results; comparing their scopes costs the square of this

_position = attrgetter("position")


def standing(
    db: Connection,
    project: str,
    *,
    checkout: str | None = None,
    branch: str | None = None,
    session: str | None = None,
    before: str = END,
) -> list[CheckResult]:
    """The results that stand now, or at a position, the oldest first. Edits by any later turn make them stale.

    Give a session, or a checkout, a branch or both. With none, it is the project's own checkout on every branch.
    """
    if session is not None:
        kept = _last(_in_project(db, project, checks.latest_of_session(db, project, session, before)))
        # Another session's pass ends a failure too, and stands in its place.
        found = [_covering(db, project, each, before) or each for each in _last_across_branches(kept)]
    else:
        places = checks.checkouts_of(db, project, branch) if checkout is None and branch else [checkout or OWN]
        found = [each for place in places for each in checks.latest_in(db, project, place, branch, before)]
    found.sort(key=_position)
    return [_with_later_edits(db, project, each, before) for each in _last(_worth_comparing(found))]


def standing_among(db: Connection, project: str, events: Collection[int]) -> list[CheckResult]:
    """Of the latest results of these turns, those that stand. Every kind that ran keeps its last one."""
    found = _in_project(db, project, checks.results_of(db, events))
    last_of_result = {_result_key(each.result.check): each for each in found}
    last_of_kind = {each.result.check.run.kind: each for each in found}
    recent = sorted(last_of_result.values(), key=_position)[-_MOST_OF_TURNS:]
    kept = _last(sorted({*last_of_kind.values(), *recent}, key=_position))
    return [_with_later_edits(db, project, each, END) for each in kept]


def as_left(db: Connection, project: str, session: str, ended_at: str) -> list[CheckResult]:
    """A session's results for the code as it left it at that time, which later work does not make stale."""
    then = {each.check: each for each in standing(db, project, session=session, before=ended_at + END)}
    return [
        each if each.check.run.outcome == "failed" else then.get(each.check, each)
        for each in standing(db, project, session=session)
    ]


def _in_project(db: Connection, project: str, found: list[StoredCheck]) -> list[StoredCheck]:
    """A turn may also run checks in another repository, or in a scratch folder."""
    own = {OWN, *checkouts.worktrees(db, project)} if any(each.result.check.checkout for each in found) else {OWN}
    return [each for each in found if each.result.check.checkout in own]


def _last_across_branches(found: list[StoredCheck]) -> list[StoredCheck]:
    """A session is one line of work, so a run replaces the same one on a branch that the session has left."""
    stored = {each.result.check._replace(branch=None): each for each in found}
    return [stored[check] for check in last_results(stored)]


def _result_key(check: Checked) -> object:
    return check.checkout, check.branch, check.run.scope, check.run.outcome


def _worth_comparing(found: list[StoredCheck]) -> list[StoredCheck]:
    """Leaves out covered failures, and then old runs of a few tests that did not fail, of which there is no end.

    A formatter ends failures, but is no result itself.
    """
    kept, narrow = [], 0
    passes: list[Checked] = []
    for each in reversed(found):
        check = each.result.check
        if check.run.outcome == "failed":
            is_kept = not any(later.covers(check) for later in passes)
        else:
            narrow += bool(check.run.selection)
            is_kept = not check.run.is_formatter and (narrow <= _MOST_NARROW or not check.run.selection)
        if check.run.outcome == "passed":
            passes.insert(len(passes) if check.run.selection else 0, check)  # a whole suite is likeliest to cover
        if is_kept:
            kept.append(each)
    return kept[::-1]


def _last(found: list[StoredCheck]) -> list[StoredCheck]:
    stored = {each.result.check: each for each in found}
    return [stored[check] for check in last_results(each.result.check for each in found)]


def _covering(db: Connection, project: str, stored: StoredCheck, before: str) -> StoredCheck | None:
    check = stored.result.check
    return checks.first_covering(db, project, check, stored.position, before) if check.run.outcome == "failed" else None


def _with_later_edits(db: Connection, project: str, stored: StoredCheck, before: str) -> CheckResult:
    """Names the files of just one later turn, the latest that made it stale."""
    result = stored.result
    later = (affecting(result.check, edits) for edits in checks.edits_after(db, project, stored, before))
    return replace(result, edited_since=tuple(dict.fromkeys(result.edited_since + next(filter(None, later), ()))))
