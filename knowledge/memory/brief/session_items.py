"""A session as tagged lines: one for each message and call."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from knowledge.store import briefs, projects, turns
from knowledge.store.briefs import SessionTurn
from knowledge.store.database import Connection
from platforms.turns.attribution import Projects
from platforms.turns.steps import Evidence, Step

MAX_TURNS = 200  # of a longer session, the latest ones and those with a kept item

_CALL_STATES = {
    "failed": "failed",
    "refused": "refused by the user",
    "stopped": "outcome unknown",
    "attempted": "outcome unknown",
    "pending": "no result",
}
_TURN_STATES = {None: "still running", "interrupted": "interrupted", "failed": "failed", "abandoned": "abandoned"}
_OUTCOMES = {"passed": "passed", "failed": "FAILED", "unknown": "outcome unknown"}


@dataclass(frozen=True, slots=True)
class Item:
    kind: str  # a step's kind, "remark" for a message before the last, "summary", "pin", or a kind of state
    label: str  # never reworded
    text: str
    tag: int | None = None
    turn: int = -1  # its turn's place in the session; -1 stands above them all
    is_kept: bool = False  # by the user's choice, so it is never reworded and goes last
    is_noise: bool = False
    count: int = 1  # of the calls that it stands for

    @property
    def line(self) -> str:
        tag, times = f"§{self.tag}§" if self.tag else "", f"({self.count} times)" if self.count > 1 else ""
        return " ".join(filter(None, (tag, self.label, self.text, times)))


@dataclass
class Transcript:
    items: list[Item] = field(default_factory=list)
    dropped: list[Item] = field(default_factory=list)  # by the user
    turns: list[SessionTurn] = field(default_factory=list)


def one_line(text: str) -> str:
    """Flatten logged text, so that it cannot start a new line or be mistaken for a tag."""
    return " ".join(text.replace("§", "¶").split())


def read_transcript(db: Connection, project: str, session_id: str, before: str | None) -> Transcript:
    session = briefs.turns_of(db, project, session_id, before)
    choices, chosen_in = briefs.choices(db, project), briefs.turns_with_choices(db, project)
    placed, transcript = Projects(projects.spellings(db)), Transcript(turns=session)
    for place, turn in enumerate(session):
        if place < len(session) - MAX_TURNS and turn.turn not in chosen_in:
            continue
        steps = turns.steps_of(db, turn.turn)
        for item in _turn_items(turn, place, steps, choices, lambda path: placed.relative(project, path)):
            (transcript.dropped if choices.get(item.tag or 0) == "drop" else transcript.items).append(item)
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
        is_kept = choices.get(step.tag) == "keep"
        yield Item(kind, one_line(label), one_line(text), step.tag, place, is_kept, is_noise)


def _call_label(step: Step, relative: Callable[[str], str | None]) -> str:
    """A call together with its result. Files outside the project are never named."""
    found = step.evidence or Evidence()
    results = [f"{change.status} {path}" for change in found.changes if (path := relative(change.path))]
    results += [f"tried to edit {path}" for path in map(relative, found.attempted) if path]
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
