"""A turn's diff, read from the agent's log each time it is asked for. Nothing here may be stored or logged."""

from dataclasses import dataclass, field

from knowledge.history.diff_redaction import redact_hunks
from knowledge.history.patches import PatchReader
from knowledge.store import Store, timeline, turns, writes
from knowledge.store.timeline import EventFile
from platforms.turns.attribution import Projects
from platforms.turns.steps import Change, Step
from snapshot.errors import UserError
from snapshot.paths import is_secret
from snapshot.redact.redactor import redact
from snapshot.text import well_formed

MAX_FILE_LINES = 3000
MAX_TURN_LINES = 10_000
MAX_LINE_CHARS = 1000

# Why a patch cannot be shown.
GAPS = {
    "sensitive": "This kind of file may hold credentials, so its contents are never shown.",
    "log_gone": "The agent's log is gone, and the patch with it.",
    "log_rewritten": "The agent's log was rewritten and no longer holds this patch.",
    "log_unreadable": "The agent's log cannot be read.",
    "shell": "A shell command changed this file, and the log holds no patch for that.",
    "disk": "This change was seen only on disk, so there is no patch.",
    "not_logged": "The log names a change to this file but holds no patch for it.",
}


@dataclass(frozen=True, slots=True)
class DiffHunk:
    edit: int  # which of the turn's edits of this file it is part of, from 1
    old_start: int | None
    new_start: int | None
    heading: str
    lines: list[str]  # each starts with "+", "-" or " "


@dataclass(slots=True)
class FileDiff:
    path: str
    status: str
    evidence: str
    additions: int | None
    deletions: int | None
    moved_from: str | None = None
    hunks: list[DiffHunk] = field(default_factory=list)
    truncated: bool = False
    gap: str | None = None  # one of GAPS, when all or part of the change cannot be shown
    message: str | None = None

    def lacks(self, gap: str) -> None:
        self.gap, self.message = gap, GAPS[gap]


def turn_diff(store: Store, projects: Projects, project: str, event_id: str, path: str = "") -> list[FileDiff]:
    """Each file that the turn changed, or just one, with its patches in the order they were made."""
    with store.read() as db:
        files = [file for file in timeline.require(db, project, event_id).files if path in ("", file.path)]
        turn = writes.turn_of(db, event_id)
        steps = [step for step in turns.steps_of(db, turn.id) if step.evidence and step.evidence.changes]
        patches = PatchReader(db, steps)
    if path and not files:
        raise UserError("file_not_in_turn", f"This turn did not change {path}.", 404)
    reader = _DiffReader(projects, project, steps, patches, turn.cwd)
    return [reader.read(file) for file in files]


class _DiffReader:
    """Stops reading the log when the answer is full."""

    def __init__(self, projects: Projects, project: str, steps: list[Step], patches: PatchReader, cwd: str) -> None:
        self._projects, self._project, self._patches, self._cwd = projects, project, patches, cwd
        self._room = MAX_TURN_LINES
        self._changes: dict[str | None, list[tuple[Step, Change]]] = {}
        for step in steps:
            for change in step.evidence.changes if step.evidence else ():
                self._changes.setdefault(projects.relative(project, change.path), []).append((step, change))

    def read(self, file: EventFile) -> FileDiff:
        diff = FileDiff(file.path, file.status, file.evidence, file.additions, file.deletions)
        changes = self._changes.get(file.path, [])
        origins = [change.moved_from for _, change in changes if change.moved_from]
        diff.moved_from = self._projects.relative(self._project, origins[0]) if origins else None
        if any(is_secret(self._project, path) for path in (file.path, diff.moved_from) if path):
            diff.lacks("sensitive")
        elif not changes:
            diff.lacks("disk" if file.evidence == "disk" else "shell")
        else:
            for number, (step, change) in enumerate(changes, 1):
                self._add(diff, number, step, change)
        return diff

    def _add(self, diff: FileDiff, number: int, step: Step, change: Change) -> None:
        if change.digest.additions is None:
            if not (change.moved_from and diff.moved_from):  # a move within the project changes no line
                diff.lacks("shell" if change.proof == "shell" else "not_logged")
            return
        room = min(self._room, MAX_FILE_LINES - sum(len(hunk.lines) for hunk in diff.hunks))
        if room <= 0:
            diff.truncated = True
        elif isinstance(edit := self._patches.edit(step, change, self._cwd), str):
            diff.lacks(edit)
        else:
            for hunk, lines in zip(edit.hunks or (), redact_hunks(edit), strict=True):
                kept = [cut_line(line) for line in lines[:room]]
                diff.truncated |= len(kept) < len(lines)
                if kept:
                    diff.hunks.append(
                        DiffHunk(number, hunk.old_start, hunk.new_start, cut_line(redact(hunk.heading)), kept)
                    )
                room, self._room = room - len(kept), self._room - len(kept)


def cut_line(line: str) -> str:
    return well_formed(line if len(line) <= MAX_LINE_CHARS else line[:MAX_LINE_CHARS] + "…")
