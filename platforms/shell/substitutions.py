"""What a `sed` or `perl` script turns into what, where it spells both out."""

from collections.abc import Iterable

from platforms.digest.edits import Hunk
from platforms.shell.lexer import Word
from snapshot.patterns import lazy

_PART = r"(?:(?!(?P=mark))[^\\\n]|\\.)*+"
_SUBSTITUTION = lazy(rf"(?:^|[;\n])\s*+[\d,]*+s(?P<mark>[/|#@])(?P<old>{_PART})(?P=mark)(?P<new>{_PART})(?P=mark)")
_DELETION = lazy(rf"(?:^|[;\n])\s*+(?P<mark>/)(?P<old>{_PART})/d(?P<new>)(?=\s*+(?:;|\n|$))")
# A pattern that repeats, has a set or a class, or a replacement that refers back, stands for text that is not shown.
_NOT_SPELLED_OUT = lazy(r"(?<!\\)[*\[&]|\\\w|\$\d")
_ESCAPE_OR_ANCHOR = lazy(r"\\(.)|^\^|\$$")
_LONGEST_SCRIPT = 2000


def substitutions(arguments: Iterable[Word]) -> list[Hunk]:
    """Each as a hunk of its own, whose lines may be only parts of the file's."""
    scripts = [word.text for word in arguments if word.literal and len(word.text) <= _LONGEST_SCRIPT]
    found = (each for script in scripts for pattern in (_SUBSTITUTION, _DELETION) for each in pattern.finditer(script))
    return [
        Hunk([f"-{_text(each['old'])}", f"+{_text(each['new'])}"])
        for each in found
        if not _NOT_SPELLED_OUT.search(f"{each['old']} {each['new']}")
    ]


def _text(pattern: str) -> str:
    return _ESCAPE_OR_ANCHOR.sub(r"\1", pattern)
