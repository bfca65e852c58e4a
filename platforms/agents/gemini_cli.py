"""Gemini CLI: chats in `~/.gemini/tmp/<project>/chats`. A message is written again, whole, each time it changes.

A compression opens the chat anew, and writes its summary and the messages that it keeps under new ids. Only the
`$patch` that removes the originals shows them to be copies, so until then a prompt is only tentative.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from platforms.agents import usage
from platforms.agents.gemini_tools import ASIDES, tool_result, typed
from platforms.agents.tools import texts, tool_call
from platforms.base import Adapter, Agent, Facts, Record, configured_folders
from platforms.readers import beside
from platforms.readers.documents import DocumentReader
from platforms.turns.signals import (
    Aside,
    Delegated,
    Ended,
    Prompt,
    Reply,
    Resumed,
    Rewound,
    Session,
    Signal,
    Title,
    Unknown,
    Waiting,
)

_LOG = re.compile(r"(?:[^/]+/)?chats/(?:[^/]+/)?[^/]+\.jsonl?")
_FINAL = ("success", "error", "cancelled")
_CUT_SHORT = "[The previous response was interrupted"
_MAX_REMEMBERED = 100


@dataclass
class GeminiCli(Adapter):
    cwd: str = ""
    parent: str = ""
    prompts: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # recent prompts and messages of the model, in order
    settled: list[str] = field(default_factory=list)  # recent calls whose results have been told
    answered: bool = False  # the model's latest message asked for no tool
    reopened: bool = False  # what follows may be copies

    def for_replay(self) -> Self:
        return replace(self, messages=[], settled=[])

    def read(self, record: Record) -> Iterator[Signal]:
        kind = record.get("type")
        if kind == "gemini":
            yield from self._model(record)
        elif kind == "user":
            yield from self._user(record)
        elif kind in ("info", "error", "warning"):
            yield from self._notice(record)
        elif "$set" in record:
            self.reopened |= "sessionId" in record["$set"]
            if summary := record["$set"].get("summary"):
                yield Title(summary)
        elif "$patch" in record:  # it restates messages, and holds no new call
            if self.reopened and record["$patch"].get("removeIds"):
                yield Aside()
            self.reopened = False
        elif "$rewindTo" in record:
            yield from self._rewind(record["$rewindTo"])
        elif kind is None and "sessionId" in record:
            self.cwd = self.cwd or next(iter(record.get("directories", ())), "")
            yield Session(record["sessionId"], self.parent or ("" if record.get("kind") == "subagent" else None))
        else:
            yield Unknown(kind or next(iter(record), "empty"))

    def _user(self, record: Record) -> Iterator[Signal]:
        openings = [text.lstrip() for text in texts(record["content"])]
        if self.messages and any(text.startswith("<session_context>") for text in openings):
            self.reopened = True  # the whole history follows again
        if any(text.startswith(ASIDES) for text in openings):
            yield Aside()
        elif record["id"] not in self.prompts and (text := typed(record.get("displayContent") or record["content"])):
            self.prompts = [*self.prompts[-_MAX_REMEMBERED:], record["id"]]
            self._note(record["id"])
            self.answered &= self.reopened
            yield Prompt(record["id"], text, record.get("timestamp"), self.cwd, tentative=self.reopened)

    def _model(self, record: Record) -> Iterator[Signal]:
        at, calls = record.get("timestamp"), record.get("toolCalls") or []
        if isinstance(record.get("content"), list) and not calls and "model" not in record:  # Gemini CLI made it up
            if not self.reopened and "".join(texts(record["content"])).startswith(_CUT_SHORT):
                yield Ended("interrupted")
            return
        self.reopened = False
        if record["id"] not in self.messages or record["id"] == self.messages[-1]:
            yield usage.of_gemini_cli(record)
        if record["id"] not in self.messages or (not calls and record["id"] == self.messages[-1]):
            # The first copy of a message that calls a tool looks like a last reply. The second follows at once.
            yield Reply("".join(texts(record.get("content"))), at, may_be_last=not calls)
        self._note(record["id"])
        if record["id"] == self.messages[-1]:
            self.answered = not calls
        for logged in (logged for logged in calls if logged["id"] not in self.settled):
            call = tool_call(logged["id"], logged["name"], logged.get("args") or {}, at, self.cwd)
            yield call
            if logged.get("agentId"):
                yield Delegated(logged["agentId"])
            if not call.waiting:
                is_asking = logged["status"] == "awaiting_approval"
                yield Waiting(call.id, "approval", call.tool) if is_asking else Resumed(call.id)
            if logged["status"] in _FINAL:
                self.settled = [*self.settled[-_MAX_REMEMBERED:], call.id]
                path, display = call.edits[0].path if call.edits else "", logged.get("resultDisplay")
                yield tool_result(call.id, call.tool, logged["status"], _response(logged), display, path)

    def _notice(self, record: Record) -> Iterator[Signal]:
        notice = "".join(texts(record.get("content")))
        if notice.startswith("Request cancelled"):
            yield Ended("interrupted")
        elif notice.startswith("[API Error") and not self.answered:
            yield Reply("", record.get("timestamp"))  # which takes up a turn that its rewind has just ended
            yield Ended("failed")

    def _note(self, message: str) -> None:
        if message not in self.messages:
            self.messages = [*self.messages[-_MAX_REMEMBERED:], message]

    def _rewind(self, message: str) -> Iterator[Signal]:
        """A rewind drops this message and all later ones. A turn is undone if its prompt is among them.

        Gemini CLI also takes a turn back by itself, when its request is cancelled or fails.
        """
        dropped = self.messages[self.messages.index(message) :] if message in self.messages else [message]
        if undone := next((prompt for prompt in dropped if prompt in self.prompts), None):
            yield Ended("finished" if self.answered else "interrupted")
            yield Rewound(since=undone)


def _response(call: Record) -> Record:
    parts = call.get("result") or []
    answers = [part["functionResponse"] for part in ([parts] if isinstance(parts, dict) else parts) if _answers(part)]
    return answers[0].get("response") or {} if answers else {}


def _answers(part: object) -> bool:
    return isinstance(part, dict) and "functionResponse" in part


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """Releases that name a project's folder by a hash leave no `.project_root`."""
    folder = Path(path).parent
    parent, project = ("", folder.parent) if folder.name == "chats" else (folder.name, folder.parent.parent)
    cwd = beside.read_text(project / ".project_root")
    if not cwd:
        slugs = beside.read_json(project.parent.parent / "projects.json").get("projects")
        slugs = slugs if isinstance(slugs, dict) else {}
        cwd = next((root for root, slug in slugs.items() if slug == project.name), "")
        cwd = cwd or beside.folder_with_hash("sha256", project.name, [*known_folders, *slugs])
    return {"cwd": cwd, "parent": parent}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    """Under the macOS sandbox it keeps its chats in `.cache`."""
    homes = configured_folders(environment, "GEMINI_CLI_HOME", home)
    return [folder / way for folder in homes for way in (".gemini/tmp", ".cache/.gemini/tmp")]


AGENT = Agent(
    id="gemini-cli",
    name="Gemini CLI",
    version=1,
    roots=_roots,
    is_log=lambda path: bool(_LOG.fullmatch(path)),
    depth=3,
    reader=DocumentReader("messages"),
    adapter=GeminiCli,
    facts=_facts,
    resume="gemini --resume",
)
