import json
import random

import pytest

from snapshot.context import Limits, Request, fold
from snapshot.errors import UserError
from snapshot.tokens import estimate_tokens
from tests.support.context import TOKEN, body, first_line

RECORDS = json.dumps([{"id": n, "name": f"user {n}", "active": n % 2 == 0} for n in range(2000)], indent=2)


def as_json(text, max_tokens=4000, **fields):
    return fold(Request("json", text=text, **fields), Limits(max_tokens))


def as_log(lines, max_tokens=4000, **fields):
    return fold(Request("text", text="\n".join(lines), **fields), Limits(max_tokens))


def unlike_lines(count):
    chance = random.Random(8)
    return [" ".join("".join(chance.choices("ghkmpqwz", k=6)) for _ in range(4)) for _ in range(count)]


@pytest.mark.parametrize("max_tokens", [0, 4000])
def test_2000_records_are_cut_by_99_percent(max_tokens):
    answer = as_json(RECORDS, max_tokens)
    assert json.loads(body(answer))[2:] == [{"id": 2, "name": "user 2", "active": True}, "… 1997 more"]
    assert estimate_tokens(answer.text) <= 0.01 * answer.original_tokens
    assert "pruned" in first_line(answer)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{ // a\n "b": "//c,]", /* d */ "e": [1, /* f */], }', '{"b":"//c,]","e":[1]}'),
        ('{"a": 1.10, "a": 1e999, "b": 12345678901234567890}', '{"a":1.10,"a":1e999,"b":12345678901234567890}'),
        ('{"a": null}\n{"a": "\\u4e2d\\ud800"}\n', '[{"a":null},{"a":"中\ufffd"}]'),
        ("[1, 2, 3, 4, 5, 6, 7]", "[1,2,3,4,5,6,7]"),
    ],
)
def test_a_small_value_is_only_minified(text, expected):
    assert body(as_json(text)) == expected


def test_a_pointer_and_a_range_reach_what_was_pruned():
    assert body(as_json(RECORDS, pointer="/1500/name")) == '"user 1500"'
    assert [item["id"] for item in json.loads(body(as_json(RECORDS, offset=1901, limit=90)))] == [*range(1900, 1990)]


def test_a_range_over_the_cap_gives_fewer_whole_items():
    answer = as_json(RECORDS, 300, limit=2000)
    last = answer.next_offset - 2
    assert json.loads(body(answer))[-1] == {"id": last, "name": f"user {last}", "active": last % 2 == 0}


def test_a_cap_prunes_further_and_leaves_json():
    wide = json.dumps({f"key{n}": {"text": "word " * 99, "list": [*range(99)]} for n in range(99)})
    answer = as_json(wide, 300)
    assert answer.capped
    assert estimate_tokens(answer.text) <= 300
    assert "key0" in json.loads(body(answer))


def test_a_pointer_does_not_part_a_credential_from_its_label():
    text = json.dumps({"db": {"password": "x7Kq9mPz2w", "note": f'a "{TOKEN}"'}})
    assert body(as_json(text, pointer="/db/password")) == '"[redacted]"'
    assert json.loads(body(as_json(text))) == {"db": {"password": "[redacted]", "note": 'a "[redacted]"'}}
    assert as_json(text).redacted


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [
        ('/* a\n*/ {"b" 1}', {}, "at line 2, column 9"),
        ("2024-01-02", {}, "Extra data"),
        ("", {}, "Expecting value"),
        ("[" * 200_000, {}, "nested too deeply"),
        ("[1]", {"pointer": "/1"}, "there is no '1' in an array of 1"),
        ('{"paths": 1, "tags": 2}', {"pointer": "/path"}, "there is no 'path' among paths, tags"),
        ("[1]", {"pointer": "0"}, "starts with a slash"),
        ("1", {"limit": 1}, "needs an array or an object"),
    ],
    ids=range(8),
)
def test_bad_json_names_its_cause(text, fields, cause):
    with pytest.raises(UserError, match=cause):
        as_json(text, **fields)


@pytest.mark.parametrize("max_tokens", [0, 4000])
def test_a_log_of_4000_lines_is_cut_by_99_percent_and_keeps_its_error(max_tokens):
    chance = random.Random(8)
    lines = [f"09:{n // 99:02}:00 INFO job {chance.getrandbits(48):012x} took {n % 70}ms" for n in range(4000)]
    lines[2500] = "09:25:00 ERROR disk full"
    answer = as_log(lines, max_tokens)
    assert body(answer).split("\n") == [
        f"{lines[0]} [×3998, last at line 3999; varies: ids, 0 to 69]",
        lines[2500],
        lines[-1],
    ]
    assert estimate_tokens(answer.text) <= 0.01 * answer.original_tokens


def test_errors_fold_only_when_nothing_but_their_time_differs():
    lines = [f"10:00:0{n} \x1b[31mERROR\x1b[0m order {n // 2} lost" for n in range(4)]
    assert body(as_log([*lines, "done"])).split("\n") == [
        "10:00:00 ERROR order 0 lost [×2, last at line 2]",
        "10:00:02 ERROR order 1 lost [×2, last at line 4]",
        "done",
    ]


@pytest.mark.parametrize(
    "error",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1\n    b()\nKeyError: 1',
        "[ERROR/MainProcess] lost",
        "--- FAIL: TestCart (0.00s)",
        "E       assert 1 == 2",
        "shard 0 failed",
        '{"level":"error","msg":"lost"}',
        '"GET / HTTP/1.1" 503 12',
        "sh: 1: tsc: not found",
        "连接失败",
        "无法连接数据库",
        'Traceback (most recent call last):\n  File "a.py", line 1\nshop.models.DoesNotExist: gone',
        "01-02 03:04:05.678  123  456 E Camera: gone",
        '{"level":50,"msg":"lost"}',
        "make: *** No rule to make target 'x'.",
        "code: 'ERR_MODULE_NOT_FOUND'",
        "context deadline exceeded",
    ],
)
def test_an_error_outlasts_the_cap(error):
    lines = unlike_lines(2000)
    answer = as_log([*lines[:1000], error, *lines[1000:]], 400)
    assert f" lines\n{error}\n… " in answer.text
    assert body(answer).startswith(lines[0])
    assert body(answer).endswith(lines[-1])
    assert answer.capped
    assert estimate_tokens(answer.text) <= 400


def test_words_that_only_look_like_errors_are_not_counted():
    lines = ["9 passed, 0 failed", "found 0 errors", "test_error_page ok", "src/errors/a.py", '{"error":null}']
    assert first_line(as_log(lines)).endswith("5 lines, 0 with errors]")


def test_when_errors_alone_pass_the_cap_each_kind_stays_and_the_rest_is_counted():
    lines = [f"ERROR order {n} lost" for n in range(999)]
    answer = as_log([*lines[:500], "FATAL no memory", *lines[500:]], 300)
    assert "FATAL no memory" in answer.text
    assert f"capped, {999 - answer.text.count('ERROR order')} errors did not fit" in first_line(answer)


@pytest.mark.parametrize(
    ("usual", "odd", "every"), [("rc=0", "rc=137", 2), ("GET /a 200", "GET /a 404", 2), ("left 0", "left 3", 50)]
)
def test_a_line_with_another_result_is_no_repeat(usual, odd, every):
    lines = [f"job {n} {odd if n % every == 1 else usual}" for n in range(49)]
    assert [line.partition(" [×")[0] for line in body(as_log(lines)).split("\n")] == [*lines[:2], lines[-1]]


def test_every_error_stays_when_the_errors_alone_fit():
    lines = [line for n, other in enumerate(unlike_lines(100)) for line in (other, f"ERROR order {n} lost")]
    assert body(as_log(lines, 850)).split("\n") == lines[1::2]


def test_a_log_is_redacted_before_a_long_line_is_cut():
    answer = as_log(["a " * 240 + TOKEN + " b" * 99])
    assert (TOKEN[:8] in answer.text, answer.redacted) == (False, True)
