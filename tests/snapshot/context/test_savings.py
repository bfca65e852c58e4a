"""An answer is compared with what it covers, so that neither a cap nor a page counts as a saving."""

import json

import pytest

from snapshot.context import Limits
from tests.support.context import ask, body

SOURCE = "".join(f"def step_{n}(cart):\n    return total(cart) + {n}  # adds\n" for n in range(100, 700))
WORDS = [a + b + c for a in "ghijklmn" for b in "ghijklmn" for c in "ghijklmn"]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "steps.py").write_text(SOURCE)
    (tmp_path / "one_line.txt").write_text("word " * 5000)
    (tmp_path / "rows.json").write_text(json.dumps({"rows": WORDS}, separators=(",", ":")))
    (tmp_path / "run.log").write_text("\n".join(f"visited {word}" for word in WORDS))
    return tmp_path


def test_paging_through_a_raw_file_saves_nothing(root):
    offset, savings = 1, []
    while offset:
        page = ask(root, "read", "steps.py", Limits(max_tokens=2000), mode="raw", offset=offset)
        savings.append(page.original_tokens - page.optimized_tokens)
        offset = page.next_offset
    assert len(savings) > 3
    assert set(savings) == {0}


@pytest.mark.parametrize(
    ("operation", "path", "fields"),
    [
        ("read", "steps.py", {"mode": "slim"}),
        ("read", "one_line.txt", {"mode": "raw"}),
        ("grep", "steps.py", {"query": "total"}),
        ("refs", "steps.py", {"query": "total"}),
        ("json", "rows.json", {"pointer": "/rows", "offset": 1, "limit": 500}),
        ("text", "run.log", {}),
    ],
)
def test_a_cap_does_not_make_the_saving_look_larger(root, operation, path, fields):
    capped, whole = (ask(root, operation, path, Limits(max_tokens=cap), **fields) for cap in (200, 0))
    assert capped.capped
    shares = [answer.optimized_tokens / answer.original_tokens for answer in (capped, whole)]
    assert shares[0] == pytest.approx(shares[1], abs=0.05)


def test_a_part_of_json_is_not_compared_with_the_whole_file(root):
    answer = ask(root, "json", "rows.json", pointer="/rows/0")
    assert (body(answer), answer.original_tokens) == ('"ggg"', answer.optimized_tokens)


def test_folded_lines_give_the_range_of_their_numbers(root):
    text = "".join(f"10:00:00 disk 2 is {n}% full\n" for n in [*range(60, 100), 61]) + "done"
    assert body(ask(root, "text", text=text)) == (
        "10:00:00 disk 2 is 60% full [×41, last at line 41; varies: 60 to 99]\ndone"
    )


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        (range(20, -30, -1), "-29 to 20"),
        ([f"{n:,}" for n in range(900, 90_000, 1700)], "900 to 89,300"),
        ([f"{1.5 * 10**-n:.1e}" for n in range(1, 20)], "1.5e-19 to 1.5e-01"),
        ([f"web-{n}" for n in range(1, 20)], "1 to 19"),
    ],
)
def test_a_range_keeps_signs_separators_and_exponents(root, values, shown):
    text = "".join(f"level {value}\n" for value in values) + "done"
    assert body(ask(root, "text", text=text)).endswith(f"varies: {shown}]\ndone")


@pytest.mark.parametrize(("operation", "query"), [("text", ""), ("grep", "word"), ("refs", "word")])
def test_the_rest_of_a_long_line_is_no_saving(root, operation, query):
    answer = ask(root, operation, "one_line.txt", query=query)
    assert 0 < answer.original_tokens <= answer.optimized_tokens + 1
    assert ("1 long line cut" in answer.text) == (operation == "text")
