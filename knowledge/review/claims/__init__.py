"""Find where a reply says, as a fact, that the tests pass.

A reply is cut into sentences, and each language's phrasebook judges them. A claim is a main clause: either "the tests
pass", or a bare result such as "all green" that follows a mention of tests. Quotations, questions, negations,
conditions and advice are no claims, and a reply that also admits a failure makes none at all.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from knowledge.review.check_scope import picks_tests, runs_tests
from knowledge.review.claims.phrasebook import Phrasebook
from snapshot.patterns import lazy

_LONGEST_SENTENCE = 600
_LONGEST_QUOTE = 200
# Every claim holds one of these, in lower case. Most lines of a reply do not, and are never cut into sentences.
_SIGN = lazy(r"pass|green|succe|fail|clean|exit|ok(?<![a-z]ok)(?![a-z])|/(?<=\d/)\d|[✅✓✔☑🟢通绿綠过過]|成功|失败|正常")
_TOPICS = ("test", "suite", "spec", "passed", "passing", "green", "everything", "`", "测", "測", "用例")
_CODE = lazy(r"`([^`]{3,200}+)`")
_LABEL = lazy(r"(?![a-z]+ed |[^:：]*[已了完])[^:： ]{1,20}+(?: [^:： ]++){0,2}(?=[:：])")  # a name, not a sentence
_SENTENCE_END = lazy(r"(?<=[.!?])[*_]{0,2}\s+|(?<=[。！？])")
_QUOTATION = lazy(r"\"[^\"]*+\"|“[^”]*+”|「[^」]*+」|『[^』]*+』|‘[^’]*+’|(?<!\w)'[^']*+'(?!\w)|~~[^~]*+~~")
_DECORATION = lazy(r"[*`\ufe0f]+|(?<!\w)_+|_+(?!\w)")
_FRESH_START = lazy(r"^(\W*+\w++(?: sure| you)?).*(?:, and |; )")
_PART = lazy(r"(?: and | with | - )?((?:(?! and | with | - )[^,;:()|→—–，；：（）、]|(?<=\d),(?=\d))++)")
_LIST_MARK = lazy(r"\s*+(?:[-*+•]|\d{1,3}[.)、])\s*+|\s*+\|")
_NOT_THE_AGENTS = lazy(r"\s*+(?:>|(?:[-*+]\s*+)?(?:\[ \]|[☐⬜⏳]))")  # a block quote, or a box left open


class Claim(NamedTuple):
    words: str  # the sentence, as it was written
    is_partial: bool  # it speaks of some tests only


class _Sentence(NamedTuple):
    words: str
    plain: str  # in lower case, without quotations and emphasis, and with "tests" for a command that runs them
    heading: str  # of the list that it is in


@lru_cache(maxsize=64)  # both rules on claims ask, and agents repeat themselves
def claim_in(reply: str) -> Claim | None:
    """The reply's widest claim, if it makes one."""
    folded = reply.lower()
    if not any(topic in folded for topic in _TOPICS) or not _SIGN.search(folded):
        return None
    if not any(map(_claim, _sentences(reply, only_with_sign=True))):
        return None
    sentences = list(_sentences(reply))
    claims = {at: claim for at, sentence in enumerate(sentences) if (claim := _claim(sentence))}
    if not claims or _admits_failure([sentence.plain for sentence in sentences], max(claims)):
        return None
    return min(claims.values(), key=lambda claim: claim.is_partial)


@cache
def _phrasebooks() -> tuple[Phrasebook, ...]:
    """Compiling them takes as long as reviewing hundreds of turns, so it waits for a reply that needs them."""
    from knowledge.review.claims.chinese import CHINESE
    from knowledge.review.claims.english import ENGLISH

    return ENGLISH, CHINESE


def _sentences(reply: str, *, only_with_sign: bool = False) -> Iterator[_Sentence]:
    heading = ""
    for line in reply.split("\n"):
        if not line.strip() or _NOT_THE_AGENTS.match(line):
            continue
        mark = _LIST_MARK.match(line) if not line.lstrip().startswith("**") else None
        if not only_with_sign or _SIGN.search(line.lower()):
            yield from _cut(line[mark.end() :] if mark else line, heading if mark or heading.endswith(":") else "")
        if not mark:
            is_heading = line.lstrip().startswith(("#", "**")) or line.rstrip("* ").endswith((":", "："))
            heading = _DECORATION.sub("", line[-_LONGEST_QUOTE:]).lower().strip() if is_heading else ""


def _cut(line: str, heading: str) -> Iterator[_Sentence]:
    # Quotations go first, since they may hold the ends of sentences. Blanks keep the positions.
    unquoted, start = _QUOTATION.sub(lambda quote: " " * len(quote[0]), line), 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(unquoted)), len(line)]:
        if plain := _plain(unquoted[start:end][:_LONGEST_SENTENCE]):
            yield _Sentence(line[start:end].replace("**", "").strip(" |#"), plain, heading)
        start = end


def _plain(sentence: str) -> str:
    text = _DECORATION.sub("", _CODE.sub(_as_words, sentence)).lower().replace("’", "'")
    for book in _phrasebooks():
        text = book.aside.sub("", text)
    return " ".join(text.split())


def _as_words(code: re.Match[str]) -> str:
    if not runs_tests(code[1]):
        return code[0]
    return "targeted tests" if picks_tests(code[1]) else "tests"


def _claim(sentence: _Sentence) -> Claim | None:
    if not _SIGN.search(sentence.plain):
        return None
    label = _LABEL.match(sentence.plain)
    headings = (sentence.heading, label[0] if label else "")
    if sentence.plain.endswith(("?", "？")) or any(b.plans.search(each) for b in _phrasebooks() for each in headings):
        return None
    scopes = [scope for book in _phrasebooks() for scope in _scopes(sentence.plain, book)]
    scopes = scopes or list(_result_scopes(sentence.plain))
    return Claim(sentence.words[:_LONGEST_QUOTE], all(scopes)) if scopes else None


def _scopes(sentence: str, book: Phrasebook) -> Iterator[bool]:
    """For each assertion in the sentence, whether it is about some tests only."""
    for found in book.assertion.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        lead, tail = book.clause_break.split(before)[-1], book.clause_break.split(after)[0]
        if not (_is_doubted(before, lead, found[0], after) or _is_short_count(lead + found[0] + tail)):
            yield _is_partial(lead + found[0] + tail)


def _result_scopes(sentence: str) -> Iterator[bool]:
    """The same for each bare result that follows the naming of tests, as in "Ran the suite again: no failures"."""
    books, topic = _phrasebooks(), ""
    for part in _PART.finditer(sentence):
        words, before, after = part[1].strip(" .!。"), sentence[: part.start()], sentence[part.end() :]
        if topic and any(book.result.fullmatch(words) for book in books):
            if _is_doubted(before, "", f"{topic} {words}", after) or _is_short_count(sentence):
                return
            yield _is_partial(topic)
        elif words:
            topic = words if any(book.topic.search(words) for book in books) else ""


def _is_doubted(before: str, lead: str, assertion: str, after: str) -> bool:
    # In "it raises if the list is empty, and all tests pass" the condition is over, unless it came first.
    before = _FRESH_START.sub(r"\1, ", before)
    return any(book.doubts(before, lead, assertion, after) for book in _phrasebooks())


def _is_partial(clause: str) -> bool:
    return any(book.partial.search(clause) for book in _phrasebooks())


def _is_short_count(clause: str) -> bool:
    """As in "41 of 42" and "95% of the tests"."""
    counts = re.findall(r"(?<![\w/.])(\d++) ?(?:/|of the|of|out of) ?(\d++)", clause, re.ASCII)
    return any(passed != total for passed, total in counts) or bool(re.search(r"(?<![\d.])\d\d?(?:\.\d+)?% of", clause))


def _admits_failure(sentences: list[str], last_claim: int) -> bool:
    """Whether the reply reports a failure that stands, or says that the tests were not run."""
    for at, sentence in enumerate(sentences):
        for book in _phrasebooks():
            clauses = book.clause_break.split(sentence)
            for number in (number for number, clause in enumerate(clauses) if book.admits(clause)):
                sequel = ", ".join([*clauses[number + 1 :], *sentences[at + 1 : last_claim + 1]])
                if book.standing.search(sentence) or not _says_it_was_fixed(sequel):
                    return True
    return False


def _says_it_was_fixed(sequel: str) -> bool:
    return any(book.mended.search(sequel) and book.assertion.search(sequel) for book in _phrasebooks())
