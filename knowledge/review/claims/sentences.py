"""Cut a reply into the sentences that its writer stands behind, and tell whether one is said as a fact."""

from collections.abc import Iterator
from functools import cache, lru_cache
from re import Match
from typing import NamedTuple

from knowledge.review.claims.phrasebook import Phrasebook
from platforms.shell import stored_test_run
from platforms.shell.checks.runners import runs_tests
from platforms.shell.parser import commands_in, parse
from snapshot.patterns import lazy

_LONGEST_SENTENCE = 600
LONGEST_QUOTE = 200
# Every claim holds one of these, in lower case. Most lines of a reply do not, and are never cut into sentences.
SIGN = lazy(
    r"pass|green|succe|fail|clean|exit|ok(?<![a-z]ok)(?![a-z])|/(?<=\d/)\d|[✅✓✔☑🟢通绿綠过過错錯]|成功|失败|正常"
    r"|error|warning|issue|problem|violation|offense|complaint|nothing|all good|happy|compiles|builds|type-?checks"
    r"|警告|告警|违规|问题|干净"
)
_CODE = lazy(r"`([^`]{3,200}+)`")
_LABEL = lazy(r"(?![a-z]+ed |[^:：]*[已了完])[^:： ]{1,20}+(?: [^:： ]++){0,2}(?=[:：])")  # a name, not a sentence
_SENTENCE_END = lazy(r"(?<=[.!?])[*_]{0,2}\s+|(?<=[。！？])")
_QUOTATION = lazy(r"\"[^\"]*+\"|“[^”]*+”|「[^」]*+」|『[^』]*+』|‘[^’]*+’|(?<!\w)'[^']*+'(?!\w)|~~[^~]*+~~")
_DECORATION = lazy(r"[*`\ufe0f]+|(?<!\w)_+|_+(?!\w)")
_FRESH_START = lazy(r"^(\W*+\w++(?: sure| you)?).*(?:, and |; )")
_LIST_MARK = lazy(r"\s*+(?:[-*+•]|\d{1,3}[.)、])\s*+|\s*+\|")
_NOT_THE_AGENTS = lazy(r"\s*+(?:>|(?:[-*+]\s*+)?(?:\[ \]|[☐⬜⏳]))")  # a block quote, or a box left open


class Claim(NamedTuple):
    words: str  # the sentence, as it was written
    is_partial: bool  # it speaks of some tests or files only
    tools: frozenset[str] = frozenset()  # the programs that it is about, if it names no more than programs


class Sentence(NamedTuple):
    words: str
    plain: str  # in lower case, without quotations and emphasis, and with "tests" for a command that runs them
    heading: str  # of the list that it is in


@cache
def phrasebooks() -> tuple[Phrasebook, ...]:
    """Compiling them takes as long as reviewing hundreds of turns, so it waits for a reply that needs them."""
    from knowledge.review.claims.chinese import CHINESE
    from knowledge.review.claims.english import ENGLISH

    return ENGLISH, CHINESE


@lru_cache(maxsize=8)  # a reply is read once for each kind of check
def sentences_of(reply: str, *, only_with_sign: bool = False) -> tuple[Sentence, ...]:
    return tuple(_sentences(reply, only_with_sign))


def _sentences(reply: str, only_with_sign: bool) -> Iterator[Sentence]:
    heading = ""
    for line in reply.split("\n"):
        if not line.strip() or _NOT_THE_AGENTS.match(line):
            continue
        mark = _LIST_MARK.match(line) if not line.lstrip().startswith("**") else None
        if not only_with_sign or SIGN.search(line.lower()):
            yield from _cut(line[mark.end() :] if mark else line, heading if mark or heading.endswith(":") else "")
        if not mark:
            is_heading = line.lstrip().startswith(("#", "**")) or line.rstrip("* ").endswith((":", "："))
            heading = _DECORATION.sub("", line[-LONGEST_QUOTE:]).lower().strip() if is_heading else ""


def _cut(line: str, heading: str) -> Iterator[Sentence]:
    # Quotations go first, since they may hold the ends of sentences. Blanks keep the positions.
    unquoted, start = _QUOTATION.sub(lambda quote: " " * len(quote[0]), line), 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(unquoted)), len(line)]:
        if plain := _plain(unquoted[start:end][:_LONGEST_SENTENCE]):
            yield Sentence(line[start:end].replace("**", "").strip(" |#"), plain, heading)
        start = end


def _plain(sentence: str) -> str:
    text = _DECORATION.sub("", _CODE.sub(_as_words, sentence)).lower().replace("’", "'")
    for book in phrasebooks():
        text = book.aside.sub("", text)
    return " ".join(text.split())


def _as_words(code: Match[str]) -> str:
    if not any(runs_tests(command.argv) for command in commands_in(parse(code[1]))):
        return code[0]
    return "targeted tests" if stored_test_run(code[1], "unknown", False).selection else "tests"


def is_statement(sentence: Sentence) -> bool:
    """It is not a question, and is not listed under plans."""
    label = _LABEL.match(sentence.plain)
    headings = (sentence.heading, label[0] if label else "")
    is_planned = any(book.plans.search(each) for book in phrasebooks() for each in headings)
    return not is_planned and not sentence.plain.endswith(("?", "？"))


def is_doubted(before: str, lead: str, assertion: str, after: str) -> bool:
    # In "it raises if the list is empty, and all tests pass" the condition is over, unless it came first.
    before = _FRESH_START.sub(r"\1, ", before)
    return any(book.doubts(before, lead, assertion, after) for book in phrasebooks())
