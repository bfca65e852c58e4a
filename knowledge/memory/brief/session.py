"""A session's history within a budget: the hand-over brief, and the only way that history reaches a model.

As the budget tightens, these apply in order until the text fits: clean-up, a historian's summary of older turns, terse
wording by age, and dropping the oldest. The agent's own history is never touched.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from knowledge.memory.brief.historian import Historian
from knowledge.memory.brief.session_items import Hold, Item, one_line, read_transcript
from knowledge.memory.brief.terse_wording import terse
from knowledge.memory.notebook.folder import Notebook
from knowledge.model import Models
from knowledge.store import Store, briefs
from snapshot.redact.redactor import redact
from snapshot.tokens import cut_to_tokens, estimate_tokens

_RECENT_TURNS = 2  # never left to the historian
_TURNS_PER_SUMMARY = 6  # runs are counted from the session's start, so their summaries stay valid as it grows
_SHORTEST_EXCERPT = 16  # tokens
_MESSAGES = ("prompt", "reply", "remark")
# Within one turn, what goes first.
_DROP_ORDER = {"read": 0, "tool": 0, "remark": 0, "command": 1, "write": 1, "reply": 2}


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
        self, store: Store, project: str, session_id: str, models: Models | None = None, about: Sequence[str] = ()
    ) -> None:
        """An empty `session_id` means the latest session. Without `models`, only saved summaries are used.

        The lines `about` the application lead the brief, and go before anything of the session is shortened.
        """
        if not session_id:
            with store.read() as db:
                session_id = briefs.latest_session(db, project)
        self._store, self._project, self._session_id, self._models = store, project, session_id, models
        self._about = [Item("system", one_line(redact(line)), "") for line in about]

    def build_context_summary(self, token_budget: int | None = None, before: str | None = None) -> Summary:
        """The session up to the event `before`, or all of it, in never more than `token_budget` tokens."""
        settings = self._store.settings
        budget = settings["memory.token_budget"] if token_budget is None else token_budget
        with self._store.read() as db:
            transcript = read_transcript(db, self._project, self._session_id, before)
        items = [*self._pins(), *transcript.items]
        if transcript.items and _fits([*self._about, *items], budget):
            items = [*self._about, *items]
        original, applied = estimate_tokens(_text(items)), []
        historian = Historian(self._store, self._project, self._models)
        for name, stage in self._stages(historian, transcript.turn_count, budget):
            if _fits(items, budget):
                break
            if (smaller := stage(items)) != items:
                items = smaller
                applied.append(name)
        lines = [Line(item.line, item.tag, _choice(item)) for item in items]
        lines += [Line(item.line, item.tag, "drop") for item in transcript.dropped]
        text = _text(items)
        return Summary(
            self._session_id, text, estimate_tokens(text), original, budget, applied, lines, historian.problem
        )

    def _pins(self) -> list[Item]:
        pins = [pin for project in (self._project, None) for pin in Notebook(self._store, project).pins()]
        return [Item("pin", "Pinned:", one_line(redact(pin)), hold=Hold.PIN) for pin in pins]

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
        yield "drop", lambda items: _drop_oldest(items, budget)


def _text(items: list[Item]) -> str:
    return "\n".join(item.line for item in items)


def _fits(items: list[Item], budget: int) -> bool:
    return estimate_tokens(_text(items)) <= budget


def _choice(item: Item) -> str:
    return "" if item.kind in ("system", "pin", "file", "finding", "summary") else "keep" if item.hold else "auto"


def _clean_up(items: list[Item]) -> list[Item]:
    """Keep only the last of repeated calls: within the session for reads, and within the turn for others."""

    def repeat_key(item: Item) -> object:
        return item.tag if item.kind in _MESSAGES else (item.label, None if item.kind == "read" else item.turn)

    last = {repeat_key(item): item for item in items if not item.hold}
    return [item for item in items if item.hold or (not item.is_noise and last[repeat_key(item)] is item)]


def _summarise_older(items: list[Item], historian: Historian, turn_count: int, ratio: float, budget: int) -> list[Item]:
    """Summarise from the newest run of turns back, since older ones may be dropped anyway."""

    def run_of(item: Item) -> int:
        return item.turn // _TURNS_PER_SUMMARY if 0 <= item.turn < turn_count - _RECENT_TURNS else -1

    later: list[Item] = []
    for number, run in reversed([(number, list(run)) for number, run in groupby(items, run_of)]):
        ordinary = [item for item in run if not item.hold]
        if number >= 0 and ordinary and _fits(later, budget) and (summary := historian.summarise(ordinary, ratio)):
            told = Item("summary", "Earlier (a model's summary):", summary, turn=run[-1].turn)
            run = [told, *(item for item in run if item.hold)]
        later = run + later
    return later


def _reword(items: list[Item], turn_count: int, ratio: float) -> list[Item]:
    """Shorten older turns the most. The latest turn is unchanged, and prompts lose no sentence."""

    def reworded(item: Item) -> Item:
        if item.hold or item.kind not in _MESSAGES or item.turn >= turn_count - 1:
            return item
        level = 3 - 3 * item.turn // (turn_count - 1)
        return replace(item, text=terse(item.text, min(level, 2) if item.kind == "prompt" else level, ratio))

    return [reworded(item) for item in items]


def _drop_oldest(items: list[Item], budget: int) -> list[Item]:
    """Costs are rounded up line by line, and a joined text never costs more than its parts, so the result fits."""

    def staying_power(at: int) -> tuple[int, ...]:
        item = items[at]
        return item.hold, item.turn, _DROP_ORDER.get(item.kind, 3), -at if item.hold == Hold.PIN else at

    kept: dict[int, Item] = {}
    room = budget
    for at in sorted(range(len(items)), key=staying_power, reverse=True):
        item = items[at]
        if _cost(item) <= room:
            kept[at] = item
        elif item.text and room >= _SHORTEST_EXCERPT and (excerpt := _excerpt(item, room)):
            kept[at] = excerpt
        elif item.hold:
            continue
        else:
            break  # nothing older may stay once something newer has gone
        room -= _cost(kept[at])
    return [kept[at] for at in sorted(kept)]


def _cost(item: Item) -> int:
    return estimate_tokens(item.line + "\n")


def _excerpt(item: Item, room: int) -> Item | None:
    """The start of a long text, cut between words, so that no path or number is left half."""
    start = cut_to_tokens(item.text, room - _cost(replace(item, text=" …")))
    whole = start[: max(map(start.rfind, " ，。；")) + 1].rstrip()
    return replace(item, text=f"{whole} …") if whole else None
