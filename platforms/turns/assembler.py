"""Builds turns from signals, the same way for every agent, with no I/O.

It reports only what changed, as `TurnUpdate`s, and all that it must remember fits in `Memory`, which holds no source.
So a log can be left after any record and resumed by another process, with the same outcome. A call that is still
waiting for its result is remembered by its place alone, and fetched again through `recall`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any
from zlib import crc32

from platforms.paths.spelling import absolute
from platforms.shell.branches import Basis, BranchNote
from platforms.turns.branch_memory import Notes, carried_over, remember
from platforms.turns.call_keys import checksum_of, key_of, may_repeat
from platforms.turns.progress import Progress
from platforms.turns.responses import Response, response
from platforms.turns.signals import (
    MAX_BACKGROUND,
    Alias,
    Aside,
    Branch,
    Call,
    Delegated,
    Ended,
    Notice,
    Prompt,
    PullRequest,
    Released,
    Reply,
    Result,
    Resumed,
    Rewound,
    Session,
    Signal,
    Steering,
    Title,
    TodoUpdate,
    Unknown,
    Usage,
    Waiting,
)
from platforms.turns.steps import NOTICE_ANSWER, Evidence, Step, StepContents, branch_name, tool_name
from snapshot.redact.prose import clean_prose
from snapshot.text import well_formed

MAX_PROMPT_CHARS = 4000
MAX_REPLY_CHARS = 6000
_MAX_WAITING_CALLS = 64
_MAX_HELD_PROMPTS = 20
_MAX_REWIND = 100
_MAX_ALIASES = 50
_MAX_NAME = 300
_MAX_UNKNOWN_TYPES = 30


@dataclass(frozen=True, slots=True)
class Opening:
    session: str
    at: str
    order: str  # follows the log, also where its clock does not
    cwd: str


@dataclass(slots=True)
class TurnUpdate:
    """What changed in one turn, or in a sub-agent's task if `parent_session` is set."""

    turn_id: str
    parent_session: str | None
    opening: Opening | None = None
    steps: dict[str, Step] = field(default_factory=dict)
    responses: dict[str, Response] = field(default_factory=dict)
    children: list[str] = field(default_factory=list)
    moved: bool = False  # it went on or ended, so the next two fields apply
    outcome: str | None = None
    may_be_over: bool = False
    rewound: bool = False
    continued: bool = False  # a prompt came in the midst of its work, which went on in the next turn
    progress: Progress | None = None


@dataclass
class Memory:
    session: str = ""
    parent_session: str | None = None
    clock: str = ""  # the latest time seen
    turns: list[str] = field(default_factory=list)  # recent ones that a rewind could undo
    turn_count: int = 0
    turn: str | None = None
    step_count: int = 0
    outcome: str | None = None
    replied: bool = False  # the turn's last step is a reply, and none of its calls is waiting
    aside: bool = False
    answers_notice: bool = False  # the turn had its summary when a notice came, and has changed no file since
    held: list[list[Any]] = field(default_factory=list)  # the text and place of prompts that wait in a queue
    steering: list[list[Any]] = field(default_factory=list)  # those that the running turn's next response follows
    released_at: str = ""  # earlier responses may still follow in the log, and they have not seen `steering`
    first_calls: dict[str, int] = field(default_factory=dict)  # checksums of the turn's calls, by ids that may repeat
    tentative: list[Any] | None = None  # the arguments of `_open`
    waiting: dict[str, list[Any]] = field(default_factory=dict)  # call id: turn, number, time, place, cwd, key
    in_background: dict[str, list[Any]] = field(default_factory=dict)  # the same, for commands that run on
    aliases: dict[str, list[Any]] = field(default_factory=dict)  # the place and id of the call that has the command
    unknown: dict[str, int] = field(default_factory=dict)
    branches: Notes = field(default_factory=list)
    new_branches: Notes = field(default_factory=list)  # that no step carries yet
    follows_branch: bool = False
    progress: dict[str, Any] = field(default_factory=dict)  # the fields of a `Progress`


class Assembler:
    def __init__(
        self, memory: Memory, contents: StepContents, recall: Callable[[int, str], Call | None], fallback_time: float
    ) -> None:
        """`recall` finds a call by its place and id. `fallback_time` stands in when a log has no times at all."""
        self.memory = memory
        self._progress = Progress(**memory.progress)
        self._contents = contents
        self._recall = recall
        self._fallback_time = fallback_time
        self._calls: dict[str, tuple[Call, Step]] = {}
        self._updates: dict[str, TurnUpdate] = {}

    def take(self) -> list[TurnUpdate]:
        updates, self._updates = self._updates, {}
        return list(updates.values())

    def feed(self, signal: Signal, place: int) -> None:
        memory = self.memory
        match signal:
            case Call():
                self._call(self._with_command(signal) if signal.repeats else signal, place)
            case Result():
                self._result(signal, place)
            case Usage():
                self._usage(signal)
            case Reply():
                self._reply(signal, place)
            case Prompt():
                self._prompt(signal, place)
            case Steering() if memory.turn and memory.parent_session is None:
                waiting = memory.held if signal.is_held else memory.steering
                waiting.append([self._contents.message(signal, MAX_PROMPT_CHARS), place])
                del waiting[:-_MAX_HELD_PROMPTS]
            case Released():
                count = len(memory.held) if signal.is_all else 1
                if signal.to_running_turn:
                    memory.steering += memory.held[:count]
                    memory.released_at = utc(signal.at) or ""
                del memory.held[:count]
            case Notice() if memory.outcome or memory.replied:
                memory.answers_notice = True
            case Ended() if memory.turn and not memory.outcome:
                self._move(memory.turn, signal.outcome)
            case Session():
                parent = None if signal.parent is None else _name(signal.parent)
                memory.session, memory.parent_session = _name(signal.id), parent
            case Branch():
                self._branch(signal)
            case Delegated() if memory.turn:
                self._update(memory.turn).children.append(_name(signal.session))
            case PullRequest() if memory.turn:
                memory.step_count += 1
                step = Step("pull_request", memory.step_count, "tool", memory.clock, "pull request", place)
                step.evidence = Evidence(pull_request=signal.address)
                self._update(memory.turn).steps[step.key] = step
            case Title():
                self._progressed(self._progress.name(signal))
            case TodoUpdate():
                self._progressed(self._progress.update_todos(signal))
            case Waiting():
                self._progressed(self._progress.wait(signal))
            case Resumed():
                self._progressed(self._progress.stop_waiting(signal.id))
            case Aside():
                memory.tentative, memory.aside = None, bool(memory.outcome or memory.replied)
            case Alias():
                self._alias(signal)
            case Rewound():
                self._rewind(signal)
            case Unknown() if signal.type in memory.unknown or len(memory.unknown) < _MAX_UNKNOWN_TYPES:
                kind = clean_prose(signal.type, 60)
                memory.unknown[kind] = memory.unknown.get(kind, 0) + 1

    def _progressed(self, has_changed: bool) -> None:
        if has_changed:
            self.memory.progress = vars(self._progress)
            if self.memory.turn:
                self._update(self.memory.turn).progress = replace(self._progress)

    def _branch(self, branch: Branch) -> None:
        memory = self.memory
        # A sub-agent's log may name its parent's branch.
        memory.follows_branch = branch.is_followed and memory.parent_session is None
        basis: Basis = "seen" if memory.follows_branch else "presumed"
        notes = [BranchNote(absolute(branch.cwd), branch_name(branch.name), basis)]
        memory.branches, memory.new_branches = remember(memory.branches, notes), remember(memory.new_branches, notes)

    def _with_branches(self, step: Step, shown: Sequence[BranchNote] = ()) -> Step:
        memory = self.memory
        if memory.new_branches or shown:
            step.branches = (*map(BranchNote._make, memory.new_branches), *shown)
            memory.branches, memory.new_branches = remember(memory.branches, shown), []
        return step

    def _prompt(self, prompt: Prompt, place: int) -> None:
        text = "" if self.memory.parent_session is not None else self._contents.message(prompt, MAX_PROMPT_CHARS)
        opening: list[Any] = [_name(prompt.id), text, self._time(prompt.at), absolute(prompt.cwd), place, prompt.queued]
        # Some releases log a queued prompt both ways, and then it starts a turn.
        self.memory.held = [held for held in self.memory.held if held[0] != text]
        self.memory.steering = [taken for taken in self.memory.steering if taken[0] not in text]
        self.memory.tentative = opening if prompt.tentative else None
        if not prompt.tentative:
            self._open(*opening)

    def _open(self, turn_id: str, text: str, at: str, cwd: str, place: int, queued: bool) -> None:
        memory = self.memory
        self._steer()
        if memory.turn and not memory.outcome and memory.turn != turn_id:
            self._update(memory.turn).continued = queued and not memory.replied
            self._move(memory.turn, "finished" if memory.replied or queued else "interrupted")
        memory.turn, memory.step_count, memory.replied, memory.aside = turn_id, 0, False, False
        memory.answers_notice, memory.first_calls = False, {}
        memory.turns = [*memory.turns[-_MAX_REWIND:], turn_id]
        memory.turn_count += 1
        self._progressed(bool(self._progress.todos or self._progress.title))
        update = self._update(turn_id)
        update.opening = Opening(memory.session, at, f"{memory.clock}_{memory.turn_count:06}", cwd)
        memory.new_branches = carried_over(memory.branches, memory.follows_branch)
        if memory.parent_session is None:
            update.steps["prompt"] = self._with_branches(Step("prompt", 0, "prompt", memory.clock, text, place))
        self._move(turn_id, None)

    def _responding(self, at: object) -> str | None:
        """The turn that the model is now working on."""
        if self.memory.tentative:
            opening, self.memory.tentative = self.memory.tentative, None
            self._open(*opening)
        if self.memory.steering and (utc(at) or self.memory.released_at) >= self.memory.released_at:
            self._steer()
        return self.memory.turn

    def _steer(self) -> None:
        memory = self.memory
        for text, place in memory.steering:
            if memory.turn and text:
                memory.step_count += 1
                memory.answers_notice, key = False, f"prompt:{crc32(text.encode()):08x}"
                self._update(memory.turn).steps[key] = Step(key, memory.step_count, "prompt", memory.clock, text, place)
        memory.steering = []

    def _reply(self, reply: Reply, place: int) -> None:
        memory, turn = self.memory, self._responding(reply.at)
        if turn is None or memory.aside:
            return
        self._time(reply.at)
        if memory.parent_session is None and (text := self._contents.message(reply, MAX_REPLY_CHARS).strip()):
            memory.step_count += 1
            key = f"{NOTICE_ANSWER if memory.answers_notice else 'reply:'}{crc32(text.encode()):08x}"
            step = Step(key, memory.step_count, "reply", memory.clock, text, place)
            self._update(turn).steps[key] = self._with_branches(step)
        memory.replied = not memory.waiting or all(waiting[0] != turn for waiting in memory.waiting.values())
        self._move(turn, None, may_be_over=reply.may_be_last and memory.replied)

    def _call(self, call: Call, place: int) -> None:
        memory, turn = self.memory, self._responding(call.at)
        if turn is None:
            return
        call_id, (kind, text) = _name(call.id), self._contents.describe(call)
        self._time(call.at)
        asked, repeats = memory.waiting.get(call_id), may_repeat(call_id)
        # A call that an earlier turn left unanswered must not take the place of a new one with its id.
        if asked and (asked[0] == turn or not repeats or asked[2] >= memory.clock):
            turn, number, at, _, _, key = asked
            if key in memory.first_calls:
                memory.first_calls[key] = checksum_of(call)
        else:
            key = key_of(call_id, call, memory.first_calls) if repeats else call_id
            memory.step_count += 1
            number, at, memory.replied, memory.aside = memory.step_count, memory.clock, False, False
            self._move(turn, None)
        step = self._update(turn).steps[key] = Step(key, number, kind, at, text, place, "pending")
        memory.waiting[call_id] = [turn, number, at, place, call.cwd, key]
        self._calls[call_id] = call, step
        if call.waiting:
            self._progressed(self._progress.wait(call.waiting))
        if len(memory.waiting) > _MAX_WAITING_CALLS:
            oldest = next(iter(memory.waiting))
            del memory.waiting[oldest]
            self._calls.pop(oldest, None)

    def _alias(self, alias: Alias) -> None:
        call_id, aliases = _name(alias.id), self.memory.aliases
        if asked := self.memory.waiting.get(call_id):
            _, _, _, place, _, _ = asked
            call = self._calls[call_id][0] if call_id in self._calls else self._recall(place, alias.id)
            original = aliases.get(call.repeats) if call and call.repeats else [place, alias.id]
            aliases.pop(alias.name, None)  # a resumed session counts from 1 again
            if original:
                self.memory.aliases = dict([*aliases.items(), (alias.name, original)][-_MAX_ALIASES:])

    def _with_command(self, call: Call) -> Call:
        """A command is source, so the one that a call repeats is not remembered but read from the log again."""
        original = self.memory.aliases.get(call.repeats or "")
        earlier = self._recall(*original) if original else None
        return replace(call, command=earlier.command) if earlier else call

    def _result(self, result: Result, place: int) -> None:
        call_id = _name(result.id)
        if self._progress.waits:
            self._progressed(self._progress.stop_waiting(result.id))
        is_first = call_id in self.memory.waiting
        asked = (self.memory.waiting if is_first else self.memory.in_background).pop(call_id, None)
        if asked is None:
            return
        turn, number, at, asked_at, cwd, key = asked
        if call_id in self._calls:
            call, step = self._calls.pop(call_id)
        elif recalled := self._recall(asked_at, result.id):
            call, call.cwd = self._with_command(recalled), cwd
            kind, text = self._contents.describe(call)
            step = Step(key, number, kind, at, text, asked_at)
        else:
            return
        if call.todos and result.status in ("ok", "void"):
            self._progressed(self._progress.update_todos(call.todos))
        if result.goes_on:
            self.memory.in_background = dict([*self.memory.in_background.items(), (call_id, asked)][-MAX_BACKGROUND:])
        elif call.detached and is_first and result.status == "ok":
            result = Result(result.id, "stopped", goes_on=True)
        step.evidence = self._contents.evidence(call, result)
        step.status, step.result_place = result.status, place
        if step.evidence and step.evidence.changes:
            self.memory.answers_notice = False
        if result.status == "void":
            step.kind, step.text = "tool", tool_name(call.tool)
        self._update(turn).steps[key] = self._with_branches(step, self._contents.branches(call, result))
        if turn == self.memory.turn and not self.memory.outcome:
            self._move(turn, None)

    def _usage(self, usage: Usage) -> None:
        if turn := self._responding(usage.at):
            responses, key = self._update(turn).responses, _name(usage.id)
            is_over = self.memory.outcome or self.memory.aside  # a later compaction does not make the turn longer
            new = response(usage, self.memory.clock if is_over else utc(usage.at) or self.memory.clock)
            if key not in responses or new.output >= responses[key].output:
                responses[key] = new

    def _rewind(self, rewound: Rewound) -> None:
        turns = self.memory.turns
        kept = turns.index(rewound.since) if rewound.since in turns else max(0, len(turns) - rewound.count)
        for turn in turns[kept:]:
            self._update(turn).rewound = True
        del turns[kept:]

    def _move(self, turn: str, outcome: str | None, may_be_over: bool = False) -> None:
        update = self._update(turn)
        update.moved, update.outcome, update.may_be_over = True, outcome, may_be_over
        self.memory.outcome = outcome
        if outcome and self._progress.waits:
            self._progressed(self._progress.stop_waiting())

    def _update(self, turn: str) -> TurnUpdate:
        if not (update := self._updates.get(turn)):
            update = self._updates[turn] = TurnUpdate(turn, self.memory.parent_session)
        return update

    def _time(self, logged: object) -> str:
        at = utc(logged) or self.memory.clock or utc(self._fallback_time) or ""
        if at > self.memory.clock:
            self.memory.clock = at
        return at


def utc(logged: object) -> str | None:
    """A logged time as ISO 8601 in UTC, to the millisecond, so that times sort as text. None if it is no time."""
    try:
        if isinstance(logged, str):
            moment = datetime.fromisoformat(logged)
            if len(logged) == 24 and logged[10] == "T" and logged[19] == "." and logged[23] == "Z":
                return logged
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        elif isinstance(logged, int | float):
            moment = datetime.fromtimestamp(logged / 1000 if logged > 1e11 else logged, UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _name(logged: object) -> str:
    if type(logged) is str and logged.isidentifier() and len(logged) <= _MAX_NAME:
        return logged
    if not isinstance(logged, str | int):
        raise TypeError("an id must be text or a number")
    return well_formed(str(logged)[:_MAX_NAME])
