from knowledge.history.change.hunks import Span, spans_of
from knowledge.history.change.replay import replay
from platforms.digest.edits import Edit
from platforms.digest.patches import replacements, whole_file


def edit(old, new):
    return replacements("a.py", [(old, new)])


def test_a_new_file_is_replayed_without_the_disk():
    edits = [whole_file("a.py", "a = 1\nb = 2\n", "added"), edit("a = 1\n", ""), edit("2", "3")]
    assert replay(edits, None) == ([], ["b = 3"], True)


def test_edits_are_undone_from_the_file_as_it_is_now():
    assert replay([edit("a = 1", "a = 2"), edit("a = 2", "a = 3")], "top\na = 3\n") == (
        ["top", "a = 1"],
        ["top", "a = 3"],
        True,
    )


def test_a_file_that_has_moved_on_gives_only_the_pieces():
    edits = [
        edit("a = 1", "a = 2"),
        edit("b = 1", "b = 2"),
        edit("c = 1", "c = 2"),
        edit("a = 2", "a = 3"),
        edit("b = 2", "b = 1"),
    ]
    assert replay(edits, "other\n") == (["a = 1", "⋯", "c = 1"], ["a = 3", "⋯", "c = 2"], False)


def test_an_edit_without_a_patch_leaves_the_text_unknown():
    assert replay([Edit("a.py", "modified")], "a = 1\n") == ([], [], False)


def test_hunks_are_numbered_as_git_numbers_them():
    assert spans_of(["+a", " b", " c", " d", " e", "-f"], 1) == [Span(0, 2, 1, 1), Span(4, 6, 4, 5)]
    assert spans_of(["+a"], 3) == [Span(0, 1, 0, 1)]
