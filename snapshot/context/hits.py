"""Lines that match a pattern. Only redacted text can match, so a search cannot spell a credential out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from snapshot.context.answer import excerpt
from snapshot.redact.redactor import redact
from snapshot.text import split_lines

_WIDTH = 200


class Hit(NamedTuple):
    path: str
    line: int
    text: str  # redacted, and whole
    column: int
    redacted: bool

    def row(self, label: str = "") -> str:
        text = self.text.lstrip()
        shown = excerpt(text.rstrip(), self.column - len(self.text) + len(text), _WIDTH)
        return f"{self.path}:{self.line}:{label}{shown}"

    def covered_row(self) -> str:
        """What `row` stands for, to count a saving against. The part of a long line that is cut off is no saving."""
        return self.row() if len(self.text.strip()) > _WIDTH else f"{self.path}:{self.line}:{self.text}"


def matching_lines(pattern: re.Pattern[str], text: str) -> list[int]:
    search = pattern.search
    return [number for number, line in enumerate(split_lines(text), 1) if search(line)]


def hits_on(numbers: list[int], pattern: re.Pattern[str], path: str, text: str) -> Iterator[Hit]:
    """Those of the matching lines that still match once the file is redacted."""
    if numbers:
        lines, hidden = split_lines(text), split_lines(redact(text))
        for number in numbers:
            line = hidden[number - 1]
            if match := pattern.search(line):
                yield Hit(path, number, line, match.start(), line != lines[number - 1])
