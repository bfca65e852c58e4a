"""Shorten text by deleting filler words and unimportant sentences. A mark shows where a sentence was.

So a path, an identifier, a number or a negation is never altered, and neither is anything quoted. Many likely words are
missing from the lists on purpose: "just" can mean "only", "was" holds a tense, and "basically done" is not "done".
"""

import re
from collections.abc import Iterable

from snapshot.patterns import lazy
from snapshot.tokens import estimate_tokens

_GAP = "… "
_SENTENCE_START = r"(?:^|(?<=[.!?…] ))"
_FILLERS = lazy(
    rf"{_SENTENCE_START}(?:Sure|Okay|OK|Certainly|Great|Perfect)[,!] "
    r"|(?<!\S)(?<!not )(?<!n['’]t )(?:[Pp]lease|[Kk]indly|[Aa]ctually|really|very) (?=[A-Za-z])"
    r"|(?:(?<=[，。！？；\s])|^)(?:好的[，。](?=我)|请帮我|请你|麻烦你|其实|我已经|接下来，)"
)
# "I" goes only before a past tense, since "I run the tests" would turn into an order.
_I = r"I(?:'ve| have(?: just)?)? (?=[a-z]+[^e\W]ed\b)"
_THE = rf"{_SENTENCE_START}(?:{_I}|The )|(?<!\S)(?<!just )the (?=\w)"
# "a" is no article in "a few" or "rename a to b", nor in most other languages.
_A = r"|(?<!\S)an? (?!(?:few|little|and|are|from|has|into|plus|then|was|when|with)\b)(?=[a-z]{3})"
_GRAMMAR = lazy(_THE + _A)
_ENGLISH = lazy(r"\b(?:[Tt]he|and|that|with|this)\b")
_OTHER_SCRIPT = lazy(r"[^\x00-\x7f\u2010-\u2027\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
_KANA = lazy("[\u3041-\u30ff]")

_QUOTED = lazy(r"""(`[^`]*+`|"[^"]*+"|“[^“”]*+”|「[^「」]*+」|(?<!\w)'[^']{1,200}+'(?!\w))""")
_SENTENCE_END = lazy(r"(?<=[.!?] )|(?<=[。！？])")
_NEGATION = (
    r"\b(?:not?|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|avoid|unable|hardly|lack\w*"
    r"|(?:do|does|did|is|are|was|were|has|have|ca|wo|could|would|should)nt)\b|n['’]t\b|[不没无未别非勿莫否禁]|避免"
)
# What takes back or limits the sentences before it.
_RESERVATION = (
    r"\b(?:only|but|however|though|although|unless|except|until|instead|still|yet|(?:fail|revert|skip|broke)\w*)\b"
    r"|[但只仅除仍]|失败|撤销|回滚|跳过"
)
_NUMBER = (
    r"\d|[零一二两三四五六七八九十百千万半]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|dozen|half|once|twice)\b"
)
_NAME = (
    r"""[_/\\`"“”「」§(]|\w[.:-]\w|[\w ][A-Z]|(?<!\w)['.$@-]\w|\wfile\b|[^\x00-\x7f] ?[A-Za-z]|[A-Za-z] ?[^\x00-\x7f]"""
)
_PROTECTED = lazy(f"(?i:{_NEGATION}|{_RESERVATION}|{_NUMBER})|{_NAME}")


def terse(text: str, level: int, ratio: float = 0.5) -> str:
    """Level 1 drops fillers, 2 also articles, 3 also plain sentences until `ratio` of it is left."""
    is_english = bool(_ENGLISH.search(text))
    if level >= 3 and not _KANA.search(text):
        text = _fewer_sentences(text, round(estimate_tokens(text) * ratio), is_english=is_english)
    for dropped in (_FILLERS, _GRAMMAR) if level >= 2 and is_english else (_FILLERS,):
        text = _without(dropped.finditer(text), text)
    return text.strip()


def _without(words: Iterable[re.Match[str]], text: str) -> str:
    """Remove the words, except where they are quoted."""
    quoted = {at for quote in _QUOTED.finditer(text) for at in range(*quote.span())}
    for word in reversed([word for word in words if word.start() not in quoted]):
        text = text[: word.start()] + text[word.end() :]
    return text


def _fewer_sentences(text: str, budget: int, *, is_english: bool) -> str:
    """Drop sentences from the end. The first is always kept, since it gives the topic."""
    sentences: list[str] = []
    for piece in filter(None, _SENTENCE_END.split(text)):
        if sentences and len(sentences[-1]) < 2000 and _is_inside_quotes(sentences[-1]):
            sentences[-1] += piece
        else:
            sentences.append(piece)
    excess = estimate_tokens(text) - budget
    for at in range(len(sentences) - 1, 0, -1):
        if excess > 0 and _is_plain(sentences[at], is_english=is_english):
            excess -= estimate_tokens(sentences[at])
            sentences[at : at + 1 + (sentences[at + 1 : at + 2] == [_GAP])] = [_GAP]
    return "".join(sentences)


def _is_plain(sentence: str, *, is_english: bool) -> bool:
    """Whether a sentence is safe to drop. Only English and Chinese ones are, as only their negations are known."""
    is_known = is_english if sentence.isascii() else not _OTHER_SCRIPT.search(sentence)
    return is_known and not _PROTECTED.search(sentence)


def _is_inside_quotes(text: str) -> bool:
    return any(mark in _QUOTED.sub("", text) for mark in '`"“「')
