"""The patterns that one language needs. All are matched against text in lower case."""

import re
from dataclasses import dataclass

Pattern = re.Pattern[str]


@dataclass(frozen=True)
class Phrasebook:
    aside: Pattern  # words that only seem to negate or to tell of failure, and are read past
    assertion: Pattern  # says, on its face, that tests pass
    result: Pattern  # a whole clause, such as "all green", that says so after a topic
    topic: Pattern  # a clause that names tests, or a run of them, and leaves the result to the next
    clause_break: Pattern
    doubt_before: Pattern  # anywhere earlier in the sentence: a condition, an order or someone else's words
    doubt_within: Pattern  # in the assertion's clause, up to its end: a negation, a wish or another time
    embedded: Pattern  # what leads up to the assertion in its clause: it hangs on a verb, as in "this means that …"
    doubt_after: Pattern  # at the start of what follows
    partial: Pattern  # in that clause: only some tests are meant
    plans: Pattern  # the heading or label of things that are still to be done, or were so before
    failure: Pattern  # a clause that tells of failing tests, or of tests that were not run
    bygone: Pattern  # in that clause: it is over, or denied
    standing: Pattern  # in that sentence: nothing said later undoes it
    mended: Pattern  # between a failure and a claim: the one led to the other
    checks_pass: Pattern  # says, on its face, that a build, a linter, a type checker or every check passes
    check_names: dict[str, Pattern]  # in such an assertion: the words for each kind of check, and for "all"
    some_files: Pattern  # in its clause: only some files are meant

    def doubts(self, before: str, lead: str, assertion: str, after: str) -> bool:
        """`lead` is the part of `before` that is in the assertion's own clause."""
        return bool(
            self.doubt_before.search(before)
            or self.embedded.search(lead)
            or self.doubt_within.search(lead + assertion)
            or self.doubt_after.match(after)
        )

    def admits(self, clause: str) -> bool:
        return bool(self.failure.search(clause) and (self.standing.search(clause) or not self.bygone.search(clause)))


def any_of(*patterns: str) -> Pattern:
    """Word boundaries are those of ASCII, so that an English word is found in the middle of Chinese."""
    return re.compile("|".join(patterns), re.ASCII)


def words(alternatives: str) -> str:
    """A pattern for any of these whole words. Spaces separate them, and `_` is a space within one."""
    return rf"\b(?:{'|'.join(alternatives.split()).replace('_', ' ')})\b"


# Programs have the same names in every language.
TOOLS = {
    "lint": "ruff eslint clippy biome oxlint pylint flake8 golangci-lint vet rubocop shellcheck stylelint ktlint"
    " detekt checkstyle spotbugs pmd staticcheck swiftlint phpcs pint standardrb",
    "types": "tsc vue-tsc mypy pyright basedpyright phpstan psalm",
}
ANY_TOOL = words(" ".join(TOOLS.values()))
