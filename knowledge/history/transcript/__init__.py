"""A turn's conversation, read from the log each time it is asked for. Nothing here may be stored or logged."""

import time
from dataclasses import dataclass

from knowledge.history.transcript.steps import ShownStep, StepReader
from knowledge.store import Store, logs, timeline, transcripts, turns, writes
from platforms.agents.registry import agent_named
from platforms.resume import resume_command
from platforms.turns.attribution import Projects
from platforms.turns.steps import Step
from snapshot.errors import UserError

STEPS_AT_ONCE = 100
_SECONDS_AT_ONCE = 2  # some logs are slow to seek in, and some outputs are huge
_STEPS_BEFORE_FOCUS = 3


@dataclass(frozen=True, slots=True)
class Wanted:
    """Steps from `offset`; or from just before the last run of `command` or edit of `file`; or one `step` in full."""

    offset: int = 0
    limit: int = STEPS_AT_ONCE
    command: str = ""  # as it is stored
    file: str = ""
    step: int | None = None


@dataclass(frozen=True, slots=True)
class Transcript:
    event_id: str
    steps: list[ShownStep]
    total: int
    next: int | None  # the offset of the following steps
    focus: int | None  # the index of the step that `command` or `file` led to
    resume: str | None


def read_transcript(store: Store, projects: Projects, project: str, event_id: str, wanted: Wanted) -> Transcript:
    with store.read() as db:
        event = timeline.require(db, project, event_id)
        turn = writes.turn_of(db, event_id)
        steps = [step for step in turns.steps_of(db, turn.id) if step.status != "void"]
        sources = {log_id: log for log_id in {step.log for step in steps} if (log := logs.load(db, log_id))}
        delegated = transcripts.delegated_steps(db, turn.id)
    changed = {file.path for file in event.files}
    reader = StepReader(steps, sources, delegated, changed, lambda path: projects.relative(project, path))
    resume = resume_of(store, project, turn.session_id)
    if wanted.step is not None:
        if wanted.step >= len(steps):
            raise UserError("bad_parameter", f"This turn has {len(steps)} steps, counted from 0.")
        return Transcript(event_id, [reader.read(wanted.step, in_full=True)], len(steps), None, None, resume)
    focus = _last_run(steps, wanted.command) if wanted.command else reader.last_edit(wanted.file)
    start = wanted.offset if focus is None else max(0, focus - _STEPS_BEFORE_FOCUS)
    shown, deadline = [], time.monotonic() + _SECONDS_AT_ONCE
    for index in range(start, min(start + wanted.limit, len(steps))):
        shown.append(reader.read(index))
        if time.monotonic() > deadline and index >= (focus or 0):
            break
    end = start + len(shown)
    return Transcript(event_id, shown, len(steps), end if end < len(steps) else None, focus, resume)


def resume_of(store: Store, project: str, session_id: str) -> str | None:
    """The command that resumes a session. An agent cannot resume one whose log is gone."""
    with store.read() as db:
        agent, folder, is_gone = transcripts.session_start(db, project, session_id)
    return None if is_gone else resume_command(agent_named(agent), session_id, folder)


def _last_run(steps: list[Step], command: str) -> int | None:
    """`command` may be a whole command, the part that is a check, or the kind of thing that it did."""

    def names(step: Step) -> list[str]:
        found = step.evidence
        return [step.text, *(c.command for c in found.checks), *(kind for kind, _ in found.actions)] if found else []

    runs = [(index, step) for index, step in enumerate(steps) if step.kind == "command"]
    exact = [index for index, step in runs if command in names(step)]
    return max(exact or [index for index, step in runs if command in step.text], default=None)
