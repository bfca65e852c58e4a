"""How text becomes the words of the search index, and a query becomes an FTS5 expression.

SQLite stems English and folds case. The rest is done here: identifiers are split, and each character of a script
without spaces is a word of its own, so that a Chinese word of any length is found as a phrase.
"""

import re
import unicodedata
from itertools import pairwise

from snapshot.patterns import lazy

_UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
_WORD = lazy(f"[^\\W_{_UNSPACED}]+|[{_UNSPACED}]")
_TERM = lazy(f"([{_UNSPACED}]+)|[^\\W_{_UNSPACED}]+")
_HUMP = lazy(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NUMBERED = lazy("([A-Za-z]{3,})[0-9]{1,3}")  # such as sqlite3, which prose calls SQLite
_LEADING_MARKUP = lazy(r"^(?:[\s>]|(?:[-*]|#+)\s)+")  # of a quotation, a list item or a heading
_MOST_TERMS = 64
_LONGEST_LOOSE_RUN = 16
_FILLERS = lazy(
    "a|about|an|and|any|are|as|at|be|been|by|can|could|did|do|does|for|from|had|has|have|how|i|if|in|is|it|its|me|my"
    "|of|on|or|our|s|should|so|that|the|their|there|these|this|to|us|was|we|were|what|when|where|which|who|why|will"
    "|with|would|you|your|they|them|those|he|she|am|not|no|t|don|doesn|didn|isn|aren|wasn|ve|ll|all|some|into|than"
    "|then|also|just|ever|already|anymore|anything|something|everything|please|tell",
    re.IGNORECASE,
)
_CHINESE_FILLERS = lazy("为什么|有没有|告诉我|可以|什么|怎么样?|如何|哪[里个些]?|是否|[这那][个些]|我们|[的了吗呢是]")


def indexed(title: str, text: str) -> tuple[str, str, str]:
    """The three columns of the index.

    The last keeps words as they are spelled, for prefixes: "pricin" does not begin the stem of "pricing".
    A final digit stops the stemmer.
    """
    head, body = _WORD.findall(_plain(title)), _WORD.findall(_plain(text))
    spellings = [word + "0" for word in dict.fromkeys(head + body) if len(word) > 3]
    return _split(head), _split(body), " ".join(spellings)


def every_word(query: str) -> str:
    """Matches what holds all the words, each possibly unfinished."""
    terms = [_loose_run(term) if unspaced else _word(term, shortest_prefix=1) for term, unspaced in _terms(query)]
    return " AND ".join(terms)


def any_word(question: str) -> str:
    """Matches what holds any word that carries meaning; BM25 then favours the rare ones."""
    terms: list[str] = []
    for term, unspaced in _terms(question):
        if unspaced:
            terms += map(_phrase, _pairs(term))
        elif not _FILLERS.fullmatch(term):
            terms.append(_word(term, shortest_prefix=4))
            if numbered := _NUMBERED.fullmatch(term):
                terms.append(_word(numbered[1], shortest_prefix=4))
    return " OR ".join(list(dict.fromkeys(terms))[:_MOST_TERMS]) or every_word(question)


def bare_words(query: str) -> list[str]:
    """For a search without the index."""
    return [term for term, _ in _terms(query)]


def snippet(text: str, query: str, width: int = 140) -> str | None:
    """One line of `text` around the first word of the query that it holds, if it holds any."""
    line = " ".join(text.split())
    terms = bare_words(query)
    # Without its ending, a word finds its other forms.
    stems = [part[: max(4, len(part) - 3)] if part.isascii() else part[:2] for t in terms for part in _HUMP.split(t)]
    found = next(filter(None, (re.search(re.escape(word), line, re.IGNORECASE) for word in terms + stems)), None)
    if found is None:
        return None
    start = max(0, min(found.start() - width // 5, len(line) - width))
    if start:
        start = line.find(" ", start, found.start()) + 1 or start
    return ("…" if start else "") + line[start : start + width] + ("…" if start + width < len(line) else "")


def best_line(text: str, query: str) -> str:
    """The line of `text` that holds the most words of the query, cut around them. Empty if none holds any."""
    words = [word for term, unspaced in _terms(query) for word in (_pairs(term) if unspaced else [term])]
    words = [word for word in words if not _FILLERS.fullmatch(word)] or words
    # As in the index, a word is found at the start of another: "round" is not in "around".
    stems = [rf"(?<![a-z]){word[: max(4, len(word) - 3)]}" if word.isascii() else word for word in words]

    def count(line: str) -> int:
        return sum(re.search(stem, f"{line} {_HUMP.sub(' ', line)}", re.IGNORECASE) is not None for stem in stems)

    line = max(text.split("\n"), key=count)
    if not count(line):
        return ""
    return snippet(_LEADING_MARKUP.sub("", line), " ".join(words), width=240) or ""


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _split(words: list[str]) -> str:
    return " ".join([word if word.islower() or word.isdigit() else _HUMP.sub(" ", word) for word in words])


def _terms(query: str) -> list[tuple[str, bool]]:
    """Each word, or run of unspaced characters. None holds a quote, so none can reach FTS5's own syntax."""
    return list(dict.fromkeys((term[0][:200], bool(term[1])) for term in _TERM.finditer(_plain(query))))[:_MOST_TERMS]


def _phrase(text: str) -> str:
    return f'"{_split(_WORD.findall(text))}"'


def _word(word: str, shortest_prefix: int) -> str:
    forms = [_phrase(word), f'"{word}"', f'"{word}0"']
    if len(word) >= shortest_prefix:
        # The stemmer would turn the unfinished "analy" into "anali".
        forms += [_phrase(word) + "*", f'"{word.removesuffix("y") if len(word) > 4 else word}"*']
    return f"({' OR '.join(dict.fromkeys(forms))})"


def _loose_run(run: str) -> str:
    """Three or more characters may be several words, which the text need not have side by side."""
    if not 3 <= len(run) <= _LONGEST_LOOSE_RUN:
        return _phrase(run)
    return f"({_phrase(run)} OR NEAR({' '.join(map(_phrase, run))}, {len(run) + 4}))"


def _pairs(run: str) -> list[str]:
    """Most Chinese words have two characters, and nothing marks where they begin."""
    pieces = filter(None, _CHINESE_FILLERS.split(run))
    return [pair for piece in pieces for pair in [a + b for a, b in pairwise(piece)] or [piece]]
