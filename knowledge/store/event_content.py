"""Works out what a turn's events hold, from its steps. Nothing here writes."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import NotRequired, TypedDict

from knowledge.store import turns
from knowledge.store.database import Connection
from knowledge.store.turns import Turn
from platforms.paths.worktrees import head_branch
from platforms.turns.assembler import utc
from platforms.turns.attribution import Projects
from platforms.turns.shares import Share, ShareBuilder
from platforms.turns.steps import NOTICE_ANSWER, Evidence, Step, branch_name
from platforms.turns.trace import Trace

MAX_COMMANDS = 200
_MOST_REMEMBERED = 8  # running turns
_LIVE_SECONDS = 30
_WORST_FIRST = ("failed", "unknown", "passed")
_NO_EVIDENCE = Evidence()

FileRow = tuple[str, str, str, int | None, int | None]  # path, status, evidence, additions, deletions


class ShownCommand(TypedDict):
    """Not a dataclass, because a command that ran no check lacks the last two fields."""

    text: str
    status: str
    exit_code: int | None
    tests: str | None
    checks: NotRequired[list[dict[str, str]]]  # the kind and outcome of each
    check: NotRequired[str]  # the worst of those outcomes


@dataclass(frozen=True, slots=True)
class EventContent:
    project: str
    request: str
    result: str
    tests: str
    commands: str  # JSON
    files: list[FileRow]
    trace: Trace
    shown_hash: str  # of what the timeline and a model are shown
    review_hash: str  # of what a review rests on, the trace included
    is_live: bool  # its last step was just now
    head_branch: str | None

    @property
    def fingerprint(self) -> str:
        return f"{self.shown_hash}:{self.review_hash}"


@dataclass(frozen=True, slots=True)
class _EncodedShare:
    share: Share
    files: list[FileRow]
    files_text: str
    hash: str  # of the files and the trace


@dataclass(slots=True)
class _Remembered:
    builder: ShareBuilder
    steps: turns.StepCache = field(default_factory=dict)
    shares: list[_EncodedShare] = field(default_factory=list)


class ContentBuilder:
    """Remembers the latest running turns, so that one more call does not have a whole turn decoded and traced."""

    def __init__(self, projects: Projects) -> None:
        self.projects = projects
        self._running: dict[tuple[int, str], _Remembered] = {}

    def contents(self, db: Connection, turn: Turn, steps: list[Step] | None) -> list[EventContent]:
        """One for each project of the turn. Without `steps`, the stored ones are read."""
        key = (turn.id, turn.cwd)
        memory = self._running.pop(key, None) or _Remembered(ShareBuilder(turn.cwd, self.projects))
        is_new = steps is not None
        steps = steps or turns.steps_of(db, turn.id, memory.steps)
        is_live = _is_live(steps)
        # A call that is waiting proves nothing yet, and its result will replace it.
        settled = steps if turn.outcome else [step for step in steps if step.status != "pending"]
        shares = memory.builder.shares(settled)
        heads = {share.project: _head(db, turn, share, is_live, is_new) for share in shares}
        shares = [_on_branch(share, heads[share.project]) for share in shares]
        if shares != [encoded.share for encoded in memory.shares]:
            memory.shares = list(map(_encoded, shares))
        if turn.outcome is None:
            self._running[key] = memory
        if len(self._running) > _MOST_REMEMBERED:
            del self._running[next(iter(self._running))]
        return [_content(turn, steps, each, is_live, heads[each.share.project]) for each in memory.shares]


def _is_live(steps: Sequence[Step]) -> bool:
    return bool(steps) and steps[-1].at >= (utc(time.time() - _LIVE_SECONDS) or "")


def _head(db: Connection, turn: Turn, share: Share, is_live: bool, is_new: bool) -> str | None:
    """For a turn that does not show its branch, what HEAD named while it ran. Later, HEAD says nothing of it."""
    if share.trace.is_branch_shown:
        return None
    if is_live and (name := head_branch(Path(share.trace.checkout or share.project))):
        return branch_name(name)
    if is_new:
        return None
    query = "SELECT head_branch FROM events WHERE turn = ? AND project = ? AND checkout = ?"
    row = db.execute(query, (turn.id, share.project, share.trace.checkout)).fetchone()
    return row[0] if row else None


def _on_branch(share: Share, branch: str | None) -> Share:
    trace = share.trace
    if branch is None or branch == trace.branch:
        return share
    history = [entry._replace(branch=branch) if entry.checkout == trace.checkout else entry for entry in trace.history]
    return replace(share, trace=replace(trace, branch=branch, history=history))


def _encoded(share: Share) -> _EncodedShare:
    files: list[FileRow] = [(f.path, f.status, f.evidence, f.additions, f.deletions) for f in share.files]
    text = repr(files)
    return _EncodedShare(share, files, text, _hash(f"{text}\0{share.trace.to_json()}"))


def _content(
    turn: Turn, steps: Sequence[Step], encoded: _EncodedShare, is_live: bool, head: str | None
) -> EventContent:
    request = "\n\n".join(step.text for step in steps if step.kind == "prompt")
    result = "" if turn.continued else _result(steps)
    runs = [(step, step.evidence or _NO_EVIDENCE) for step in steps if step.kind == "command"]
    tests = next((found.tests for _, found in reversed(runs) if found.tests), "none")
    latest = [_command(step, found) for step, found in runs[-MAX_COMMANDS:]]
    commands = json.dumps(latest) if latest else "[]"
    writes = [(step.key, step.status) for step in steps if step.kind == "write"]
    shown_hash = _hash(f"{turn.outcome}\0{request}\0{result}\0{(tests, commands)}\0{encoded.files_text}\0{writes}")
    review_hash = _hash(f"{turn.outcome}\0{result}\0{tests}\0{encoded.hash}")
    project, trace = encoded.share.project, encoded.share.trace
    return EventContent(
        project, request, result, tests, commands, encoded.files, trace, shown_hash, review_hash, is_live, head
    )


def _result(steps: Sequence[Step]) -> str:
    """The turn's own summary, and after it the latest answer to a notice that came since."""
    answer = ""
    for step in reversed(steps):
        if step.kind == "reply":
            if not step.key.startswith(NOTICE_ANSWER):
                return f"{step.text}\n\n{answer}" if answer else step.text
            answer = answer or step.text
    return answer


def _command(step: Step, found: Evidence) -> ShownCommand:
    shown: ShownCommand = {"text": step.text, "status": step.status, "exit_code": found.exit_code, "tests": found.tests}
    if found.checks:
        shown["checks"] = [{"kind": run.kind, "outcome": run.outcome} for run in found.checks]
        shown["check"] = min((run.outcome for run in found.checks), key=_WORST_FIRST.index)
    return shown


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
