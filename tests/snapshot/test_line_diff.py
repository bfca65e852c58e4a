from snapshot import line_diff
from snapshot.line_diff import diff_lines, line_marks


def test_repeated_lines_get_the_shortest_diff():
    marks = line_marks(list("abcabba"), list("cbabac"))
    assert (marks.count("-"), marks.count("+")) == (3, 2)


def test_an_added_block_begins_at_its_own_first_line():
    old = ["@test", "def b():", "    pass"]
    assert line_marks(old, ["@test", "def a():", "    pass", "", *old]) == "++++   "


def test_a_rewritten_block_is_not_cut_at_a_blank_line():
    blanks = [""] * 8
    assert line_marks([*blanks, *"abcd", "", *"efgh"], [*blanks, *"ABCD", "", *"EFGH"]) == " " * 8 + "-" * 9 + "+" * 9


def test_sides_too_long_to_compare_at_once_are_still_given_back(monkeypatch):
    monkeypatch.setattr(line_diff, "_MAX_CELLS", 20)
    old, new = [*"ababab", "once", *"bbabbaab"], [*"babbaa", "once", *"aababbba"]
    marked = diff_lines(old, new)
    assert " once" in marked
    assert [line[1:] for line in marked if line[0] != "+"] == old
    assert [line[1:] for line in marked if line[0] != "-"] == new
