"""An answer, its first line, and the ways to cut it to a budget."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from snapshot.redact.credential_values import MARKER
from snapshot.tokens import cut_to_tokens, estimate_tokens

LIFT_THE_CAP = "--max-tokens 0 gives all"


@dataclass(frozen=True, slots=True)
class Answer:
    text: str  # one line about the answer, then its body
    strategy: str
    original_tokens: int  # of what the body covers; what a cap or a page left out is no saving
    optimized_tokens: int  # of the body
    capped: bool = False
    redacted: bool = False
    next_offset: int | None = None


def answer(
    strategy: str,
    original_tokens: int,
    body: str,
    *,
    notes: Iterable[str] = (),
    rest: str = "",
    next_offset: int | None = None,
    held_secrets: bool = False,
) -> Answer:
    """`body` is already redacted. If it was capped, `next_offset` or `rest` says how to get what is missing."""
    rest = rest or (f"continue with --offset {next_offset}" if next_offset else "")
    tokens, redacted = estimate_tokens(body), held_secrets and MARKER in body
    parts = [
        f"{strategy}: {original_tokens} -> {tokens} tokens",
        f"capped, {rest}" if rest else "not capped",
        *notes,
        "credentials redacted" if redacted else "",
    ]
    text = f"[{'; '.join(filter(None, parts))}]" + (f"\n{body}" if body else "")
    return Answer(text, strategy, original_tokens, tokens, bool(rest), redacted, next_offset)


def covered_tokens(original_tokens: int, uncapped: str, body: str) -> int:
    """The share of the original that a capped body stands for, where it has no run of lines to be compared with."""
    return original_tokens * estimate_tokens(body) // max(estimate_tokens(uncapped), estimate_tokens(body), 1)


def count_fitting(lines: Sequence[str], budget: int) -> int:
    """How many whole lines, from the first, fit the budget."""
    room = len(cut_to_tokens("\n".join(lines), budget)) + 1
    return bisect_right(list(accumulate(len(line) + 1 for line in lines)), room)


def fit(lines: Sequence[str], budget: int) -> tuple[str, int]:
    """The lines that fit, and their number. If none does, the start of the first, and 0."""
    count = count_fitting(lines, budget)
    return "\n".join(lines[:count]) if count or not lines else cut_to_tokens(lines[0], budget), count


def excerpt(line: str, around: int, width: int) -> str:
    """At most `width` characters of a redacted line, among them the one at `around`."""
    start = max(min(around - width // 3, len(line) - width), 0)
    return "…" * (start > 0) + line[start : start + width] + "…" * (start + width < len(line))
