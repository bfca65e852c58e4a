"""A model's explanations, in two caches: the general meaning of a text, and its role in one place of one project."""

from dataclasses import asdict, dataclass

from knowledge.store.database import Connection

MOST_KEPT = 2000  # in each cache; the oldest make room

_SAME_READER = "language = :language AND level = :level"
_SAME_PLACE = f"{_SAME_READER} AND wording = :wording AND project = :project AND fingerprint = :fingerprint"
_SAME_QUESTION = f"{_SAME_PLACE} AND question = :question"


@dataclass(frozen=True)
class Key:
    """The first three fields name a general meaning; all of them name an answer."""

    language: str
    level: str
    wording: str
    project: str
    fingerprint: str
    question: str


@dataclass(frozen=True)
class Meaning:
    text: str
    general: str
    model: str


@dataclass(frozen=True)
class Record:
    question: str
    general: str
    role: str
    model: str


def answer(db: Connection, key: Key) -> Record | None:
    return next(iter(_records(db, key, _SAME_QUESTION)), None)


def thread(db: Connection, key: Key) -> list[Record]:
    """Every answer about this text in this place, the oldest first."""
    return _records(db, key, _SAME_PLACE)


def meaning(db: Connection, key: Key) -> Meaning | None:
    query = f"SELECT text, general, model FROM meanings WHERE {_SAME_READER} AND wording = :wording"
    row = db.execute(query, asdict(key)).fetchone()
    return Meaning(*row) if row else None


def wordings(db: Connection, key: Key, lengths: range) -> list[str]:
    """Those of these lengths that have a meaning in the key's language and level, the newest first."""
    rows = db.execute(
        f"""
        SELECT wording FROM meanings
        WHERE {_SAME_READER} AND length(wording) >= :shortest AND length(wording) < :beyond ORDER BY rowid DESC
        """,
        {**asdict(key), "shortest": lengths.start, "beyond": lengths.stop},
    )
    return [row[0] for row in rows]


def keep_answer(db: Connection, key: Key, record: Record) -> None:
    columns = "project, language, level, wording, fingerprint, question, general, role, model"
    _put(db, "explanations", columns, asdict(key) | asdict(record))


def keep_meaning(db: Connection, key: Key, found: Meaning) -> None:
    columns = "language, level, wording, selected_in, text, general, model"
    _put(db, "meanings", columns, asdict(key) | asdict(found) | {"selected_in": key.project})


def forget(db: Connection, key: Key) -> None:
    """Remove the answer to this question, and the general meaning unless another answer here gave it."""
    db.execute(f"DELETE FROM explanations WHERE {_SAME_QUESTION}", asdict(key))
    shared = meaning(db, key)
    if shared and all(record.general != shared.general for record in thread(db, key)):
        db.execute(f"DELETE FROM meanings WHERE {_SAME_READER} AND wording = :wording", asdict(key))


def _records(db: Connection, key: Key, condition: str) -> list[Record]:
    query = f"SELECT question, general, role, model FROM explanations WHERE {condition} ORDER BY rowid"
    return [Record(*row) for row in db.execute(query, asdict(key))]


def _put(db: Connection, table: str, columns: str, values: dict[str, str]) -> None:
    # The project may have been forgotten while the model was answering.
    parameters = ":" + columns.replace(", ", ", :")
    db.execute(f"REPLACE INTO {table} ({columns}) SELECT {parameters} FROM projects WHERE path = :project", values)
    oldest = f"SELECT rowid FROM {table} ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM {table} WHERE rowid IN ({oldest})", (MOST_KEPT,))
