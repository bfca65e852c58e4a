import re
from pathlib import Path

import pytest

from snapshot.context import Limits, Request
from snapshot.errors import UserError
from snapshot.tokens import estimate_tokens
from tests.support.context import TOKEN, ask, body, first_line
from tests.support.product import lay_files

CART = """\
# A cart.
class Cart:
    def add(
        self,
        item,  # anything
    ):
        self.items.append(item)


def total(cart) -> int:
    return 0
"""
RUST_FUNCTION = """\
/// Handles case {n} of the protocol.
pub fn handle_{n}(input: &str, limit: usize) -> Result<usize, Error> {{
    // Count the words first.
    let count = input.split_whitespace().count();
    if count > limit {{
        return Err(Error::TooLong({n}));
    }}
    Ok(count)
}}

"""


@pytest.fixture
def root(tmp_path):
    rust = "".join(RUST_FUNCTION.format(n=n) for n in range(400))
    return lay_files(tmp_path, {"cart.py": CART, "big.rs": rust})


def test_an_outline_gives_ranges_and_signatures(root):
    assert ask(root, "read", "cart.py", mode="outline").text == (
        "[outline: 46 -> 23 tokens; not capped; read a body with --offset LINE --limit COUNT]\n"
        "2-7 class Cart\n 3-7 def add(self, item)\n10-11 def total(cart) -> int"
    )


@pytest.mark.parametrize("max_tokens", [0, 4000])
def test_an_outline_of_400_functions_names_all_and_cuts_91_percent(root, max_tokens):
    answer = ask(root, "read", "big.rs", Limits(max_tokens))
    assert (answer.strategy, answer.capped) == ("outline", False)
    assert body(answer).split("\n") == [f"{10 * n + 2} handle_{n}" for n in range(400)]
    assert estimate_tokens(answer.text) <= 0.09 * answer.original_tokens


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.go", "package a\nfunc (c *Cart) Add(n int) {\n}\n", "Cart:\n 2-3 func (c *Cart) Add(n int)"),
        ("A.java", "class A {\n  @Override\n  int b() { return 1; }\n}\n", "1-4 class A\n 2-3 int b()"),
        ("a.c", "static int\nmain(void) {\n}\n", "1-3 main(void)"),
        ("a.md", "# One\n```\n# code\n```\n## Two\n", "1 One\n 5 Two"),
        ("a.yml", "jobs:\n  test:\n    run: a\n", "1 jobs\n 2 test"),
        ("a.toml", "[tool.a]\nb = [\n  [1],\n]\n", "1 [tool.a]"),
        ("run", "#!/usr/bin/env bash\nbuild() {\n}\n", "2 build()"),
        ("a.json", '{\n  "a": 1\n}', '{"a":1}'),
    ],
)
def test_outlines_of_other_kinds_of_file(tmp_path, name, text, expected):
    assert body(ask(lay_files(tmp_path, {name: text}), "read", name, mode="outline")) == expected


def test_auto_slims_a_small_file_and_a_large_one_with_no_structure(root):
    lay_files(root, {"flat.py": "a = 1  # one\n" * 3000, "broken.json": '{"a": [\n' + "1,\n" * 9000})
    assert [ask(root, "read", name).strategy for name in ("cart.py", "flat.py", "broken.json")] == ["slim"] * 3


@pytest.mark.parametrize("mode", ["auto", "outline", "slim"])
def test_a_range_counts_the_files_own_lines_and_is_never_outlined(root, mode):
    answer = ask(root, "read", "cart.py", mode=mode, offset=5, limit=3)
    assert body(answer) == "        item,\n    ):\n        self.items.append(item)"
    assert first_line(answer).endswith("not capped; lines 5-7 of 11]")


@pytest.mark.parametrize("mode", ["raw", "slim"])
def test_capped_pages_hold_the_cap_and_add_up_to_the_whole(root, mode):
    pages, offset = [], 1
    while offset:
        pages.append(ask(root, "read", "big.rs", Limits(8000), mode=mode, offset=offset))
        offset = pages[-1].next_offset
    assert f"capped, continue with --offset {pages[0].next_offset};" in first_line(pages[0])
    assert max(estimate_tokens(page.text) for page in pages) <= 8000
    assert "\n".join(map(body, pages)) == body(ask(root, "read", "big.rs", Limits(0), mode=mode))


def test_a_line_longer_than_the_cap_is_cut_and_said_to_be(tmp_path):
    answer = ask(lay_files(tmp_path, {"a.js": "a();" * 9000}), "read", "a.js", Limits(200))
    assert (answer.capped, answer.next_offset) == (True, None)
    assert "line 1 is cut, --max-tokens 0 gives all" in first_line(answer)
    assert estimate_tokens(answer.text) <= 200


def test_an_unknown_language_is_left_alone_and_an_empty_file_is_read(tmp_path):
    lay_files(tmp_path, {"a.zzz": "# a\n\n\nb\n", "empty.py": ""})
    assert ask(tmp_path, "read", "a.zzz", mode="slim").text == (
        "[raw: 3 -> 3 tokens; not capped; unsure of the syntax, so left alone]\n# a\n\n\nb"
    )
    assert ask(tmp_path, "read", "empty.py").text == "[slim: 0 -> 0 tokens; not capped]"


@pytest.mark.parametrize("mode", ["raw", "slim", "outline"])
def test_credentials_are_redacted_and_the_first_line_says_so(tmp_path, mode):
    answer = ask(lay_files(tmp_path, {"a.py": f'def a(b="{TOKEN}"):\n    pass\n'}), "read", "a.py", mode=mode)
    assert 'def a(b="[redacted]")' in answer.text
    assert first_line(answer).endswith("; credentials redacted]")


def test_a_range_inside_a_key_is_redacted(tmp_path):
    key = "-----BEGIN RSA PRIVATE " + "KEY-----\n" + "MIIEow5BAAKCAQEA7x9Qm2Lp" * 2 + "\n-----END RSA PRIVATE KEY-----"
    lay_files(tmp_path, {"a.py": f'a = """\n{key}"""\nb = 1\n'})
    assert body(ask(tmp_path, "read", "a.py", offset=3, limit=1)) == "[redacted]"
    assert not ask(tmp_path, "read", "a.py", offset=5).redacted


def test_an_offset_past_the_end_and_an_unchecked_path_are_refused(root):
    with pytest.raises(UserError, match="offset 12 is past the end: there are 11 lines"):
        ask(root, "read", "cart.py", offset=12)
    with pytest.raises(TypeError, match="safe_path"):
        Request("read", Path("cart.py"))


def test_tokens_prices_each_mode(root):
    assert re.findall(r"\w+ \d+", body(ask(root, "tokens", "cart.py"))) == ["raw 46", "slim 39", "outline 23"]


@pytest.mark.parametrize("operation", ["read", "grep", "refs", "map", "json", "text", "tokens"])
def test_the_origin_changes_no_byte(root, operation):
    lay_files(root, {"a.json": '{"Cart": [1, 2]}'})
    path = "a.json" if operation == "json" else "cart.py"
    answers = {ask(root, operation, path, query="Cart", origin=origin) for origin in ("", "page", "codex", "\n]")}
    assert len(answers) == 1
    assert body(answers.pop())
