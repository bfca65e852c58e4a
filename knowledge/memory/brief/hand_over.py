"""The brief that a person or an agent asks for. It adds what only the map and git can tell to a session's own."""

from collections.abc import Iterator

from graph.system.describe import overview
from knowledge.history.change.changes import Changes
from knowledge.history.change.shapes import Subject
from knowledge.history.remarks import ChangeRemarks
from knowledge.map.cache import MapCache
from knowledge.memory.brief.session import SessionMemory
from knowledge.memory.brief.session_items import Item
from knowledge.memory.brief.state import state_line
from knowledge.model import Models
from knowledge.store import Store, briefs, timeline
from snapshot.errors import UserError
from snapshot.redact.prose import clean_prose

_LONGEST_REMARK = 1000


def hand_over(maps: MapCache, changes: Changes, project: str, session_id: str, models: Models | None) -> SessionMemory:
    """An empty `session_id` means the latest session."""
    store = maps.store
    with store.read() as db:
        session_id = session_id or briefs.latest_session(db, project)
        branch = timeline.require(db, project, briefs.turns_of(db, project, session_id, None)[-1].event_id).branch
    try:
        about = overview(maps.current(project).system)
    except UserError as error:
        if error.code != "project_missing":
            raise
        return SessionMemory(store, project, session_id, models)  # a project's history outlives its folder
    review: list[Item] = []
    try:
        review += _review(store, changes, project, session_id, branch)
    except UserError as error:
        review.append(state_line("review", "Remarks and the branch could not be read:", error.message))
    return SessionMemory(store, project, session_id, models, about, review)


def _review(store: Store, changes: Changes, project: str, session_id: str, branch: str | None) -> Iterator[Item]:
    subject = changes.subject_for(project, session_id, branch)
    if subject.kind == "branch":
        change = changes.compare(project, subject).change
        added, removed = (sum(getattr(file, side) or 0 for file in change.files) for side in ("additions", "deletions"))
        uncommitted = sum(file.uncommitted for file in change.files)
        size = f"files changed: {len(change.files)} (+{added} -{removed}), uncommitted: {uncommitted}"
        yield state_line("branch", "Branch:", f"{change.name}, against {change.base}; {size}")
    for each in dict.fromkeys((subject, Subject("session", session_id))):
        for remark in ChangeRemarks(store, changes, project, each).open():
            text = clean_prose(remark.text, _LONGEST_REMARK)  # a remark is stored as typed, and may hold code
            yield state_line("review", "Open remark:", f"{remark.file}:{remark.line} {text}")
