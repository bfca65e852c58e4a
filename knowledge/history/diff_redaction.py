"""Redact a patch. Its marks and its interleaved sides would hide a key from the redactor, so each side goes alone."""

import re
from collections.abc import Sequence

from platforms.digest.edits import Edit
from snapshot.redact.credential_values import MARKER
from snapshot.redact.redactor import redact

_ENCODED_LINE = re.compile(r"""[\s"'`#>]*+([A-Za-z0-9+/]++={0,2})(?:\\[nr]|[\s"'`,;+\\])*+""")
_KEY_ROW = 40  # characters; the rows of a key have 64 or more, and few names have as many
_KEY_END = re.compile(r"-----END [A-Z ]{0,30}PRIVATE KEY")


def redact_hunks(edit: Edit) -> list[list[str]]:
    """The lines of each hunk, still marked."""
    known = _redacted_in_place(edit.before or "")
    return [_redact_hunk(hunk.lines, known) for hunk in edit.hunks or ()]


def _redacted_in_place(before: str) -> dict[str, str]:
    """Lines of the old file that hold a credential, which a hunk may show without what gives it away."""
    pairs = zip(before.split("\n"), redact(before).split("\n"), strict=True)
    return {plain.strip(): hidden.rstrip("\r") for plain, hidden in pairs if plain != hidden}


def _redact_hunk(marked: Sequence[str], known: dict[str, str]) -> list[str]:
    lines = [line.replace("\n", " ") for line in marked]
    texts = [known.get(line[1:].strip(), line[1:]) for line in lines]
    for other_side in "+-":
        places = [place for place, line in enumerate(lines) if line[:1] != other_side]
        plain = [lines[place][1:] for place in places]
        for place, was, now in zip(places, plain, redact_side(plain), strict=False):
            if now != was:
                texts[place] = now if texts[place] in (was, now) else MARKER
    return [line[:1] + text for line, text in zip(lines, texts, strict=True)]


def redact_side(lines: list[str]) -> list[str]:
    """A hunk may begin inside a key, below the header by which the redactor knows it."""
    redacted = redact("\n".join(lines)).split("\n")
    in_key = False
    for place, line in enumerate(lines):
        encoded = _ENCODED_LINE.fullmatch(line)
        word = encoded[1] if encoded else ""
        is_row = len(word) >= _KEY_ROW and word not in (word.lower(), word.upper())
        ends_key = in_key or any(map(_KEY_END.search, lines[place + 1 : place + 2]))
        if is_row or (word and ends_key):
            redacted[place] = MARKER
        in_key = is_row
    return redacted
