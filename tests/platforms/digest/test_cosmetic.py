import pytest

from platforms.digest import digest
from platforms.digest.edits import Edit, Hunk


@pytest.mark.parametrize(
    ("path", "lines", "expected"),
    [
        ("a.py", " x = 1\n+\n+# why\n y = 2", True),
        ("a.py", "-x=f(1)\n+x = f(\n+    1\n+)  # why", True),
        ("a.go", "-\tx := 1 // old\n+  x := 1 // new", True),
        ("a.ts", "  * Adds.\n+ * Twice.\n  */\n add();", True),
        ("a.rb", "-# old\n+# new\n x = 1", True),
        ("a.py", " if x:\n     a()\n-    b()\n+b()", False),
        ("a.py", "-x = 'a b'\n+x = 'ab'", False),
        ("a.py", "-x = 4 // 2\n+x = 4 // 3", False),
        ("a.py", "-a()\n b()\n+a()", False),
        ("a.c", "+#define A 1\n int a;", False),
        ("a.go", "+//go:build linux\n package a", False),
        ("a.js", "-run();\n+// run();", False),
    ],
)
def test_only_white_space_and_comments_are_cosmetic(path, lines, expected):
    assert digest(Edit(path, "modified", [Hunk(lines.split("\n"))])).is_cosmetic is expected
