"""Cline: `~/.cline/data/sessions/<session>/<session>.messages.json`, written whole after every message.

`<session>.json` beside it names the working folder, the branch and the title. Sub-agents' messages lie there too.
"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platforms.agents import usage
from platforms.agents.prompts import ATTACHMENT
from platforms.agents.tools import failure, prompt_text, texts, tool_call
from platforms.base import Adapter, Agent, Batch, Bookmark, Facts, Record, configured_folders
from platforms.digest import patches
from platforms.digest.edits import Edit, Hunk, WholeText
from platforms.readers import beside
from platforms.readers.documents import DocumentReader
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions
from platforms.turns.signals import (
    Branch,
    Call,
    Ended,
    Prompt,
    Reply,
    Result,
    Session,
    Signal,
    Title,
    Unknown,
    Waiting,
)

_ENDING = ".messages.json"
_TYPED = re.compile(r"<(user_input|user_command)\b[^>]{0,200}>")
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,9})")
_TOOLS_WITH_VERDICTS = ("editor", "apply_patch", "run_commands")


@dataclass
class Cline(Adapter):
    session: str = ""
    parent: str = ""
    cwd: str = ""
    branch: str = ""
    wraps_prompts: bool = False
    command_counts: dict[str, int] = field(default_factory=dict)  # of waiting calls that run several

    def read(self, record: Record) -> Iterator[Signal]:
        role = record.get("role")
        if role == "assistant":
            yield from self._assistant(record)
        elif role == "user":
            yield from self._user(record)
        elif role:
            yield Unknown(role)
        elif "title" in record:
            yield Title(record["title"])
        else:
            yield Session(self.session, self.parent or None)
            if record["version"] != 1:
                yield Unknown(f"version {record['version']}")
            if self.branch:
                yield Branch(self.branch, self.cwd, is_followed=False)

    def _user(self, message: Record) -> Iterator[Signal]:
        answers = [block for block in message["content"] if block["type"] == "tool_result"]
        for answer in answers:
            yield from _results(answer, self.command_counts.pop(answer["tool_use_id"], 1))
        text = prompt_text([block for block in message["content"] if block["type"] != "tool_result"])
        # Cline wraps what a person typed. A bare text is its own reminder or summary, unless it is a sub-agent's
        # task or comes from a host that wraps nothing.
        if typed := _TYPED.search(text):
            text = text[typed.end() :].rsplit(f"</{typed[1]}>", 1)[0].strip() or ATTACHMENT
            self.wraps_prompts = True
        elif self.wraps_prompts or answers or not text or text.startswith("[SYSTEM]"):
            return
        yield Prompt(message["id"], text, message.get("ts"), self.cwd, queued=bool(answers))

    def _assistant(self, message: Record) -> Iterator[Signal]:
        at, asked = message.get("ts"), [block for block in message["content"] if block["type"] == "tool_use"]
        if "metrics" in message:
            yield usage.of_cline(message)
        yield Reply("\n".join(texts(message["content"])), at)
        for block in asked:
            if block["name"] == "submit_and_exit":  # a headless run's closing reply
                yield Reply(block["input"]["summary"], at)
                yield Ended()
                continue
            calls = _calls(block["id"], block["name"], block["input"], at, self.cwd)
            if len(calls) > 1:
                self.command_counts[block["id"]] = len(calls)
            yield from calls
        if not asked:
            yield Ended()


def _calls(call_id: str, tool: str, logged: Any, at: object, cwd: str) -> list[Call]:
    """Each command of `run_commands` has an outcome of its own, so it is a call of its own."""
    if tool == "run_commands":
        commands = map(_command_line, _listed(logged, "commands", "command"))
        return [Call(_part_id(call_id, n), tool, at, cwd, command) for n, command in enumerate(commands)]
    given = logged if isinstance(logged, dict) else {"input": logged}
    call = tool_call(call_id, tool, given, at, cwd)
    if tool == "editor" and beside.text_at(given, "path"):
        call.edits = [_edit(given)]
    elif tool == "read_files":
        files = _listed(logged, "files", "file_paths", "paths", "path")
        call.reads = [file if isinstance(file, str) else file["path"] for file in files]
    elif tool == "ask_question":
        call.waiting = Waiting(call_id, "question", beside.text_at(given, "question"))
    return [call]


def _listed(logged: Any, *names: str) -> list[Any]:
    """Cline takes a list or one item, by itself or under any of several names."""
    found = next((logged[name] for name in names if name in logged), None) if isinstance(logged, dict) else logged
    return found if isinstance(found, list) else [found] if found else []


def _command_line(command: Any) -> str:
    return command if isinstance(command, str) else f"{command['command']} {shlex.join(command.get('args') or ())}"


def _part_id(call_id: str, number: int) -> str:
    return f"{call_id}#{number}" if number else call_id


def _edit(given: Record) -> Edit:
    path, old, new = given["path"], beside.text_at(given, "old_text"), beside.text_at(given, "new_text")
    if isinstance(line := given.get("insert_line"), int):
        return Edit(path, "modified", [Hunk(WholeText("+", new) if new else [], line - 1, line)])
    return patches.replacements(path, [(old, new)]) if old else patches.whole_file(path, new)


def _results(answer: Record, count: int) -> Iterator[Result]:
    """A failure has no `is_error`. Only `success` inside the content tells."""
    call_id, content = answer["tool_use_id"], answer.get("content")
    parsed = parse_record(content.encode(errors="replace")) if isinstance(content, str) else content
    items = parsed if isinstance(parsed, list) else [parsed]
    verdicts = [item for item in items if isinstance(item, dict) and "success" in item]
    if answer.get("name") == "read_files":
        verdicts = [verdict for verdict in verdicts if verdict["success"]][:1] or verdicts[:1]
    for number in range(max(count, len(verdicts))):
        part = _part_id(call_id, number)
        if number < len(verdicts):
            yield _result(part, verdicts[number])
        elif (error := beside.text_at(parsed, "error")) or answer.get("is_error"):
            yield failure(part, error or "\n".join(texts(content)))
        elif answer.get("name") in _TOOLS_WITH_VERDICTS:
            yield Result(part, "attempted")
        else:
            yield Result(part, "ok", output=content if isinstance(content, str) else "")


def _result(call_id: str, verdict: Record) -> Result:
    output, error = beside.text_at(verdict, "result"), beside.text_at(verdict, "error")
    if verdict["success"] is True:
        return Result(call_id, "ok", 0, output, created=output.startswith("File created") or None)
    exited = _EXIT_CODE.search(error)
    return failure(call_id, output or error, int(exited[1])) if exited else failure(call_id, error)


class _MessagesReader(DocumentReader):
    """Also consults the session's description, since the messages need not name the project and hold no title."""

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        cwd = beside.text_at(_description(path), "cwd")
        return None if mentions.found_in(cwd.encode(errors="replace")) else super().search(path, start, mentions)

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        title = beside.text_at(_description(path), "metadata", "title")
        for batch in super().batches(path, bookmark):
            if title:
                batch.records.append((0, {"title": title}))
            yield batch


def _description(path: str) -> Record:
    folder = Path(path).parent
    return beside.read_json(folder / f"{folder.name}.json")


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    about, lead, name = _description(path), Path(path).parent.name, Path(path).name.removesuffix(_ENDING)
    facts = {"cwd": beside.text_at(about, "cwd"), "branch": beside.text_at(about, "metadata", "git", "branch")}
    return facts | ({"session": lead} if name == lead else {"session": f"{lead}__{name}", "parent": lead})


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    for variable, rest in (("CLINE_SESSION_DATA_DIR", ""), ("CLINE_DATA_DIR", "sessions")):
        if environment.get(variable, "").strip():
            return [folder / rest for folder in configured_folders(environment, variable, home)]
    return [folder / "data/sessions" for folder in configured_folders(environment, "CLINE_DIR", home / ".cline")]


AGENT = Agent(
    id="cline",
    name="Cline",
    version=1,
    roots=_roots,
    is_log=lambda path: path.endswith(_ENDING),
    depth=1,
    reader=_MessagesReader("messages"),
    adapter=Cline,
    facts=_facts,
    resume="cline --id",
)
