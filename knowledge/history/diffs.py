"""A turn's diff, read from the agent's log each time it is asked for. Nothing here may be stored or logged."""

from dataclasses import dataclass, field
from pathlib import Path

from knowledge.history.diff_redaction import redact_hunks
from knowledge.store import Store, logs, timeline, turns, writes
from knowledge.store.logs import LogState
from knowledge.store.timeline import EventFile
from platforms.agents.registry import agent_named
from platforms.digest.edits import Edit
from platforms.digest.shape import line_hashes
from platforms.paths.spelling import parts
from platforms.turns.attribution import Projects
from platforms.turns.steps import Change, Step
from platforms.turns.tailer import fetch_edits
from snapshot.errors import UserError
from snapshot.paths import is_sensitive, safe_path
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
        sources = {log_id: log for log_id in {step.log for step in steps} if (log := logs.load(db, log_id))}
    if path and not files:
        raise UserError("file_not_in_turn", f"This turn did not change {path}.", 404)
    reader = _DiffReader(projects, project, steps, sources, turn.cwd)
    return [reader.read(file) for file in files]


class _DiffReader:
    """Reads each step from its log at most once, and stops reading when the answer is full."""

    def __init__(
        self, projects: Projects, project: str, steps: list[Step], sources: dict[int, LogState], cwd: str
    ) -> None:
        self._projects, self._project, self._sources, self._cwd = projects, project, sources, cwd
        self._room = MAX_TURN_LINES
        self._fetched: dict[int, list[Edit]] = {}
        self._changes: dict[str | None, list[tuple[Step, Change]]] = {}
        for step in steps:
            for change in step.evidence.changes if step.evidence else ():
                self._changes.setdefault(projects.relative(project, change.path), []).append((step, change))

    def read(self, file: EventFile) -> FileDiff:
        diff = FileDiff(file.path, file.status, file.evidence, file.additions, file.deletions)
        changes = self._changes.get(file.path, [])
        origins = [change.moved_from for _, change in changes if change.moved_from]
        diff.moved_from = self._projects.relative(self._project, origins[0]) if origins else None
        if any(_is_secret(self._project, path) for path in (file.path, diff.moved_from) if path):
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
        elif isinstance(edit := self._edit(step, change), str):
            diff.lacks(edit)
        else:
            for hunk, lines in zip(edit.hunks or (), redact_hunks(edit), strict=True):
                kept = [_cut(line) for line in lines[:room]]
                diff.truncated |= len(kept) < len(lines)
                if kept:
                    diff.hunks.append(
                        DiffHunk(number, hunk.old_start, hunk.new_start, _cut(redact(hunk.heading)), kept)
                    )
                room, self._room = room - len(kept), self._room - len(kept)

    def _edit(self, step: Step, change: Change) -> Edit | str:
        """The patch behind a change, or the gap that stands in its place."""
        if step.tag not in self._fetched:
            log = self._sources.get(step.log)
            if log is None:
                return "log_gone"
            try:
                edits = fetch_edits(agent_named(log.agent), log.path, log.cursor.state, step, self._cwd)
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


def _is_secret(project: str, path: str) -> bool:
    """By its name, or by where it links to. A file that is gone is judged by its name alone."""
    try:
        safe_path(Path(project), path)
    except UserError as refusal:
        return refusal.code == "sensitive_file" or is_sensitive(path)
    return False


def _cut(line: str) -> str:
    return well_formed(line if len(line) <= MAX_LINE_CHARS else line[:MAX_LINE_CHARS] + "…")
