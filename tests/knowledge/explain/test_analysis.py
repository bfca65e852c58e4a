"""What is kept of a model's words about a turn."""

import pytest

from knowledge.explain.analysis import denies_change
from knowledge.model import language_for


@pytest.mark.parametrize(
    "summary",
    [
        "No changes.",
        "The agent made no changes to the repository.",
        "This turn did not change any files.",
        "It only read code; no files were modified in this turn.",
        "本轮没有改动。",
        "代理只阅读了代码，未修改任何文件。",
        "没有代码变更",
    ],
)
def test_a_denial_of_the_whole_change_is_recognised(summary):
    assert denies_change(summary, ["library/shelf.py"])


@pytest.mark.parametrize(
    "summary",
    [
        "Splits the store; the interface has no changes.",
        "Moves the parser, with no code changes.",
        "Adds a cache and did not change any tests.",
        "Renames the helper. The callers needed no changes.",
        "Adds a flag; the tests required no code changes.",
        "Fixes the query. In the schema nothing changed.",
        "Widens the type. No changes were needed in the callers.",
        "重命名了函数，调用方没有任何改动。",
        "重构了存储层，对外接口没有变化。",
        "新增缓存，原有逻辑未改动。",
    ],
)
def test_what_is_said_of_one_part_stands(summary):
    assert not denies_change(summary, ["library/shelf.py"])


@pytest.mark.parametrize(
    ("summary", "is_denial"),
    [
        ("Rewords the guide. No code changes were made.", False),
        ("Adds tests for the shelf but did not modify any code.", False),
        ("更新了文档，没有改动任何代码。", False),
        ("No changes were made.", True),
    ],
)
def test_docs_and_tests_are_changes_but_not_code(summary, is_denial):
    assert denies_change(summary, ["docs/guide.md", "tests/test_shelf.py"]) == is_denial


@pytest.mark.parametrize(
    ("sample", "language"),
    [
        ("修复 parse_config 的 bug", "zh"),
        ("Rename 书架 to shelf in all files", "en"),
        ("設定画面を修正してください", "en"),
    ],
)
def test_the_language_is_chinese_only_for_chinese(sample, language):
    assert language_for("auto", sample) == language
