"""An edit's lines, arranged for the readers of a digest: what changed, and the text on each side of the change."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from platforms.digest.edits import Edit, Hunk

_MAX_BEFORE = 512_000  # characters of a file that are worth rebuilding
_MAX_SEARCHES = 32  # hunks without line numbers that are looked for in the file
_LINES_BELOW = 200  # kept after the last hunk, so that a string or bracket open there can close
_ADDED, _REMOVED = re.compile(r"\n\+(.*)"), re.compile(r"\n-(.*)")


class TextPair(NamedTuple):
    """The same stretch of a file before and after the edit."""

    old: str
    new: str
    from_top: bool  # it starts at the first line, so strings and comments can be told from code
    first_line: int | None = 1  # of the new text
    heading: str = ""


class EditLines:
    __slots__ = ("_before", "added", "added_text", "edit", "has_context", "hunks", "removed", "removed_text")

    def __init__(self, edit: Edit, hunks: Sequence[Hunk]) -> None:
        self.edit = edit
        self.hunks = hunks
        marked = "".join(["\n" + "\n".join(hunk.lines) for hunk in hunks])
        self.added: list[str] = _ADDED.findall(marked)
        self.removed: list[str] = _REMOVED.findall(marked)
        self.added_text = "\n".join(self.added)
        self.removed_text = "\n".join(self.removed)
        self.has_context = "\n " in marked
        self._before: list[str] | None = None

    @property
    def before(self) -> list[str]:
        """The file's old lines; none when the log does not give them."""
        if self._before is None:
            text = self.edit.before
            self._before = text.replace("\r\n", "\n").split("\n") if text and len(text) <= _MAX_BEFORE else []
        return self._before

    def lines_above(self, hunk: Hunk) -> int:
        """How many lines of `before` lie above the hunk; 0 when that is unknown."""
        if not self.edit.before:
            return 0
        if hunk.old_start is not None:
            return min(hunk.old_start - 1, len(self.before)) if hunk.old_start > 1 else 0
        if len(self.hunks) > _MAX_SEARCHES or not self.before:
            return 0
        return self.edit.before.count("\n", 0, max(0, self.edit.before.find("\n".join(_side(hunk, "+")))))

    def views(self) -> list[TextPair]:
        """The file from its top where the hunks fit `before`, and otherwise each hunk alone."""
        if rebuilt := self._rebuilt():
            return [rebuilt]
        return [
            TextPair(
                "\n".join([*_side(hunk, "+"), ""]),
                "\n".join([*_side(hunk, "-"), ""]),
                hunk.old_start in (0, 1),
                hunk.new_start,
                hunk.heading,
            )
            for hunk in self.hunks
        ]

    def _rebuilt(self) -> TextPair | None:
        if not self.before:
            return None
        new: list[str] = []
        done = 0
        for hunk in self.hunks:
            start, old = self.lines_above(hunk), _side(hunk, "+")
            # Words, because some agents turn tabs into spaces in the patches they log.
            fits = " ".join(self.before[start : start + len(old)]).split() == " ".join(old).split()
            if start < done or not fits or not old:
                return None
            new += self.before[done:start] + _side(hunk, "-")
            done = start + len(old)
        end = done + _LINES_BELOW
        return TextPair("\n".join(self.before[:end]), "\n".join(new + self.before[done:end]), from_top=True)


def _side(hunk: Hunk, without: str) -> list[str]:
    return [line[1:] for line in hunk.lines if line[:1] != without]
