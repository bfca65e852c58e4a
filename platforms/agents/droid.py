"""Factory's Droid: `~/.factory/sessions/<folder>/<session>.jsonl`, with its tokens in `<session>.settings.json`."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platforms.agents import usage
from platforms.agents.tools import closing_code, failure, prompt_text, texts, tool_call
from platforms.base import Adapter, Agent, Batch, Bookmark, Record, Stamp, configured_folders
from platforms.digest.edits import Hunk
from platforms.readers import beside
from platforms.readers.lines import LineReader, parse_record
from platforms.turns.signals import Call, Ended, Outcome, Prompt, Reply, Result, Session, Signal, Title, Unknown, Usage

_BOOKKEEPING = ("todo_state", "compaction_state", "session_end")
_ENDINGS: dict[str, Outcome] = {"completed": "finished", "cancelled": "interrupted", "interrupted": "interrupted"}
_INTERRUPTIONS = ("Request cancelled by user", "Request interrupted by user")
_COUNTS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens")
_USUAL_NAMES = {"Execute": "shell", "ExitSpecMode": "ExitPlanMode"}
_MARKS = {"unchanged": " ", "added": "+", "removed": "-"}
_EXIT_CODE = re.compile(r"^\[Process exited with code (-?\d{1,9})\]$")
_TODO = re.compile(r"\[(pending|in_progress|completed)\] (.+)")


@dataclass
class Droid(Adapter):
    has_started: bool = False  # pi logs its messages in the same shape, but begins otherwise
    cwd: str = ""
    turn: str = ""
    model: object = None
    # The session's tokens so far, and when the turn began. None if the model has responded since they were seen.
    total: list[int] | None = field(default_factory=lambda: [0] * len(_COUNTS))
    total_before: list[int] | None = None

    def read(self, record: Record) -> Iterator[Signal]:
        kind = record["type"]
        if kind == "message" and record["message"]["role"] == "assistant":
            yield from self._assistant(record["message"], record.get("timestamp"))
        elif kind == "message":
            yield from self._user(record, record["message"])
        elif kind == "agent_turn_outcome":
            if record.get("turnId", self.turn) == self.turn:
                yield Ended(_ENDINGS.get(record["reason"], "failed"))
        elif kind == "session_start":
            self.has_started, self.cwd = True, beside.text_at(record, "cwd")
            yield Session(record["id"], record.get("callingSessionId") or None)
            if (title := record.get("sessionTitle") or record.get("title")) and title != "New Session":
                yield Title(title, by_user=bool(record.get("isSessionTitleManuallySet")))
        elif kind == "token_total":
            yield from self._usage([int(record.get(name) or 0) for name in _COUNTS])
        elif kind not in _BOOKKEEPING:
            yield Unknown(kind)

    def _user(self, record: Record, message: Record) -> Iterator[Signal]:
        content = message["content"]
        blocks = content if isinstance(content, list) else ()
        if answers := [block for block in blocks if block["type"] == "tool_result"]:
            yield from map(_result, answers)
        elif (text := prompt_text(content)).startswith(_INTERRUPTIONS):
            yield Ended("interrupted")
        elif text and self.has_started and message.get("visibility") not in ("llm_only", "user_only"):
            self.turn, self.total_before = record["id"], self.total
            yield Prompt(self.turn, text, record.get("timestamp"), self.cwd)

    def _assistant(self, message: Record, at: object) -> Iterator[Signal]:
        self.model, self.total = message.get("modelId") or self.model, None
        asked = [block for block in message["content"] if block["type"] == "tool_use"]
        yield Reply("\n".join(texts(message["content"])), at, may_be_last=not asked)  # older releases log no end
        for block in asked:
            yield _call(block["id"], block["name"], block.get("input") or {}, at, self.cwd)

    def _usage(self, total: list[int]) -> Iterator[Usage]:
        """Only a running total is kept, so a turn's share is known if the total was also seen just before it."""
        self.total = total
        if self.total_before is not None:
            fresh, output, read, written = (now - then for now, then in zip(total, self.total_before, strict=True))
            yield Usage(self.turn, self.model, None, fresh, output, read, written)


def _call(call_id: str, tool: str, given: Record, at: object, cwd: str) -> Call:
    if tool == "TodoWrite" and (items := _TODO.findall(beside.text_at(given, "todos"))):
        given = {"todos": [{"status": status, "content": text} for status, text in items]}
    elif tool == "AskUser" and "questionnaire" in given:
        given = {"question": given["questionnaire"]}
    call = tool_call(call_id, _USUAL_NAMES.get(tool, tool), given, at, cwd)
    call.tool, call.detached = tool, bool(given.get("fireAndForget"))
    return call


def _result(answer: Record) -> Result:
    call_id, output = answer["tool_use_id"], "\n".join(texts(answer.get("content")))
    code = closing_code(_EXIT_CODE, output)
    report = (parse_record(output.encode(errors="replace")) if output.startswith('{"success"') else None) or {}
    if code or answer.get("is_error", output.startswith("Error:")) or report.get("success") is False:
        return failure(call_id, output, code or None)
    return Result(call_id, "ok", code, output, hunks=_hunks(report.get("diffLines") or []))


def _hunks(diff_lines: list[Record]) -> list[Hunk]:
    """A hunk begins wherever the line numbers jump."""
    hunks: list[Hunk] = []
    lines: list[str] = []
    old = new = 1
    for line in diff_lines:
        mark, numbers = _MARKS.get(line.get("type", "")), line.get("lineNumber")
        if not mark or not numbers:
            continue
        jump = numbers["old"] - old if "old" in numbers else numbers["new"] - new
        if jump or not hunks:
            old, new, lines = numbers.get("old", old + jump), numbers.get("new", new + jump), []
            hunks.append(Hunk(lines, old, new))
        lines.append(mark + line["content"])
        old, new = old + (mark != "+"), new + (mark != "-")
    return hunks


class _SessionReader(LineReader):
    """Ends each reading with the session's running total of tokens, which may be written after the log."""

    only_grows = False

    def stamp(self, path: str) -> Stamp:
        stamp = super().stamp(path)
        with suppress(FileNotFoundError):
            return stamp._replace(changed_ns=max(stamp.changed_ns, os.stat(_settings(path)).st_ctime_ns))
        return stamp

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        for batch in super().batches(path, bookmark):
            bookmark = batch.bookmark
            yield batch
        if total := usage.fields(beside.read_json(Path(_settings(path))).get("tokenUsage")):
            yield Batch([(bookmark.position, total | {"type": "token_total"})], bookmark)


def _settings(path: str) -> str:
    return path.removesuffix(".jsonl") + ".settings.json"


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    return [folder / ".factory/sessions" for folder in configured_folders(environment, "FACTORY_HOME_OVERRIDE", home)]


AGENT = Agent(
    id="droid",
    name="Droid",
    version=1,
    roots=_roots,
    is_log=lambda path: path.endswith(".jsonl"),
    depth=1,
    reader=_SessionReader(),
    adapter=Droid,
    resume="droid --resume",
)
