"""What is derived from the notes: their chunks, the links and relations in those, and their vectors."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.store import search
from knowledge.store.database import AMONG, Connection

_KIND = "note"
_CHUNKS = "note_chunks c JOIN indexed_notes n ON n.id = c.note"


class Link(NamedTuple):
    """`subject --(kind)--> target`. A plain link has no subject and no kind."""

    target: str
    anchor: str = ""  # the block that it points at; in the archive, an event id
    kind: str = ""
    subject: str = ""


@dataclass(frozen=True, slots=True)
class Chunk:
    digest: str
    line: int
    title: str
    text: str
    event_id: str | None
    links: Sequence[Link]


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    title: str
    stamp: str
    digest: str


@dataclass(frozen=True, slots=True)
class Passage:
    scope: str  # "project" or "global"
    path: str
    line: int
    title: str
    text: str
    event_id: str | None


def notes(db: Connection, namespace: str) -> dict[str, Note]:
    rows = db.execute(
        "SELECT path, title, stamp, digest FROM indexed_notes WHERE namespace = ? ORDER BY 1", [namespace]
    )
    return {row[0]: Note(*row) for row in rows}


def put(db: Connection, namespace: str, note: Note, chunks: Sequence[Chunk] | None) -> None:
    """Without `chunks`, the note keeps its stored chunks. With them, only the new ones are indexed."""
    [[number]] = db.execute(
        """INSERT INTO indexed_notes (id, namespace, path, title, stamp, digest, project)
        VALUES (NULL, ?1, ?2, ?3, ?4, ?5, nullif(?1, ''))
           ON CONFLICT DO UPDATE SET title = ?3, stamp = ?4, digest = ?5 RETURNING id""",
        (namespace, note.path, note.title, note.stamp, note.digest),
    ).fetchall()
    if chunks is None:
        return
    old = {row[0] for row in db.execute("DELETE FROM note_chunks WHERE note = ? RETURNING digest", (number,))}
    new = {chunk.digest: chunk for chunk in reversed(chunks)}
    for digest in old - new.keys():
        search.remove(db, namespace, _KIND, f"{number}:{digest}")
    added = [chunk for chunk in reversed(new.values()) if chunk.digest not in old]
    search.add(db, namespace, _KIND, [(f"{number}:{chunk.digest}", chunk.title, chunk.text) for chunk in added])
    for chunk in reversed(new.values()):
        row = db.execute(
            "INSERT INTO note_chunks (id, note, digest, line, event_id) VALUES (NULL, ?, ?, ?, ?)",
            (number, chunk.digest, chunk.line, chunk.event_id),
        ).lastrowid
        db.executemany(
            "INSERT OR IGNORE INTO note_links (chunk, target, anchor, kind, subject) VALUES (?, ?, ?, ?, ?)",
            [(row, *one) for one in chunk.links],
        )


def remove(db: Connection, namespace: str, path: str) -> None:
    gone = db.execute("DELETE FROM indexed_notes WHERE namespace = ? AND path = ? RETURNING id", (namespace, path))
    for [number] in gone.fetchall():
        search.clear(db, namespace, _KIND, f"{number}:")


def clear(db: Connection, namespace: str) -> None:
    search.clear(db, namespace, _KIND)
    db.execute("DELETE FROM indexed_notes WHERE namespace = ?", (namespace,))
    db.execute("DELETE FROM note_vectors WHERE namespace = ?", (namespace,))


def totals(db: Connection, namespace: str) -> dict[str, int]:
    row = db.execute(
        f"""SELECT (SELECT count(*) FROM indexed_notes WHERE namespace = ?1) AS notes,
                   (SELECT count(*) FROM {_CHUNKS} WHERE namespace = ?1) AS chunks,
                   (SELECT count(*) FROM (SELECT DISTINCT subject, kind, target FROM {_CHUNKS}
                    JOIN note_links ON chunk = c.id WHERE namespace = ?1 AND kind != '')) AS relations""",
        (namespace,),
    )
    return dict(row.fetchone())


def matching(
    db: Connection, namespaces: Sequence[str], query: str, limit: int, *, any_word: bool = True
) -> dict[int, float]:
    """The BM25 score of the best chunks that hold any word of the query, or else all, the best first."""
    find = "SELECT id FROM note_chunks WHERE note = ? AND digest = ?"
    hits = search.query(db, namespaces, [_KIND], query, limit, any_word=any_word)
    return {db.execute(find, hit.key.split(":")).fetchone()[0]: hit.score for hit in hits}


def passages(db: Connection, chunks: Collection[int]) -> dict[int, Passage]:
    rows = db.execute(
        f"""SELECT c.id, iif(n.namespace = '', 'global', 'project'), path, line, d.title, d.text, event_id
            FROM {_CHUNKS} CROSS JOIN search_documents d
                ON d.namespace = n.namespace AND d.kind = '{_KIND}' AND d.key = n.id || ':' || c.digest
            WHERE c.id {AMONG}""",
        (json.dumps(list(chunks)),),
    )
    return {row[0]: Passage(*row[1:]) for row in rows}


def links_in(db: Connection, chunk: int) -> list[Link]:
    """Typed relations first."""
    rows = db.execute(
        "SELECT target, anchor, kind, subject FROM note_links WHERE chunk = ? ORDER BY kind = ''", [chunk]
    )
    return [Link(*row) for row in rows]


def linking_to(db: Connection, namespace: str, names: Collection[str], limit: int) -> list[tuple[int, str]]:
    """Chunks that link to any of these names, with the kind of relation. Typed ones first, then the latest indexed."""
    rows = db.execute(
        f"""SELECT c.id, max(kind) FROM note_links CROSS JOIN {_CHUNKS}
            WHERE c.id = chunk AND namespace = ? AND target {AMONG}
            GROUP BY c.id ORDER BY max(kind) = '', path LIKE 'archive/%', c.id DESC LIMIT ?""",
        (namespace, json.dumps(list(names)), limit),
    )
    return [(chunk, kind) for chunk, kind in rows]


def chunks_of(db: Connection, namespace: str, path: str) -> list[int]:
    rows = db.execute(f"SELECT c.id FROM {_CHUNKS} WHERE namespace = ? AND path = ? ORDER BY line", (namespace, path))
    return [row[0] for row in rows]


def archived_at(db: Connection, namespace: str, event_id: str) -> tuple[int, str] | None:
    """The first chunk of a turn and its note, wherever that was moved."""
    row = db.execute(
        """SELECT c.id, path FROM note_chunks c CROSS JOIN indexed_notes n ON n.id = c.note
            WHERE event_id = ? AND namespace = ? ORDER BY line""",
        (event_id, namespace),
    ).fetchone()
    return (row[0], row[1]) if row else None


def without_vectors(db: Connection, namespace: str, model: str, among: int) -> list[tuple[int, str]]:
    """The id and digest of chunks that lack one, among so many: first those outside the archive, then the latest."""
    rows = db.execute(
        f"""SELECT id, digest FROM (SELECT c.id, c.digest FROM {_CHUNKS} WHERE namespace = ?1
                                    ORDER BY event_id IS NOT NULL, path DESC, line DESC LIMIT ?3)
            WHERE digest NOT IN (SELECT digest FROM note_vectors WHERE namespace = ?1 AND model = ?2)""",
        (namespace, model, among),
    )
    return [(chunk, digest) for chunk, digest in rows]


def keep_vectors(db: Connection, namespace: str, model: str, vectors: Iterable[tuple[str, bytes]]) -> None:
    db.executemany(
        """REPLACE INTO note_vectors (namespace, digest, model, project, vector)
        VALUES (?1, ?2, ?3, nullif(?1, ''), ?4)""",
        [(namespace, digest, model, vector) for digest, vector in vectors],
    )


def drop_stale_vectors(db: Connection, namespace: str) -> None:
    db.execute(
        f"""DELETE FROM note_vectors WHERE namespace = ?1
            AND digest NOT IN (SELECT c.digest FROM {_CHUNKS} WHERE namespace = ?1)""",
        (namespace,),
    )


def vectors(db: Connection, namespace: str, model: str) -> Iterator[tuple[int, bytes]]:
    yield from db.execute(
        f"""SELECT c.id, vector FROM {_CHUNKS} CROSS JOIN note_vectors v
            ON v.namespace = n.namespace AND v.digest = c.digest WHERE n.namespace = ? AND model = ?""",
        (namespace, model),
    )
