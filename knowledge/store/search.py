"""The one search index: BM25 over documents, each named by a namespace, a kind and a key.

A namespace is the path of a project, whose documents go when it is forgotten, or `GLOBAL`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.store import named_values, search_words
from knowledge.store.database import AMONG, Connection, Database

GLOBAL = ""
EVENT = "event"  # the kind of a turn: its key is the event id, its title the prompt

_INDEXED_SERIAL = "search_serial_2"  # renamed whenever `_EVENT_TEXT` changes, which has every turn indexed again
_EVENTS_AT_ONCE = 300
_EVENT_TEXT = """result_text || char(10) ||
    coalesce((SELECT group_concat(path, char(10)) FROM event_files WHERE event = events.id), '') || char(10) ||
    coalesce((SELECT group_concat(json_extract(value, '$.text'), char(10)) FROM json_each(commands)), '') || char(10) ||
    coalesce((SELECT group_concat(subject, char(10)) FROM event_commits WHERE event = events.id), '')"""


@dataclass(frozen=True, slots=True)
class Hit:
    namespace: str
    kind: str
    key: str
    title: str
    text: str
    score: float  # higher is better; comparable only within one answer


def put(db: Connection, namespace: str, kind: str, key: str, title: str, text: str) -> None:
    """Add a document, or replace it. A word of the title counts for more than one of the text."""
    remove(db, namespace, kind, key)
    add(db, namespace, kind, [(key, title, text)])


def add(db: Connection, namespace: str, kind: str, documents: Sequence[tuple[str, str, str]]) -> None:
    """New documents, each a key, a title and a text. FTS5 flushes at every removal, so a run of `put` costs more."""
    insert = "INSERT INTO search_documents (namespace, kind, key, title, text, project) VALUES (?, ?, ?, ?, ?, ?)"
    rows = [
        (db.execute(insert, (namespace, kind, key, title, text, namespace or None)).lastrowid, title, text)
        for key, title, text in documents
    ]
    db.executemany(
        "INSERT INTO search_index (rowid, title, text, spellings) VALUES (?, ?, ?, ?)",
        ((document, *search_words.indexed(title, text)) for document, title, text in rows),
    )


def remove(db: Connection, namespace: str, kind: str, key: str) -> None:
    db.execute("DELETE FROM search_documents WHERE namespace = ? AND kind = ? AND key = ?", (namespace, kind, key))


def clear(db: Connection, namespace: str, kind: str, key_prefix: str = "") -> None:
    """Remove the documents of one kind, or only those whose keys begin alike, such as the chunks of one note."""
    db.execute(
        "DELETE FROM search_documents WHERE namespace = ?1 AND kind = ?2 AND key BETWEEN ?3 AND ?3 || char(1114111)",
        (namespace, kind, key_prefix),
    )


def query(
    db: Connection, namespaces: Sequence[str], kinds: Sequence[str], text: str, limit: int = 20, any_word: bool = False
) -> list[Hit]:
    """The best documents first. They hold every word of `text`, or with `any_word`, which suits a question, some."""
    expression = search_words.any_word(text) if any_word else search_words.every_word(text)
    if not expression:
        return []
    rows = db.execute(
        f"""
        SELECT namespace, kind, key, d.title, d.text, -bm25(search_index, 2, 1, 0.3) AS score
        FROM search_index CROSS JOIN search_documents d ON d.id = search_index.rowid
        WHERE search_index MATCH ? AND namespace {AMONG}
            AND kind {AMONG}
        ORDER BY score DESC, d.id DESC LIMIT ?
        """,
        (expression, json.dumps(list(namespaces)), json.dumps(list(kinds)), limit),
    )
    return [Hit(*row) for row in rows]


def find_events(store: Database, project: str, text: str, limit: int) -> list[str]:
    """The ids of the turns that hold every word, the best first.

    Only searching pays for their index, and each search pays a little. Turns that are not in it yet are scanned.
    """
    _index_some_events(store, project)
    words = search_words.bare_words(text)
    with store.read() as db:
        ranked = [hit.key for hit in query(db, [project], [EVENT], text, limit)]
        if not words:
            return ranked
        holds = " AND ".join(["instr(words, lower(?))"] * len(words))
        scanned = db.execute(
            f"""
            SELECT event_id FROM (
                SELECT event_id, sort_key, lower(request_text || ' ' || {_EVENT_TEXT}) AS words
                FROM events WHERE project = ? AND serial > ?
            ) WHERE {holds} ORDER BY sort_key DESC LIMIT ?
            """,
            (project, named_values.get(db, _INDEXED_SERIAL, 0, project), *words, limit),
        )
        # A commit of the repository may be tied to a turn after that was indexed.
        committed = db.execute(
            f"""
            SELECT DISTINCT event_id FROM (
                SELECT event_id, sort_key, lower(subject) AS words
                FROM event_commits CROSS JOIN events ON events.id = event WHERE project = ? AND tied_by != 'log'
            ) WHERE {holds} ORDER BY sort_key DESC LIMIT ?
            """,
            (project, *words, limit),
        )
        return list(dict.fromkeys([*ranked, *(row[0] for row in [*scanned, *committed])]))[:limit]


def _index_some_events(store: Database, project: str) -> None:
    waiting = f"""SELECT serial, event_id, request_text, {_EVENT_TEXT} FROM events
                  WHERE project = ? AND serial > ? ORDER BY serial LIMIT ?"""
    with store.read() as db:
        if not db.execute(waiting, (project, named_values.get(db, _INDEXED_SERIAL, 0, project), 1)).fetchone():
            return
    with store.write() as db:
        rows = db.execute(
            waiting, (project, named_values.get(db, _INDEXED_SERIAL, 0, project), _EVENTS_AT_ONCE)
        ).fetchall()
        for _, event_id, request, rest in rows:
            put(db, project, EVENT, event_id, request, rest)
        if rows:
            named_values.put(db, _INDEXED_SERIAL, rows[-1]["serial"], project)
