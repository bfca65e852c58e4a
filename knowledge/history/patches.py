"""Read the patch behind a stored change from the agent's log again."""

from collections.abc import Iterable

from knowledge.store import logs
from knowledge.store.database import Connection
from platforms.agents.registry import agent_named
from platforms.digest.edits import Edit
from platforms.digest.shape import line_hashes
from platforms.paths.spelling import parts
from platforms.turns.steps import Change, Step
from platforms.turns.tailer import fetch_edits
from snapshot.errors import UserError


class PatchReader:
    """Reads each of the given steps from its log at most once."""

    def __init__(self, db: Connection, steps: Iterable[Step]) -> None:
        self._sources = {log_id: log for log_id in {step.log for step in steps} if (log := logs.load(db, log_id))}
        self._fetched: dict[int, list[Edit]] = {}

    def edit(self, step: Step, change: Change, cwd: str) -> Edit | str:
        """The patch behind a change, or the gap that stands in its place."""
        if step.tag not in self._fetched:
            log = self._sources.get(step.log)
            if log is None:
                return "log_gone"
            try:
                edits = fetch_edits(agent_named(log.agent), log.path, log.cursor.state, step, cwd)
            except FileNotFoundError:
                return "log_gone"
            except (OSError, UserError):
                return "log_unreadable"
            self._fetched[step.tag] = edits or []
        # A session may have moved to another folder since, which shifts the paths that a patch gives as relative.
        named = [edit for edit in self._fetched[step.tag] if parts(edit.path)[-1:] == parts(change.path)[-1:]]
        named.sort(key=lambda edit: edit.path != change.path)
        return next((edit for edit in named if _is_what_was_read(edit, change)), "log_rewritten")


def _is_what_was_read(edit: Edit, change: Change) -> bool:
    lines = [line for hunk in edit.hunks or () for line in hunk.lines]
    added = "\n".join(line[1:] for line in lines if line[:1] == "+")
    removed = sum(line[:1] == "-" for line in lines)
    return (line_hashes(added), removed) == (change.digest.line_hashes, change.digest.deletions)
