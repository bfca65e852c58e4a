"""Cursor's command line: `~/.cursor/chats/<md5 of the working folder>/<chat>/store.db`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

from platforms.agents.cursor_cli_store import BlobReader
from platforms.agents.cursor_tools import cursor_call, todo_list
from platforms.agents.prompts import ATTACHMENT, between, derived_id
from platforms.agents.tools import failure, texts
from platforms.base import Adapter, Agent, Facts, Record, configured_folders
from platforms.digest import patches
from platforms.readers.beside import folder_with_hash, text_at
from platforms.turns.signals import Delegated, Prompt, Reply, Result, Session, Signal, Title, Unknown, Usage
from snapshot.patterns import lazy

_WORKSPACE = lazy(r"(?m)^Workspace Path: (.+)")
_TIME = lazy(r"(\w{3})\w* (\d\d?), (\d{4}),? (\d\d?):(\d\d)\s([AP])M \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EXIT_CODE = lazy(r"Exit code: (-?\d{1,10})\b")
_UNNAMED = "New Agent"


@dataclass
class CursorCli(Adapter):
    session: str = ""
    cwd: str = ""
    turn: str = ""
    asked: str = ""  # a hash of the last prompt, with its minute
    repeats: int = 0  # how often that prompt was sent again at once

    def read(self, record: Record) -> Iterator[Signal]:
        role = record["role"]
        if role == "user":
            yield from self._user(record)
        elif role == "assistant":
            yield from self._assistant(record["content"])
        elif role == "tool":
            outcome = record.get("providerOptions", {}).get("cursor", {}).get("highLevelToolCallResult", {})
            for part in record["content"]:
                yield from _result(part, outcome.get("output"))
        elif role == "chat" and record["name"] not in ("", _UNNAMED):
            yield Title(record["name"])
        elif role not in ("chat", "system"):
            yield Unknown(role)

    def _user(self, record: Record) -> Iterator[Signal]:
        text = "\n".join(texts(record["content"]))
        context, is_prompt, rest = text.partition("<user_query>")
        if context.startswith("<user_info>") and (workspace := _WORKSPACE.search(between(context, "user_info"))):
            self.cwd = workspace[1].strip()
        if not is_prompt or record.get("providerOptions", {}).get("cursor", {}).get("isSummary"):
            return
        typed, written_at = rest.rsplit("</user_query>", 1)[0].strip(), between(context, "timestamp")
        asked = derived_id(self.session, written_at, typed)
        self.asked, self.repeats = asked, self.repeats + 1 if asked == self.asked else 0
        request = text_at(record, "providerOptions", "cursor", "requestId")
        self.turn = derived_id(request, typed) if request else derived_id(asked, self.repeats)
        yield Session(self.session)
        yield Prompt(self.turn, typed or ATTACHMENT, moment(written_at), self.cwd)

    def _assistant(self, content: list[Record] | str) -> Iterator[Signal]:
        parts = content if isinstance(content, list) else []
        calls = [part for part in parts if part["type"] == "tool-call"]
        for part in parts:
            if model := text_at(part, "providerOptions", "cursor", "modelName"):
                yield Usage(derived_id(self.turn, model), model, None)
        if text := "\n".join(texts(content)):
            yield Reply(text, None, may_be_last=not calls)
        for part in calls:
            yield cursor_call(part["toolCallId"], part["toolName"], part.get("args") or {}, None, self.cwd)


def _result(part: Record, outcome: object) -> Iterator[Signal]:
    """`isError` is false for a failed command, so the outcome's one key decides."""
    call, said = part["toolCallId"], text_at(part, "result")
    if not isinstance(outcome, dict):
        yield failure(call, said) if outcome else Result(call, "attempted", output=said)
    elif "rejected" in outcome:
        yield Result(call, "refused")
    elif "success" not in outcome:
        failed = outcome.get("failure") or {}
        yield failure(call, _output(failed) or said, failed.get("exitCode"))
    elif part["toolName"] == "Shell":
        code = _EXIT_CODE.match(said)  # a command that went to the background has none
        if code is None:
            yield Result(call, "attempted", output=said)
        else:
            yield Result(call, "failed" if int(code[1]) else "ok", int(code[1]), _output(outcome["success"]))
    else:
        yield from _success(call, outcome["success"])


def _success(call: str, details: Record) -> Iterator[Signal]:
    result, path = Result(call, "ok"), text_at(details, "path")
    if "diffString" in details:
        is_new = details["diffString"].startswith("--- /dev/null")
        edit = patches.unified(path, details["diffString"], "added" if is_new else "modified")
        edit.before, result.edits = details.get("beforeFullFileContent"), [edit]
    elif "prevContent" in details:
        result.edits = [patches.whole_file(path, details["prevContent"], "deleted")]
    elif "todos" in details:
        yield todo_list(details["todos"])
    elif child := text_at(details, "agentId"):
        yield Delegated(child)
    yield result


def _output(details: Record) -> str:
    return text_at(details, "interleavedOutput") or text_at(details, "stdout") + text_at(details, "stderr")


def moment(prose: str) -> str | None:
    """Reads "Monday, Oct 5, 2026, 10:31 AM (UTC+1)". `strptime` would go by the user's language."""
    found = _TIME.search(prose)
    if not found or found[1] not in _MONTHS:
        return None
    month, day, year, hour, minute, half, sign, hours, minutes = found.groups()
    ahead = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    zone, hour_of_day = timezone(-ahead if sign == "-" else ahead), int(hour) % 12 + 12 * (half == "P")
    return datetime(int(year), _MONTHS.index(month) + 1, int(day), hour_of_day, int(minute), tzinfo=zone).isoformat()


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """The working folder is left to the chat's first message, unless it is a known one."""
    chat = Path(path).parent
    return {"session": chat.name, "cwd": folder_with_hash("md5", chat.parent.name, known_folders)}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    folders = configured_folders(environment, "CURSOR_CONFIG_DIR", home / ".cursor")
    if not environment.get("CURSOR_CONFIG_DIR"):
        folders += [
            settings / "cursor" for settings in configured_folders(environment, "XDG_CONFIG_HOME", home / ".config")
        ]
    return [folder / "chats" for folder in folders]


AGENT = Agent(
    id="cursor-cli",
    name="Cursor CLI",
    version=1,
    roots=_roots,
    is_log=lambda path: path.rpartition("/")[2] == "store.db",
    depth=2,
    reader=BlobReader(),
    adapter=CursorCli,
    facts=_facts,
    resume="cursor-agent --resume",
)
