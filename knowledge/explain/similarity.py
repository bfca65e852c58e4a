"""Find the earlier selection that is nearly this one."""

import heapq
import math
import re
from collections.abc import Iterable
from difflib import SequenceMatcher

SHORTEST = 12  # below this, one letter makes another word
LEAST_RATIO = 0.85

_COMPARED_IN_FULL = 3
_LEAST_OVERLAP = 0.15  # a change to every seventh character still leaves twice this
_WORD = re.compile(r"[a-z0-9]+")
_ARTICLES = ("a", "an", "the")


def possible_lengths(wording: str) -> range:
    """The lengths that a text can have and still be similar enough."""
    if len(wording) < SHORTEST:
        return range(0)
    spread = (2 - LEAST_RATIO) / LEAST_RATIO
    return range(max(SHORTEST, math.floor(len(wording) / spread)), math.ceil(len(wording) * spread) + 1)


def words_of(wording: str) -> list[str]:
    """Its Latin words, less articles and plural endings. Texts that differ in these may mean opposite things."""
    return [word.removesuffix("s") for word in _WORD.findall(wording) if word not in _ARTICLES]


def most_similar(wording: str, others: Iterable[str]) -> str | None:
    """The closest text, if close enough. Full comparisons are slow, so shared trigrams pick the candidates."""
    triples = _triples(wording)

    def overlap(other: str) -> float:
        theirs = _triples(other)
        return len(triples & theirs) / len(triples | theirs)

    overlaps = {other: overlap(other) for other in others}
    best = heapq.nlargest(_COMPARED_IN_FULL, overlaps, key=overlaps.__getitem__)
    likely = [other for other in best if overlaps[other] >= _LEAST_OVERLAP]
    ratios = {other: SequenceMatcher(None, wording, other, autojunk=False).ratio() for other in likely}
    return max((other for other in likely if ratios[other] >= LEAST_RATIO), key=ratios.__getitem__, default=None)


def _triples(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}
