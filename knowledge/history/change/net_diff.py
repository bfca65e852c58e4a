"""The net diff of a change's files, redacted. Nothing here may be stored or logged."""

from collections.abc import Sequence

from knowledge.history import diffs
from knowledge.history.authors import writes_to
from knowledge.history.change.compared import Compared
from knowledge.history.change.hunks import heading_of, spans_of
from knowledge.history.change.line_authors import line_authors
from knowledge.history.change.shapes import ChangeDiff, ChangeFile, ChangeHunk, FileLines
from knowledge.history.diff_redaction import redact_side
from knowledge.history.patches import PatchReader
from knowledge.store.database import Connection
from platforms.turns.attribution import Projects
from snapshot.languages import language_of, traits_of

GAPS = {
    "sensitive": diffs.GAPS["sensitive"],
    "binary": "This is not a text file.",
    "too_large": "This file is too large to compare here.",
    "missing": "One side of this file cannot be read. A shallow or partial clone may lack it.",
    "unknown": "The logs name a change to this file but do not hold its lines.",
}


def shown(lines: Sequence[str]) -> list[str]:
    """A whole side is redacted at once, since a key spans lines."""
    return [diffs.cut_line(line) for line in redact_side(list(lines))] if lines else []


class DiffReader:
    def __init__(self, db: Connection, projects: Projects, project: str, compared: Compared) -> None:
        self._db, self._projects, self._project = db, projects, project
        self._events = compared.events
        self._event_ids = {event.event_id for event in compared.events}

    def read(self, file: ChangeFile, lines: FileLines, context: int, most_lines: int) -> ChangeDiff:
        diff = ChangeDiff(file.path, file.content_hash, language_of(file.path) or None, new_lines=len(lines.new))
        diff.numbered = lines.is_whole
        if lines.gap:
            diff.gap, diff.message = lines.gap, GAPS[lines.gap]
            return diff
        marked = lines.marked()
        authors = self.authors(file, marked)
        marked = _redacted(marked, lines)
        room, definition = most_lines, traits_of(file.path).definition
        for span in spans_of(marked, context):
            end = min(span.end, span.start + room)
            diff.truncated |= end < span.end
            if room:
                heading, part = heading_of(marked, span, definition), slice(span.start, end)
                diff.hunks.append(ChangeHunk(span.old_start, span.new_start, heading, marked[part], authors[part]))
            room -= end - span.start
        return diff

    def authors(self, file: ChangeFile, marked: list[str]) -> list[str | None]:
        """For each line of the whole diff, the turn that added or removed it."""
        if file.status == "deleted":
            deleting = (
                event.event_id
                for event in reversed(self._events)
                for each in event.files
                if each.status == "deleted" and each.evidence != "disk" and f"{file.path}/".startswith(f"{each.path}/")
            )
            return [next(deleting, None)] * len(marked)
        writes = list(writes_to(self._db, self._projects, self._project, file.path, self._event_ids))
        return line_authors(marked, writes, PatchReader(self._db, (write.step for write in writes)))


def _redacted(marked: list[str], lines: FileLines) -> list[str]:
    """An unchanged line is hidden if either side shows it to be a credential."""
    old, new = iter(shown(lines.old)), iter(shown(lines.new))
    result = []
    for line in marked:
        if line[0] == " ":
            was, now = next(old), next(new)
            result.append(" " + (was if now == diffs.cut_line(line[1:]) else now))
        else:
            result.append(line[0] + next(old if line[0] == "-" else new))
    return result
