"""Keys for calls whose ids repeat, as with models that count from zero in each message (`Write:0`, `Write:0`)."""

from zlib import crc32

from platforms.turns.signals import Call

_RANDOM_ID_CHARS = 20
_MOST_IDS = 500


def may_repeat(call_id: str) -> bool:
    """Whether the id is short or ends in a counter. Random ids need not be remembered."""
    return len(call_id) < _RANDOM_ID_CHARS or call_id.rstrip("0123456789")[-1:] in ":_-."


def key_of(call_id: str, call: Call, first_calls: dict[str, int]) -> str:
    """The id for the turn's first call with it, and a longer key for others. A replayed call gets the key it had."""
    checksum = checksum_of(call)
    if len(first_calls) < _MOST_IDS:
        first_calls.setdefault(call_id, checksum)
    return call_id if first_calls.get(call_id) == checksum else f"{call_id}#{checksum:08x}"


def checksum_of(call: Call) -> int:
    return crc32(ascii((call.at, call.tool, call.command, call.reads, [edit.path for edit in call.edits])).encode())


def is_key_of(key: str, call_id: object) -> bool:
    return str(call_id) in (key, key.rpartition("#")[0])
