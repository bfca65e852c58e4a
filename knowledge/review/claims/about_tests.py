"""Find where a reply says, as a fact, that the tests pass.

A claim is a main clause: either "the tests pass", or a bare result such as "all green" that follows a mention of tests.
A reply that also admits a failure makes none at all.
"""

import re
from collections.abc import Iterator

from knowledge.review.claims.phrasebook import Phrasebook
from knowledge.review.claims.sentences import (
    LONGEST_QUOTE,
    SIGN,
    Claim,
    Sentence,
    is_doubted,
    is_statement,
    phrasebooks,
    sentences_of,
)
from snapshot.patterns import lazy

_TOPICS = ("test", "suite", "spec", "passed", "passing", "green", "everything", "`", "测", "測", "用例")
_OPENS_WITH_TEST_FILE = lazy(r"\S*?(?:[._](?:test|spec)|test_\w++)\.\w++ ?[:—–(-]")  # as a label for the rest
_PART = lazy(r"(?: and | with | - )?((?:(?! and | with | - )[^,;:()|→—–，；：（）、]|(?<=\d),(?=\d))++)")


def claim_about_tests(reply: str) -> Claim | None:
    """The reply's widest claim, if it makes one."""
    folded = reply.lower()
    if not any(topic in folded for topic in _TOPICS) or not SIGN.search(folded):
        return None
    if not any(map(_claim, sentences_of(reply, only_with_sign=True))):
        return None
    sentences = sentences_of(reply)
    claims = {at: claim for at, sentence in enumerate(sentences) if (claim := _claim(sentence))}
    if not claims or _admits_failure([sentence.plain for sentence in sentences], max(claims)):
        return None
    return min(claims.values(), key=lambda claim: claim.is_partial)


def _claim(sentence: Sentence) -> Claim | None:
    if not SIGN.search(sentence.plain) or not is_statement(sentence):
        return None
    scopes = [scope for book in phrasebooks() for scope in _scopes(sentence.plain, book)]
    scopes = scopes or list(_result_scopes(sentence.plain))
    is_partial = all(scopes) or bool(_OPENS_WITH_TEST_FILE.match(sentence.plain))
    return Claim(sentence.words[:LONGEST_QUOTE], is_partial) if scopes else None


def _scopes(sentence: str, book: Phrasebook) -> Iterator[bool]:
    """For each assertion in the sentence, whether it is about some tests only."""
    for found in book.assertion.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        lead, tail = book.clause_break.split(before)[-1], book.clause_break.split(after)[0]
        if not (is_doubted(before, lead, found[0], after) or _is_short_count(lead + found[0] + tail)):
            yield _is_partial(lead + found[0] + tail)


def _result_scopes(sentence: str) -> Iterator[bool]:
    """The same for each bare result that follows the naming of tests, as in "Ran the suite again: no failures"."""
    books, topic = phrasebooks(), ""
    for part in _PART.finditer(sentence):
        words, before, after = part[1].strip(" .!。"), sentence[: part.start()], sentence[part.end() :]
        if topic and any(book.result.fullmatch(words) for book in books):
            if is_doubted(before, "", f"{topic} {words}", after) or _is_short_count(sentence):
                return
            yield _is_partial(topic)
        elif words:
            topic = words if any(book.topic.search(words) for book in books) else ""


def _is_partial(clause: str) -> bool:
    return any(book.partial.search(clause) for book in phrasebooks())


def _is_short_count(clause: str) -> bool:
    """As in "41 of 42" and "95% of the tests"."""
    counts = re.findall(r"(?<![\w/.])(\d++) ?(?:/|of the|of|out of) ?(\d++)", clause, re.ASCII)
    return any(passed != total for passed, total in counts) or bool(re.search(r"(?<![\d.])\d\d?(?:\.\d+)?% of", clause))


def _admits_failure(sentences: list[str], last_claim: int) -> bool:
    """Whether the reply reports a failure that stands, or says that the tests were not run."""
    for at, sentence in enumerate(sentences):
        for book in phrasebooks():
            clauses = book.clause_break.split(sentence)
            for number in (number for number, clause in enumerate(clauses) if book.admits(clause)):
                sequel = ", ".join([*clauses[number + 1 :], *sentences[at + 1 : last_claim + 1]])
                if book.standing.search(sentence) or not _says_it_was_fixed(sequel):
                    return True
    return False


def _says_it_was_fixed(sequel: str) -> bool:
    return any(book.mended.search(sequel) and book.assertion.search(sequel) for book in phrasebooks())
