"""Split a note at its headings into passages for the index, without code or credentials."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.folder import digest_of
from knowledge.memory.notebook.names import PINNED
from knowledge.store.note_index import Chunk
from snapshot.redact.prose import clean_prose

_LONGEST = 1200  # characters of a passage; a longer section is split between lines
_LONGEST_TITLE = 200
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_EVENT_ID = re.compile(r"[0-9a-f]{20}")
_PIECE = re.compile(rf".{{1,{_LONGEST}}}(?:$|(?<=[\s。，；]))|.{{{_LONGEST}}}")


class Section(NamedTuple):
    line: int  # of its heading
    heading: str  # the whole line; empty before the first
    lines: list[str]


def sections(text: str) -> Iterator[Section]:
    """A line inside a code block is no heading. Comments become blank lines."""
    head, body = markdown.split_front_matter(text)
    first = head.count("\n") + 1
    section, fence = Section(first - 1, "", []), ""
    for number, line in enumerate(body.split("\n"), first):
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip(f" \t{fence[0]}") else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif markdown.HEADING.fullmatch(line):
            yield section
            section = Section(number, line, [])
            continue
        section.lines.append("" if markdown.is_comment(line) else line)
    yield section


def title_of(note: str, text: str) -> str:
    head, body = markdown.split_front_matter(text)
    heading = re.match(r"\s*# (.+)", body)
    title = markdown.plain(heading[1]) if heading else markdown.field(head, "title")
    return clean_prose(title.strip() or note.rpartition("/")[2][:-3], _LONGEST_TITLE)


def chunks_of(note: str, text: str) -> list[Chunk]:
    title, found = title_of(note, text), list[Chunk]()
    for section in sections(text):
        heading = clean_prose(markdown.plain(section.heading.lstrip("#").strip()), _LONGEST_TITLE)
        body = "\n".join(section.lines)
        block = markdown.block_id(body)
        event_id = block if block and _EVENT_ID.fullmatch(block) else None
        label = heading if event_id else " › ".join(dict.fromkeys(filter(None, (title, heading))))
        lines = clean_prose(body, 2 * len(body) + 100).split("\n")
        pieces = list(_pieces(lines, by_item=note == PINNED))
        if not pieces and heading and heading != title:
            pieces = [(0, section.heading)]
        for offset, piece in pieces:
            words = markdown.plain(piece).strip()
            line = section.line + 1 + offset if offset or not section.heading else section.line
            digest = digest_of(f"{label}\n{words}\n{event_id}".encode(), 10)
            found.append(Chunk(digest, line, label, words, event_id, list(markdown.links(piece))))
    return found + _front_matter_chunks(title, text)


def _front_matter_chunks(title: str, text: str) -> list[Chunk]:
    """Obsidian's tags and aliases are other words for the note."""
    listed = re.findall(r"^(?:tags|aliases):.*(?:\n[ \t]*- .*)*", markdown.split_front_matter(text)[0], re.MULTILINE)
    words = clean_prose(" ".join(" ".join(listed).split()), _LONGEST)
    return [Chunk(digest_of(f"{title}\n{words}".encode(), 10), 1, title, words, None, [])] if words else []


def _pieces(lines: list[str], by_item: bool) -> Iterator[tuple[int, str]]:
    """Each with the offset of its first line."""
    start, piece, size = 0, list[str](), 0
    for offset, line in enumerate(lines):
        for part in _PIECE.findall(line) if len(line) > _LONGEST else filter(str.strip, [line]):
            if piece and (size + len(part) > _LONGEST or (by_item and part[0] not in " \t")):
                yield start, "\n".join(piece)
                start, piece, size = offset, [], 0
            piece.append(part)
            size += len(part)
    if piece:
        yield start, "\n".join(piece)
