import pytest

from platforms.turns.titles import title_of


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("\nCharge fines\nand say so", "Charge fines"),
        ("Implement the following plan:\n\n# Plan: Charge fines\n\n## Context", "Charge fines"),
        ("请按以下计划实施：\n## 收取罚款\n细节", "收取罚款"),
        ("# Charge fines\nBy the day.", "Charge fines"),
        ("## Context\n\nFines are missing.", "Fines are missing."),
        ("Fix this script:\n# a comment", "Fix this script:"),
        ("One more thing:\n\n- fines are doubled", "One more thing: fines are doubled"),
        ("Look at this:\n[code omitted]", "Look at this:"),
        ("/propose \nweekly fines", "/propose weekly fines"),
        ("#12 is broken", "#12 is broken"),
        ("> Fines are daily\n\nMake them weekly", "Make them weekly"),
        ("[code omitted]\n---\nWhy is this slow?", "Why is this slow?"),
        ("[Image #1] [Pasted ~9 lines] Why is this red?", "Why is this red?"),
        ("[Image 1]", "[Image 1]"),
        ("Explain [fines.py](library/fines.py) to me", "Explain fines.py to me"),
        ("/build @docs/plans/autumn/2031-04-15-weekly-fines-plan.md", "/build @…/2031-04-15-weekly-fines-plan.md"),
        ("Fix library/desk/loans.py", "Fix library/desk/loans.py"),
        ("https://example.com/town/library/pull/7/files", "https://example.com/town/library/pull/7/files"),
        ("2", "2"),
        ("", ""),
    ],
)
def test_title(prompt, title):
    assert title_of(prompt) == title
