"""What an edit does to a test suite: the tests it adds and removes, and those it switches off or on."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from platforms.digest.edit_lines import EditLines
from snapshot.languages.base import Language
from snapshot.patterns import lazy
from snapshot.redact.redactor import redact
from snapshot.roles import role_of

_MAX_NAMES = 200
_MAX_NAME = 120
_MAX_LINE = 400

_TEST_FOLDER = lazy(r"(?:^|/)(?:[Tt]ests?|specs?|__tests__|e2e)/")
_TITLE = r"""(?:"(?P<double>(?:[^"\\]|\\.)++)"|'(?P<single>(?:[^'\\]|\\.)++)'|`(?P<template>[^`]++)`)"""
_TEST_SOURCE = (
    r"(?:(?:async |override )*+def |func (?!test\w*+\(\w)|public (?:async )?(?:func|function|void) )"
    r"(?P<named>test\w*+|(?:Test|Fuzz)(?!Main\b)\w*+(?=\(\w))"
    r"|TEST(?:_F|_P)?\(\w++, *+(?P<macro>\w++)"
    r"|(?:void |await )?"
    rf"(?:[xf]?it|x?test|x?specify|scenario|Deno\.test|TEST_CASE)(?:\.(?!describe|step|use)\w++)*+[( ] *+{_TITLE}"
    r"(?= *+(?:,|do\b|\{|\)))"
)
_TEST = lazy(_TEST_SOURCE)
# The function after one of these is a test, whatever its name.
_MARKS_TEST = lazy(
    r"#\[(?:\w++::)?(?:rs)?test(?:_case)?\b|@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test(?:Method)?)\b"
)
_FUNCTION = lazy(r"\b(?:fn|fun|func|void|Task|function) (?:`([^`]++)`|(\w++))")
# A `statement` or `guard` stands inside its test. The other forms stand above it, or open or close it.
_SKIP = lazy(
    r"(?:@|pytestmark = \[?)(?:\w++\.)*+(?:skip_?(?:[iI]f|[uU]nless)|xfail)|#\[ignore\b"
    r"|@(?:Disabled|Enabled)(?:On|If|For|In)|#\[cfg_attr\(.*\bignore\b|(?:it|test|describe)\.(?:skipIf|runIf)\b"
    r"|(?P<guard>test\.skip\((?![\"'`)])|(?:\w++ = )?pytest\.importorskip\()"
    r"|(?:@|pytestmark = \[?)(?:\w++\.)*+(?:skip|expectedFailure)\b|@(?:Disabled|Ignore)\b|@tag :skip"
    r"|\[(?:Ignore\b|(?:Fact|Theory)\(Skip\b)|(?:xit|xtest|xdescribe|xcontext|xspecify|fit|fdescribe)[( ]++[\"'`]"
    r"|(?:it|test|describe|context|suite)(?:\.\w++){0,2}?\.(?:skip|only|fixme|failing|fails)\b"
    r"|@(?:Test|Suite)\(.*\.disabled\((?!if:)|\}\)->(?:skip|todo)\(|\}, skip: (?:true|[\"'])|//go:build ignore"
    r"|(?P<statement>pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:unittest\.)?SkipTest|[tb]\.Skip(?:f|Now)?\("
    r"|this\.skip\(|\$this->markTest(?:Skipped|Incomplete)\(|GTEST_SKIP\(|throw XCTSkip\("
    r"|(?:skip|pending)(?:$|[ (][\"'])"
    r"|Assert\.(?:Ignore|Inconclusive|Skip)\(|(?:Assum\w++\.)?assumeTrue\(false|try XCTSkipIf\(true)"
)
# Every line that `_TEST`, `_MARKS_TEST` or `_SKIP` can match starts like this. Most lines do not, and are passed over.
_TELLING_LINE = lazy(
    r"\n[ \t]*+((?:[@\[]|#\[|[xf]?(?:it|test|describe|context|specify)\b|scenario|suite|Deno\.|G?TEST|pytest"
    r"|(?:async |override |public |pub )*+(?:def|fn|fun|func|function|void) |\w++ = pytest|[tb]\.Skip"
    r"|await (?:it|test)\b|skip|pending|self\.skip|this\.skip|\$this->mark|raise |throw XCT"
    r"|try XCTSkip|Assert\.[IS]|[Aa]ssum|\}\)->|\}, skip|//go:).*+)"
)
_TEST_OPENING = lazy(rf"{_TEST_SOURCE}|(?i:.*(?:fn|fun|void) \w*test)|[xf]?(?:it|test)(?:\.\w++)*+\(")
_ANY_LINE = lazy(r"\n[ \t]*+(.*+)")
_RUNS_A_TABLE = lazy(r"parametrize\b|\.each\b|ParameterizedTest|\bt\.Run\(|\.subTest\(|#\[(?:test_)?case\b|\[Theory\b")
_TITLE_BELOW = lazy(r"\b((?:it|test)(?:\.\w++)?\()\s*\n\s*+")


class SuiteChange(NamedTuple):
    tests_added: tuple[str, ...] = ()
    tests_removed: tuple[str, ...] = ()
    skips_added: int = 0
    skips_removed: int = 0
    skipped: tuple[str, ...] = ()  # the tests that gained one; "" for those that the patch does not show


@dataclass(slots=True)
class _Skip:
    test: str  # "" when it is not known which test it is for


@dataclass(slots=True)
class _Suite:
    tests: Counter[str] = field(default_factory=Counter)
    skips: list[_Skip] = field(default_factory=list)


def suite_change(change: EditLines, language: Language) -> SuiteChange:
    path = change.edit.path
    if not (language.name and (language.has_inline_tests or is_test_path(path))):
        return SuiteChange()
    if not _may_touch_tests(f"\n{change.added_text}\n{change.removed_text}"):
        return SuiteChange()
    old, new = _Suite(), _Suite()
    for view in change.local_views(language):
        _read(_code(view.old, language, view.from_top), language, old)
        _read(_code(view.new, language, view.from_top), language, new)
    added, removed = new.tests - old.tests, old.tests - new.tests
    # A skip on a new test does not weaken the suite.
    is_new_file = change.edit.status in ("added", "written") and not old.tests
    counts_skips = not is_new_file and not path.endswith(language.test_setup_files)
    gained = _skips_outside(added, new) - _skips_outside(removed, old) if counts_skips else 0
    if removed and len(_RUNS_A_TABLE.findall(change.added_text)) > len(_RUNS_A_TABLE.findall(change.removed_text)):
        removed.clear()  # they may live on as the rows of a table
    skipped = Counter(skip.test for skip in new.skips if gained > 0 and skip.test not in added)
    skipped -= Counter(skip.test for skip in old.skips)
    return SuiteChange(_names(added), _names(removed), max(gained, 0), max(-gained, 0), _names(skipped))


def _may_touch_tests(changed: str) -> bool:
    return any(
        _SKIP.match(line) or _MARKS_TEST.match(line) or _TEST_OPENING.match(line)
        for line in _TELLING_LINE.findall(changed)
    )


@lru_cache(maxsize=1024)
def is_test_path(path: str) -> bool:
    folded = path.lower()
    if "test" not in folded and "spec" not in folded and "e2e" not in folded:
        return False
    path = path.replace("\\", "/")
    return _TEST_FOLDER.search(path) is not None or role_of(path.rpartition("/")[2]) == "test"


def enclosing_test(lines: list[str]) -> str:
    """The name of the test that the last of these lines lies in; "" when none is seen."""
    for index in range(len(lines) - 1, -1, -1):
        line = lines[index].strip()[:_MAX_LINE]
        is_marked = index > 0 and _MARKS_TEST.match(lines[index - 1].strip())
        if (test := (_FUNCTION.search(line) if is_marked else None) or _TEST.match(line)) and test.lastindex:
            return redact(test[test.lastindex])[:_MAX_NAME]
    return ""


def _skips_outside(tests: Counter[str], suite: _Suite) -> int:
    return sum(skip.test not in tests for skip in suite.skips)


def _names(tests: Counter[str]) -> tuple[str, ...]:
    return tuple(redact(name)[:_MAX_NAME] for name in list(tests)[:_MAX_NAMES])


def _code(text: str, language: Language, from_top: bool) -> str:
    """Without the insides of strings and comments that span lines, where the text allows telling them."""
    if from_top and language.exact_spans and any(opener in text for opener, _ in language.multiline_marks):
        pieces, done = [], 0
        for _, start, end in language.spans(text):
            if text.find("\n", start, end - 1) >= 0:
                pieces.append(text[done:start])
                done = end
        text = "".join([*pieces, text[done:]])
    return "\n" + (_TITLE_BELOW.sub(r"\1", text) if "t(\n" in text else text)


def _line_above(code: str, position: int) -> str:
    return code[max(0, position - _MAX_LINE) : position].rstrip().rpartition("\n")[2].lstrip()


def _read(code: str, language: Language, suite: _Suite) -> None:
    current, is_marked = "", False
    waiting: list[_Skip] = []  # decorators, until the test they stand above
    position = 0
    while found := (_ANY_LINE if is_marked else _TELLING_LINE).search(code, position):
        line, previous, position = found[1].rstrip()[:_MAX_LINE], _line_above(code, found.start()), found.end()
        if skip := _SKIP.match(line):
            is_statement = bool(skip["statement"] or skip["guard"])
            suite.skips.append(_Skip(current))
            if not is_statement and not line.startswith("}"):  # one that closes a test is that test's
                waiting.append(suite.skips[-1])
        is_marked = is_marked or _MARKS_TEST.match(line) is not None
        test = (_FUNCTION.search(line) if is_marked else None) or _TEST.match(line)
        if test and test.lastindex and not previous.startswith(language.fixture_marks):
            current, is_marked = test[test.lastindex], False
            suite.tests[current] += 1
            for decorator in waiting:
                decorator.test = current
            waiting.clear()
