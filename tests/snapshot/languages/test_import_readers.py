import pytest

from snapshot.languages import read_facts, read_imports, traits_of


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", 'from a import (  # (b)\n  b,\n)\ndef f():\n  import c\nS = """\nimport no\n"""\n', ["a", "c?"]),
        ("a.ts", "import type { A } from 'a'\nconst s = `\nimport 'x'`\nawait import(\n  'b'\n)\nf()\n", ["a?", "b?"]),
        ("a.js", "const a = require('a')\nfunction f() {\n  require('b')\n}\n", ["a", "b?"]),
        ("a.vue", "<script>\nimport a from 'a'\n</script>\n", ["a"]),
        ("a.go", '/*\nfunc no()\n*/\npackage a\nimport (\n\tb "c/d"\n)\nfunc f() {}\n', ["c/d"]),
        ("a.rs", "fn f() {\n    g();\n}\nuse a::b;\nfn g() {\n    use c::d;\n}\nmod e;\n", ["a::b", "c::d?", "e"]),
        ("a.c", '#include <a.h>\n/*\n#include "no.h"\n*/\nint a;\n', ["a.h"]),
        ("A.java", "import a.B;\n", ["a.B"]),
        ("a.kt", "import a.B\n", ["a.B"]),
    ],
)  # fmt: skip
def test_the_imports_only_reader_agrees_with_the_full_one(path, text, expected):
    syntax = traits_of(path).imports
    found = read_imports(syntax, text)
    assert [each.module + "?" * each.deferred for each in found] == expected
    assert tuple(found) == read_facts(path, text).imports
    assert syntax.line.search("\n" + text)
