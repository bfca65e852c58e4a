"""Cut the state and the history of a brief to a number of tokens.

Costs are rounded up line by line, and a joined text never costs more than its parts, so each result fits.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from knowledge.memory.brief.session_items import Item
from platforms.turns.titles import names_a_task
from snapshot.tokens import cut_to_tokens, estimate_tokens

# The kinds of state in the order in which they get room, each with its name for saying that it was left out.
STATE_KINDS = {
    "goal": "goal",
    "rule": "user's corrections",
    "branch": "branch",
    "change": "changed files",
    "failure": "failing checks",
    "todo": "to-dos",
    "review": "remarks",
    "finding": "findings",
    "unfinished": "how the turn ended",
    "request": "latest request",
    "checks": "checks",
    "ending": "last reply",
    "commits": "commits",
    "pull_request": "pull request",
}
LINE_LENGTHS = (240, 120, 80, 56, 40, 28, 20)  # tokens of a line of state, tried in this order

_MOST_OF_A_KIND = 12
_SHORTEST_EXCERPT = 16  # tokens
_OLD_MESSAGE = 50  # tokens
_AGEING = {"prompt": 1, "summary": 1, "reply": 3, "write": 8, "command": 12}  # how fast a line loses its place
_FASTEST_AGEING = 100
_BREAKS = " ，。；"
_CLOSING_QUESTION = re.compile(r"(?:(?<=[.!?:|] )|(?<=[。！？]))(?:(?![.!?:|] |[。！？]).){1,160}[?？]\Z")


def cost(items: Sequence[Item]) -> int:
    return sum(estimate_tokens(item.line + "\n") for item in items)


def at_length(state: Sequence[Item], length: int) -> list[Item]:
    """The first few lines of each kind, with no text longer than `length`."""
    return [_shortened(item, length) for item, place in _placed(state) if place < _MOST_OF_A_KIND]


def fit_state(state: Sequence[Item], budget: int) -> list[Item]:
    """Lines are shortened before any goes, and each kind gets one line before any gets a second."""
    for length in LINE_LENGTHS:
        if cost(lines := at_length(state, length)) <= budget:
            return lines
    order, kept = list(STATE_KINDS), set()
    for item, _ in sorted(_placed(lines), key=lambda pair: (pair[1], order.index(pair[0].kind))):
        if cost([item]) <= budget:
            kept.add(id(item))
            budget -= cost([item])
    return [item for item in lines if id(item) in kept]


def fit_held(items: Sequence[Item], budget: int) -> list[Item]:
    """Pins and kept lines, from the first. One that is too long is cut, or else passed over."""
    kept = []
    for item in items:
        if fitted := _within(item, budget):
            kept.append(fitted)
            budget -= cost([fitted])
    return kept


def fit_history(items: Sequence[Item], turn_count: int, budget: int) -> list[Item]:
    """Old lines go first, calls long before replies, and replies before prompts.

    A prompt such as "yes" says nothing alone. It goes with the replies, and if work followed, its reply stays instead.
    """
    with_task = {item.turn for item in items if item.kind == "prompt" and names_a_task(item.text)}
    told_by_reply = {item.turn for item in items if item.kind == "write"} - with_task
    items = count_repeats(items, lambda item: None if item.kind == "write" else item.turn)

    def age(at: int) -> tuple[int, int]:
        item, kind = items[at], items[at].kind
        if kind == "prompt" and item.turn not in with_task:
            kind = "reply"
        elif kind == "reply" and item.turn in told_by_reply:
            kind = "summary"
        only_looked = kind == "command" and item.label.endswith("`")  # no result follows the command
        ageing = _FASTEST_AGEING if only_looked else _AGEING.get(kind, _FASTEST_AGEING)
        return (turn_count - item.turn) * ageing, -at

    kept, room = {}, budget
    for at in sorted(range(len(items)), key=age):
        item = items[at]
        if item.kind != "summary":
            item = _shortened(item, max(_OLD_MESSAGE, budget // (4 * (turn_count - item.turn))))
        if (fitted := _within(item, room)) is None:
            break
        kept[at] = fitted
        room -= cost([fitted])
    return [kept[at] for at in sorted(kept)]


def count_repeats(items: Sequence[Item], scope: Callable[[Item], int | None]) -> list[Item]:
    """The same call within a scope becomes its last line, with a count."""
    keys = [at if item.text or item.is_kept else (item.label, scope(item)) for at, item in enumerate(items)]
    counts, last = Counter[object](), {key: at for at, key in enumerate(keys)}
    for key, item in zip(keys, items, strict=True):
        counts[key] += item.count
    return [replace(items[at], count=counts[key]) for at, key in enumerate(keys) if last[key] == at]


def _placed(state: Sequence[Item]) -> list[tuple[Item, int]]:
    """Each line with its place among those of its kind."""
    seen, placed = Counter[str](), []
    for item in state:
        placed.append((item, seen[item.kind]))
        seen[item.kind] += 1
    return placed


def _within(item: Item, room: int) -> Item | None:
    if cost([item]) <= room:
        return item
    shorter = _shortened(item, room - cost([replace(item, text="… …")]))
    return shorter if room >= _SHORTEST_EXCERPT and shorter.text != "…" and cost([shorter]) <= room else None


def _shortened(item: Item, length: int) -> Item:
    """The last reply keeps its end. An earlier one keeps its closing question, which the next prompt answers."""
    if estimate_tokens(item.text) <= length or not item.text:
        return item
    if item.kind == "ending":
        return replace(item, text=f"… {_start(item.text[::-1], length)[::-1].lstrip(_BREAKS)}".strip())
    asked = _CLOSING_QUESTION.search(item.text, len(item.text) - 200) if item.kind == "reply" else None
    question = asked[0] if asked and estimate_tokens(f" {asked[0]}") < length else ""
    start = _start(item.text, length - estimate_tokens(f" {question}") if question else length)
    return replace(item, text=f"{start.rstrip()} … {question}".strip())


def _start(text: str, length: int) -> str:
    """Cut between words, so that no path or number is left half."""
    part = cut_to_tokens(text, max(length, 0))
    words = part[: max(map(part.rfind, _BREAKS)) + 1]
    return part if not part.isascii() and len(words) < len(part) // 2 else words  # Chinese may run on with no break
