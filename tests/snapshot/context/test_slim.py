import ast
from pathlib import Path

import pytest

from snapshot.context.slim import slim


def slimmed(name, text):
    return "\n".join(slim(name, text).values())


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        # Where the peer deletes code.
        ("a.js", "const r = /[/*]/; // gone\nrun(); /* gone */", "const r = /[/*]/;\nrun();"),
        ("a.sh", "n=${#a[@]} # gone\necho $# ${a#b} a#b", "n=${#a[@]}\necho $# ${a#b} a#b"),
        ("a.css", "a { b: url(http://x/*y*/z); } /* gone */", "a { b: url(http://x/*y*/z); }"),
        ("a.rs", "fn f(a: &'static str) { g(\"'//\") } // it's gone", "fn f(a: &'static str) { g(\"'//\") }"),
        ("a.py", 'a = """x " # kept\n\n\n# kept  \n""" # gone', 'a = """x " # kept\n\n\n# kept  \n"""'),
        # Lines and spaces.
        ("a.py", "# gone\n\na = 1\n\n# gone\n\n\nb = 2  # gone", "a = 1\n\nb = 2"),
        ("a.c", "int/* gone */a;\n  /* gone */ b();\nc(); /* gone\n gone */\nd();", "int a;\n  b();\nc();\nd();"),
        ("a.jsx", "const a = <p>http://kept {/* gone */}</p>;", "const a = <p>http://kept { }</p>;"),
        ("a.go", "//go:build linux\n\n// gone\nvar a = `\n\n\n// kept`", "//go:build linux\n\nvar a = `\n\n\n// kept`"),
        ("a.py", "#!/bin/python\n# coding: utf-8\n# on decoding: gone\na = 1", "#!/bin/python\n# coding: utf-8\na = 1"),
        ("a.sh", "cat <<-'E' # gone\n# it's\n\n\n\tE\n# gone\nls", "cat <<-'E'\n# it's\n\n\n\tE\nls"),
        ("a.sh", 'a="$(b " # kept")" # gone\nc=$((1<<2)) d=\\ #e', 'a="$(b " # kept")"\nc=$((1<<2)) d=\\ #e'),
        ("a.sh", "a $'\\' # kept' # gone\nexit\n# payload", "a $'\\' # kept'\nexit\n# payload"),
        ("a.yml", "#cloud-config\n# gone\na: 1", "#cloud-config\na: 1"),
        ("a.scss", "// gone\na { b: url(//x/y); }", "a { b: url(//x/y); }"),
        ("a.yml", "a: it's # gone\nb: 'x # y' # gone\nc: x#y", "a: it's\nb: 'x # y'\nc: x#y"),
        ("a.yml", "a: |\n  # kept\n\n\n  x\n# gone\nb: [\n 'x # y']", "a: |\n  # kept\n\n\n  x\nb: [\n 'x # y']"),
        ("a.yml", "a: x\n\n\n  y\n\n\nb: 1", "a: x\n\n\n  y\n\nb: 1"),
        ("a.toml", "a = '''\n# kept''' # gone\nb = 'c:\\' # gone", "a = '''\n# kept'''\nb = 'c:\\'"),
        ("a.html", '<a b="<!-- kept -->"> <!-- gone -->\n<p>', '<a b="<!-- kept -->">\n<p>'),
        ("a.sql", "select 'it''s -- x', [a--b] -- gone\n/* gone */ from t", "select 'it''s -- x', [a--b]\nfrom t"),
        ("a.sql", "do $f$ -- kept\n$f$; -- gone\nselect 5--1", "do $f$ -- kept\n$f$;\nselect 5--1"),
        ("a.jsonc", '{"a": "//kept" // gone\n}', '{"a": "//kept"\n}'),
    ],
)
def test_only_comments_and_blank_runs_go(name, text, expected):
    assert slimmed(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.js", "return /* a line end here\n ends the statement */ 1"),
        ("a.js", "a(); /* never closed\nb();"),
        ("a.ts", '/// <reference types="node" />\n// @ts-ignore\nimport(/* webpackChunkName: "a" */ "a");'),
        ("a.c", "#define A 1 \\\n  /* ends the macro */\nint b;"),
        ("a.java", "// \\u000a run();"),
        ("a.sh", "echo a \\\n# ends the command\nb"),
        ("a.css", "a/**/b { c: d }"),
        ("a.html", "<script>a = '<!-- b -->'</script>\n<pre>\n\n\n</pre>\n<!--[if IE]> a <![endif]-->"),
        ("a.html", "<!-- {% endif %} -->"),
        ("a.sql", "select /*+ index(t) */ 1 /*!50000 , 2 */\n-- +goose Up"),
        ("a.yml", "a: |+\n  x\n# c\n\nb: 1"),
    ],
)
def test_a_comment_that_means_something_stays(name, text):
    assert slimmed(name, text) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.zzz", "a = %q( # b )"),
        ("notes.txt", "# a"),
        ("a.ts", '<?xml version="1.0"?>\n<a>http://b</a>'),
        ("a.vue", "<template><pre>\n\n\n</pre></template>"),
        ("a.sh", 'a="$(case b in b) echo " # c";; esac)"'),
        ("a.html", '<pre><a title="</pre>">\n\n\n</a></pre>'),
        ("a.sh", "[[ a =~ (b #c) ]]"),
        ("a.sh", "cat <<E\n# never ended"),
        ("a.sql", "select 'a\\' -- b'"),
        ("a.sql", "/* a /* b */ c */"),
        ("a.sql", "copy t from stdin;\n-- a row\n\\."),
        ("a.yml", "{{- if a }}\n# b"),
        ("a.scss", 'a { b: "#{c("/* d */")}" }'),
    ],
)
def test_a_text_is_left_alone_where_its_syntax_is_not_sure(name, text):
    assert slim(name, text) is None


def test_lines_keep_their_numbers():
    assert slim("a.py", "# gone\na = 1\n\n\nb = 2\n") == {2: "a = 1", 3: "", 5: "b = 2"}


def test_slimming_leaves_the_syntax_trees_of_real_files_unchanged():
    files = sorted((Path(__file__).parents[3] / "snapshot" / "languages").glob("*.py"))
    assert len(files) > 10
    for file in files:
        text = file.read_text("utf-8")
        assert ast.dump(ast.parse(slimmed(file.name, text))) == ast.dump(ast.parse(text)), file
