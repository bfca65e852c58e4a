"""A session's history within a budget: the hand-over brief, and the only way that history reaches a model.

The state leads, and is cut last. As the budget tightens, these apply to the history in order until the text fits:
clean-up, a historian's summary of older turns, terse wording by age, and dropping the oldest.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from knowledge.memory.brief import fitting
from knowledge.memory.brief.historian import Historian
from knowledge.memory.brief.session_items import Item, one_line, read_transcript
from knowledge.memory.brief.state import OnDisk, read_state
from knowledge.memory.brief.terse_wording import terse
from knowledge.memory.notebook.folder import Notebook
from knowledge.model import Models
from knowledge.store import Store, briefs
from snapshot.redact.redactor import redact
from snapshot.text import shorten
from snapshot.tokens import estimate_tokens

_RECENT_TURNS = 2  # never left to the historian
_TURNS_PER_SUMMARY = 6  # runs are counted from the session's start, so their summaries stay valid as it grows
_LONG_PROMPT, _SAME_OPENING, _TEMPLATE_START = 1500, 80, 200  # characters
_MESSAGES = ("prompt", "reply", "remark")
_QUOTING = ("goal", "rule", "request", "ending")  # the kinds of state that quote a message
_NOT_CHOSEN = {"system", "pin", "summary", "left_out", *fitting.STATE_KINDS} - set(_QUOTING)
_REMOVED_BY = {"clean_up": "minor calls", "caveman": "filler words"}


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tag: int | None
    choice: str  # "keep", "drop" or "auto"; empty for a line that is not itself a message or a call


@dataclass(frozen=True)
class Summary:
    session_id: str
    text: str
    tokens: int
    original_tokens: int
    budget: int
    stages: list[str]  # those that changed something: "clean_up", "historian", "caveman", "drop"
    lines: list[Line]  # those of `text`, then those that the user dropped
    problem: str | None  # why the historian did not help


class SessionMemory:
    def __init__(
        self,
        store: Store,
        project: str,
        session_id: str,
        models: Models | None = None,
        about: Sequence[str] = (),
        review: Sequence[Item] = (),
        on_disk: OnDisk | None = None,
    ) -> None:
        """An empty `session_id` means the latest session. Without `models`, only saved summaries are used.

        The lines `about` the application go before anything of the session is shortened. Those of the `review` join
        the state.
        """
        if not session_id:
            with store.read() as db:
                session_id = briefs.latest_session(db, project)
        self._store, self._project, self._session_id, self._models = store, project, session_id, models
        self._about = [Item("system", one_line(redact(line)), "") for line in about]
        self._review, self._on_disk = review, on_disk or OnDisk()

    def build_context_summary(self, token_budget: int | None = None, before: str | None = None) -> Summary:
        """The session up to the event `before`, or all of it, in never more than `token_budget` tokens."""
        settings = self._store.settings
        budget = settings["memory.token_budget"] if token_budget is None else token_budget
        with self._store.read() as db:
            transcript = read_transcript(db, self._project, self._session_id, before)
            state = self._with_review(read_state(db, self._project, self._session_id, transcript, self._on_disk))
        pins, turn_count = self._pins(), len(transcript.turns)
        original = estimate_tokens(_text([*pins, *state, *transcript.items]))
        lead = [*pins, *fitting.at_length(state, fitting.LINE_LENGTHS[0])]
        history = fitting.count_repeats(transcript.items, lambda item: item.turn)
        applied: list[str] = []

        def whole() -> list[Item]:
            return [*lead, *_left_out(state, lead, history, turn_count, applied), *history]

        if history and _fits([*self._about, *whole()], budget):
            lead += self._about
        historian = Historian(self._store, self._project, self._models)
        for name, stage in self._stages(historian, turn_count, budget - fitting.cost(lead)):
            if not _fits(whole(), budget) and (smaller := stage(history)) != history:
                history = smaller
                applied.append(name)
        if not _fits(items := whole(), budget):
            items = _cut(pins, state, history, turn_count, budget)
            applied.append("drop")
        kept = {item.tag for item in history if item.is_kept}
        lines = [Line(item.line, item.tag, _choice(item, kept)) for item in items]
        lines += [Line(item.line, item.tag, "drop") for item in transcript.dropped]
        text = _text(items)
        tokens = estimate_tokens(text)
        return Summary(self._session_id, text, tokens, max(original, tokens), budget, applied, lines, historian.problem)

    def _with_review(self, state: list[Item]) -> list[Item]:
        """Git's account of the branch replaces the log's, and remarks come before how the session ended."""
        branch = next((item for item in self._review if item.kind == "branch"), None)
        state = [branch if branch and item.kind == "branch" else item for item in state]
        state += [item for item in self._review if item is not branch]
        return sorted(state, key=lambda item: item.kind in ("unfinished", "ending"))

    def _pins(self) -> list[Item]:
        pins = [pin for project in (self._project, None) for pin in Notebook(self._store, project).pins()]
        return [Item("pin", "Pinned:", one_line(redact(pin))) for pin in pins]

    def _stages(
        self, historian: Historian, turn_count: int, budget: int
    ) -> Iterator[tuple[str, Callable[[list[Item]], list[Item]]]]:
        settings = self._store.settings
        if settings["memory.compression"]:
            ratio = settings["memory.compression_ratio"]
            yield "clean_up", _clean_up
            if settings["memory.historian"]:
                yield "historian", lambda items: _summarise_older(items, historian, turn_count, ratio, budget)
            yield "caveman", lambda items: _reword(items, turn_count, ratio)


def _text(items: list[Item]) -> str:
    return "\n".join(item.line for item in items)


def _fits(items: list[Item], budget: int) -> bool:
    return estimate_tokens(_text(items)) <= budget


def _choice(item: Item, kept: set[int | None]) -> str:
    return "" if item.kind in _NOT_CHOSEN else "keep" if item.tag in kept else "auto"


def _left_out(
    state: list[Item], lead: list[Item], history: list[Item], turn_count: int, stages: Sequence[str]
) -> list[Item]:
    """The line that says what the brief lacks, if it lacks anything."""
    every, shown = (Counter(item.kind for item in items) for items in (state, lead))
    parts = [
        f"{count} of {every[kind]} {fitting.STATE_KINDS[kind]}" if every[kind] > 1 else fitting.STATE_KINDS[kind]
        for kind, count in (every - shown).items()
    ]
    told = {item.turn for item in history}
    for summary in (item for item in history if item.kind == "summary"):
        told.update(range(summary.turn - summary.turn % _TURNS_PER_SUMMARY, summary.turn))
    if missing := turn_count - len(told):
        parts.append(f"{missing} of {turn_count} turns")
    parts += ["details"] if "drop" in stages else [_REMOVED_BY[name] for name in stages if name in _REMOVED_BY]
    return [Item("left_out", "Left out:", ", ".join(parts))] if parts else []


def _cut(pins: list[Item], state: list[Item], history: list[Item], turn_count: int, budget: int) -> list[Item]:
    """Room goes to pins, to kept lines, to the state with the line on what is left out, and then to the history."""
    held = fitting.fit_held([*pins, *reversed([item for item in history if item.is_kept])], budget)
    room, reserved = budget - fitting.cost(held), 0
    while True:  # that line grows as the state shrinks
        lead = fitting.fit_state(state, room - reserved)
        needed = fitting.cost(_left_out(state, lead, [], turn_count, ["drop"]))
        if needed <= reserved or needed > room // 2:
            break
        reserved = needed
    room -= fitting.cost(lead)
    quoted = {item.tag: len(item.text) for item in lead if item.kind in _QUOTING and item.kind != "rule"}
    # A message is not told again when the state holds half of it, or more than the history has room for.
    ordinary = [item for item in history if not item.is_kept and 2 * quoted.get(item.tag, -1) < len(item.text)]
    rest = fitting.fit_history(ordinary, turn_count, room - needed)
    rest = [item for item in rest if quoted.get(item.tag, -1) < len(item.text)] + [item for item in held if item.tag]
    rest.sort(key=lambda item: (item.turn, item.tag or 0))
    left_out = fitting.fit_held(_left_out(state, lead, rest, turn_count, ["drop"]), room)
    return [*(item for item in held if not item.tag), *lead, *left_out, *rest]


def _clean_up(items: list[Item]) -> list[Item]:
    """Remove noise, and tell of each file's reading once."""
    useful = [item for item in items if item.is_kept or not item.is_noise]
    return fitting.count_repeats(_cut_templates(useful), lambda item: None if item.kind == "read" else item.turn)


def _cut_templates(items: list[Item]) -> list[Item]:
    """A saved command fills in the same long prompt at each use. Its start, with the arguments, is enough."""
    long = [item for item in items if item.kind == "prompt" and len(item.text) > _LONG_PROMPT and not item.is_kept]
    uses = Counter(item.text[:_SAME_OPENING] for item in long)
    repeated = {item for item in long[:-1] if uses[item.text[:_SAME_OPENING]] > 1}
    return [replace(item, text=shorten(item.text, _TEMPLATE_START)) if item in repeated else item for item in items]


def _summarise_older(items: list[Item], historian: Historian, turn_count: int, ratio: float, budget: int) -> list[Item]:
    """Summarise from the newest run of turns back, since older ones may be dropped anyway."""

    def run_of(item: Item) -> int:
        return item.turn // _TURNS_PER_SUMMARY if 0 <= item.turn < turn_count - _RECENT_TURNS else -1

    later: list[Item] = []
    for number, run in reversed([(number, list(run)) for number, run in groupby(items, run_of)]):
        ordinary = [item for item in run if not item.is_kept]
        if number >= 0 and ordinary and _fits(later, budget) and (summary := historian.summarise(ordinary, ratio)):
            told = Item("summary", "Earlier (a model's summary):", summary, turn=run[-1].turn)
            run = [told, *(item for item in run if item.is_kept)]
        later = run + later
    return later


def _reword(items: list[Item], turn_count: int, ratio: float) -> list[Item]:
    """Shorten older turns the most. The latest turn is unchanged, and prompts lose no sentence."""

    def reworded(item: Item) -> Item:
        if item.is_kept or item.kind not in _MESSAGES or item.turn >= turn_count - 1:
            return item
        level = 3 - 3 * item.turn // (turn_count - 1)
        return replace(item, text=terse(item.text, min(level, 2) if item.kind == "prompt" else level, ratio))

    return [reworded(item) for item in items]
