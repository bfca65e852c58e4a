"""Antigravity, app and CLI: `~/.gemini/antigravity*/brain/<id>/.system_generated/logs/transcript_full.jsonl`.

Calls have no ids: their results are the steps that follow, in order. A step is `DONE` even when its tool failed, so
only a result's own words prove an edit or give an exit code.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, Self

from platforms.agents import antigravity_tools as tools
from platforms.agents.prompts import ATTACHMENT, between, derived_id
from platforms.base import Adapter, Agent, Facts, Record, SessionStatus, Stamp, StatusFiles
from platforms.paths.spelling import absolute
from platforms.readers import beside, databases
from platforms.readers.lines import LineReader
from platforms.turns.signals import Delegated, Ended, Notice, Prompt, Reply, Result, Session, Signal, Unknown, Usage
from snapshot.errors import UserError
from snapshot.patterns import lazy

_LOG = re.compile(r"(?:[^/]+/)?\.system_generated/logs/transcript_full\.jsonl")
_INDEX = "conversation_summaries.db"
_INDEX_COLUMNS = ("workspace_uris", "parent_conversation_id", "title")
_BOOKKEEPING = ("CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE", "CHECKPOINT", "KNOWLEDGE_ARTIFACTS")
_MODEL = lazy(r"`Model Selection` from .{1,80}? to ([\w .-]{1,60}?)(?: \(|\.\s|\.?$)")
_TASK_BEGAN = lazy(r"background task with task id: (\S{1,200})")
_TASK_ENDED = lazy(r'content=Task id "([^"]{1,200})" (finished|was cancel+ed)[^\n]*\n')
_SUB_AGENT = lazy(r'"conversationId":\s*"([\w-]+)"')
_MAX_TASKS = 200


@dataclass
class Antigravity(Adapter):
    session: str = ""
    parent: str = ""
    cwd: str = ""
    last_folder: str = ""  # of a command; it stands in for a project that nothing names
    model: str = ""
    asked: list[list[str]] = field(default_factory=list)  # the id and tool of each call that awaits its step
    tasks: dict[str, str] = field(default_factory=dict)  # the call behind each recent background task
    left_running: bool = False  # a command of this turn went to the background
    is_replay: bool = False

    def for_replay(self) -> Self:
        return replace(self, asked=[], is_replay=True)

    def read(self, record: Record) -> Iterator[Signal]:
        kind, text = record["type"], record.get("content") or ""
        if kind == "USER_INPUT":
            yield from self._prompt(record, text)
        elif kind == "PLANNER_RESPONSE":
            yield from self._response(record, text)
        elif kind == "SYSTEM_MESSAGE":
            yield Notice()
            yield from self._finished_tasks(text)
        elif kind == "ERROR_MESSAGE" or record.get("source") == "MODEL":
            yield from self._result(record, text)
        elif kind not in _BOOKKEEPING and record.get("source") != "USER_EXPLICIT":  # the user's own edits and commands
            yield Unknown(kind)

    def _prompt(self, record: Record, text: str) -> Iterator[Signal]:
        yield from self._unanswered()
        if chosen := _MODEL.search(between(text, "USER_SETTINGS_CHANGE")):
            self.model = chosen[1].lower().replace(" ", "-")
        typed = between(text, "USER_REQUEST") if "<USER_REQUEST>" in text else text
        self.left_running = False
        yield Session(self.session, self.parent or None)
        yield Prompt(_step_id(record), typed or ATTACHMENT, record.get("created_at"), self.cwd or self.last_folder)

    def _response(self, record: Record, text: str) -> Iterator[Signal]:
        yield from self._unanswered()
        step, at, calls = _step_id(record), record.get("created_at"), record.get("tool_calls") or []
        if "output_tokens" in record:
            counts = (record.get(name, 0) for name in ("input_tokens", "output_tokens", "cache_read_tokens"))
            yield Usage(step, record.get("model") or self.model, at, *counts)
        if text:
            yield Reply(text, at, may_be_last=not calls)
        for number, logged in enumerate(calls):
            self.asked.append([f"{step}_{number}", logged["name"]])
            call = tools.call(f"{step}_{number}", logged["name"], logged.get("args") or {}, at, self.cwd)
            if call.command is not None:
                self.last_folder = call.cwd
            yield call
        if text and not calls and self.left_running:  # a server never reports back, and must not hold the turn open
            yield Ended()

    def _result(self, record: Record, text: str) -> Iterator[Signal]:
        fitting = [asked for asked in self.asked if tools.could_answer(record["type"], asked[1])]
        # A replay skips the steps between a call and its result, so any call of the response may be the one.
        for call_id, tool in fitting if self.is_replay else fitting[:1]:
            if not self.is_replay:
                self.asked.remove([call_id, tool])
            if tool == "run_command" and record.get("status") == "RUNNING" and (task := _TASK_BEGAN.search(text)):
                self.tasks = dict([*self.tasks.items(), (task[1], call_id)][-_MAX_TASKS:])
                self.left_running = True
                continue
            if tool == "invoke_subagent":
                yield from map(Delegated, _SUB_AGENT.findall(text))
            yield (result := tools.result(call_id, tool, record, text))
            if result.status == "refused":  # the turn then ends without a reply
                yield Reply("", record.get("created_at"), may_be_last=True)

    def _finished_tasks(self, text: str) -> Iterator[Signal]:
        for message in text.split("\n[Message] "):
            if (ended := _TASK_ENDED.search(message)) and (call_id := self.tasks.get(ended[1])):
                report = message[ended.end() :].partition("</SYSTEM_MESSAGE>")[0].rsplit("\nLog: file:", 1)[0]
                yield tools.command_result(call_id, report) if ended[2] == "finished" else Result(call_id, "stopped")

    def _unanswered(self) -> list[Result]:
        """Steps do go missing from a transcript."""
        asked, self.asked = self.asked, []
        return [] if self.is_replay else [Result(call_id, "attempted") for call_id, _ in asked]


def _step_id(record: Record) -> str:
    """A step's index repeats, even within one conversation."""
    return derived_id(record.get("step_index"), record.get("created_at"), record.get("content"))


class _Summary(NamedTuple):
    cwd: str = ""
    parent: str = ""
    title: str = ""


def _summaries(index: Path) -> dict[str, _Summary]:
    """The index is only a cache, which older releases lack, so a transcript is read without it too."""
    with suppress(OSError, UserError):
        return _read_index(str(index), databases.stamp(str(index)))
    return {}


@lru_cache(maxsize=2)  # every conversation asks
def _read_index(path: str, stamp: Stamp) -> dict[str, _Summary]:
    allowed = {"conversation_summaries": ("conversation_id", *_INDEX_COLUMNS)}
    folders, parents, titles = databases.query(path, allowed, lambda db: [_column(db, name) for name in _INDEX_COLUMNS])
    return {
        key: _Summary(_first_folder(uris), parents.get(key, ""), titles.get(key, "")) for key, uris in folders.items()
    }


def _column(db: Connection, name: str) -> dict[str, str]:
    """By conversation. Each is asked for alone, since a release may lack one."""
    rows = databases.rows_if_known(db, f"SELECT conversation_id, {name} FROM conversation_summaries")
    return {key: str(value or "") for key, value in rows}


def _first_folder(uris: str) -> str:
    try:
        return absolute(json.loads(uris)[0])
    except (ValueError, TypeError, LookupError, AttributeError):
        return ""


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    conversation = Path(path).parents[2]
    session, app = conversation.name, conversation.parent.parent
    cwd, parent, _ = _summaries(app / _INDEX).get(session, _Summary())
    if not cwd:
        typed = (line for line in beside.read_lines(app / "history.jsonl") if line.get("conversationId") == session)
        cwd = beside.text_at(next(typed, None), "workspace")
    return {"session": session, "cwd": cwd, "parent": parent}


def _titles(indexes: Sequence[Path]) -> dict[str, SessionStatus]:
    return {key: SessionStatus(title=found.title) for index in indexes for key, found in _summaries(index).items()}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    """Each edition has a folder. The usual ones are watched for even before they exist."""
    usual = [home / ".gemini" / name / "brain" for name in ("antigravity", "antigravity-cli", "antigravity-ide")]
    present = sorted(home.glob(".gemini/antigravity*/brain")) if home.is_absolute() else []
    return list(dict.fromkeys([*usual, *present]))


AGENT = Agent(
    id="antigravity",
    name="Antigravity",
    version=2,
    roots=_roots,
    is_log=lambda path: bool(_LOG.fullmatch(path)),
    depth=3,
    reader=LineReader(),
    adapter=Antigravity,
    facts=_facts,
    resume="agy --conversation",
    status_files=StatusFiles(_INDEX, _titles),
)
