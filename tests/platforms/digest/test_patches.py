import random

from platforms.digest.edits import Edit, Hunk
from platforms.digest.patches import (
    apply_patch,
    between,
    renamed,
    replacements,
    structured,
    unified,
    unified_files,
    whole_file,
)
from snapshot.line_diff import diff_lines


def test_whole_file_breaks_only_at_line_ends():
    assert whole_file("a", "x\r\n\ny\fz") == Edit("a", "written", [Hunk(["+x", "+", "+y\fz"], 0, 1)])
    assert whole_file("a", "x\n", "deleted").hunks == [Hunk(["-x"], 1, 0)]
    assert whole_file("a", "").hunks == [Hunk([], 0, 1)]


def test_replacements_keep_common_lines_as_context():
    edit = replacements("a", [("a\nb\nc\nd\ne", "a\nB\nc\ne"), ("gone\n", "")])
    assert edit == Edit("a", "modified", [Hunk([" a", "-b", "+B", " c", "-d", " e"]), Hunk(["-gone"])])


def test_an_empty_old_string_creates_the_file():
    assert replacements("a", [("", "x\n")]) == Edit("a", "added", [Hunk(["+x"], 0, 1)])


def test_a_line_diff_always_gives_back_both_sides():
    dice = random.Random(1)
    for _ in range(200):
        old = [str(dice.randrange(dice.choice((3, 500)))) for _ in range(dice.randrange(120))]
        new = [line if dice.random() < 0.8 else str(dice.randrange(500)) for line in old if dice.random() < 0.9]
        marked = diff_lines(old, new)
        assert [line[1:] for line in marked if line[0] != "+"] == old
        assert [line[1:] for line in marked if line[0] != "-"] == new


def test_a_long_diff_stays_minimal():
    old = [f"line {number}" for number in range(3000)]
    new = ["first", *old[1:1500], *old[1501:-1], "last"]
    changed = [line for line in diff_lines(old, new) if line[0] != " "]
    assert changed == ["-line 0", "+first", "-line 1500", "-line 2999", "+last"]


def test_unified_tells_headers_from_lines_that_look_like_them():
    text = "--- a/q\n+++ b/q\n@@ -3,2 +3 @@ def f():\n--- comment\n\n+x\n\\ No newline at end of file\n"
    assert unified("q", text).hunks == [Hunk(["--- comment", " ", "+x"], 3, 3, "def f():")]
    assert unified("q", "Binary files differ").hunks is None


def test_unified_files_finds_each_status():
    text = (
        "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1 @@\n+a\n"
        "--- a/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n"
        "diff --git a/x b/y\nrename from x\nrename to y\n--- a/x\n+++ b/y\n@@ -1 +1 @@\n-c\n+d\n"
    )
    found = [(edit.path, edit.status) for edit in unified_files(text)]
    assert found == [("new.py", "added"), ("old.py", "deleted"), ("x", "deleted"), ("y", "added")]


def test_structured_drops_the_note_on_line_ends_and_survives_bad_hunks():
    patch = [{"oldStart": 2, "newStart": 3, "lines": ["-a", "\\ No newline at end of file", "+b"]}]
    assert structured("a", patch, before="z") == Edit("a", "modified", [Hunk(["-a", "+b"], 2, 3)], "z")
    assert structured("a", [{"lines": 3}]).hunks is None


def test_a_rename_is_a_deleted_and_an_added_file():
    assert renamed("a", "b") == [Edit("a", "deleted"), Edit("b", "added", moved_from="a")]


def test_apply_patch_reads_every_action():
    text = (
        "*** Begin Patch\n*** Add File: docs/说明 notes.md\n+hi\n+*** Delete File: no\n*** Delete File: old.py\n"
        "*** Update File: a.py\n import os\n+import re\n@@ def f():\n-x\n+y\n*** End of File\n"
        "*** Update File: b.py\n*** Move to: c.py\n@@\n-1\n+2\n*** End Patch\n"
    )
    assert apply_patch(text) == [
        Edit("docs/说明 notes.md", "added", [Hunk(["+hi", "+*** Delete File: no"], 0, 1)]),
        Edit("old.py", "deleted"),
        Edit("a.py", "modified", [Hunk([" import os", "+import re"]), Hunk(["-x", "+y"], heading="def f():")]),
        Edit("b.py", "deleted"),
        Edit("c.py", "added", [Hunk(["-1", "+2"])], moved_from="b.py"),
    ]


def test_two_whole_texts_give_numbered_hunks_with_context():
    before = "".join(f"{n}\n" for n in range(1, 21))
    edit = between("a.txt", before, before.replace("1\n2\n", "1\n", 1).replace("18\n", "x\n"))
    assert [(hunk.old_start, hunk.new_start, hunk.lines) for hunk in edit.hunks] == [
        (1, 1, [" 1", "-2", " 3", " 4", " 5"]),
        (15, 14, [" 15", " 16", " 17", "-18", "+x", " 19", " 20"]),
    ]
    assert between("a.txt", "", "x\n").status == "added"
