"""Bring a note that TopoCode writes up to date without touching what a person did to it.

The note ends in a comment that lists a digest of each line that was last written. So a line that is listed is ours to
remove, one that is not is the user's, and one that is listed but missing was changed or deleted, and stays so.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.folder import digest_of

_RECORD = re.compile(r"^<!-- topocode lines:([ 0-9a-f]*)-->[ \t]*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    """A note as the evidence would have it. Each text is Markdown that stays on its line."""

    fields: Mapping[str, str]  # front matter, written only into a new note
    sections: Mapping[str, Sequence[str]]  # heading line, and its lines; the first heading is the title


def merge(text: str, draft: Draft) -> str:
    written = {digest for record in _RECORD.findall(text) for digest in record.split()}
    head, body = markdown.split_front_matter(_RECORD.sub("", text) if text else markdown.front_matter(draft.fields))
    title = next(iter(draft.sections))
    sections = {heading: own for heading, own in draft.sections.items() if own or heading == title}
    wanted = dict.fromkeys(_digest(line) for heading, own in sections.items() for line in (heading, *own))
    lines = body.rstrip("\n").split("\n") if body.strip() else []
    stale = written - wanted.keys()
    if old_title := next((line for line in lines if line.startswith("# ") and _digest(line) in stale), None):
        lines[lines.index(old_title)] = title
    lines = _without(lines, set(_stale_places(lines, stale, written)))
    known = written | set(map(_digest, lines))
    headings = list(sections)
    for number, (heading, own) in enumerate(sections.items()):
        if any(_digest(line) not in known for line in (heading, *own)):
            at = _find_or_add(lines, heading, headings[number + 1 :])
            _add_lines(lines, at + 1, own, known)
    merged = "\n".join(lines).rstrip("\n")
    return f"{head}{merged}\n\n<!-- topocode lines: {' '.join(wanted)} -->\n"


def add_lasting(text: str, heading: str, line: str) -> str:
    """Add a line that is not recorded as ours, and so stays until the user removes it."""
    if line in text:
        return text
    end = record.start() if (record := _RECORD.search(text)) else len(text)
    lines = text[:end].rstrip("\n").split("\n")
    at = _find_or_add(lines, heading, ()) + 1
    while at < len(lines) and lines[at].strip():
        at += 1
    lines.insert(at, line)
    return "\n".join(lines).rstrip("\n") + (f"\n\n{text[end:]}" if record else "\n")


def remove_lasting(text: str, digest: str) -> str:
    """Take back a line that `add_lasting` added, unless the user changed it or wrote beneath it."""
    lines = text.split("\n")
    return "\n".join(_without(lines, {at for at, line in enumerate(lines) if lasting_digest(line) == digest}))


def lasting_digest(line: str) -> str:
    """Longer than the others, since it is compared with the user's own lines too."""
    return digest_of(line.rstrip().encode(), 8)


def _digest(line: str) -> str:
    return digest_of(line.rstrip().encode(), 3)


def _stale_places(lines: list[str], stale: set[str], written: set[str]) -> Iterator[int]:
    """A line that was moved or copied under a heading of the user's is theirs."""
    is_ours = True
    for at, line in enumerate(lines):
        if markdown.HEADING.fullmatch(line):
            is_ours = _digest(line) in written or at == 0
        if is_ours and _digest(line) in stale:
            yield at


def _without(lines: list[str], stale: set[int]) -> list[str]:
    """A stale line stays while something of the user's hangs on it: an indented line, or any line under a heading."""
    kept: list[str] = []  # backwards
    for at, line in reversed(list(enumerate(lines))):
        if at not in stale:
            kept.append(line)
        elif not markdown.HEADING.fullmatch(line):
            if kept and kept[-1].strip() and kept[-1][0] in " \t":
                kept.append(line)
        elif (below := next(filter(str.strip, reversed(kept)), "")) and not markdown.HEADING.fullmatch(below):
            kept.append(line)
        else:
            while kept and not kept[-1].strip():
                kept.pop()
    return kept[::-1]


def _find_or_add(lines: list[str], heading: str, later: Sequence[str]) -> int:
    if heading in lines:
        return lines.index(heading)
    at = next((number for number, line in enumerate(lines) if line in later), len(lines))
    gap = [""] if at and lines[at - 1].strip() else []
    lines[at:at] = [*gap, heading, ""]
    return at + len(gap)


def _add_lines(lines: list[str], at: int, own: Sequence[str], known: set[str]) -> None:
    """Each new line goes after the one that precedes it in the draft."""
    for line in own:
        if _digest(line) not in known:
            lines.insert(at, line)
            known.add(_digest(line))
            at += 1
        elif line in lines[at:]:
            at = lines.index(line, at) + 1
            while at < len(lines) and lines[at].strip() and lines[at][0] in " \t":
                at += 1
