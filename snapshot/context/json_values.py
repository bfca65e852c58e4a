"""`json`: JSON, JSONC or JSON Lines, minified and pruned. What is left is JSON, with "… 12 more" where values were."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple, cast

from snapshot.context.answer import Answer, answer, covered_tokens
from snapshot.context.request import Limits, Request
from snapshot.errors import UserError
from snapshot.redact.credential_values import MARKER
from snapshot.redact.credentials import find_credentials
from snapshot.redact.redactor import redact
from snapshot.text import shorten, well_formed
from snapshot.tokens import cut_to_tokens, estimate_tokens

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_NOT_JSON = re.compile(rf"({_STRING})|{_COMMENT}|,(?=(?:\s|(?>{_COMMENT}))*+[\]}}])")
_SCALAR = re.compile(rf"{_STRING}|[\w.+-]++")
_CHARACTER = re.compile(r"\\u\w{4}|\\.|[^\\]")
_SPACE = re.compile(r"\s*+")
_SMALL_TOKENS = 500  # a value that is minified to this is not pruned
_CHOICES_WIDTH = 300


class _Number(str):
    """A number kept as text, since a float would round it."""


@dataclass(frozen=True, slots=True)
class _Object:
    members: list[tuple[str, object]]  # not a dictionary, which would lose a repeated key


class _Detail(NamedTuple):
    items: int
    keys: int
    depth: int
    characters: int


_WHOLE = _Detail(2**62, 2**62, 100, 2**62)
_PRUNED = (
    _Detail(3, 50, 8, 200),
    _Detail(3, 20, 6, 120),
    _Detail(2, 20, 4, 80),
    _Detail(1, 20, 3, 60),
    _Detail(1, 20, 2, 40),
    _Detail(1, 20, 1, 40),
    _Detail(1, 5, 1, 20),
    _Detail(0, 0, 0, 20),
)


class _Written(NamedTuple):
    text: str
    pruned: bool
    redacted: bool
    uncapped: str  # the text with the usual detail

    @property
    def capped(self) -> bool:
        return self.text != self.uncapped


def run(request: Request, limits: Limits) -> Answer:
    text = request.source()
    plain = _without_comments(text)
    hidden = _redacted(plain)
    value, range_note, next_offset = _follow(_parse(hidden), request.pointer), "", None
    if request.is_ranged:
        total = _length(value)
        wanted = page = request.window(total, "items", limits.max_results)
        # Fewer items tell more than the same number with nothing left inside them.
        while (written := _write(_part(value, page), limits.budget, every_item=True)).capped and len(page) > 1:
            page = page[: min(len(page) // 2, limits.budget)] or page[:1]
        value = _part(value, page)
        range_note, next_offset = (
            f"items {page.start}-{page.stop - 1} of {total}",
            None if page == wanted else page.stop,
        )
    else:
        written = _write(value, limits.budget)
    # Parsing keeps no places, so a part is measured as it would be written whole.
    is_part = request.is_ranged or request.pointer
    original = _Writer(_WHOLE, whole_top=True).write(value) if is_part else text.removesuffix("\n")
    return answer(
        "json",
        covered_tokens(estimate_tokens(original), written.uncapped, written.text),
        written.text,
        notes=(range_note, "pruned, see more with json --pointer /key/0 --offset N --limit N" * written.pruned),
        rest="--max-tokens 0 gives more" * (written.capped and not next_offset),
        next_offset=next_offset,
        held_secrets=hidden != plain or written.redacted,
    )


def _write(value: object, budget: int, *, every_item: bool = False) -> _Written:
    details = [_WHOLE, *_PRUNED] if _is_small(value) else _PRUNED
    uncapped = ""
    for detail in details:
        writer = _Writer(detail, whole_top=every_item and detail.depth > 0)
        plain = well_formed(writer.write(value))
        text = redact(plain)  # again, for what escapes hid
        uncapped = uncapped or text
        if estimate_tokens(text) <= budget:
            break
    return _Written(cut_to_tokens(text, budget), writer.pruned, writer.redacted or text != plain, uncapped)


def _without_comments(text: str) -> str:
    """Comments and trailing commas become spaces, so that an error's line and column stay true."""
    if not re.search(r"/[/*]|,\s*+[\]}]", text):
        return text
    return _NOT_JSON.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


def _redacted(text: str) -> str:
    """Hides credentials while their labels are still beside them, and only inside values, so this is still JSON."""
    spans = sorted(find_credentials(text), reverse=True)

    def hide(scalar: re.Match[str]) -> str:
        start, end = scalar.span()
        while spans and spans[-1][1] <= start:
            spans.pop()
        if not spans or spans[-1][0] >= end:
            return scalar[0]
        if scalar[0][0] != '"':
            return f'"{MARKER}"'
        pieces = ['"']
        for piece in _CHARACTER.finditer(text, start + 1, end - 1):
            while spans and spans[-1][1] <= piece.start():
                spans.pop()
            if not spans or spans[-1][0] >= piece.end():
                pieces.append(piece[0])
            elif pieces[-1] != MARKER:
                pieces.append(MARKER)
        return "".join(pieces) + '"'

    return _SCALAR.sub(hide, text) if spans else text


def _parse(text: str) -> object:
    """Several values in a row, as in JSON Lines, count as an array."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=_Number, parse_float=_Number, parse_constant=_Number, strict=False
    )
    values: list[object] = []
    position = 0
    try:
        while (space := _SPACE.match(text, position)) and (space.end() < len(text) or not values):
            value, position = decoder.raw_decode(text, space.end())
            values.append(value)
            if isinstance(value, _Number | bool | None) and text[position : position + 1].strip():
                raise json.JSONDecodeError("Extra data", text, position)  # or 2024-01-02 would be five numbers
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UserError("bad_json", f"This is not JSON: {error.msg.removesuffix(' at')} at {place}.") from error
    except RecursionError as error:
        raise UserError("bad_json", "This JSON is nested too deeply to be read.") from error
    return values[0] if len(values) == 1 else values


def _follow(value: object, pointer: str) -> object:
    """The value that a JSON Pointer (RFC 6901) names."""
    if pointer and not pointer.startswith("/"):
        raise UserError("bad_pointer", f"A pointer starts with a slash, as /users/0/name does; {pointer} does not.")
    for step in pointer.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and re.fullmatch(r"[0-9]{1,12}", key) and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, _Object) and key in (members := dict(value.members)):
            value = members[key]
        else:
            cause = f"there is no '{key}'{_choices(value)}"
            raise UserError("bad_pointer", f"The pointer {pointer} leads nowhere: {cause}.", 404)
    return value


def _choices(value: object) -> str:
    """What a pointer could name instead, so that the next try needs no reading of the whole."""
    if isinstance(value, _Object) and value.members:
        keys = redact(", ".join(key for key, _ in value.members))
        return f" among {shorten(keys, _CHOICES_WIDTH)}"
    return f" in an array of {len(value)}" if isinstance(value, list) else ""


def _length(value: object) -> int:
    if not isinstance(value, list | _Object):
        raise UserError("bad_range", "An offset or a limit needs an array or an object.")
    return len(value if isinstance(value, list) else value.members)


def _part(value: object, wanted: range) -> object:
    part = slice(wanted.start - 1, wanted.stop - 1)
    return _Object(value.members[part]) if isinstance(value, _Object) else cast(list[object], value)[part]


def _is_small(value: object) -> bool:
    pending = [value]
    for _ in range(_SMALL_TOKENS):  # each value costs a token or so, which spares writing a large one out
        if not pending:
            return estimate_tokens(_Writer(_WHOLE).write(value)) <= _SMALL_TOKENS
        inner = pending.pop()
        if isinstance(inner, list | _Object):
            pending += inner if isinstance(inner, list) else (member for _, member in inner.members)
    return False


class _Writer:
    def __init__(self, detail: _Detail, *, whole_top: bool = False) -> None:
        self._detail, self._whole_top = detail, whole_top
        self.pruned = self.redacted = False

    def write(self, value: object, depth: int = 0) -> str:
        if isinstance(value, list):
            count = self._room(self._detail.items, len(value), depth)
            items = [self.write(item, depth + 1) for item in value[:count]]
            return "[" + ",".join(items + [f'"… {len(value) - count} more"'] * (count < len(value))) + "]"
        if isinstance(value, _Object):
            total = len(value.members)
            count = self._room(self._detail.keys, total, depth)
            members = [f"{self._string(key)}:{self.write(item, depth + 1)}" for key, item in value.members[:count]]
            return "{" + ",".join(members + [f'"…":"{total - count} more"'] * (count < total)) + "}"
        if isinstance(value, _Number):
            return value
        if isinstance(value, str):  # one that was asked for by itself is cut only by the cap
            return self._string(value, whole=depth == 0 and self._detail.depth > 1)
        return json.dumps(value)

    def _room(self, most: int, total: int, depth: int) -> int:
        if depth == 0 and self._whole_top:
            return total
        count = 0 if depth >= self._detail.depth else total if total <= most + 1 else most
        self.pruned |= count < total
        return count

    def _string(self, text: str, *, whole: bool = False) -> str:
        most = self._detail.characters
        if len(text) > most + 20 and not whole:
            hidden = redact(text)
            self.pruned, self.redacted = True, self.redacted or hidden != text
            text = f"{hidden[:most]}… {len(text)} characters"
        return json.dumps(text, ensure_ascii=False)
