"""A note as the page shows it: lines of text and resolved links, with the notes that link to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.chunks import sections, title_of
from knowledge.memory.notebook.folder import Notebook, digest_of, text_of
from knowledge.memory.notebook.names import by_name, names_of
from knowledge.store import note_index
from knowledge.store.database import Connection
from snapshot.errors import UserError

_BACKLINKS = 100


@dataclass(frozen=True, slots=True)
class TextPiece:
    kind: str  # "text", "relation" or "link"
    text: str
    note: str | None = None  # where a link leads; None when there is no such note
    name: str | None = None  # what the link calls it
    anchor: str | None = None


@dataclass(frozen=True, slots=True)
class Block:
    kind: str  # "heading", "item", "quote" or "text"
    line: int
    spans: list[TextPiece]
    anchor: str | None


@dataclass(frozen=True, slots=True)
class Backlink:
    path: str
    line: int
    title: str
    relation: str


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    text: str  # as it was written, since an edit starts from it
    version: str  # an edit names it, so that it cannot overwrite a later one
    file: str  # in the project, if the note is about one
    blocks: list[Block]
    backlinks: list[Backlink]


def page_of(notebook: Notebook, path: str) -> Page:
    """The index must be fresh."""
    data = notebook.read_bytes(path)
    if data is None:
        raise UserError("unknown_note", f"There is no note {path}. It may have been renamed or deleted.", 404)
    if (text := text_of(data)) is None:
        raise UserError("not_text", f"{notebook.folder / path} is not text.", 409)
    namespace = notebook.namespace
    with notebook.store.read() as db:
        resolve = partial(_resolve, db, namespace, by_name(notebook.stamps()) | {"": path})
        blocks = list(_blocks(text, resolve))
        linking = dict(note_index.linking_to(db, namespace, names_of(path), _BACKLINKS))
        passages = note_index.passages(db, linking)
    backlinks = [
        Backlink(one.path, one.line, one.title, kind)
        for chunk, kind in linking.items()
        if (one := passages[chunk]).path != path
    ]
    file = markdown.field(markdown.split_front_matter(text)[0], "path")
    return Page(path, title_of(path, text), text, digest_of(data), file, blocks, backlinks)


def _resolve(db: Connection, namespace: str, notes: dict[str, str], name: str, anchor: str) -> str | None:
    archived = note_index.archived_at(db, namespace, anchor) if anchor else None
    return archived[1] if archived else notes.get(name)


def _blocks(text: str, resolve: Callable[[str, str], str | None]) -> Iterator[Block]:
    for section in sections(text):
        if section.heading:
            yield Block("heading", section.line, list(_spans(section.heading.lstrip("# \t"), resolve)), None)
        for number, line in enumerate(section.lines, section.line + 1):
            if item := markdown.ITEM.match(line):
                kind, line = "item", line[item.end() :]
            else:
                kind, line = ("quote", line[1:].lstrip()) if line.startswith(">") else ("text", line)
            if line.strip():
                yield Block(kind, number, list(_spans(line, resolve)), markdown.block_id(line))


def _spans(line: str, resolve: Callable[[str, str], str | None]) -> Iterator[TextPiece]:
    done = 0
    for found in markdown.LINK.finditer(line):
        if done and (arrow := markdown.ARROW.fullmatch(line, done, found.start())):
            yield TextPiece("relation", arrow[1])
        elif found.start() > done:
            yield TextPiece("text", markdown.plain(line[done : found.start()]))
        name, anchor = markdown.target_of(found)
        given = found["target"].partition("#")[0].strip()
        yield TextPiece("link", found["label"] or found["target"], resolve(name, anchor), given, anchor or None)
        done = found.end()
    if line[done:]:
        yield TextPiece("text", markdown.plain(line[done:]))
