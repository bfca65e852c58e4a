"""Find where a reply says, as a fact, that the build, the linter, the type checker or every check passes."""

from collections.abc import Iterator

from knowledge.review.claims.admissions import blames_earlier_code, tells_of_failure
from knowledge.review.claims.phrasebook import ANY_TOOL, TOOLS, Phrasebook
from knowledge.review.claims.sentences import (
    LONGEST_QUOTE,
    Claim,
    Sentence,
    is_doubted,
    is_statement,
    phrasebooks,
    sentences_of,
)
from snapshot.patterns import lazy

# A reply that holds none of a kind's words, in lower case, is not read any further.
_TOPICS = {
    "lint": ("lint", "analy", "检查", "分析", *TOOLS["lint"].split()),
    "types": ("type", "ts error", "类型", "型別", *TOOLS["types"].split()),
    "build": ("build", "compil", "cargo check", "构建", "编译", "打包", "建置", "編譯"),
    "all": ("check", "gates", "检查", "校验", "檢查"),
}
_TOOL = lazy(rf"(?a:{ANY_TOOL})")
# In "no lint errors" and "编译没有报错" the negation is the good news.
_NO_COMPLAINTS = lazy(
    r"\b(?:no|zero|0) (?:\S++ )?(?:error|warning|issue|problem|violation|offense|complaint)|没有|0 ?个"
)


def claim_about_checks(reply: str, kind: str) -> Claim | None:
    folded = reply.lower()
    if not any(topic in folded for topic in _TOPICS[kind]):
        return None
    claims = [
        claim
        for sentence in sentences_of(reply, only_with_sign=True)
        for book in phrasebooks()
        if book.check_names[kind].search(sentence.plain) and is_statement(sentence)
        for claim in _claims(sentence, kind, book)
    ]
    if not claims or _admits_failure(reply, kind):
        return None
    return min(claims, key=lambda claim: (claim.is_partial, bool(claim.tools)))


def _claims(sentence: Sentence, kind: str, book: Phrasebook) -> Iterator[Claim]:
    for found in book.checks_pass.finditer(sentence.plain):
        if not (names := book.check_names[kind].findall(found[0])):
            continue
        before, after = sentence.plain[: found.start()], sentence.plain[found.end() :]
        if kind == "all" and _TOOL.search(before) and "test" not in sentence.plain:
            continue  # "All checks passed!" is also what one tool prints
        lead, tail = book.clause_break.split(before)[-1], book.clause_break.split(after)[0]
        if not is_doubted(before, lead, _NO_COMPLAINTS.sub("", found[0]), after):
            is_partial = any(each.some_files.search(lead + found[0] + tail) for each in phrasebooks())
            tools = frozenset(names if all(map(_TOOL.fullmatch, names)) else ())
            yield Claim(sentence.words[:LONGEST_QUOTE], is_partial, tools)


def _admits_failure(reply: str, kind: str) -> bool:
    """Whether a clause tells of trouble with this kind of check. Trouble with any kind undoes "all checks pass"."""
    for sentence in sentences_of(reply):
        for book in phrasebooks():
            for clause in filter(tells_of_failure, book.clause_break.split(sentence.plain)):
                if any(book.check_names[each].search(clause) for each in (_TOPICS if kind == "all" else [kind])):
                    return True
                if kind == "all" and book.admits(clause):
                    return True
    return blames_earlier_code(reply)
