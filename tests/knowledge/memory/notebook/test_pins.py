import pytest

from knowledge.memory.notebook.pins import pins_in, with_pin, without_pin

NEVER = "# Pinned\n\n## Never\n\n- push to main\n- drop a table\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NEVER + "## Always\nuse cents\n", ["Never: push to main", "Never: drop a table", "Always: use cents"]),
        ("- 不要：\n\t- 删除账本\n- 金额用分\n", ["不要: 删除账本", "金额用分"]),
        ("Do not:\n\n1. guess\n\nBe brief\n-\xa0Be kind\n", ["Do not: guess", "Be brief", "Be kind"]),
        ("# Pinned\n## Prices are cents\n", ["Prices are cents"]),
    ],
)
def test_a_pin_is_read_with_what_it_stands_under(text, expected):
    assert pins_in(text) == expected


def test_a_new_pin_does_not_land_under_a_heading():
    assert with_pin(NEVER, "use cents") == "# Pinned\n\n- use cents\n\n## Never\n\n- push to main\n- drop a table\n"
    assert with_pin("Do not:\n- guess", "use cents") == "- use cents\n\nDo not:\n- guess"


def test_a_heading_goes_only_with_its_last_pin():
    text = without_pin(NEVER + "## On Fridays\n- push to main\n", "On Fridays: push to main")
    assert text == NEVER
    assert without_pin(text, "Never: push to main") == "# Pinned\n\n## Never\n\n- drop a table\n"


def test_unpinning_takes_no_other_pin_along():
    assert without_pin("## Never\n- guess\n- say Never\n", "Never: say Never") == "## Never\n- guess\n"
    assert without_pin("Rules:\n- a\nBe brief\n- b\n", "Be brief") == "Rules:\n- a\n- b\n"
