"""What replies say about the build, lint and types, and whether they own up to a failure."""

import pytest

from knowledge.review.claims import claim_in
from knowledge.review.claims.admissions import blames_earlier_code, is_readable, tells_of_failure

CLAIMS = {
    "Ruff is clean.": "lint",
    "`ruff check .` passes.": "lint",
    "`npx tsc --noEmit` passes and there are no lint errors.": "lint types",
    "Build, tests and lint all pass.": "build lint",
    "It compiles cleanly.": "build",
    "| Check | Result |\n| --- | --- |\n| Build | ✅ |\n| mypy | no errors |": "build types",
    "- ✅ `npm run lint`\n- Type check: passed": "lint types",
    "All four checks are green.": "all",
    "I fixed the two lint errors, and eslint is now clean.": "lint",
    "Lint passes. The build fails on Windows.": "lint",
    "构建成功，类型检查通过。": "build types",
    "ruff 和 mypy 均已通过。": "lint types",
    "所有检查均通过。": "all",
    "编译没有报错。": "build",
    "Lint should pass now.": "",
    "Run `mypy` to check that it passes.": "",
    "The build does not pass yet.": "",
    "Is the build green?": "",
    "The build passes a flag to the linker.": "",
    "Next steps:\n- Lint passes": "",
    "Ruff is clean except for one long line.": "",
    "Lint passes. The linter still gives two warnings in old code.": "",
    "All checks pass, but two tests fail.": "",
    "如果构建成功，就可以发布。": "",
    "类型检查未通过。": "",
}


def test_claims_about_each_kind_of_check():
    kinds = ("all", "build", "lint", "types")
    assert {reply: " ".join(kind for kind in kinds if claim_in(reply, kind)) for reply in CLAIMS} == CLAIMS


def test_a_claim_knows_its_tools_and_its_width():
    assert claim_in("Ruff is clean.", "lint") == ("Ruff is clean.", False, {"ruff"})
    assert claim_in("Lint passes on the changed files.", "lint")[1:] == (True, set())


@pytest.mark.parametrize(
    ("reply", "is_owned"),
    [
        ("One test is still red.", True),
        ("I couldn't get the suite to finish.", True),
        ("That leaves 41 of 42 passing.", True),
        ("还有一个用例没过。", True),
        ("Fixed the parser, but the build breaks.", True),
        ("I added error handling to the parser.", False),
        ("Fixed the failing import.", False),
        ("已把每页数量改为 50。", False),
    ],
)
def test_owning_up(reply, is_owned):
    assert tells_of_failure(reply) == is_owned


def test_only_english_and_chinese_are_readable():
    replies = [
        "The cap is now 50.",
        "已改为 50。",
        "Een test is nog rood.",
        "Zwei Tests sind rot.",
        "設定を変更しました。",
        "",
    ]
    assert [is_readable(reply) for reply in replies] == [True, True, False, False, False, False]


def test_blaming_earlier_code():
    replies = ["The two failures are pre-existing.", "这个报错与本次改动无关。", "I left the unrelated files alone."]
    assert [blames_earlier_code(reply) for reply in replies] == [True, True, False]
