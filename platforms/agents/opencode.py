"""OpenCode 1 and 2, and the fork Kilo Code: sessions in one database. A message comes again whenever it changes."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from platforms.agents import usage
from platforms.agents.opencode_store import SessionReader
from platforms.agents.prompts import ATTACHMENT, derived_id, typed_text
from platforms.agents.tools import failure, texts, tool_call
from platforms.base import Adapter, Agent, Record, configured_folders
from platforms.digest import patches
from platforms.digest.edits import Hunk
from platforms.turns.signals import (
    Call,
    Delegated,
    Ended,
    Notice,
    Outcome,
    Prompt,
    Reply,
    Result,
    Rewound,
    Session,
    Signal,
    Title,
    Unknown,
)

# A `patch` part lists whatever changed on disk during a step, by anyone's hand, so it proves nothing.
_BOOKKEEPING = ("step-start", "step-finish", "patch", "snapshot", "reasoning", "retry", "file", "agent")
_USERS_COMMAND = "The following tool was executed by the user"
_UNNAMED = ("New session - ", "Child session - ")
_GOES_ON = (None, "tool-calls", "unknown")
_SWITCHES = ("agent-switched", "model-switched", "location-switched")
_OTHER_ROLES = ("system", "skill", "shell", "compaction", *_SWITCHES)
_OUTCOMES: dict[str, Outcome] = {"succeeded": "finished", "failed": "failed"}
_MAX_PROMPTS = 100


@dataclass
class OpenCode(Adapter):
    message: str = ""
    told: list[str] = field(default_factory=list)  # those of its parts that are done with
    prompts: list[list[Any]] = field(default_factory=list)  # time and turn
    users_command: str = ""  # the message by which the user ran a command of their own
    busy_until: int = 0
    between_steps: bool = False  # which is when OpenCode 2 hands over a prompt that was typed meanwhile

    def for_replay(self) -> Self:
        return replace(self, told=[])

    def read(self, record: Record) -> Iterator[Signal]:
        if record["id"] != self.message:
            self.message, self.told = record["id"], []
        if record["role"] == "user":
            yield from self._user(record)
        elif record["role"] == "idle":
            self.between_steps = False
            yield Ended(_OUTCOMES.get(record["outcome"], "interrupted"))
        elif record["role"] == "synthetic":
            yield Notice()
        elif record["role"] != "assistant":
            if record["role"] not in _OTHER_ROLES:
                yield Unknown(record["role"])
        elif record.get("summary") is not True and record.get("parentID") != self.users_command:
            yield from _usage(record)
            yield from self._assistant(record)
        if record.get("title") and not record["title"].startswith(_UNNAMED):
            yield Title(record["title"])
        elif record.get("summary") is True:
            yield from _usage(record)

    def _user(self, record: Record) -> Iterator[Signal]:
        parts, at = record["parts"], record["time"]["created"]
        if any(text.startswith(_USERS_COMMAND) for text in texts([part for part in parts if part.get("synthetic")])):
            self.users_command = record["id"]
        elif not self.told and (typed := _typed(parts)):
            # A fork gives its copies new ids but keeps their times.
            turn = record["id"] if record["parent"] else derived_id(at, record["cwd"], typed[0])
            # Undone messages are deleted when the next prompt is sent.
            if undone := [known for known in self.prompts if known[0] > record["follows"]]:
                yield Rewound(since=undone[0][1])
            kept = [known for known in self.prompts[-_MAX_PROMPTS:] if known not in undone]
            self.prompts, self.told = [*kept, [record["created"], turn]], [record["id"]]
            yield Session(record["session"], record["parent"])
            text = "\n".join([*_commands(parts), *typed])
            yield Prompt(turn, text, at, record["cwd"], queued=at < self.busy_until or self.between_steps)
        elif not self.told and any(part.get("synthetic") for part in parts):
            yield Notice()

    def _assistant(self, record: Record) -> Iterator[Signal]:
        completed = record["time"].get("completed")
        for part in (part for part in record["parts"] if part["id"] not in self.told):
            kind = part["type"]
            if kind == "tool":
                yield from self._tool(part, record)
            elif kind != "text" or completed or part.get("is_whole") or part.get("time", {}).get("end"):
                self.told.append(part["id"])
                if kind == "text" and not part.get("synthetic"):
                    yield Reply(part["text"], part.get("time", {}).get("start") or record["created"])
                elif kind not in ("text", *_BOOKKEEPING):
                    yield Unknown(kind)
        self.busy_until = completed or 0
        self.between_steps = "is_v2" in record and record.get("finish") == "tool-calls"
        if error := record.get("error"):
            was_aborted = error.get("name") == "MessageAbortedError" or error.get("type") == "aborted"
            yield Ended("interrupted" if was_aborted else "failed")
        elif completed and record.get("finish") not in _GOES_ON:
            yield Ended()
        elif record.get("finish") and any(_was_rejected(part) for part in record["parts"]):
            yield Ended("interrupted")

    def _tool(self, part: Record, record: Record) -> Iterator[Signal]:
        state = part["state"]
        if state["status"] == "pending":
            return
        call_id, at = f"{record['created']}:{part['callID']}", state.get("time", {}).get("start")
        cwd = record.get("path", {}).get("cwd") or record["cwd"]
        call = tool_call(call_id, part["tool"], state.get("input") or {}, at, cwd)
        yield call
        details = state.get("metadata") or {}
        if part["tool"] in ("task", "subagent") and (child := details.get("sessionId") or details.get("sessionID")):
            yield Delegated(child)
        if state["status"] != "running":
            self.told.append(part["id"])
            yield _result(call, state)


def _usage(record: Record) -> Iterator[Signal]:
    if completed := record["time"].get("completed"):
        # A fork gives its copies new ids but keeps their times.
        key = record["id"] if record["parent"] else derived_id(record["created"], str(completed))
        yield usage.of_opencode(key, record.get("modelID"), completed, record)


def _typed(parts: list[Record]) -> list[str]:
    own = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
    blocks = [*texts(own), *(part["prompt"] for part in own if part["type"] == "subtask")]
    typed = [text for block in blocks if (text := typed_text([_unquoted(block)], ()))]
    return typed or ([ATTACHMENT] if any(part["type"] == "file" for part in own) else [])


def _commands(parts: list[Record]) -> Iterator[str]:
    """A command that runs as a sub-task is logged as its filled-in template, which the user would not recognise."""
    for part in parts:
        if part["type"] == "subtask" and (command := part.get("command")):
            yield ": ".join(filter(None, (f"/{command}", part.get("description"))))


def _unquoted(text: str) -> str:
    """`opencode run` puts quotes round an argument with spaces, and escapes those within it."""
    quoted = text.strip()
    if " " in quoted and quoted[0] == quoted[-1] == '"' and '"' not in quoted[1:-1].replace('\\"', ""):
        return quoted[1:-1].replace('\\"', '"')
    return text


def _result(call: Call, state: Record) -> Result:
    details = state.get("metadata") or {}
    if state["status"] != "completed":
        return failure(call.id, state.get("error", ""))
    if call.tool == "invalid":
        return Result(call.id, "failed")
    if call.command is not None:
        code = details.get("exit")
        return Result(call.id, "stopped" if code is None else "failed" if code else "ok", code, state.get("output", ""))
    result = Result(call.id, "ok", created=not details["exists"] if "exists" in details else None)
    if call.tool == "edit" and call.edits and details.get("diff"):
        result.hunks = _indented(patches.unified("", details["diff"]).hunks or (), state["input"].get("newString", ""))
    return result


def _indented(hunks: Sequence[Hunk], written: str) -> list[Hunk]:
    """A diff may have had its common indent taken off for display. The text that was written still has it."""
    added = {line[1:] for hunk in hunks for line in hunk.lines if line[0] == "+" and line[1:].strip()}
    whole = set(written.split("\n"))
    shown = {line.lstrip(): line for line in added}
    lost = (line.removesuffix(shown[line.lstrip()]) for line in whole if line.lstrip() in shown)
    margin = min((indent for indent in lost if indent.isspace()), key=len, default="") if added - whole else ""
    return [replace(hunk, lines=[_with_margin(line, margin) for line in hunk.lines]) for hunk in hunks]


def _with_margin(line: str, margin: str) -> str:
    return line[0] + margin + line[1:] if line[1:].strip() else line


def _was_rejected(part: Record) -> bool:
    """A plain refusal ends the turn with no reply. One with feedback lets the model go on."""
    error = part.get("state", {}).get("error", "")
    return bool(error.startswith("The user rejected permission") and "feedback" not in error)


def _agent(agent_id: str, name: str, program: str) -> Agent:
    """A fork names its folder, its database and its variable after its own program."""
    database = re.compile(rf"{program}(-[\w.-]+)?\.db")

    def roots(environment: Mapping[str, str], home: Path) -> list[Path]:
        folders = [data / program for data in configured_folders(environment, "XDG_DATA_HOME", home / ".local/share")]
        named = environment.get(f"{program.upper()}_DB")
        return [*folders, folders[0] / os.path.expanduser(named)] if named else folders

    return Agent(
        id=agent_id,
        name=name,
        version=4,
        roots=roots,
        is_log=lambda path: bool(database.fullmatch(path)),
        depth=0,
        reader=SessionReader(),
        adapter=OpenCode,
        resume=f"{program} --session",
    )


AGENT = _agent("opencode", "OpenCode", "opencode")
KILO_CODE = _agent("kilo-code", "Kilo Code", "kilo")
