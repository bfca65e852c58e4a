"""The sentences of a reply that ask something of the user, or admit that something is not done.

They are quoted on a card, so a missed one costs less than a polite closer or a description that only sounds like one.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from snapshot.patterns import lazy
from snapshot.text import shorten

MOST_QUOTED = 3
_LONGEST_QUOTE = 260
_LONGEST_BARE_QUESTION = 28  # in bytes, since a Chinese character says about as much as three letters
_QUESTION_MARKS = ("?", "？")

_LIST_MARK = lazy(r"\s*+(?:[-*+•] |\d{1,2}[.)] |\d{1,2}、)\s*+")
_SENTENCE_END = lazy(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s++(?!Or\b)|(?<=[。！？])(?!还是)")
_NOT_OWN_WORDS = lazy(r"`[^`]*+`|\"[^\"]*+\"|“[^”]*+”|「[^」]*+」")
_LABEL = lazy(r"^\W*+(?:(?:note|important|warning|caveat|reminder|action required|next steps?|注意|提醒|备注)\W++)?")

_CLOSER = lazy(
    r"let me know (?:if|when|how|what|whether)|feel free|if you(?:'d| would)? (?:like|want|prefer|need|wish)|happy to"
    r"|(?:anything|something) else|any (?:other |more |further )?(?:questions|changes|adjustments)|how can i|can i help"
    r"|what(?:'s| is)? next|what (?:would|do) you (?:like|want)"
    r"|what (?:can|should|shall) (?:i|we) (?:help|work|do next)"
    r"|^(?:would you like|do you want|want|need) (?:me )?to (?!.*(?:, or "
    r"|\bfirst\b))|on your mind|^(?:sounds?|looks?) good|make sense"
    r"|如[果有]?(?:你|您)?(?:还有|有|需要|需|愿意|想)|随时|还有(?:什么"
    r"|其他|别的)|有什么(?:可以|需要|想)|(?:需要|要不要|要)我(?!.*还是)"
)
_QUESTION = lazy(
    r"\b(?:you|your|should (?:i|we)|shall (?:i|we)|(?:can|may) i"
    r"|want me|ok(?:ay)? to|proceed|go ahead)\b|^which|^want to\b"
    r"|你|您|是否|还是|哪|要不要|可以吗|好吗"
)
_SETUP = (
    r"(?:re-?)?(?:set|run|start|add|install|update|configure|export|create|apply|rotate|revoke|enable|build|load|check)"
)
_REQUEST = lazy(
    r"^(?:please|remember to|don't forget|do not forget|make sure (?:to|you)|be sure to)\b"
    r"|[,;:—] ?please\b|\bi(?:'ll| will)? need (?:you|your)\b|\blet me know which\b"
    r"|(?:^|[,;:—] ?|\b(?:but|so|and|that) )you(?:'ll| will)? (?:still |also |now |just |may |might )?"
    r"(?:need to|must|want to .*manually|should (?!now|see|be|get|have|no))"
    rf"|^{_SETUP} .*\b(?:before (?:deploy|merg|releas|ship|push"
    rf"|start|runn|us|you|the next)|to (?:apply|pick up|take effect))"
    r"|^(?:restart|redeploy|rotate|revoke) (?:the|your|it)\b|\b(?:needs?|requires?|awaiting|waiting (?:for|on)) your\b"
    r"|\b(?:must|needs? to|has to) be (?:\w++ ){1,3}?(?:manually|by hand|before (?:deploy|merg|releas))"
    r"|(?:^|[，；：前后])请(?!求)|(?:需要|还需|麻烦)(?:你|您|手动)|[你您](?:还|仍)?(?:需要|必须|得)|记得|别忘|务必"
    r"|(?:部署|上线|合并|发布|运行)之?前[，,]?(?:需|要|先|必须)"
)
_UNDONE = lazy(
    r"\b(?:i|we(?! can))"  # "we can't" describes a limit of the design
    r" (?:still )?(?:could ?n[o']t|can(?:no|')t|was(?: not|n't) able to|was unable to|have(?: not|n't)"
    r"|did(?: not|n't) (?:get to|(?:re-?)?run|test|verify|implement|finish|update|fix|add|migrate))\b"
    r"(?! (?:find any|found any|see|seen|changed|touched|modified|made any|honestly|claim|call|say|tell))"
    r"|^(?:could ?n[o']t|unable to|did(?: not|n't) (?:run|test)|not (?:run|tested|verified|done))\b"
    r"|\b(?:is|are|remains?) (?:still )?(?:not|un) ?(?:yet )?(?:implemented|tested|verified|finished|done|wired)\b"
    r"|\b(?:tests?|checks?|build) (?:was|were|ha(?:s|ve))(?: not|n't) (?:been )?run\b"
    r"|\bnot (?:yet (?:been )?(?:implemented|tested|verified|done|wired|run)|(?:implemented|tested|done|wired up) yet)"
    r"|(?<!\bif it )(?<!\bif they )\bstill (?:fails?(?! (?:gracefully|safely|fast))"
    r"|failing|broken|needs? to be|to do)\b"
    r"|\bi (?:skipped|stubbed|left .*\b(?:todo|for later|undone))"
    r"|\bleft (?:as a todo|for (?:later|a follow-up)|undone|unfinished)"
    r"|(?:尚未|还没有?|暂未|还未|仍未|未能|没能)(?:来得及)?(?:实现"
    r"|完成|测试|验证|运行|处理|修复|解决|通过|跑|做|更新|接入)"
    r"|(?:^|我|但|，)(?:暂时|目前)?(?:无法|没法|没有?|未)(?:在.{1,8})?(?:运行"
    r"|验证|测试|跑)|仍然?(?:失败|报错)|还在(?:失败|报错)"
)
_USERS_LIST = lazy(
    r"(?:actions? (?:required|needed)|manual steps?|(?:what )?you(?:'ll)? (?:still )?need to(?: do)?"
    r"|before (?:deploy|merg)ing"
    r"|需要你(?:做的|手动|处理|确认).{0,4}|手动步骤)$"
)
_UNDONE_LIST = lazy(
    r"(?:not (?:yet )?(?:done|implemented)(?: yet)?|remaining (?:work"
    r"|tasks)|(?:still|left) to do|未完成.{0,3}|待办.{0,2})$"
)


@dataclass(frozen=True, slots=True)
class LooseEnd:
    kind: str  # "request" or "undone"
    text: str


@lru_cache(maxsize=1024)  # the page asks for the same turns again after every change
def loose_ends(reply: str) -> tuple[LooseEnd, ...]:
    """The last few, since a reply keeps what it wants of the reader for its end."""
    return tuple(dict.fromkeys(_all_of(reply)))[-MOST_QUOTED:]


def _all_of(reply: str) -> Iterator[LooseEnd]:
    lines = deque(line for line in map(str.strip, reply.replace("**", "").split("\n")) if line and line[0] not in "|>")
    listed_as = None
    while lines:
        line = lines.popleft()
        if mark := _LIST_MARK.match(line):
            line = line[mark.end() :]
        else:
            heading = line.strip("#:： ").lower()
            listed_as = "request" if _USERS_LIST.match(heading) else "undone" if _UNDONE_LIST.match(heading) else None
            if listed_as or line.startswith("#"):
                continue
        before = ""  # the sentence before, unless it is quoted itself
        for number, (words, own) in enumerate(_sentences(line)):
            kind = (listed_as if number == 0 else None) or _kind_of(own, words.endswith(_QUESTION_MARKS), bool(mark))
            if kind:
                if words.endswith((":", "：")):
                    words = f"{words} {_take_introduced(lines, is_listed=bool(mark))}"
                yield LooseEnd(kind, shorten(_with_subject(words, before), _LONGEST_QUOTE))
            before = "" if kind else words


def _take_introduced(lines: deque[str], is_listed: bool) -> str:
    """The list that a colon leads into, taken off `lines`. Anything else is left to the transcript."""
    items = []
    while lines and not is_listed and (mark := _LIST_MARK.match(lines[0])):
        items.append(lines.popleft()[mark.end() :].rstrip(".;:。；："))
    return "; ".join(items) or "…"


def _with_subject(words: str, before: str) -> str:
    """A question as short as "Shall I go ahead?" says nothing without the sentence before it."""
    is_bare = words.endswith(_QUESTION_MARKS) and len(words.encode()) <= _LONGEST_BARE_QUESTION
    return f"{before} {words}".lstrip() if is_bare and len(before) + len(words) < _LONGEST_QUOTE else words


def _sentences(line: str) -> Iterator[tuple[str, str]]:
    """Each as written, and in lower case without code and quotations."""
    own, start = _NOT_OWN_WORDS.sub(lambda found: "_" * len(found[0]), line), 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(own)), len(line)]:
        if words := line[start:end].strip():
            yield words, own[start:end].strip().lower().replace("’", "'")[: 2 * _LONGEST_QUOTE]
        start = end


def _kind_of(sentence: str, is_question: bool, is_listed: bool) -> str | None:
    sentence = _LABEL.sub("", sentence)
    if not is_question and _UNDONE.search(sentence) and not (is_listed and sentence.startswith("unable")):
        return None if sentence.endswith(":") and len(sentence) < 20 else "undone"  # a bare heading names nothing
    if is_question:
        is_request = bool(_QUESTION.search(sentence)) and not (is_listed and len(sentence) < 20)
    else:
        is_request = bool(_REQUEST.search(sentence))
    return "request" if is_request and not _CLOSER.search(sentence) else None
