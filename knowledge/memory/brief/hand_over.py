"""The brief that a person or an agent asks for. It adds what only the map and git can tell to a session's own."""

from collections.abc import Iterator, Sequence

from graph.system.describe import overview
from knowledge.history.change.changes import Changes
from knowledge.history.change.shapes import Subject
from knowledge.history.remarks import ChangeRemarks
from knowledge.map.cache import MapCache
from knowledge.memory.brief.session import SessionMemory
from knowledge.memory.brief.session_items import Item
from knowledge.memory.brief.state import state_line
from knowledge.model import Models
from knowledge.store import Store, briefs, commits, timeline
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
        return SessionMemory(
            store, project, session_id, models, review=review
        )  # a project's history outlives its folder
    try:
        review += _review(store, changes, project, session_id, branch)
    except UserError as error:
        review.append(state_line("review", "Remarks and the branch could not be read:", error.message))
    return SessionMemory(store, project, session_id, models, about, review)


def _delivered(db: Connection, turns: Sequence[SessionTurn]) -> Iterator[Item]:
    """A commit's subject was an argument of a command, so it joins only this brief, which no model is given."""
    made = commits.commits_of(db, [turn.row for turn in turns])
    subjects = list(dict.fromkeys(one.subject for turn in turns[::-1] for one in made.get(turn.row, [])[::-1]))
    if subjects := list(filter(None, subjects)):
        named = subjects[:_COMMITS_NAMED] + ["…"] * (len(subjects) > _COMMITS_NAMED)
        yield state_line("commits", "Committed, latest first:", "; ".join(named))
    if address := briefs.last_pull_request(db, turns):
        yield state_line("pull_request", "Pull request:", address)


def _review(store: Store, changes: Changes, project: str, session_id: str, branch: str | None) -> Iterator[Item]:
    subject = changes.subject_for(project, session_id, branch)
    if subject.kind == "branch":
        change = changes.summarise(project, subject, changes.compare(project, subject))
        lines = f"+{change.additions} -{change.deletions}"
        size = f"files changed: {len(change.shown_files)} ({lines}), uncommitted: {change.uncommitted}"
        yield state_line("branch", "Branch:", f"{change.name}, against {change.base}; {size}")
    for each in dict.fromkeys((subject, Subject("session", session_id))):
        for remark in ChangeRemarks(store, changes, project, each).open():
            text = clean_prose(remark.text, _LONGEST_REMARK)  # a remark is stored as typed, and may hold code
            yield state_line("review", "Open remark:", f"{remark.file}:{remark.line} {text}")
