"""A session as tagged lines: one for each message and call, and the lines that must outlast them in a brief."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from knowledge.review.checks.standing import standing
from knowledge.review.coverage import coverage
from knowledge.review.rules import wording_of
from knowledge.store import briefs, projects, reviews, timeline, turns
from knowledge.store.briefs import SessionTurn
from knowledge.store.checks import ShownCheck
from knowledge.store.database import Connection
from platforms.turns.attribution import Projects
from platforms.turns.steps import Evidence, Step

MAX_TURNS = 200  # of a longer session, the latest ones and those with a kept item

_CALL_STATES = {
    "failed": "failed",
    "refused": "refused by the user",
    "stopped": "outcome unknown",
    "pending": "no result",
}
_TURN_STATES = {None: "still running", "interrupted": "interrupted", "failed": "failed", "abandoned": "abandoned"}
_OUTCOMES = {"passed": "passed", "failed": "FAILED", "unknown": "outcome unknown"}
_MOST_FAILURES = 5


class Hold(IntEnum):
    """How long an item stays as the budget tightens."""

    ORDINARY = 0
    FINDING = 1
    LATEST_FILE = 2
    KEPT = 3
    PIN = 4


@dataclass(frozen=True, slots=True)
class Item:
    kind: str  # a step's kind, "remark" for a message before the last, or "summary", "file", "finding" or "pin"
    label: str  # never reworded
    text: str
    tag: int | None = None
    turn: int = -1  # its turn's place in the session; -1 stands above them all
    hold: Hold = Hold.ORDINARY
    is_noise: bool = False

    @property
    def line(self) -> str:
        return " ".join(filter(None, (f"§{self.tag}§" if self.tag else "", self.label, self.text)))


@dataclass
class Transcript:
    items: list[Item] = field(default_factory=list)
    dropped: list[Item] = field(default_factory=list)  # by the user
    turn_count: int = 0


def one_line(text: str) -> str:
    """Flatten logged text, so that it cannot start a new line or be mistaken for a tag."""
    return " ".join(text.replace("§", "¶").split())


def read_transcript(db: Connection, project: str, session_id: str, before: str | None) -> Transcript:
    session = briefs.turns_of(db, project, session_id, before)
    choices, chosen_in = briefs.choices(db, project), briefs.turns_with_choices(db, project)
    placed, transcript = Projects(projects.spellings(db)), Transcript(turn_count=len(session))
    prompt_tags: dict[str, int] = {}
    for place, turn in enumerate(session):
        if place < len(session) - MAX_TURNS and turn.turn not in chosen_in:
            continue
        steps = turns.steps_of(db, turn.turn)
        prompt_tags[turn.event_id] = next((step.tag for step in steps if step.kind == "prompt"), 0)
        for item in _turn_items(turn, place, steps, choices, lambda path: placed.relative(project, path)):
            (transcript.dropped if choices.get(item.tag or 0) == "drop" else transcript.items).append(item)
    transcript.items += _closing_items(db, project, session_id, session, prompt_tags)
    return transcript


def _turn_items(
    turn: SessionTurn, place: int, steps: Sequence[Step], choices: dict[int, str], relative: Callable[[str], str | None]
) -> Iterator[Item]:
    last_reply = next((step for step in reversed(steps) if step.kind == "reply"), None)
    state = "undone by a rewind" if turn.rewound else _TURN_STATES.get(turn.outcome)
    for step in steps:
        kind: str = step.kind
        if kind == "prompt":
            label, text = f"User ({state}):" if state else "User:", step.text
        elif kind == "reply":
            kind, label, text = "reply" if step is last_reply else "remark", "Agent:", step.text
        else:
            label, text = _call_label(step, relative), ""
        is_orphan = step.status == "pending" and turn.outcome is not None
        is_noise = is_orphan or kind in ("remark", "tool") or (kind in ("prompt", "reply") and not text.strip())
        hold = Hold.KEPT if choices.get(step.tag) == "keep" else Hold.ORDINARY
        yield Item(kind, one_line(label), one_line(text), step.tag, place, hold, is_noise)


def _call_label(step: Step, relative: Callable[[str], str | None]) -> str:
    """A call together with its result. Files outside the project are never named."""
    found = step.evidence or Evidence()
    results = [f"{change.status} {path}" for change in found.changes if (path := relative(change.path))]
    results += [f"could not edit {path}" for path in map(relative, found.failed_writes) if path]
    if step.kind == "read":
        results += filter(None, map(relative, found.reads))
    if found.exit_code:
        results.append(f"exit {found.exit_code}")
    elif step.status in _CALL_STATES and not found.failed_writes:
        results.append(_CALL_STATES[step.status])
    results += dict.fromkeys(f"{run.kind} {_OUTCOMES[run.outcome]}" for run in found.checks)
    asked = f"Ran `{step.text}`" if step.kind == "command" else step.text
    return f"{asked}: {', '.join(results)}" if results else asked


def _closing_items(
    db: Connection, project: str, session_id: str, session: list[SessionTurn], prompt_tags: dict[str, int]
) -> Iterator[Item]:
    if not session:
        return
    latest, end = session[-1].event_id, len(session)
    for file in timeline.require(db, project, latest).files:
        verb = "changed on disk" if file.evidence == "disk" else file.status
        yield Item("file", one_line(f"Latest turn {verb} {file.path}"), "", prompt_tags[latest], end, Hold.LATEST_FILE)
    results = [each for each in standing(db, project, session=session_id) if each.event_id in prompt_tags]
    failures = [each for each in results if each.check.run.outcome == "failed"]
    if results:
        told = coverage([ShownCheck.of(each) for each in results])
        yield Item("finding", f"Checks: {told}", "", prompt_tags[results[-1].event_id or ""], end, Hold.FINDING)
    for failure in failures[-_MOST_FAILURES:]:
        told = f"Still failing: `{failure.check.run.command}`" + " (code has changed since)" * failure.is_stale
        yield Item("finding", one_line(told), "", prompt_tags[failure.event_id or ""], end, Hold.FINDING)
    for finding in reversed(reviews.open_findings(db, project, session_id)):
        if finding.event_id in prompt_tags:
            told = wording_of(finding.kind) + (f" ({finding.path})" if finding.path else "")
            yield Item(
                "finding", one_line(f"Open finding: {told}"), "", prompt_tags[finding.event_id], end, Hold.FINDING
            )
