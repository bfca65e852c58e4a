import pytest

from snapshot.languages import read_facts


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.cs",
            "static class Words {\n extension<T>(List<T> all) {\n  public int Twice() => 2;\n }\n}",
            [("Words", 1, 5), ("Words.Twice", 3, 3)],
        ),
        ("a.dart", "extension on (int, int) {\n int get sum => 1;\n}\nvoid last() {}", [("last", 4, 4)]),
        ("a.rb", "def size(a = round(half(1))) = a\ndef last\nend", [("size", 1, 1), ("last", 2, 3)]),
    ],
)
def test_recent_syntax_keeps_its_symbols(path, text, expected):
    assert [(symbol.name, symbol.start, symbol.end) for symbol in read_facts(path, text).symbols] == expected
