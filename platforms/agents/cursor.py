"""Cursor's editor: chats in `<app>/User/globalStorage/state.vscdb`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from platforms.agents.cursor_store import PROMPT, RESPONSE, ChatReader, folders_of, nested, tool_state
from platforms.agents.cursor_tools import cursor_call, todo_list
from platforms.agents.prompts import ATTACHMENT, typed_text
from platforms.base import Adapter, Agent, Facts, Record, settings_folders
from platforms.digest import patches
from platforms.readers.beside import text_at
from platforms.turns.signals import (
    Call,
    Delegated,
    Ended,
    Prompt,
    Reply,
    Result,
    Session,
    Signal,
    Title,
    Unknown,
    Usage,
)


@dataclass
class CursorEditor(Adapter):
    cwd: str = ""

    def read(self, record: Record) -> Iterator[Signal]:
        kind, at = record["type"], record.get("createdAt")
        if kind == "chat":
            if record["name"]:
                yield Title(record["name"])
            if record["is_over"]:
                yield Ended()
        elif kind == PROMPT:
            if text := typed_text([record.get("text") or ""], ()) or (ATTACHMENT if record.get("images") else ""):
                yield Session(record["chat"], record["parent"])
                yield Prompt(record["bubbleId"], text, at, self.cwd)
                yield from _usage(record)
        elif kind == RESPONSE:
            yield from self._response(record, at)
        else:
            yield Unknown(f"bubble {kind}")

    def _response(self, bubble: Record, at: object) -> Iterator[Signal]:
        tool = nested(bubble.get("toolFormerData"))
        if bubble["is_settled"]:
            yield from _usage(bubble)
            if bubble.get("text"):
                yield Reply(bubble["text"], at, may_be_last=bubble["is_last"])
        if not tool.get("name"):
            return
        given, returned = nested(tool.get("rawArgs")) | nested(tool.get("params")), nested(tool.get("result"))
        call = cursor_call(bubble["bubbleId"], tool["name"], given, at, self.cwd)
        if "finalTodos" in returned:
            call.todos = todo_list(returned["finalTodos"])
        yield call
        if child := text_at(returned, "agentId"):
            yield Delegated(child)
        if bubble["is_settled"]:
            yield _result(call, tool, returned, bubble.get("texts") or [None, None])


def _usage(bubble: Record) -> Iterator[Usage]:
    """Recent releases count no tokens, and "default" names no model."""
    tokens, model = nested(bubble.get("tokenCount")), text_at(bubble, "modelInfo", "modelName")
    named = None if model in ("", "default") else model
    if named or any(tokens.values()):
        used = tokens.get("inputTokens"), tokens.get("outputTokens")
        yield Usage(bubble["bubbleId"], named, bubble.get("createdAt"), *used)


def _result(call: Call, tool: Record, returned: Record, texts: Sequence[str | None]) -> Result:
    state, is_command = tool_state(tool), call.command is not None
    if tool.get("userDecision") == "rejected" or returned.get("rejected") is True:
        return Result(call.id, "refused")
    if state == "error":
        return Result(call.id, "failed", output=text_at(nested(tool.get("error")), "modelVisibleErrorMessage"))
    if state != "completed":
        return Result(call.id, "stopped" if state == "cancelled" else "attempted")
    if is_command:
        return _command_result(call, returned)
    before, after = texts
    if call.edits and after is not None:
        path = call.edits[0].path
        edit = patches.whole_file(path, after) if before is None else patches.between(path, before, after)
        return Result(call.id, "ok", edits=[] if before == after and before else [edit])
    return Result(call.id, "ok")


def _command_result(call: Call, returned: Record) -> Result:
    """A failed command is "completed" too. The exit code is left out when it is 0, but also when it is not known."""
    output = text_at(returned, "output")
    if code := returned.get("exitCode") or returned.get("exitCodeV2"):
        return Result(call.id, "failed", code, output)
    if returned.get("notInterrupted") and "backgroundShellId" not in returned:
        return Result(call.id, "ok", 0, output)
    return Result(call.id, "attempted", output=output)


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    file, _, chat = path.rpartition("#")
    return {"cwd": folder} if (folder := folders_of(file).of(chat)) else {}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    return [folder / "Cursor/User/globalStorage" for folder in settings_folders(environment, home)]


READER = ChatReader()
AGENT = Agent(
    id="cursor",
    name="Cursor",
    version=2,
    roots=_roots,
    is_log=lambda path: path == "state.vscdb",
    depth=0,
    reader=READER,
    adapter=CursorEditor,
    facts=_facts,
)
