"""Finds the whole records on a line that a crash, or two writers at once, left with more than one thing on it."""

import json
import re
from collections.abc import Iterator

Span = tuple[int, int]

_BETWEEN_ZEROS = re.compile(r"[^\0]+")
_BLANK = re.compile(r"(?:\s|\xef\xbb\xbf)*+", re.ASCII)
# A brace or a string, in text that is reversed, so that a backslash follows the quote that it escapes.
_REVERSED_TOKEN = re.compile(r'[{}]|"(?:[^"]++|"(?=\\))*+"?')
_KEY = re.compile(r'[{,] ?"([\w$]+)":')
_HEAD_CHARS = 200
_decode = json.JSONDecoder().raw_decode


def whole_records(line: bytes) -> list[Span]:
    """Where each whole JSON object starts and ends, in order."""
    spans: list[Span] = []
    for piece in _BETWEEN_ZEROS.finditer(line.decode("latin-1")):  # in which a character is a byte
        leading = list(_leading(piece[0]))
        trailing = list(_trailing(piece[0], leading[-1][1] if leading else 0))
        spans += [(piece.start() + start, piece.start() + end) for start, end in leading + trailing[::-1]]
    return spans


def _leading(text: str) -> Iterator[Span]:
    end: int | None = 0
    while end is not None and (blank := _BLANK.match(text, end)):
        if end := _end_of_object(text, blank.end()):
            yield blank.end(), end


def _trailing(text: str, torn_at: int) -> Iterator[Span]:
    """The records that follow a torn one, the last first."""
    text = text.rstrip()
    if len(text) <= torn_at or not text.endswith("}"):
        return
    depth, end = 0, len(text)
    for token in _REVERSED_TOKEN.finditer(text[:torn_at:-1]):
        depth += (token[0] == "}") - (token[0] == "{")
        if depth <= 0:
            start = len(text) - token.end()
            if _end_of_object(text, start) != end or _is_part_of_torn(text, torn_at, start):
                return
            yield start, end
            end = start


def _is_part_of_torn(text: str, torn_at: int, start: int) -> bool:
    """A record may be torn just after an inner object. Where one could stand, a record must open as the torn one."""
    if not text[max(torn_at, start - 2) : start].rstrip().endswith((":", ",", "[")):
        return False
    keys = _KEY.findall(text, torn_at, min(start, torn_at + _HEAD_CHARS))[:2]
    return _KEY.findall(text, start, start + _HEAD_CHARS)[: len(keys)] != keys


def _end_of_object(text: str, start: int) -> int | None:
    try:
        return _decode(text, start)[1] if text.startswith('{"', start) else None
    except (ValueError, RecursionError):
        return None
