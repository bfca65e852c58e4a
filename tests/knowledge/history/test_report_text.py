from datetime import UTC, datetime, timedelta, timezone

import pytest

from knowledge.history.catch_up import parse_since
from knowledge.history.markdown import code, text
from knowledge.history.report_lines import check_lines
from knowledge.review.coverage import coverage
from knowledge.store.checks import ShownCheck
from snapshot.errors import UserError

NOW = datetime(2026, 3, 10, 9, 30, tzinfo=timezone(timedelta(hours=8)))


@pytest.mark.parametrize(
    ("logged", "written"),
    [
        ("Rename snake_case to 驼峰", "Rename snake_case to 驼峰"),
        ("<img src=x> & `code`", "&lt;img src=x&gt; &amp; &#96;code&#96;"),
        ("![a](b) **c** _d_ | ~e~", r"!\[a\](b) \*\*c\*\* \_d\_ \| \~e\~"),
        ("Fixes #12 for @ada", "Fixes `#12` for `@ada`"),
        ("See https://example.com/a_b now", "See `https://example.com/a_b` now"),
        ("one\n\n# two\x1b[2J", r"one \# two \[2J"),
        ("x" * 200, "x" * 159 + "…"),
    ],
)
def test_logged_text_stays_text(logged, written):
    assert text(logged) == written


def test_checks_that_read_alike_are_told_once_and_a_fresh_failure_leads():
    runs = [("failed", True), ("failed", False), ("failed", False), ("passed", False)]
    checks = [ShownCheck("lint", "ruff check", *run) for run in runs]
    assert [line.partition(":")[0] for line in check_lines(checks)] == ["Lint failed", "Lint passed"]
    assert coverage(checks).startswith("lint failed;")


def test_a_path_cannot_end_its_code_span():
    assert [code("a/b.py"), code("a``b\n# c")] == ["`a/b.py`", "``` a``b # c ```"]


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("30m", (2026, 3, 10, 1, 0)),
        ("2 hours ago", (2026, 3, 9, 23, 30)),
        ("1W", (2026, 3, 3, 1, 30)),
        ("today", (2026, 3, 9, 16, 0)),
        ("yesterday", (2026, 3, 8, 16, 0)),
        ("2026-01-31T14:00Z", (2026, 1, 31, 14, 0)),
        ("0001-01-01", (1970, 1, 1, 0, 0)),
    ],
)
def test_ways_to_say_since_when(words, moment):
    assert parse_since(words, NOW) == datetime(*moment, tzinfo=UTC)


@pytest.mark.parametrize("words", ["", "soon", "2026-13-01", "999999w", "-2h"])
def test_what_is_no_time_is_refused(words):
    with pytest.raises(UserError, match="no time to start from"):
        parse_since(words, NOW)
