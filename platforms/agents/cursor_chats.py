"""Which chats Cursor's editor database holds, which of them changed, and in which folder each was held.

The file is large, is written all the time, and keeps the user's sign-in token in `ItemTable`. So every statement goes
through an index, and `ItemTable` is asked only for the two keys named here. A row that is replaced gets a new rowid,
which tells what changed without reading any value. One that is updated in place does not, so the sizes of the newest
chats' rows are compared too.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from urllib.parse import unquote, urlsplit

from platforms.base import Record, Stamp
from platforms.readers import beside, databases
from platforms.readers.lines import parse_record
from platforms.turns.assembler import utc
from snapshot.errors import UserError

COLUMNS = {
    "cursorDiskKV": ("ROWID", "key", "value"),
    "ItemTable": ("key", "value"),
    "composerHeaders": ("composerId", "isSubagent", "value"),
}
_CHAT_LIST, _WORKSPACE_CHAT_LIST = "composer.composerHeaders", "composer.composerData"
_CHATS = "FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'"
BUBBLES = "FROM cursorDiskKV WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';'"
_SIZES = f"""
    SELECT total(length(value)) FROM cursorDiskKV
    WHERE key = 'composerData:' || ?1 OR rowid IN (SELECT rowid {BUBBLES} ORDER BY rowid DESC LIMIT 2)
"""
_MEASURED_CHATS = 4


@dataclass(frozen=True, slots=True)
class Listing:
    """The chats as one look found them."""

    newest_row: int = 0
    totals: tuple[int, float] = (0, 0.0)  # the number of chats and the sum of their rowids
    rows: dict[str, int] = field(default_factory=dict)  # by chat
    stamps: dict[str, Stamp] = field(default_factory=dict)  # by log; a draft has none
    sizes: dict[str, int] = field(default_factory=dict)  # of the newest chats


def list_chats(db: Connection, file: str, before: Listing) -> Listing:
    """Only the chats with a row that was written since `before` are looked at."""
    newest = db.execute("SELECT max(rowid) FROM cursorDiskKV").fetchone()[0] or 0
    totals = db.execute(f"SELECT count(key), total(rowid) {_CHATS}").fetchone()
    if newest < before.newest_row and totals != before.totals:  # a VACUUM numbers the rows anew
        before = Listing()
    rows, changed = before.rows, set()
    if totals != before.totals:
        rows = dict(db.execute(f"SELECT substr(key, 14), rowid {_CHATS}"))
        changed = {chat for chat, _ in rows.items() ^ before.rows.items()}
    if before.rows:
        written = db.execute("SELECT key FROM cursorDiskKV WHERE rowid > ?", (before.newest_row,))
        changed |= {key.split(":")[1] for (key,) in written if str(key).startswith("bubbleId:")}
    changed |= {chat for chat, size in before.sizes.items() if size != _size(db, chat)}
    if not changed:
        return Listing(newest, totals, rows, before.stamps, before.sizes)
    stamps = dict(before.stamps)
    for chat in changed:
        stamps.pop(f"{file}#{chat}", None)
        if chat in rows and (stamp := _stamp(db, chat, rows[chat])):
            stamps[f"{file}#{chat}"] = stamp
    latest = (log.rpartition("#")[2] for log in heapq.nlargest(_MEASURED_CHATS, stamps, lambda log: stamps[log].size))
    return Listing(newest, totals, rows, stamps, {chat: _size(db, chat) for chat in latest})


def value_of(db: Connection, key: str) -> bytes | None:
    row = db.execute("SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def chat_of(db: Connection, chat: str) -> Record:
    return parse_record(value_of(db, f"composerData:{chat}") or b"") or {}


def parent_of(db: Connection, chat: str, fields: Record) -> str | None:
    """None for a person's chat, and empty for a sub-agent's that does not say who started it."""
    for described in (fields, _header(db, chat)):
        if parent := beside.text_at(described, "subagentInfo", "parentComposerId"):
            return parent
    marked = databases.rows_if_known(db, "SELECT 1 FROM composerHeaders WHERE composerId = ? AND isSubagent", chat)
    return "" if marked else None


def _size(db: Connection, chat: str) -> int:
    """Of the chat's own row and its last two bubbles."""
    return int(db.execute(_SIZES, (chat,)).fetchone()[0])


def _stamp(db: Connection, chat: str, row: int) -> Stamp | None:
    """The latest rowid serves as the size, so that a chat that goes on looks like a growing file."""
    latest = db.execute(f"SELECT rowid, key {BUBBLES} ORDER BY rowid DESC LIMIT 2", (chat,)).fetchall()
    if not latest:
        return None
    times = [utc((parse_record(value_of(db, key) or b"") or {}).get("createdAt")) for _, key in latest]
    at = max(filter(None, times), default=None) or utc(chat_of(db, chat).get("lastUpdatedAt"))
    modified_ms = int(datetime.fromisoformat(at).timestamp() * 1000) if at else 0
    modified_ns, last_row = min(max(modified_ms, 0) * 10**6, 2**62), latest[0][0]
    return Stamp(0, max(row, last_row), modified_ns, row + last_row + _size(db, chat))


class Folders:
    """The working folders of one database's chats. Releases of Cursor have kept them in four places."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._known: dict[str, str] = {}
        self._listed_at: Stamp | None = None

    def of(self, chat: str) -> str:
        if not self._known.get(chat):
            self._known[chat] = databases.query(self._file, COLUMNS, lambda db: _own_folder(db, chat))
        if not self._known[chat] and (stamp := databases.stamp(self._file)) != self._listed_at:
            listed = databases.query(self._file, COLUMNS, lambda db: _headers(db, _CHAT_LIST))
            self._known |= {beside.text_at(header, "composerId"): _folder(header) for header in listed}
            if not self._known[chat]:
                self._known |= _by_workspace(Path(self._file).parent.parent / "workspaceStorage")
            self._listed_at = stamp
        return self._known[chat]


def _own_folder(db: Connection, chat: str) -> str:
    return _folder(_header(db, chat)) or _folder(chat_of(db, chat))


def _header(db: Connection, chat: str) -> Record | None:
    """Its table came with release 3.24."""
    rows = databases.rows_if_known(db, "SELECT CAST(value AS BLOB) FROM composerHeaders WHERE composerId = ?", chat)
    return parse_record(rows[0][0] or b"") if rows else None


def _folder(header: object) -> str:
    """Seen from Windows, the `fsPath` of a folder in WSL or behind SSH has backslashes."""
    path = beside.text_at(header, "workspaceIdentifier", "uri", "fsPath")
    is_remote = beside.text_at(header, "workspaceIdentifier", "uri", "scheme") == "vscode-remote"
    return beside.text_at(header, "workspaceIdentifier", "uri", "path") if is_remote else path


def _headers(db: Connection, key: str) -> list[object]:
    row = db.execute("SELECT CAST(value AS BLOB) FROM ItemTable WHERE key = ?", (key,)).fetchone()
    listed = (parse_record(row[0] or b"") or {}).get("allComposers") if row else None
    return listed if isinstance(listed, list) else []


def _by_workspace(storage: Path) -> Iterator[tuple[str, str]]:
    for file in storage.glob("*/state.vscdb"):
        try:
            yield from _workspace_chats(file, databases.stamp(str(file)))
        except (OSError, UserError):
            continue  # its chats are still placed by the files that they touch


@lru_cache(maxsize=1024)
def _workspace_chats(file: Path, stamp: Stamp) -> list[tuple[str, str]]:
    address = beside.text_at(beside.read_json(file.with_name("workspace.json")), "folder")
    listed = databases.query(str(file), COLUMNS, lambda db: _headers(db, _WORKSPACE_CHAT_LIST)) if address else []
    return [(beside.text_at(header, "composerId"), unquote(urlsplit(address).path)) for header in listed]
