import pytest

from snapshot.redact.prose import clean_prose

PROSE = """## Summary

I changed `Cart.total()` in shop/cart.py (see below):

- `add(item)` now checks stock;
- return values are unchanged;
  and so is the API.
1. import the data
2. for each row, check it:

| Name | Result |
| --- | --- |
| total() | ok |

if this fails, tell me.
Wrap <code>names</code> in `<pre>`,
and close it with `</pre>`.
select the first one
from the list
Set max_tokens=4096; use ``` for fences. ~~Old~~ 修改完成；测试通过。
"""


def test_prose_stays_byte_for_byte():
    assert clean_prose(PROSE, 5000) == PROSE


@pytest.mark.parametrize(
    "code",
    [
        "```python\nBODY\n```",
        "~~~\nBODY\n```\nBODY\n~~~",
        "````md\n```\nBODY\n```\n````",
        "```md\n```py\nBODY\n```\nBODY\n```",
        "```\nBODY```",
        "```BODY```",
        "`" + "BODY + " * 20 + "`",
        'def total(items):\n    """BODY."""\n\n    return BODY',
        "import os\nBODY = os.getcwd()",
        "function add(a, b) {\n  BODY\n}",
        "func main() {\n\tBODY\n}",
        "  12\tclass Cart:\n  13\t    BODY",
        "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n BODY\n- BODY\n+BODY",
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    BODY',
        "    at BODY (/app/a.js:1:2)\n    at main (/app/b.js:3:4)",
        '{\n  "BODY": 1,\n  "b": [2]\n}',
        "x=BODY(1);" * 20,
        "# BODY\n// BODY\nx = 1\ny = 2",
        "class Cart < Base\n  def total\n    BODY\n  end\nend",
        "if [ -f x ]; then\n  BODY\nfi",
        ".a { color: BODY; }\n.b { color: red; }",
        "select BODY, b\nfrom users\nwhere id = 1;",
        "FROM python:3\nRUN BODY",
        "<pre>\nBODY\n</pre>",
        '<file path="a.txt">BODY\nBODY</file>',
        "<ide_selection>BODY</ide_selection>",
    ],
)
def test_code_goes_and_the_words_around_it_stay(code):
    assert clean_prose(f"Look:\n{code}\nWhy is that?", 5000) == "Look:\n[code omitted]\nWhy is that?"


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("1. Run:\n   ```sh\n   BODY\n   ```\n2. Wait", "1. Run:\n   [code omitted]\n2. Wait"),
        ("Fix this: ```py\nBODY\n``` please", "Fix this: [code omitted] please"),
        ("Fix this: ``` \nBODY\n```\nplease", "Fix this: [code omitted]\nplease"),
        ("Look:\n\n    total = BODY(1)\n\nWhy?", "Look:\n\n[code omitted]\n\nWhy?"),
        ("I ran cat >a <<'EOF'\nBODY\nEOF\nWhy?", "I ran cat >a <<'EOF'\n[code omitted]\nEOF\nWhy?"),
        ('No, I get this back: {\n  "BODY": 1\n}', "No, I get this back: [code omitted]"),
        ('返回如下 {\n  "BODY": 1\n}', "返回如下 [code omitted]"),
        ("export default class Cart extends Base {\n  BODY\n}", "[code omitted]"),
        ("if got != want {\n  BODY\n}", "[code omitted]"),
        ("Unclosed\n```\nBODY\n\nBODY", "Unclosed\n[code omitted]"),
        ("Windows\r\n```\r\nBODY\r\n```\r\nend", "Windows\r\n[code omitted]\nend"),
    ],
)
def test_blocks_as_people_type_them(text, cleaned):
    assert clean_prose(text, 5000) == cleaned


def test_a_credential_is_redacted_before_the_cut():
    assert clean_prose("use ghp_" + "a1B2" * 9 + " for the release", 18) == "use [redacted] fo…"


@pytest.mark.parametrize("unit", ["`", "``` ", "```a", "a.", "a = (\n", " ", "\n ", "~~~ x", "<<AB ", "<pre></"])
def test_hostile_repetition_finishes(unit):
    assert len(clean_prose("x" + unit * 10_000, 100)) <= 100


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("CI=1 npm test -- tests/unit/lending/overdue.test.ts tests/unit/lending/renewals.test.ts 2>&1 | tail", True),
        ("go test ./internal/lending/... -run 'TestOverdueFines|TestRenewals|TestReservations' -count=1", True),
        ("apps/storefront/src/app/(members)/loans/[loanId]/renewals/components/RenewalForm.{ts,tsx}", True),
        ("fix: charge overdue fines by the day, and waive them for members who renew before Friday", True),
        ("select title, author, shelf from books join loans using book_id order by title limit page_size", False),
        ("overdue_fine if member is not None and member in late_members and not waived else nothing_due", False),
        ("validates :title, presence: true, uniqueness: true, allow_blank: false, on: :create, strict: true", False),
        ("python3 -c 'import lending; print(lending.fine(days=3, rate=2), lending.fine(days=9, rate=1))'", False),
        ("total = days_overdue * daily_rate_in_cents/hundred + replacement_fee_in_cents - member_discount", False),
        ("import RenewalFormWithValidation from '../../components/lending/RenewalFormWithValidation'", False),
    ],
)
def test_a_long_command_path_or_sentence_in_backticks_is_not_source(code, stays):
    assert clean_prose(f"See `{code}`.", 500) == (f"See `{code}`." if stays else "See [code omitted].")
