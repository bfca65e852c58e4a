"""Goose: `~/.local/share/goose/sessions/sessions.db`, one SQLite database for all projects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from platforms.agents import usage
from platforms.agents.goose_store import MessageReader
from platforms.agents.prompts import derived_id
from platforms.agents.tools import failure, prompt_text, texts, tool_call
from platforms.base import Adapter, Agent, Record, configured_folders
from platforms.digest import patches
from platforms.digest.edits import Edit
from platforms.readers.beside import text_at
from platforms.turns.signals import Call, Prompt, Reply, Result, Session, Signal, Title, Unknown, Usage

_SPOKEN = ("text", "image")
_BOOKKEEPING = (
    *("thinking", "redactedThinking", "reasoning", "systemNotification"),
    *("actionRequired", "toolConfirmationRequest", "frontendToolRequest"),
)
_OWN_PREFIXES = ("developer", "todo")
_EDITOR_COMMANDS = {"view": "read", "write": "write", "str_replace": "edit"}
_UNNAMED = ("CLI Session", "New Chat")
_DECLINED = "The user has declined to run this tool"
_SKIPPED = "Let the user know the tool call was skipped"  # as every call is in chat mode


@dataclass
class Goose(Adapter):
    cwd: str = ""
    model: str = ""

    def read(self, record: Record) -> Iterator[Signal]:
        if "session" in record:
            self.cwd, self.model = text_at(record, "cwd"), record["model"]
            yield Session(record["session"], record["parent"])
            if record["title"] and record["title"] not in _UNNAMED:
                yield Title(record["title"], bool(record["by_user"]))
        elif "ledger_of" in record:
            yield usage.of_goose(derived_id(record["ledger_of"], record["id"], record["created_timestamp"]), record)
        elif record["metadata"].get("userVisible", True):  # the rest are summaries and nudges for the model
            yield from self._message(record, record["content"], record["at"])

    def _message(self, message: Record, items: list[Record], at: object) -> Iterator[Signal]:
        spoken, kinds = [item for item in items if item["type"] in _SPOKEN], {item["type"] for item in items}
        if message["role"] == "assistant" and (spoken or "toolRequest" in kinds):
            yield Usage(derived_id(message["id"], at), self.model, at)  # names the model where there is no ledger
            yield Reply("\n".join(texts(spoken)), at, may_be_last="toolRequest" not in kinds)
        elif spoken and "toolResponse" not in kinds and (text := prompt_text(spoken)):
            turn = message["id"] or derived_id(at, self.cwd, text)
            yield Prompt(turn, text, at, self.cwd, tentative=text.startswith("/"))
        for item in items:
            if item["type"] == "toolRequest":
                if asked := item["toolCall"].get("value"):  # missing if the model's request could not be parsed
                    yield _call(item["id"], asked["name"], asked.get("arguments") or {}, at, self.cwd)
            elif item["type"] == "toolResponse":
                yield _result(item["id"], item["toolResult"])
            elif item["type"] not in (*_SPOKEN, *_BOOKKEEPING):
                yield Unknown(item["type"])


def _call(call_id: str, tool: str, given: Record, at: object, cwd: str) -> Call:
    extension, _, name = tool.partition("__")
    name, path = name if extension in _OWN_PREFIXES else tool, text_at(given, "path")
    if name == "text_editor":  # the one file tool of older releases
        name = _EDITOR_COMMANDS.get(text_at(given, "command"), name)
    if name == "todo_write":
        given = {"todos": given.get("content")}
    elif name == "edit" and "before" in given:
        given = {"path": path, "old": given["before"], "new": given.get("after")}
    call = tool_call(call_id, name, given, at, cwd)
    call.tool = tool
    if name == "edit" and (diff := text_at(given, "diff")):
        call.edits = patches.unified_files(diff)
    elif name == "text_editor" and path:
        call.edits = [Edit(path, "modified")]
    return call


def _result(call_id: str, logged: Record) -> Result:
    """`status` only says that the tool answered. Whether it worked is in the answer."""
    if logged["status"] != "success":
        return failure(call_id, text_at(logged, "error") or text_at(logged, "error", "message"))
    answer = logged["value"] if isinstance(logged["value"], dict) else {"content": logged["value"]}
    output = "\n".join(dict.fromkeys(texts(answer.get("content"))))  # it may be given once for each audience
    code = usage.fields(answer.get("structuredContent")).get("exit_code")
    if code is None and output.startswith((_DECLINED, _SKIPPED)):
        return Result(call_id, "refused")
    if code or answer.get("isError"):
        return failure(call_id, output, code or None)
    return Result(call_id, "ok", code, output, created={"Created": True, "Wrote": False}.get(output.partition(" ")[0]))


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    if environment.get("GOOSE_PATH_ROOT", "").strip():
        return [root / "data/sessions" for root in configured_folders(environment, "GOOSE_PATH_ROOT", home)]
    shared = configured_folders(environment, "XDG_DATA_HOME", home / ".local/share")
    roaming = configured_folders(environment, "APPDATA", home / "AppData/Roaming")
    return [*(data / "goose/sessions" for data in shared), *(data / "Block/goose/data/sessions" for data in roaming)]


AGENT = Agent(
    id="goose",
    name="Goose",
    version=1,
    roots=_roots,
    is_log=lambda path: path == "sessions.db",
    depth=0,
    reader=MessageReader(),
    adapter=Goose,
    resume="goose session --resume --session-id",
)
