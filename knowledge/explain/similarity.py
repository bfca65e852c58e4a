"""Tell whether two selections say the same. Closeness is no guide, since one letter can give the opposite meaning."""

import re

_SHORTEST = 12  # characters; below this, a plural ending can make another word
_MOST_LONGER = 1.35  # times the shorter text's length
_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[^\W{_HAN}]+|[^\s,.;:?'\"“”‘’、。]")  # a word, a Chinese character or a symbol
_MEANINGLESS = frozenset(["a", "an", "the", *"的了之以着吗呢吧个"])
_PLURAL = re.compile(r"([a-z]*[aeiouy][a-z]*)s")  # not an abbreviation, such as https


def possible_lengths(wording: str) -> range:
    """The lengths of the texts that are worth comparing with this one."""
    if len(wording) < _SHORTEST:
        return range(0)
    return range(max(_SHORTEST, int(len(wording) / _MOST_LONGER)), int(len(wording) * _MOST_LONGER) + 2)


def words_of(wording: str) -> list[str]:
    """Its words and symbols, less articles, particles, plural endings and the punctuation of sentences."""
    words = (word for word in _TOKEN.findall(wording) if word not in _MEANINGLESS)
    return [plural[1] if (plural := _PLURAL.fullmatch(word)) else word for word in words]
