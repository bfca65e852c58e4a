"""An edit's lines, arranged for the readers of a digest: what changed, and the text on each side of the change."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from platforms.digest.edits import Edit, Hunk, WholeText
from snapshot.languages.base import Language

_MAX_BEFORE = 512_000  # characters of a file that are worth rebuilding
_MAX_SEARCHES = 32  # hunks without line numbers that are looked for in the file
_LINES_BELOW = 200  # kept after the last hunk, so that a string or bracket open there can close
_LINES_NEARBY = 12  # kept on each side of a hunk in a local view
_MAX_STARTS = 4  # places that are tried as the start of a local view
_ADDED, _REMOVED = re.compile(r"\n\+(.*)"), re.compile(r"\n-(.*)")


class TextPair(NamedTuple):
    """The same stretch of a file before and after the edit."""

    old: str
    new: str
    from_top: bool  # it starts outside any string or comment, so those can be told from code
    first_line: int | None = 1  # of the new text
    heading: str = ""


class _Placed(NamedTuple):
    """A hunk and the old lines that it replaces."""

    hunk: Hunk
    start: int
    end: int


class EditLines:
    def __init__(self, edit: Edit, hunks: Sequence[Hunk]) -> None:
        self.edit = edit
        self.hunks = hunks
        self.added_text = self.removed_text = ""
        self.additions = self.deletions = 0
        self.has_context = False
        if len(hunks) == 1 and isinstance(whole := hunks[0].lines, WholeText) and whole.mark == "+":
            self.added_text, self.additions = whole.text, whole.text.count("\n") + 1
        else:
            marked = "".join(["\n" + "\n".join(hunk.lines) for hunk in hunks])
            added, removed = _ADDED.findall(marked), _REMOVED.findall(marked)
            self.added_text, self.additions = "\n".join(added), len(added)
            self.removed_text, self.deletions = "\n".join(removed), len(removed)
            self.has_context = "\n " in marked

    @cached_property
    def before(self) -> list[str]:
        """The file's old lines, as far down as any reader looks; none when the log does not give them."""
        text = self.edit.before
        if not text or len(text) > _MAX_BEFORE:
            return []
        ends = (
            len(text) if hunk.old_start is None else max(hunk.old_start, 0) + len(hunk.lines) for hunk in self.hunks
        )
        wanted = min(max(ends, default=0), len(text)) + _LINES_BELOW
        return (text.replace("\r\n", "\n") if "\r" in text else text).split("\n", wanted)[:wanted]

    def lines_above(self, hunk: Hunk) -> int:
        """How many lines of `before` lie above the hunk; 0 when that is unknown."""
        if not self.edit.before:
            return 0
        if hunk.old_start is not None:
            return min(hunk.old_start - 1, len(self.before)) if hunk.old_start > 1 else 0
        if len(self.hunks) > _MAX_SEARCHES or not self.before:
            return 0
        return self.edit.before.count("\n", 0, max(0, self.edit.before.find("\n".join(_side(hunk, "+")))))

    def line_of(self, text: str) -> int | None:
        """The number of the first changed line with this text, where the patch has numbers."""
        for hunk in self.hunks:
            for index, line in enumerate(hunk.lines):
                if line[:1] != " " and line[1:] == text:
                    return hunk.line_number(index)
        return None

    def views(self) -> list[TextPair]:
        """The file from its top where the hunks fit `before`, and otherwise each hunk alone."""
        placed = self._placed()
        return [self._rebuilt(placed, 0, _LINES_BELOW)] if placed else self._fragments()

    def local_views(self, language: Language) -> list[TextPair]:
        """As `views`, but each starts a little above its hunks, so the cost does not grow with the file."""
        if not (placed := self._placed()):
            return self._fragments()
        groups: list[tuple[int, list[_Placed]]] = []
        for hunk in placed:
            floor = groups[-1][1][-1].end + _LINES_NEARBY if groups else 0
            start = self._paragraph_above(hunk.start, floor, language)
            if start is None and groups:
                groups[-1][1].append(hunk)
            else:
                groups.append((start or 0, [hunk]))
        return [self._rebuilt(hunks, start, _LINES_NEARBY) for start, hunks in groups]

    def _paragraph_above(self, index: int, floor: int, language: Language) -> int | None:
        """The start of a paragraph of code well above the line, unless that may lie inside a string or comment."""
        lines = self.before
        starts = (at for at in range(index - _LINES_NEARBY, floor, -1) if lines[at] and not lines[at - 1])
        for start in islice(starts, _MAX_STARTS):
            above = "\n".join(lines[:start])
            if all(_is_closed(above, *marks) for marks in language.multiline_marks):
                return start
        return None

    def _fragments(self) -> list[TextPair]:
        return [
            TextPair(_text(hunk, "+"), _text(hunk, "-"), hunk.old_start in (0, 1), hunk.new_start, hunk.heading)
            for hunk in self.hunks
        ]

    def _placed(self) -> list[_Placed]:
        """Where each hunk stands in `before`; nothing unless they all fit."""
        placed: list[_Placed] = []
        for hunk in self.hunks if self.before else ():
            start, old = self.lines_above(hunk), _side(hunk, "+")
            found = self.before[start : start + len(old)]
            # Words are compared, because some agents turn tabs into spaces in the patches they log.
            fits = found == old or " ".join(found).split() == " ".join(old).split()
            if not fits or not old or (placed and start < placed[-1].end):
                return []
            placed.append(_Placed(hunk, start, start + len(old)))
        return placed

    def _rebuilt(self, placed: list[_Placed], first: int, lines_below: int) -> TextPair:
        new: list[str] = []
        done = first
        for hunk, start, end in placed:
            new += self.before[done:start] + _side(hunk, "-")
            done = end
        last = done + lines_below
        new += self.before[done:last]
        return TextPair("\n".join(self.before[first:last]), "\n".join(new), True, None if first else 1)


def _is_closed(text: str, opener: str, closer: str) -> bool:
    return text.count(opener) % 2 == 0 if opener == closer else text.rfind(opener) <= text.rfind(closer)


def _text(hunk: Hunk, without: str) -> str:
    if isinstance(hunk.lines, WholeText):
        return "" if hunk.lines.mark == without else hunk.lines.text + "\n"
    return "\n".join([*_side(hunk, without), ""])


def _side(hunk: Hunk, without: str) -> list[str]:
    return [line[1:] for line in hunk.lines if line[:1] != without]
