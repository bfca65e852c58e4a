import random

import pytest

from snapshot.languages import LANGUAGES, has_facts, language_of, read_facts, spans_of
from snapshot.languages.lexer import Span, blank
from snapshot.languages.manifests import MANIFESTS, manifest_reader
from snapshot.languages.other import OTHERS

PIECES = [
    *"(){}[]<>/\\'\"`#@*=:;,.\n\t ",
    *("\n    ", '"""', "/*", "*/", "//", "${", 'f"{', "=>", "</a>", "<a>", "<a b=", "<script>", "</script>", "\r\n"),
    *("def f", "class A", "import ", "from ", "export ", "default ", "function ", "const a", "require(", "type "),
    *("namespace ", "module.exports = ", "async ", "get ", "if ", "é", "\ud800", "\0", "\f", "[metadata]", "name"),
]
PATHS = [
    *(f"a{suffixes.split()[0]}" for suffixes in LANGUAGES.values()),
    *("a.sql", "package.json", "tsconfig.json", "pyproject.toml", "setup.cfg", "README.md"),
]


@pytest.mark.parametrize(
    ("path", "language", "worth_opening"),
    [
        ("a/b.py", "python", True),
        ("App.TSX", "typescript", True),
        ("a.mjs", "javascript", True),
        ("a.vue", "vue", True),
        ("Rakefile", "ruby", True),
        ("web/package.json", "", True),
        ("tsconfig.base.json", "", True),
        ("docs/ReadMe.md", "", True),
        ("data.json", "", False),
        ("a.py/logo", "", False),
    ],
)
def test_files_are_known_by_name(path, language, worth_opening):
    assert (language_of(path), has_facts(path)) == (language, worth_opening)


def test_no_suffix_is_claimed_twice():
    suffixes = " ".join([*LANGUAGES.values(), *OTHERS]).split()
    assert len(suffixes) == len(set(suffixes))


def test_every_manifest_has_its_reader():
    assert [name for name in MANIFESTS if not callable(manifest_reader(name.replace("*", "")))] == []


def test_a_byte_order_mark_and_crlf_change_nothing():
    facts = read_facts("a.py", "\ufeffimport os\r\ndef f():\r\n    pass")
    assert facts == read_facts("a.py", "import os\ndef f():\n    pass\n")
    assert facts.lines == 3


@pytest.mark.parametrize("path", ["a.sh", "a.css", "a.pl", "notes.txt"])
def test_no_spans_are_offered_where_they_would_be_a_guess(path):
    assert spans_of(path, "echo ${#a[@]} url(http://x)") is None


def test_blanking_keeps_line_breaks_at_the_edges_of_a_string():
    assert blank("a\nbc\nd", [Span("string", 1, 5)]) == "a\n  \nd"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.sh", "build-all() {\n}\nfunction go {", [("build-all", "function", 1), ("go", "function", 3)]),
        ("a.lua", "--[[\nfunction no()\n]]\nlocal function M:go()", [("M.go", "function", 4)]),
        ("a.sql", "CREATE TABLE IF NOT EXISTS shop.carts (id int);", [("shop.carts", "table", 1)]),
        ("a.ex", "defmodule A.B do\n  defp c do", [("A.B", "module", 1), ("c", "function", 2)]),
    ],
)
def test_other_languages_give_candidates_with_no_end(path, text, expected):
    assert list(read_facts(path, text).symbols) == [(*symbol, None) for symbol in expected]


@pytest.mark.parametrize("path", PATHS)
def test_damaged_text_never_stops_a_scanner(path):
    chance = random.Random(path)
    for _ in range(150):
        text = "".join(chance.choices(PIECES, k=chance.randrange(50)))
        facts = read_facts(path, text)
        assert all(1 <= each.start <= (each.end or each.start) <= facts.lines for each in facts.symbols), text
        edges = [edge for span in spans_of(path, text) or () for edge in (span.start, span.end)]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)]), text


@pytest.mark.parametrize("opening", ["(function(){", "a={b:", "`${", "<a>{", 'f"{', "namespace a{", "["])
def test_deep_nesting_needs_no_deep_stack(opening):
    text = opening * 1200 + "})" * 1200
    assert [read_facts(path, text).lines for path in ("a.py", "a.tsx", "package.json")] == [1, 1, 1]


def test_an_imported_address_loses_its_credential():
    [imported] = read_facts("a.js", 'import x from "https://me:tiger42@host/x.js";').imports
    assert imported.module == "https://me:[redacted]@host/x.js"
