import random
import re

import pytest

from knowledge.memory.brief.terse_wording import terse

PLAIN = "I have basically just been looking at the thing and a part of it is simply very old".split()  # noqa: SIM905
PROTECTED = [
    *("src/the/a.py", "the.txt", "is_open", "theUser", "Shelf.take()", "`the a is`", '"just the text"', "--the-flag"),
    *("42", "3.14", "v2", "three", "not", "never", "don't", "without", "no", "不要", "没有", "三个"),
]


@pytest.mark.parametrize(
    ("text", "level", "expected"),
    [
        ("Sure, please add the tax to a price.", 1, "add the tax to a price."),
        ("I have added the tax to a price.", 2, "added tax to price."),
        ("I run the tests. I need the logs.", 2, "I run tests. I need logs."),
        ("Rename `the old name` in the code.", 2, "Rename `the old name` in code."),
        ("好的，我已经修改了 tax.py，没有运行测试。", 1, "修改了 tax.py，没有运行测试。"),
        ("Done. That was a long and winding road. Glad to help. Never touch db.py.", 3, "Done. … Never touch db.py."),
        ("改好了。过程很顺利，希望对你有帮助。", 3, "改好了。…"),
    ],
)
def test_wording(text, level, expected):
    assert terse(text, level) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Change just the tests, and make sure they pass.",
        "Rename i to index and a to total. Use plan A and set a = 1.",
        "Tests were passing at 9 am, and it is basically done.",
        "It has a few users and is not very fast.",
        "Delete rows and logs. Only after backups. Makefile is gone. It doesnt work. Linting fails.",
        "Mach das. Nicht anfassen. Schalte es an oder warte.",
        "直して。消さないで。変更中止。",
        "Исправь это. Не трогай базу.",
        "好的，坏的都要保留。禁止改动数据库。",
    ],
)
def test_what_carries_meaning_stays(text):
    assert terse(text, 3, 0.05) == text


@pytest.mark.parametrize("seed", range(5))
def test_paths_identifiers_numbers_and_negations_survive_in_order(seed):
    chance = random.Random(seed)
    pattern = re.compile("|".join(rf"(?<!\S){re.escape(word)}(?=\.? |\.$)" for word in PROTECTED))
    for _ in range(100):
        sentences = (chance.sample(PLAIN, 6) + chance.sample(PROTECTED, chance.randrange(3)) for _ in range(5))
        text = " ".join(" ".join(chance.sample(words, len(words))) + "." for words in sentences)
        for level in (1, 2, 3):
            assert pattern.findall(terse(text, level, 0.05)) == pattern.findall(text)
