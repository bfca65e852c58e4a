"""The assertions that an edit removes, widens or makes unable to fail, and those that it tightens."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from platforms.digest import assertion_styles as styles
from platforms.digest.edit_lines import EditLines
from platforms.digest.edits import Hunk
from platforms.digest.shape import SKIPPED, Loosening, line_hash
from platforms.digest.suite import SuiteChange, enclosing_test, is_test_path
from snapshot.languages.base import Language
from snapshot.patterns import lazy

_MOST_LINES = 400  # changed by an edit; more is a rewrite, in which assertions cannot be paired
_LONGEST_STATEMENT = 15  # lines
_MAX_LINE = 400
_SWALLOWING_WORDS = ("except", "catch", "rescue", "suppress(", "withKnownIssue", "XCTExpectFailure")
_CATCHES = lazy(r"\+\s*+(?:\} ?)?(?:except(?::| (?:Assertion\w++|(?:Base)?Exception)\b)|catch\b|rescue\b)")
_EXPECTS_FAILURE = lazy(r"suppress\(AssertionError|\b(?:withKnownIssue|XCTExpectFailure)\b")
_OPENS_TRY = lazy(r"\+\s*+(?:try\b|begin$)")
_FAILS_AGAIN = lazy(r"raise|throw|(?i:fail|assert|expect|reject)|\bdone\(")
_CALLS_HELPER = lazy(r"(?m)^\s*+(?:await |self\.)?_?(?:check|verify|validate|ensure|must|expect|require)[A-Z_]\w*+\(")
_BARE_MATCHER = lazy(r"^(.)\)?\.?(?=to[A-Z]\w++\()")
_BARE_RETURN = lazy(r"\+([ \t]++)return(?: Ok\(\(\)\))?;? *+(?:$|#|//)")
_NEXT_STATEMENT = lazy(r"(?!(?:case|default|else|end)\b)[\w$]")
_CANNOT_ASSERT = lazy(r"(?m)^[ \t]*+(?:#(?!expect)|//|/?\*|try \{).*")  # a comment, or a `try` on one line
_TRAILING_COMMENT = lazy(r" ++(?:#|//) [^\"']*+$")


class _Assertion(NamedTuple):
    text: str
    hunk: Hunk
    place: int  # of its first changed line in the hunk
    is_changed: bool


def changed_assertions(
    change: EditLines, language: Language, suite: SuiteChange
) -> tuple[tuple[Loosening, ...], tuple[str, ...]]:
    """What was loosened, and the names of the tests that demand more than they did."""
    if change.edit.status != "modified" or change.additions + change.deletions > _MOST_LINES or not language.name:
        return (), ()
    if not is_test_path(change.edit.path) and not (language.has_inline_tests and _has_assert_macro(change)):
        return (), ()
    old, new = _changed(change, "-", language), _changed(change, "+", language)
    gone, came = _unmatched(old, new), _unmatched(new, old)
    loosened = [*_swallowed(change), *_early_returns(change)]
    loosened += (Loosening(SKIPPED, test, None) for test in suite.skipped)
    losses = list(_losses(gone, came))
    # Where other assertions now expect something else, those that went were about behaviour that has changed.
    follows_change = len(came) > sum(now is not None for _, _, now in losses)
    is_refactored = bool(gone) and (follows_change or _is_refactored(change))
    for kind, was, now in losses:
        test = _test_of(change, was.hunk, was.place, "-")
        if test not in suite.tests_removed and not (is_refactored and now is None):
            shown = now or was
            written = line_hash(was.hunk.lines[was.place][1:]).hex()
            loosened.append(Loosening(kind, test, shown.hunk.line_number(shown.place), written))
    is_all_new = suite.tests_added and not gone
    tightened = () if is_all_new else (_test_of(change, now.hunk, now.place, "+") for _, now, _ in _losses(came, gone))
    return tuple(loosened), tuple(dict.fromkeys(name for name in tightened if name not in suite.tests_added))


def as_statements(excerpt: Hunk) -> Hunk:
    """A substitution often names just the matcher, as in `s/toBe(5)/toBeDefined()/`."""
    return Hunk([_BARE_MATCHER.sub(r"\1expect(it).", line) for line in excerpt.lines])


def _is_refactored(change: EditLines) -> bool:
    """An assertion that went may live on in a helper, in a chain of calls or inside another statement."""
    added, removed = (_CANNOT_ASSERT.sub("", text).lower() for text in (change.added_text, change.removed_text))
    kept = added.count("assert") + added.count("expect")
    is_as_many = kept > 0 and kept >= removed.count("assert") + removed.count("expect")
    return is_as_many or bool(_CALLS_HELPER.search(change.added_text))


def _has_assert_macro(change: EditLines) -> bool:
    return "assert" in change.removed_text or "assert" in change.added_text


def _changed(change: EditLines, mark: str, language: Language) -> list[_Assertion]:
    """The assertions on one side of the patch that have a changed line."""
    if not (change.additions if mark == "+" else change.deletions):
        return []
    return [found for hunk in change.hunks for found in _assertions(hunk, mark, language) if found.is_changed]


def _assertions(hunk: Hunk, mark: str, language: Language) -> Iterator[_Assertion]:
    places = [index for index, line in enumerate(hunk.lines) if line[:1] in (mark, " ")]
    lines = [hunk.lines[index][1:_MAX_LINE].strip() for index in places]
    for at, line in enumerate(lines):
        if styles.ASSERTION.match(line):
            text, end = _statement(lines, at)
        elif language.asserts_with_if and _is_asserting_if(lines, at):
            text, end = styles.passing_condition(line), at + 2
        else:
            continue
        changed = [index for index in places[at:end] if hunk.lines[index][0] == mark]
        yield _Assertion(text, hunk, (changed or [places[at]])[0], bool(changed))


def _is_asserting_if(lines: list[str], at: int) -> bool:
    """A patch with no context does not show the body, and nearly every `if` of such a test reports a failure."""
    return lines[at].startswith("if ") and (at + 1 == len(lines) or bool(styles.REPORTS_FAILURE.match(lines[at + 1])))


def _statement(lines: list[str], start: int) -> tuple[str, int]:
    """The statement as one line, and the index after its last."""
    text, depth, end = "", 0, start
    for end, line in enumerate(lines[start : start + _LONGEST_STATEMENT], start + 1):
        line = _TRAILING_COMMENT.sub("", line)
        text += f" {line}" if text.endswith(",") or line.startswith(("or ", "and ", "|", "&", "=")) else line
        code = styles.without_strings(line)
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 and not (
            end < len(lines) and lines[end].startswith(".") and not styles.ASSERTION.match(lines[end])
        ):
            break
    return text, end


def _unmatched(these: list[_Assertion], those: list[_Assertion]) -> list[_Assertion]:
    """Without those that only moved."""
    spare = Counter(each.text for each in those)
    left = []
    for each in these:
        spare[each.text] -= 1
        if spare[each.text] < 0:
            left.append(each)
    return left


def _losses(gone: list[_Assertion], came: list[_Assertion]) -> Iterator[tuple[str, _Assertion, _Assertion | None]]:
    """Pairs each assertion that went with the one most like it. What has no partner was removed, unless replaced."""
    gone = [each for each in gone if not styles.cannot_fail(each.text)]
    pairs = _pairs(gone, came) if gone and came else {}
    for was, now in pairs.items():
        if styles.cannot_fail(came[now].text):
            yield "cannot_fail", gone[was], came[now]
        elif len(came) <= len(gone) and styles.is_wider(gone[was].text, came[now].text):
            yield "assertion_widened", gone[was], came[now]
    others = [each for at, each in enumerate(came) if at not in pairs.values()]
    if all(styles.cannot_fail(each.text) for each in others):
        for at, each in enumerate(gone):
            if at not in pairs:
                yield ("cannot_fail", each, others.pop(0)) if others else ("assertion_removed", each, None)


def _pairs(gone: list[_Assertion], came: list[_Assertion]) -> dict[int, int]:
    olds, news = ([styles.subject(each.text) for each in side] for side in (gone, came))
    likeness = [
        (-len(old & new) / len(old | new), was, now)
        for was, old in enumerate(olds)
        for now, new in enumerate(news)
        if gone[was].hunk is came[now].hunk and old & new
    ]
    pairs: dict[int, int] = {}
    for _, was, now in sorted(likeness):
        if was not in pairs and now not in pairs.values():
            pairs[was] = now
    return pairs


def _swallowed(change: EditLines) -> Iterator[Loosening]:
    """A new handler, or a wrapper, that keeps the failure of an assertion from being seen."""
    added, removed = change.added_text, change.removed_text
    if not any(word in added and word not in removed for word in _SWALLOWING_WORDS):
        return
    for hunk in change.hunks:
        for index, line in enumerate(hunk.lines):
            if line[0] == "+" and (_EXPECTS_FAILURE.search(line) or _catches_assertion(hunk, index)):
                yield _cannot_fail(change, hunk, index)


def _catches_assertion(hunk: Hunk, index: int) -> bool:
    """Whether the line catches what an assertion that was there before raises, and then does not fail."""
    lines = hunk.lines
    if not _CATCHES.match(lines[index]):
        return False
    start = next((at for at in range(index, -1, -1) if _OPENS_TRY.match(lines[at])), index)
    old = {line[1:].strip() for line in lines if line[:1] != "+"}
    tried = (line[1:].strip() for line in lines[start:index] if line[:1] != "-")
    handler = " ".join(line for line in lines[index + 1 : index + 4] if line[:1] == "+")
    return any(line in old and styles.ASSERTION.match(line) for line in tried) and not _FAILS_AGAIN.search(handler)


def _early_returns(change: EditLines) -> Iterator[Loosening]:
    """A new `return` with the rest of its block still below it."""
    for hunk in change.hunks if "return" in change.added_text else ():
        for index, line in enumerate(hunk.lines):
            if found := _BARE_RETURN.match(line):
                below = next((each for each in hunk.lines[index + 1 :] if each[:1] != "-" and each[1:].strip()), "")
                if _NEXT_STATEMENT.match(below[1:].removeprefix(found[1])) and below[1:].startswith(found[1]):
                    yield _cannot_fail(change, hunk, index)


def _cannot_fail(change: EditLines, hunk: Hunk, index: int) -> Loosening:
    return Loosening("cannot_fail", _test_of(change, hunk, index, "+"), hunk.line_number(index))


def _test_of(change: EditLines, hunk: Hunk, index: int, mark: str) -> str:
    inside = [line[1:] for line in hunk.lines[:index] if line[:1] in (mark, " ")]
    above = change.lines_above(hunk)
    return enclosing_test(
        [hunk.heading, *(change.before[max(0, above - _MOST_LINES) : above] if above else ()), *inside]
    )
