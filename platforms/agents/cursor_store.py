"""Reads Cursor's editor database as many logs, one for each chat.

A record is a message, which Cursor calls a bubble, and its place is its number in the chat. Bubbles change in place,
so the bookmark waits at one until it is settled. After the last comes a record of the chat's own state.
"""

from functools import lru_cache
from sqlite3 import Connection

from platforms.agents.cursor_chats import BUBBLES, COLUMNS, Folders, Listing, chat_of, list_chats, parent_of, value_of
from platforms.agents.prompts import derived_id
from platforms.base import Batch, Bookmark, Record, Stamp
from platforms.readers.beside import text_at
from platforms.readers.database_logs import DatabaseReader, search_rows
from platforms.readers.formats import UnknownFormatError
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions

PROMPT, RESPONSE = 1, 2  # the types of bubble
FINAL_STATES = ("completed", "error", "cancelled")  # of a tool
_CONTENT = "composer.content."
_NO_CONTENT = f"{_CONTENT}e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
_BATCH_BUBBLES = 64

folders_of = lru_cache(maxsize=8)(Folders)


class ChatReader(DatabaseReader):
    columns = COLUMNS

    def __init__(self) -> None:
        super().__init__()
        self._listings: dict[str, Listing] = {}

    def has_listed(self, chat: str) -> bool:
        return any(chat in listing.rows for listing in list(self._listings.values()))

    def list_logs(self, db: Connection, file: str) -> dict[str, Stamp]:
        listing = self._listings[file] = list_chats(db, file, self._listings.get(file, Listing()))
        return listing.stamps

    def search_log(self, db: Connection, key: str, start: int, mentions: Mentions) -> int | None:
        rows = db.execute(f"SELECT rowid, CAST(value AS BLOB) {BUBBLES} AND +rowid > ?2", (key, start))
        return search_rows(rows, start, mentions)

    def read_batch(self, db: Connection, key: str, bookmark: Bookmark) -> tuple[Batch, bool]:
        chat = _Chat(db, key)
        start = bookmark.position if bookmark == chat.bookmark(bookmark.position) else 0
        batch, place, end = Batch(from_start=start == 0), start, len(chat.order)
        while place < min(end, start + _BATCH_BUBBLES):
            if bubble := chat.bubble(place):
                batch.records.append((place, bubble))
                if not bubble["is_settled"]:
                    break
            elif chat.stored(place):
                batch.skipped += 1
            elif not chat.has_moved_past(place) and not any(map(chat.stored, range(place + 1, end))):
                break  # it is listed before it is stored, and some never are
            place += 1
        batch.bookmark = chat.bookmark(place)
        is_full = place == start + _BATCH_BUBBLES < end
        if not is_full:
            batch.records.append((end, {"type": "chat", "name": text_at(chat.fields, "name"), "is_over": chat.is_over}))
        return batch, is_full

    def read_record(self, db: Connection, key: str, place: int) -> Record | None:
        return _Chat(db, key).bubble(place)


def nested(value: object) -> Record:
    """An object that may be kept as JSON text within JSON."""
    if isinstance(value, str):
        value = parse_record(value.encode(errors="replace"))
    return value if isinstance(value, dict) else {}


def tool_state(tool: Record) -> str:
    return text_at(tool, "status") or text_at(tool, "status", "status")


class _Chat:
    def __init__(self, db: Connection, chat: str) -> None:
        self._db, self._id, self.fields = db, chat, chat_of(db, chat)
        listed = self.fields.get("fullConversationHeadersOnly")
        if not isinstance(listed, list):
            if value_of(db, f"composerData:{chat}"):
                raise UnknownFormatError("unknown_encoding", "A chat's list of messages cannot be found.")
            listed = []  # the chat was deleted
        headers = [header for header in listed if isinstance(header, dict)]
        self._parent = parent_of(db, chat, self.fields)
        self.order = [text_at(header, "bubbleId") for header in headers]
        self._last_prompt = max((at for at, header in enumerate(headers) if header.get("type") == PROMPT), default=0)
        status, is_generating = self.fields.get("status"), bool(self.fields.get("generatingBubbleIds"))
        self.is_over = status == "completed" and not is_generating
        self._may_go_on = status in ("generating", "aborted") or is_generating

    def bookmark(self, place: int) -> Bookmark:
        return Bookmark(place, derived_id(self.order[:place]))

    def stored(self, place: int) -> bytes | None:
        return value_of(self._db, f"bubbleId:{self._id}:{self.order[place]}") if place < len(self.order) else None

    def bubble(self, place: int) -> Record | None:
        """With the texts of the file that it edited, before and after."""
        bubble = parse_record(self.stored(place) or b"")
        if bubble is None:
            return None
        tool = nested(bubble.get("toolFormerData"))
        if "afterContentId" in (result := nested(tool.get("result"))):
            bubble["texts"] = [self._content(text_at(result, key)) for key in ("beforeContentId", "afterContentId")]
        return bubble | {
            "bubbleId": self.order[place],
            "chat": self._id,
            "parent": self._parent,
            "is_settled": self._is_settled(place, bubble, tool),
            "is_last": place == len(self.order) - 1,
        }

    def has_moved_past(self, place: int) -> bool:
        return self.is_over or place < self._last_prompt

    def _is_settled(self, place: int, bubble: Record, tool: Record) -> bool:
        if self.has_moved_past(place) or bubble.get("type") == PROMPT:
            return True
        if tool.get("name"):
            return tool_state(tool) in FINAL_STATES
        return place < len(self.order) - 1 or not self._may_go_on

    def _content(self, key: str) -> str | None:
        if key == _NO_CONTENT:
            return ""
        data = value_of(self._db, key) if key.startswith(_CONTENT) else None
        return None if data is None else data.decode(errors="replace")
