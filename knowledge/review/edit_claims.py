"""Tell whether a reply presents a change as made, in English or Chinese."""

import re

from snapshot.patterns import lazy

_MADE = lazy(
    r"\b(?:done|updated|changed|added|fixed|renamed|removed|deleted|replaced|edited|modified|implemented|created|made"
    r"|wrote|written|rewrote|rewritten|moved|raised|lowered|increased|reduced|bumped|switched|refactored|applied|patched"
    r"|tweaked|swapped|corrected|adjusted|wired|completed?|set|now|changes)\b|已(?!有)|完成|改好|[改加除复新换名整]了|现在",
    re.IGNORECASE,
)
_ADMITS = lazy(
    r"\b(?:could ?n[o'’]t|can(?:no|['’])t|unable|(?:was|were)n['’]t able|not able|failed to|reverted|nothing to"
    r"|(?:edit|patch|change|write|update|replacement)s?\b[^.\n]{0,60}\b(?:failed|rejected|denied|blocked)"
    r"|(?:not|n['’]t) (?:been |yet )?(?:appl|ma[dk]e|chang|go through)|no (?:\w+ )?(?:change|edit)s?\b)"
    r"|didn['’]t (?:appl|change|make)|无法|未能|没能|[辑改丁入]失败|无需",
    re.IGNORECASE,
)
# A sentence with one of these tells of a plan, of advice, or of what was left as it was.
_NOT_MADE = lazy(
    r"\b(?:not|never|already|unchanged|untouched|left|skipped|failed|still|yet|will|would|should|must|needs?|let me"
    r"|going to|please|you can|if you|todo|next)\b|n['’]t\b|['’]ll\b"
    r"|[?？未没将请]|需要|本来|已经是|已有|接下来",
    re.IGNORECASE,
)
# What follows these is the reason for a change, and its negations say nothing of whether it was made.
_REASON = lazy(r" (?:so|instead of|rather than) .*")
_SENTENCE_END = lazy(r"(?<=[.!?;])\s+|(?<=[。！？；])|\n")
_LIST_ITEM = lazy(r"\s*+(?:[-*•|]|[0-9]++[.)])")


def sentence_claiming(reply: str, path: str) -> str | None:
    """The sentence that names the file as changed. A list's items take the verb of the line above them."""
    named = re.compile(rf"(?<![\w.-]){re.escape(path.rpartition('/')[2])}(?![\w-])", re.ASCII)
    about, heading = [], ""
    for sentence in _sentences(reply):
        is_item = _LIST_ITEM.match(sentence) is not None
        if named.search(sentence):
            about.append((sentence, heading if is_item else ""))
        heading = heading if is_item else sentence
    if any(_ADMITS.search(sentence) for sentence, _ in about):
        return None
    return next((sentence for sentence, heading in about if _tells_of_a_change(f"{heading} {sentence}")), None)


def sentence_claiming_anything(reply: str) -> str | None:
    """The sentence that says the work is done, unless the reply takes that back."""
    if _ADMITS.search(reply) or "already" in reply.lower():
        return None
    return next(filter(_tells_of_a_change, _sentences(reply)[:2]), None)


def _tells_of_a_change(words: str) -> bool:
    deed = _REASON.sub("", words)
    return _MADE.search(deed) is not None and not _NOT_MADE.search(deed)


def _sentences(reply: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(reply) if sentence.strip()]
