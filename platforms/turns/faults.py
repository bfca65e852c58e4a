"""Tells a log record of the wrong shape from a bug of ours, once reading it has raised.

Adapters hand logged values on unchecked. Their types are examined only after a failure, so sound logs pay nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from types import UnionType

from platforms.digest.edits import Edit, Hunk
from platforms.turns.signals import (
    Call,
    Delegated,
    Prompt,
    Reply,
    Result,
    Rewound,
    Session,
    Signal,
    Steering,
    Title,
    Unknown,
    Usage,
    Waiting,
)


@dataclass(slots=True)
class Faults:
    """What went wrong in one stretch of a log."""

    misshapen: int = 0
    bug: Exception | None = None  # the first one; its message may quote source

    def note(self, error: Exception, *inputs: Signal | Edit) -> None:
        """The error is ours unless the failed code was given a value of the wrong type."""
        if all(map(is_well_typed, inputs)):
            self.bug = self.bug or error
        else:
            self.misshapen += 1


def is_well_typed(value: object) -> bool:
    """Whether the fields that come from a log have the types that their class declares."""
    match value:
        case Call():
            texts = _are(str, [value.tool, value.cwd]) and _are(str, value.reads) and _are(str | None, [value.command])
            return texts and _are(str | int, [value.id]) and all(map(is_well_typed, value.edits))
        case Result():
            plain = _are(str | int, [value.id]) and _are(str, [value.output]) and _are(int | None, [value.exit_code])
            return plain and all(map(is_well_typed, [*(value.edits or ()), *(value.hunks or ()), *value.seen_edits]))
        case Edit():
            texts = _are(str, [value.path]) and _are(str | None, [value.before, value.moved_from])
            return texts and all(map(is_well_typed, value.hunks or ()))
        case Hunk():
            texts = _are(str, value.lines) and _are(str, [value.heading])
            return texts and _are(int | None, [value.old_start, value.new_start])
        case Prompt():
            return _are(str | int, [value.id]) and _are(str, [value.text, value.cwd])
        case Session():
            return _are(str | int, [value.id]) and _are(str | int | None, [value.parent])
        case Reply() | Steering() | Title() | Waiting():
            return isinstance(value.text, str)
        case Delegated():
            return isinstance(value.session, str | int)
        case Usage():
            return isinstance(value.id, str | int)
        case Rewound():
            return isinstance(value.count, int)
        case Unknown():
            return isinstance(value.type, str)
    return True


def _are(expected: type | UnionType, values: object) -> bool:
    return isinstance(values, Sequence) and all(isinstance(value, expected) for value in values)
