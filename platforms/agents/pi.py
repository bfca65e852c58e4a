"""pi: `~/.pi/agent/sessions/<folder>/<time>_<session>.jsonl`, a tree of whole messages."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from platforms.agents import usage
from platforms.agents.branches import TreeAdapter
from platforms.agents.prompts import ATTACHMENT, typed_text
from platforms.agents.tools import closing_code, failure, texts, tool_call
from platforms.base import Agent, Record, configured_folders
from platforms.digest import patches
from platforms.readers.lines import LineReader
from platforms.turns.signals import Call, Ended, Notice, Outcome, Prompt, Reply, Result, Session, Signal, Title, Unknown

_BOOKKEEPING = (
    *("model_change", "thinking_level_change", "compaction", "context_edit", "branch_summary", "usage"),
    *("custom", "label"),
)
_OTHER_ROLES = ("system", "bashExecution", "custom", "hookMessage", "branchSummary", "compactionSummary")
_ENDINGS: dict[str, Outcome] = {"stop": "finished", "length": "finished", "aborted": "interrupted", "error": "failed"}
_EXIT_CODE = re.compile(r"^Command exited with code (-?\d{1,9})$")
_PASTED = re.compile(r'\s*<(file|skill) name="([^"\n]{0,500})"')


@dataclass
class Pi(TreeAdapter):
    cwd: str = ""
    busy_until: float = 0  # a prompt typed before this was queued
    model: object = None
    is_droids: bool = False  # Droid logs its messages in the same shape, but begins otherwise

    def read(self, record: Record) -> Iterator[Signal]:
        kind = record["type"]
        self.is_droids |= kind == "session_start"
        if self.is_droids:
            return
        if kind == "session":
            self.cwd = record["cwd"]
            yield Session(record["id"])
            return
        yield from self.follow(record.get("id"), record.get("parentId"))
        role = record["message"]["role"] if kind == "message" else None
        if role == "user":
            yield from self._user(record, record["message"])
        elif role == "assistant":
            self.model = record["message"].get("model")
            yield usage.of_pi(record, self.model, usage.fields(record["message"].get("usage")))
            yield from self._assistant(record["message"], record["timestamp"])
        elif role == "toolResult":
            self.busy_until = record["message"].get("timestamp", 0)
            yield from self._nested(record["message"], record.get("timestamp"))
            yield _result(record["message"])
        elif used := usage.fields(record.get("usage")):  # of a compaction or a summary
            yield usage.of_pi(record, record.get("model") or self.model, used)
        elif kind == "custom_message":  # an extension's, such as a sub-agent's report
            yield Notice()
        elif kind == "session_info":
            yield Title(record.get("name") or "", by_user=True)
        elif (role or kind) not in (*_OTHER_ROLES, *_BOOKKEEPING):
            yield Unknown(role or kind)

    def _user(self, record: Record, message: Record) -> Iterator[Signal]:
        turn = f"{record.get('id', '')}@{record['timestamp']}"  # the id alone is only eight digits
        text = typed_text(map(_as_typed, texts(message["content"])), ()) or ATTACHMENT
        self.note_prompt(turn, record.get("parentId"))
        queued = message.get("timestamp", self.busy_until) < self.busy_until
        yield Prompt(turn, text, record["timestamp"], self.cwd, queued)

    def _assistant(self, message: Record, at: str) -> Iterator[Signal]:
        ending = _ENDINGS.get(message.get("stopReason", ""))
        calls = [block for block in message["content"] if block["type"] == "toolCall"]
        yield Reply("\n".join(texts(message["content"])), at)
        # A message that was cut off runs none of its calls. After an error, a retry opens the turn again.
        if ending and (ending != "finished" or not calls):
            yield Ended(ending)
            return
        for block in calls:
            yield self._call(block["id"], block, at)

    def _nested(self, message: Record, at: object) -> Iterator[Signal]:
        """The calls that a tool, such as a script, made to other tools. Their output is not logged."""
        for number, logged in enumerate((message.get("nestedCalls") or {}).get("calls") or ()):
            call_id, error = f"{message['toolCallId']}/{number}", logged.get("error") or ""
            yield self._call(call_id, logged, at)
            if logged.get("status") == "error":
                yield failure(call_id, error, closing_code(_EXIT_CODE, error))
            else:
                yield Result(call_id, "ok", 0) if logged.get("status") == "ok" else Result(call_id, "attempted")

    def _call(self, call_id: str, logged: Record, at: object) -> Call:
        given = dict(logged.get("arguments") or {})
        if isinstance(given.get("path"), str):
            given["path"] = given["path"].removeprefix("@")
        return tool_call(call_id, logged["name"], given, at, self.cwd)


def _as_typed(text: str) -> str:
    """`@file` and `/skill:name` paste whole files ahead of the typed words."""
    names, at = [], 0
    while (pasted := _PASTED.match(text, at)) and (end := text.find(f"</{pasted[1]}>", at)) >= 0:
        names.append(f"@{pasted[2]}" if pasted[1] == "file" else f"/skill:{pasted[2]}")
        at = end + len(f"</{pasted[1]}>")
    return " ".join([*names, text[at:].strip()])


def _result(message: Record) -> Result:
    call_id, output = message["toolCallId"], "\n".join(texts(message.get("content")))
    if message["isError"]:
        return failure(call_id, output, closing_code(_EXIT_CODE, output))
    result = Result(call_id, "ok", 0, output)
    if message.get("toolName") == "edit" and (patch := (message.get("details") or {}).get("patch")):
        result.hunks = patches.unified("", patch).hunks
    return result


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    folders = configured_folders(environment, "PI_CODING_AGENT_DIR", home / ".pi/agent")
    flat = configured_folders(environment, "PI_CODING_AGENT_SESSION_DIR", folders[0] / "sessions")
    return list(dict.fromkeys([*flat, *(folder / "sessions" for folder in folders)]))


AGENT = Agent(
    id="pi",
    name="pi",
    version=2,
    roots=_roots,
    is_log=lambda path: path.endswith(".jsonl"),
    depth=1,
    reader=LineReader(),
    adapter=Pi,
    resume="pi --session",
)
