"""The saved endpoints and their keys, in one file of the data folder that only its owner can read."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from knowledge.store.folder import when_free, write_atomically
from knowledge.store.locks import locked
from snapshot.errors import UserError
from snapshot.redact.redactor import redact

ROUTES = {"chat": "/chat/completions", "embeddings": "/embeddings"}


@dataclass(frozen=True)
class Endpoint:
    id: str
    kind: str  # a key of ROUTES; at most one of each kind is active
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    active: bool = True

    @property
    def identity(self) -> str:
        """Names the model for whatever is cached from it."""
        return f"{self.model} at {self.base_url}"

    @property
    def url(self) -> str:
        parts = urlsplit(self.base_url)
        return urlunsplit(parts._replace(path=parts.path + ROUTES[self.kind]))

    def shown(self) -> dict[str, object]:
        """The fields that are safe to show. Never serialise an Endpoint itself, since it holds the key."""
        fields = asdict(self)
        return {"has_key": bool(fields.pop("api_key")), **fields}


class Endpoints:
    """Reads the file at each use. An unreadable file counts as empty, and `problem` says why."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.problem: str | None = None

    def all(self) -> list[Endpoint]:
        try:
            saved, self.problem = self._read(), None
        except UserError as error:
            saved, self.problem = [], error.message
        return saved

    def active(self, kind: str = "chat") -> Endpoint | None:
        return next((one for one in self.all() if one.active and one.kind == kind), None)

    def require(self, endpoint_id: str) -> Endpoint:
        for one in self._read():
            if one.id == endpoint_id:
                return one
        raise UserError("unknown_model", "No saved model has that id.", 404)

    def draft(self, base_url: str, model: str, api_key: str = "", kind: str = "chat", edits: str = "") -> Endpoint:
        """An endpoint to test or save. Without a key it takes one saved for the very same address, never another."""
        base_url, model, api_key = _checked_address(base_url), model.strip(), api_key.strip()
        if not model or not model.isprintable():
            raise UserError("bad_model", "Give the model's name, as the provider spells it.")
        if not (api_key.isascii() and api_key.isprintable()):
            raise UserError("bad_model", "The key holds a line break or a character that is not ASCII. Copy it again.")
        same_address = [one for one in self._read() if one.base_url == base_url]
        same = [one for one in same_address if (one.kind, one.model) == (kind, model)]
        own = self.require(edits) if edits else next(iter(same), None)
        key_sources = [own] if own and own in same_address else same_address  # so that a removed key stays removed
        api_key = api_key or next((one.api_key for one in key_sources if one.api_key), "")
        return Endpoint(own.id if own else os.urandom(6).hex(), kind, base_url, model, api_key)

    def save(self, endpoint: Endpoint) -> None:
        """Add or replace it, and make it the active one of its kind."""

        def change(saved: list[Endpoint]) -> list[Endpoint]:
            by_id = {one.id: replace(one, active=one.active and one.kind != endpoint.kind) for one in saved}
            return list((by_id | {endpoint.id: replace(endpoint, active=True)}).values())

        self._change(change)

    def deactivate(self, endpoint_id: str) -> None:
        self._change(lambda saved: [replace(one, active=one.active and one.id != endpoint_id) for one in saved])

    def remove_key(self, endpoint_id: str) -> None:
        self._change(lambda saved: [replace(one, api_key="") if one.id == endpoint_id else one for one in saved])

    def delete(self, endpoint_id: str) -> None:
        self._change(lambda saved: [one for one in saved if one.id != endpoint_id])

    def _change(self, change: Callable[[list[Endpoint]], list[Endpoint]]) -> None:
        with locked(self._path.with_suffix(".lock")):
            write_atomically(self._path, json.dumps(list(map(asdict, change(self._read()))), indent=2).encode())

    def _read(self) -> list[Endpoint]:
        try:
            return [_from_json(fields) for fields in json.loads(when_free(self._path.read_bytes))]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, TypeError, RecursionError, UserError):
            # The cause is left out, since it could quote a key.
            message = f"Cannot read {self._path}, so no model is in use. Repair or delete it."
            raise UserError("bad_models_file", message, 409) from None


def _from_json(fields: dict[str, str]) -> Endpoint:
    one = Endpoint(**fields)  # type: ignore[arg-type]
    if one.kind not in ROUTES or not all(isinstance(text, str) for text in (one.base_url, one.model, one.api_key)):
        raise TypeError
    return replace(one, base_url=_checked_address(one.base_url))


def _checked_address(given: str) -> str:
    given = given.strip()
    try:
        parts = urlsplit(given)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not (given.isascii() and given.isprintable()) or " " in given:
        raise UserError("bad_model", "The address must look like https://host/v1 or http://127.0.0.1:11434/v1.")
    if "@" in parts.netloc or redact(f"?{parts.query}") != f"?{parts.query}":
        raise UserError("bad_model", "The address holds a credential. Put the key in its own field.")
    path = parts.path.rstrip("/")
    for route in ROUTES.values():
        path = path.removesuffix(route)
    return urlunsplit((parts.scheme, parts.netloc.lower(), path, parts.query, ""))
