import pytest

from knowledge.memory.corrections import corrections_in
from platforms.turns.titles import names_a_task


@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("Add fines. Always use cents in app.py.", [("Always use cents in app.py.", True)]),
        ("No. The shelf owns the count.", [("The shelf owns the count.", False)]),
        ("fine, but don't commit yet", [("fine, but don't commit yet", False)]),
        ("use a list instead", [("use a list instead", False)]),
        ("以后都用中文写注释。别改测试。", [("以后都用中文写注释。", True), ("别改测试。", False)]),
        ("It always fails. Never mind. I don't understand. Never used, it seems.", []),
        ("Should we always retry?\n> Never edit this file", []),
        ('Change the comment to: "We don\'t lend twice. It is checked."', []),
        ("shouldn't limit be a number\nnote it so we don't forget\nif we don't lend it, drop it", []),
        ("we shouldn't lend twice", [("we shouldn't lend twice", False)]),
        ("New standing rule: lint before a commit.", [("New standing rule: lint before a commit.", True)]),
        ('Never say "sorry"', [('Never say "sorry"', True)]),
        ("要不要加缓存？别的文件也看看。", []),
    ],
)
def test_rules_are_told_from_reports_and_questions(prompt, found):
    assert [(one.text, one.is_lasting) for one in corrections_in(prompt)] == found


def test_a_prompt_that_only_urges_on_names_no_task():
    prompts = ["carry on", "Yes please!", "好的，继续", "continue with the parser", "加罚款"]
    assert list(filter(names_a_task, prompts)) == ["continue with the parser", "加罚款"]
