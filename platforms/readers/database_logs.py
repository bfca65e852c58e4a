"""The reader for logs in SQLite. Where one database holds many, each has the path `<database>#<key>`."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import partial
from sqlite3 import Connection

from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import databases
from platforms.readers.mentions import Mentions
from snapshot.patterns import lazy

_VERSION = lazy(r"_?[vV]?\d+\Z")
_WORD = lazy(r"[A-Za-z][a-z]*")  # of a name in snake_case or camelCase
_CONVERSATION_WORDS = ("session", "message", "thread", "conversation", "chat", "turn", "bubble", "composer")


class DatabaseReader(Reader):
    """A subclass gives the queries. Each of its methods sees one consistent state of the database."""

    holds_many = True
    columns: databases.Columns  # no others can be read, since these files also hold credentials
    side_tables: tuple[str, ...] = ()  # those that are named as if they held turns, and add none

    def __init__(self) -> None:
        self._unknown_tables: dict[str, list[str]] = {}

    def list_logs(self, db: Connection, file: str) -> dict[str, Stamp]:
        """Each log's stamp, by its path."""
        return {file: self.stamp(file)}

    @abstractmethod
    def search_log(self, db: Connection, key: str, start: int, mentions: Mentions) -> int | None: ...

    @abstractmethod
    def read_batch(self, db: Connection, key: str, bookmark: Bookmark) -> tuple[Batch, bool]:
        """The records after the bookmark, and whether the batch filled up before they ran out."""

    @abstractmethod
    def read_record(self, db: Connection, key: str, place: int) -> Record | None: ...

    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        def look(db: Connection) -> dict[str, Stamp]:
            self._unknown_tables[path] = self.find_unknown_tables(db)
            return self.list_logs(db, path)

        return databases.query(path, self.columns, look)

    def unknown_tables(self, path: str) -> list[str]:
        """As `logs_in` last found them, because opening the database costs more than asking it."""
        return self._unknown_tables.get(path, [])

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        file, key = self._split(path)
        return databases.query(file, self.columns, lambda db: self.search_log(db, key, start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        file, key = self._split(path)
        is_full = True
        while is_full:
            batch, is_full = databases.query(file, self.columns, partial(self.read_batch, key=key, bookmark=bookmark))
            bookmark = batch.bookmark
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        file, key = self._split(path)
        return databases.query(file, self.columns, lambda db: self.read_record(db, key, place))

    def find_unknown_tables(self, db: Connection) -> list[str]:
        """Side tables come with most releases, so only those with rows and a telling name count."""
        unknown = databases.table_names(db) - {*self.columns, *self.side_tables}
        return sorted(name for name in unknown if self._may_hold_turns(name) and databases.has_rows(db, name))

    def _may_hold_turns(self, table: str) -> bool:
        """It is another version of a table that is read, or its last word names a conversation or a part of one."""
        if any(_VERSION.fullmatch(table.removeprefix(known)) for known in self.columns):
            return True
        words = _WORD.findall(_VERSION.sub("", table))
        return bool(words) and words[-1].lower().removesuffix("s") in _CONVERSATION_WORDS

    def _split(self, path: str) -> tuple[str, str]:
        file, _, key = path.rpartition("#")
        return (file, key) if self.holds_many else (path, "")


def search_rows(rows: Iterable[tuple[int, bytes | None]], start: int, mentions: Mentions) -> int | None:
    """For `search_log`, given each row's position and raw text: the highest position, or None at a mention."""
    for position, data in rows:
        if data and mentions.found_in(data):
            return None
        start = max(start, position)
    return start
