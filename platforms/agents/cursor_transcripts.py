"""Cursor's transcripts: `~/.cursor/projects/<folder with dashes>/agent-transcripts/<chat>/<chat>.jsonl`.

They hold no results, so every call is only attempted. They are read only where no database has the chat, as on a
machine that the editor reaches over SSH.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from platforms.agents import cursor, cursor_cli
from platforms.agents.cursor_tools import cursor_call
from platforms.agents.prompts import ATTACHMENT, between, derived_id
from platforms.agents.tools import texts
from platforms.base import Adapter, Agent, Batch, Bookmark, Facts, Record, configured_folders
from platforms.readers.lines import LineReader
from platforms.readers.mentions import Mentions
from platforms.turns.signals import Ended, Outcome, Prompt, Reply, Result, Session, Signal, Unknown
from snapshot.patterns import lazy

_LOG = lazy(r"[^/]+/agent-transcripts/(?:[^/]+/)?[^/]+\.jsonl\Z")
_WORD = lazy(r"[A-Za-z0-9]+")
_OUTCOMES: dict[str, Outcome] = {"error": "failed", "aborted": "interrupted"}


@dataclass
class CursorTranscript(Adapter):
    session: str = ""
    cwd: str = ""
    prompts: int = 0

    def read(self, record: Record) -> Iterator[Signal]:
        kind = record.get("role") or record["type"]
        if kind == "turn_ended":
            yield Ended(_OUTCOMES.get(record["status"], "finished"))
        elif kind == "assistant":
            yield from self._assistant(record["message"]["content"])
        elif kind != "user":
            yield Unknown(kind)
        elif "<user_query>" in (text := "\n".join(texts(record["message"]["content"]))):
            self.prompts += 1
            at = cursor_cli.moment(between(text, "timestamp"))
            yield Session(self.session)
            yield Prompt(
                derived_id(self.session, self.prompts), between(text, "user_query") or ATTACHMENT, at, self.cwd
            )

    def _assistant(self, parts: list[Record]) -> Iterator[Signal]:
        uses = [part for part in parts if part["type"] == "tool_use"]
        if (text := "\n".join(texts(parts)).replace("[REDACTED]", "").strip()) or not uses:
            yield Reply(text, None, may_be_last=not uses)
        for use in uses:
            call = cursor_call(derived_id(use), use["name"], use.get("input") or {}, None, self.cwd)
            yield call
            yield Result(call.id, "attempted")


class TranscriptReader(LineReader):
    """Passes over a chat that is read from a database."""

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        return start if _has_a_database(path) else super().search(path, start, mentions)

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        if not _has_a_database(path):
            yield from super().batches(path, bookmark)


def _project_folder(path: str) -> Path:
    return Path(path[: path.rfind("agent-transcripts")])


def _has_a_database(path: str) -> bool:
    """The editor may write a transcript before the chat's rows, so a database on this machine is enough."""
    chat, own = Path(path).stem, _project_folder(path).parent.parent
    editors = [*cursor.AGENT.roots(os.environ, Path.home()), *cursor.AGENT.roots({}, own.parent)]
    if cursor.READER.has_listed(chat) or any(os.path.isfile(folder / "state.vscdb") for folder in editors):
        return True
    stores = dict.fromkeys([own / "chats", *cursor_cli.AGENT.roots(os.environ, own.parent)])
    return any(os.path.isfile(folder / chat / "store.db") for store in stores for folder in store.glob("*"))


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """The dashes cannot be turned back into a path, so known folders, and those above them, are spelled likewise."""
    words = _WORD.findall(_project_folder(path).name.lower())
    folders = (str(folder) for known in known_folders for folder in (Path(known), *Path(known).parents))
    cwd = next((folder for folder in folders if _WORD.findall(folder.lower()) == words), "")
    return {"session": Path(path).stem, "cwd": "" if not cwd or _has_a_database(path) else cwd}


AGENT = Agent(
    id="cursor-transcripts",
    name="Cursor transcripts",
    version=1,
    roots=lambda environment, home: [
        folder / "projects" for folder in configured_folders(environment, "CURSOR_CONFIG_DIR", home / ".cursor")
    ],
    is_log=lambda path: bool(_LOG.match(path)),
    depth=3,
    reader=TranscriptReader(),
    adapter=CursorTranscript,
    facts=_facts,
)
