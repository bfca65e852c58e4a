"""The user's settings: one table of names and limits, kept in a JSON file that may also be edited by hand."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knowledge.store.folder import when_free, write_atomically
from knowledge.store.locks import locked
from snapshot.errors import UserError
from snapshot.text import decode


@dataclass(frozen=True)
class Setting:
    """A value must have the type of `default`; a list holds strings."""

    default: bool | int | float | str | list[str]
    between: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def complaint(self, value: object) -> str | None:
        kind = type(self.default)
        fits = type(value) is kind or (kind is float and type(value) is int)
        if not fits or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
            return f"must be {_KIND_NAMES[kind]}"
        if self.between and isinstance(value, int | float) and not self.between[0] <= value <= self.between[1]:
            return f"must be between {self.between[0]} and {self.between[1]}"
        if self.choices and value not in self.choices:
            return f"must be one of {', '.join(self.choices)}"
        return None


_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list of text"}

SETTINGS: dict[str, Setting] = {
    "language": Setting("auto", choices=("auto", "en", "zh")),
    "editor": Setting("vscode", choices=("vscode", "cursor", "windsurf", "zed", "idea", "pycharm", "none")),
    "allowed_hosts": Setting([]),
    "log_folders": Setting([]),
    "discovery_scope": Setting(""),
    "map.exclude": Setting([]),
    "context.enabled": Setting(True),
    "context.mode": Setting("auto", choices=("auto", "slim", "outline", "raw")),
    "context.max_tokens": Setting(4000, between=(0, 10_000_000)),
    "context.max_results": Setting(50, between=(1, 100_000)),
    "context.persist_metrics": Setting(False),
    "memory.token_budget": Setting(4096, between=(1, 1_000_000)),
    "memory.compression": Setting(True),
    "memory.compression_ratio": Setting(0.5, between=(0.05, 1)),
    "memory.historian": Setting(True),
    "memory.historian_model": Setting(""),
    "memory.vector_threshold": Setting(0.3, between=(0, 1)),
    "model.paused": Setting(False),
    "model.daily_calls": Setting(200, between=(0, 100_000)),
}


class Settings:
    """Reads follow the file. A bad value falls back to its default, and `problem` says which and why."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None
        self._lock = threading.Lock()  # or a slow reader could leave old values under a new stamp
        self._stamp: tuple[int, int, int] | None = None
        self._values: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        with self._lock:
            self._refresh()
            return self._values.get(name, SETTINGS[name].default)

    def all(self) -> dict[str, Any]:
        return {name: self[name] for name in SETTINGS}

    def update(self, changes: Mapping[str, object]) -> None:
        """Change all of them or none. Names that this version does not know stay in the file."""
        for name, value in changes.items():
            complaint = SETTINGS[name].complaint(value) if name in SETTINGS else "is not a setting"
            if complaint:
                raise UserError("bad_setting", f"{name} {complaint}.")
        with locked(self.path.with_suffix(".lock")):
            text = json.dumps({**self._read(), **changes}, indent=2, ensure_ascii=False)
            write_atomically(self.path, f"{text}\n".encode(errors="replace"))
        with self._lock:
            self._stamp = None  # within one tick of the clock, the new file may have an earlier one's stamp

    def _refresh(self) -> None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError, PermissionError):  # a sandbox may hide the data folder
            self._stamp, self._values, self.problem = None, {}, None
            return
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp == self._stamp:
            return
        try:
            written = {name: value for name, value in _flattened(self._read()).items() if name in SETTINGS}
        except UserError as error:
            self.problem = error.message
        else:
            bad = {name: why for name, value in written.items() if (why := SETTINGS[name].complaint(value))}
            self._values = {name: value for name, value in written.items() if name not in bad}
            self.problem = "; ".join(f"In {self.path}, {name} {why}" for name, why in bad.items()) or None
        self._stamp = stamp

    def _read(self) -> dict[str, Any]:
        try:
            text = decode(when_free(self.path.read_bytes))
            values = None if text is None else json.loads(text.strip() or "{}")
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, RecursionError) as error:
            raise UserError("bad_settings_file", f"Cannot read {self.path}: {error}.", 409) from error
        if not isinstance(values, dict):
            raise UserError("bad_settings_file", f"{self.path} must hold one JSON object.", 409)
        return values


def _flattened(values: dict[str, Any]) -> dict[str, Any]:
    """People also write `{"context": {"mode": …}}`. A dotted name, which is what `update` writes, counts first."""
    groups = {group: inner for group, inner in values.items() if isinstance(inner, dict)}
    return {f"{group}.{name}": value for group, inner in groups.items() for name, value in inner.items()} | values
