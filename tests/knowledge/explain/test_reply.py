"""Most of the bad answers here follow the habits of a real model of 135 million parameters."""

import json

import pytest

from knowledge.explain.reply import ExplanationParts, read_reply
from knowledge.model import Answer, ModelError, Usage

GIVEN = ["race condition", "Can it still happen?", "the returns trolley"]
GOOD = "A race condition is a bug of timing."


def read(said, cut_off=False):
    return read_reply(Answer(said if isinstance(said, str) else json.dumps(said), (), Usage(), "m", cut_off), GIVEN)


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "Nothing locks it. No. The material given does not show its role here.",
        "No. The lock in shelf.py (v1.2) prevents it!\n\nSee __init__ and **kwargs, or src/**/*.py.",
        "竞态条件取决于时序。这里用锁来避免。",
    ],
)
def test_a_good_answer_is_left_alone(text):
    assert read(f"Sure:\n```json\n{json.dumps({'general': text})}\n```") == ExplanationParts(text, "")


@pytest.mark.parametrize(
    ("role", "kept"),
    [
        ("## Role\nIt **guards** the shelf.", "Role\nIt guards the shelf."),
        ("It lends a book. It is called. It is called. It is called. It is", "It lends a book. It is called."),
        ("Can it still happen? Not with the lock.", "Not with the lock."),
        ("If that does not show it, say so. It guards the shelf.", "It guards the shelf."),
        ("It guards the shelf. And " + "so on and " * 9, "It guards the shelf."),
        (["It guards the shelf.", "Twice a day."], "It guards the shelf. Twice a day."),
        ("The selected text", ""),
        ("The selected text is material to explain,", ""),
        ("Race condition (concept), the returns trolley", ""),
        ("2 sentences on its role here, using only the material given. If that does not show it, say so. If", ""),
        ("2019-04-04", ""),
        ({"name": "library"}, ""),
        (GOOD, ""),
    ],
)
def test_echoes_loops_and_markup_are_dropped(role, kept):
    assert read({"general": GOOD, "project": role}) == ExplanationParts(GOOD, kept)


def test_plain_text_is_never_taken_for_the_general_part():
    assert read("In library/shelf.py it cannot happen.") == ExplanationParts(
        "", "In library/shelf.py it cannot happen."
    )


@pytest.mark.parametrize(
    "said",
    [
        {"general": "two or three sentences on what the text means in any project.", "project": "..."},
        {"answer": GOOD},
        {},
        '{"general": "It never en',
        "```python\nlock.acquire()\nshelf.take(book)\n```",
    ],
)
def test_an_answer_that_says_nothing_is_an_error(said):
    with pytest.raises(ModelError) as caught:
        read(said)
    assert caught.value.code == "model_bad_answer"
