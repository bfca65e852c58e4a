"""The request that a handler receives, and the kinds of answer that it can return."""

import dataclasses
import json
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.history.checkouts import file_in_any_checkout
from knowledge.store.settings import Settings
from snapshot.errors import UserError
from snapshot.paths import SafePath, real_path
from snapshot.text import well_formed

if TYPE_CHECKING:  # commands use `to_json` too, and some must start quickly
    from knowledge.history.timeline import Timeline
    from knowledge.pipeline.observer import Observer


@dataclass
class Request:
    """The query of a GET or the JSON body of a POST. A parameter without a default is required."""

    observer: "Observer"
    parameters: Mapping[str, object]

    @cached_property
    def project(self) -> str:
        """The tracked project that the request names. It may be left out while only one is tracked."""
        tracked = self.observer.projects()
        given = self.text("project", tracked[0] if len(tracked) == 1 else None)
        if given in tracked:
            return given
        if Path(given).is_absolute() and (real := str(real_path(given))) in tracked:
            return real
        raise UserError("unknown_project", f"{given} is not a tracked project.", 404)

    @property
    def timeline(self) -> "Timeline":
        from knowledge.history.timeline import Timeline

        return Timeline(self.observer.store, self.project)

    @property
    def settings(self) -> Settings:
        return self.observer.store.settings

    def file(self, name: str = "file") -> SafePath:
        return file_in_any_checkout(self.observer.store, self.project, self.text(name))

    def text(self, name: str, default: str | None = None, longest: int = 10_000) -> str:
        value = self._value(name, default)
        if not isinstance(value, str) or len(value) > longest:
            raise _bad(name, f"must be text of at most {longest} characters")
        return well_formed(value)

    def choice(self, name: str, choices: Sequence[str], default: str | None = None) -> str:
        value = self.text(name, default)
        if value not in choices:
            raise _bad(name, f"must be one of {', '.join(filter(None, choices))}")
        return value

    def integer(self, name: str, default: int | None = None, lowest: int = 0, highest: int = 2**53) -> int:
        value = self._value(name, default)
        if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 20:
            value = int(value)
        if type(value) is not int or not lowest <= value <= highest:
            limit = f"from {lowest} to {highest}" if highest < 2**53 else f"of at least {lowest}"
            raise _bad(name, f"must be a whole number {limit}")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        value = self._value(name, default)
        if value not in (True, False, "true", "false", "1", "0"):
            raise _bad(name, "must be true or false")
        return value in (True, "true", "1")

    def _value(self, name: str, default: object) -> object:
        value = self.parameters.get(name)
        if value is None and default is None:
            raise _bad(name, "is missing")
        return default if value is None else value


@dataclass(frozen=True)
class Document:
    """An answer that is not JSON. With a `filename`, the browser saves it."""

    content_type: str
    body: bytes
    filename: str | None = None


@dataclass(frozen=True)
class Stream:
    """Server-sent events, written until the client leaves."""

    chunks: Generator[bytes, None, None]


# Anything else that a handler returns is sent as JSON, dataclasses included.
Handler = Callable[[Request], object]


def to_json(value: object) -> bytes:
    return json.dumps(value, default=fields_of, separators=(",", ":")).encode()


def fields_of(value: object) -> dict[str, object]:
    if not dataclasses.is_dataclass(value):
        raise TypeError(f"{type(value).__name__} cannot be sent as JSON")
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _bad(name: str, complaint: str) -> UserError:
    return UserError("bad_parameter", f"The parameter '{name}' {complaint}.")
