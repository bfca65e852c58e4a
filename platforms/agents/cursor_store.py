"""Reads Cursor's editor database as many logs, `<database>#<chat>`.

A record is a message, which Cursor calls a bubble, and its place is its number in the chat. Bubbles change in place,
so the bookmark waits at one until it is settled. After the last comes a record of the chat's own state.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from sqlite3 import Connection

from platforms.agents.cursor_chats import BUBBLES, COLUMNS, Folders, Listing, chat_of, list_chats, value_of
from platforms.agents.prompts import derived_id
from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import databases
from platforms.readers.beside import text_at
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions

PROMPT, RESPONSE = 1, 2  # the types of bubble
FINAL_STATES = ("completed", "error", "cancelled")  # of a tool
_CONTENT = "composer.content."
_NO_CONTENT = f"{_CONTENT}e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
_BATCH_BUBBLES = 64

folders_of = lru_cache(maxsize=8)(Folders)


class ChatReader(Reader):
    holds_many = True

    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}

    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        before = self._listings.get(path, Listing())
        listing = self._listings[path] = databases.query(path, COLUMNS, lambda db: list_chats(db, path, before))
        return listing.stamps

    def has_listed(self, chat: str) -> bool:
        return any(chat in listing.rows for listing in list(self._listings.values()))

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        file, _, chat = path.rpartition("#")
        return databases.query(file, COLUMNS, lambda db: _search(db, chat, start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        file, _, chat = path.rpartition("#")
        is_full = True
        while is_full:
            batch, is_full = databases.query(file, COLUMNS, partial(_batch, chat=chat, bookmark=bookmark))
            bookmark = batch.bookmark
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        file, _, chat = path.rpartition("#")
        return databases.query(file, COLUMNS, lambda db: _Chat(db, chat).bubble(place))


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
        headers = [header for header in listed if isinstance(header, dict)] if isinstance(listed, list) else []
        self.order = [text_at(header, "bubbleId") for header in headers]
        self._last_prompt = max((at for at, header in enumerate(headers) if header.get("type") == PROMPT), default=0)
        self.is_over = self.fields.get("status") == "completed" and not self.fields.get("generatingBubbleIds")
        self._may_go_on = self.fields.get("status") in ("generating", "aborted") or self.fields.get(
            "generatingBubbleIds"
        )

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
            "parent": text_at(self.fields, "subagentInfo", "parentComposerId") or None,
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


def _search(db: Connection, chat: str, since: int, mentions: Mentions) -> int | None:
    for row, data in db.execute(f"SELECT rowid, CAST(value AS BLOB) {BUBBLES} AND +rowid > ?2", (chat, since)):
        if data and mentions.found_in(data):
            return None
        since = max(since, row)
    return since


def _batch(db: Connection, chat: str, bookmark: Bookmark) -> tuple[Batch, bool]:
    """The bubbles after the bookmark, and whether the batch filled up before they ran out."""
    found = _Chat(db, chat)
    start = bookmark.position if bookmark == found.bookmark(bookmark.position) else 0
    batch, place, end = Batch(from_start=start == 0), start, len(found.order)
    while place < min(end, start + _BATCH_BUBBLES):
        if bubble := found.bubble(place):
            batch.records.append((place, bubble))
            if not bubble["is_settled"]:
                break
        elif found.stored(place):
            batch.skipped += 1
        elif not found.has_moved_past(place) and not any(map(found.stored, range(place + 1, end))):
            break  # it is listed before it is stored, and some never are
        place += 1
    batch.bookmark = found.bookmark(place)
    is_full = place == start + _BATCH_BUBBLES < end
    if not is_full:
        batch.records.append((end, {"type": "chat", "name": text_at(found.fields, "name"), "is_over": found.is_over}))
    return batch, is_full
