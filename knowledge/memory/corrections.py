"""Find what the user ruled or corrected in a prompt, in English and Chinese. Sentences are quoted, never reworded."""

from collections.abc import Iterator
from dataclasses import dataclass

from snapshot.patterns import lazy

_LONGEST_SENTENCE = 300
_LONGEST_TYPED = 1500  # a longer prompt is a plan or a pasted text, whose "do not" is about one of its own steps

_SENTENCE = lazy(r"(?:[^.!?。！？\n]|[.!?](?=\S))++[.!?。！？]*+")
_PASTED_LINE = lazy(r"\s*+(?:[>+#|$❯⎿●]|//|/\*)")
_QUOTED = lazy(r'(?<!\w)"\w[^"]*+"?|“[^”]*+”?')  # a quotation may go on past its sentence
_LIST_MARK = lazy(r"^(?:[-*•]|\d{1,2}[.)]) +")
_CLAUSE = r"(?:^|[,;:–—] ?| - )(?:(?:and|but|also|so|please|just|ok|okay|remember|important)[,:]? ){0,3}"
# After these words, "we don't" is no order: "note it so we don't forget".
_NO_CONDITION = "".join(rf"(?<!\b{word} )" for word in ("if", "so", "guess", "why", "when", "where", "case"))
_SUBJECT = rf"{_NO_CONDITION}\b(?:we|you) (?:(?:should|must|want to|need to) )?"
_CLAUSE_ZH = r"(?:^|[，；：,;: ])(?:请|但是?|还有|另外|注意|记住|你|我们|也|都|先){0,3}"
_LASTING = lazy(
    rf"(?i){_CLAUSE}(?:never(?! ?mind)|always|(?:do not|don['’]?t) ever) (?!\w*[^e\W]ed\b|\w*[^su\W]s\b|the\b|seen\b)\w"
    r"|\b(?:should|must) (?:never|always)\b|\bwe (?:never|always) (?!\w*[^e\W]ed\b|had\b|got\b|get\b|did\b|saw\b)\w"
    r"|\b(?:from now on|going forward|as a rule)\b|^in (?:the )?future\b"
    r"|\bstanding (?:orders?|rules?|items?|instructions?):"
    r"|永远不|绝不|绝对不[要能]|一律|从现在[起开]|[以今]后(?:都|不要|别|请|一定)|每次都要|总是要"
    rf"|{_CLAUSE_ZH}(?:禁止|严禁|始终|务必|千万)"
)
_CORRECTING = lazy(
    rf"(?i)(?:{_CLAUSE}|{_SUBJECT})(?:(?:do not|don['’]?t) (?!know|have|see|think|understand|worry|we\b|you\b|seem)"
    r"|must not |avoid |stop \w+ing\b|only use |no need to )"
    rf"|{_SUBJECT}should(?: not|n['’]?t) "  # with no subject before it, it asks: "shouldn't it be"
    rf"|{_CLAUSE}(?:use|keep|put|call|let['’]s)\b.{{1,80}}(?:\binstead\b|\brather than\b|, not )"
    r"|^(?:no|nope|wrong)[,!:] ?\w+ \w"
    r"|\bI (?:do not|don['’]?t) (?:want|need)\b|\bI(?: said| told you|['’]d rather| prefer)\b"
    rf"|{_CLAUSE_ZH}(?:不要|别(?![的人名处])|不许|不准|不用|不需要|不应该|必须|只能用|改用|不对[，,])|我说过|而不是"
)
_REFUSAL = lazy(r"(?i)(?:no|nope|wrong|不对|不是|不行|错了)[.!。！]+")


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    is_lasting: bool  # it says "never", "always" or the like, so it is meant for later sessions too


def corrections_in(prompt: str) -> list[Correction]:
    """Questions and quotations are never rules."""
    found, follows_refusal = [], False
    for sentence in _sentences(prompt):
        if len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith(("?", "？", "吗")):
            own_words = _QUOTED.sub("it", sentence)
            if _LASTING.search(own_words):
                found.append(Correction(sentence, is_lasting=True))
            elif len(prompt) <= _LONGEST_TYPED and (follows_refusal or _CORRECTING.search(own_words)):
                found.append(Correction(sentence, is_lasting=False))
        follows_refusal = bool(_REFUSAL.fullmatch(sentence))
    return found


def rules_in(prompt: str) -> list[str]:
    """The lasting corrections that the user typed. Those in a plan or a pasted text are seldom the user's own."""
    return [one.text for one in corrections_in(prompt) if one.is_lasting] if len(prompt) <= _LONGEST_TYPED else []


def _sentences(prompt: str) -> Iterator[str]:
    for line in prompt.splitlines():
        if not _PASTED_LINE.match(line):
            plain = _LIST_MARK.sub("", line.strip()).replace("**", "")
            yield from filter(None, (found[0].strip() for found in _SENTENCE.finditer(plain)))
