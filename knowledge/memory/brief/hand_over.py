"""The brief that a person or an agent asks for. It adds what only the map and git can tell to a session's own."""

from collections.abc import Iterator, Sequence

from graph.system.describe import overview
from knowledge.history.change.changes import Changes
from knowledge.history.change.compared import Compared
from knowledge.history.change.evidence import is_undone
from knowledge.history.change.shapes import Subject
from knowledge.history.remarks import ChangeRemarks
from knowledge.map.cache import MapCache
from knowledge.memory.brief.session import SessionMemory
from knowledge.memory.brief.session_items import Item
from knowledge.memory.brief.state import OnDisk, state_line
from knowledge.model import Models
from knowledge.review.checks.standing import standing
from knowledge.store import Store, briefs, commits, reviews, timeline
from knowledge.store.briefs import SessionTurn
from knowledge.store.database import Connection
from snapshot.errors import UserError
from snapshot.redact.prose import clean_prose

_LONGEST_REMARK = 1000
_COMMITS_NAMED = 5


def hand_over(maps: MapCache, changes: Changes, project: str, session_id: str, models: Models | None) -> SessionMemory:
    """An empty `session_id` means the latest session."""
    store = maps.store
    with store.read() as db:
        session_id = session_id or briefs.latest_session(db, project)
        turns = briefs.turns_of(db, project, session_id, None)
        branch = timeline.require(db, project, turns[-1].event_id).branch
        review = list(_delivered(db, turns))
    try:
        about = overview(maps.current(project).system)
    except UserError as error:
        if error.code != "project_missing":
            raise
        # A project's history outlives its folder.
        return SessionMemory(store, project, session_id, models, review=review)
    on_disk = OnDisk()
    try:
        subject = changes.subject_for(project, session_id, branch)
        compared = changes.compare(project, subject)
        on_disk = _on_disk(store, changes, project, session_id, compared)
        review += _review(store, changes, project, session_id, subject, compared)
    except UserError as error:
        review.append(state_line("review", "Remarks and the branch could not be read:", error.message))
    return SessionMemory(store, project, session_id, models, about, review, on_disk)


def _delivered(db: Connection, turns: Sequence[SessionTurn]) -> Iterator[Item]:
    """A commit's subject was an argument of a command, so it joins only this brief, which no model is given."""
    made = commits.commits_of(db, [turn.row for turn in turns])
    subjects = list(dict.fromkeys(one.subject for turn in turns[::-1] for one in made.get(turn.row, [])[::-1]))
    if subjects := list(filter(None, subjects)):
        named = subjects[:_COMMITS_NAMED] + ["…"] * (len(subjects) > _COMMITS_NAMED)
        yield state_line("commits", "Committed, latest first:", "; ".join(named))
    if address := briefs.last_pull_request(db, turns):
        yield state_line("pull_request", "Pull request:", address)


def _on_disk(store: Store, changes: Changes, project: str, session_id: str, compared: Compared) -> OnDisk:
    with store.read() as db:
        results, findings = standing(db, project, session=session_id), reviews.open_findings(db, project, session_id)
    undone = {finding.id for finding in findings if is_undone(finding, compared)}
    return OnDisk(changes.with_later_edits(project, compared, results), undone)


def _review(
    store: Store, changes: Changes, project: str, session_id: str, subject: Subject, compared: Compared
) -> Iterator[Item]:
    if subject.kind == "branch":
        change = changes.summarise(project, subject, compared)
        lines = f"+{change.additions} -{change.deletions}"
        size = f"files changed: {len(change.shown_files)} ({lines}), uncommitted: {change.uncommitted}"
        yield state_line("branch", "Branch:", f"{change.name}, against {change.base}; {size}")
    for each in dict.fromkeys((subject, Subject("session", session_id))):
        for remark in ChangeRemarks(store, changes, project, each).open():
            text = clean_prose(remark.text, _LONGEST_REMARK)  # a remark is stored as typed, and may hold code
            yield state_line("review", "Open remark:", f"{remark.file}:{remark.line} {text}")
