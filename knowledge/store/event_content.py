"""Works out what a turn's events hold, from its steps. Nothing here writes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from knowledge.store import turns
from knowledge.store.database import Connection
from knowledge.store.turns import Turn
from platforms.turns.attribution import Projects
from platforms.turns.shares import Share, ShareBuilder
from platforms.turns.steps import Evidence, Step
from platforms.turns.trace import Trace

MAX_COMMANDS = 200
_MOST_REMEMBERED = 8  # running turns
_NO_EVIDENCE = Evidence()

FileRow = tuple[str, str, str, int | None, int | None]  # path, status, evidence, additions, deletions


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
        steps = steps or turns.steps_of(db, turn.id, memory.steps)
        if turn.outcome is not None:
            return [_content(turn, steps, _encoded(share)) for share in memory.builder.shares(steps)]
        # A call that is waiting proves nothing yet, and its result will replace it.
        shares = memory.builder.shares([step for step in steps if step.status != "pending"])
        if shares != [encoded.share for encoded in memory.shares]:
            memory.shares = list(map(_encoded, shares))
        self._running[key] = memory
        if len(self._running) > _MOST_REMEMBERED:
            del self._running[next(iter(self._running))]
        return [_content(turn, steps, share) for share in memory.shares]


def _encoded(share: Share) -> _EncodedShare:
    files: list[FileRow] = [(f.path, f.status, f.evidence, f.additions, f.deletions) for f in share.files]
    text = repr(files)
    return _EncodedShare(share, files, text, _hash(f"{text}\0{share.trace.to_json()}"))


def _content(turn: Turn, steps: Sequence[Step], encoded: _EncodedShare) -> EventContent:
    request = next((step.text for step in steps if step.kind == "prompt"), "")
    result = next((step.text for step in reversed(steps) if step.kind == "reply"), "")
    runs = [(step, step.evidence or _NO_EVIDENCE) for step in steps if step.kind == "command"]
    tests = next((found.tests for _, found in reversed(runs) if found.tests), "none")
    latest = [
        {"text": step.text, "status": step.status, "exit_code": found.exit_code, "tests": found.tests}
        for step, found in runs[-MAX_COMMANDS:]
    ]
    commands = json.dumps(latest) if latest else "[]"
    writes = [(step.key, step.status) for step in steps if step.kind == "write"]
    shown_hash = _hash(f"{turn.outcome}\0{request}\0{result}\0{(tests, commands)}\0{encoded.files_text}\0{writes}")
    review_hash = _hash(f"{turn.outcome}\0{result}\0{tests}\0{encoded.hash}")
    project, trace = encoded.share.project, encoded.share.trace
    return EventContent(project, request, result, tests, commands, encoded.files, trace, shown_hash, review_hash)


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
