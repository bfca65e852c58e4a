"""GitHub Copilot CLI: `~/.copilot/session-state/<session>/events.jsonl`, which holds its sub-agents' events too."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from platforms import shell
from platforms.agents import usage
from platforms.agents.prompts import ATTACHMENT, typed_text
from platforms.agents.tools import closing_code, failure, tool_call
from platforms.base import Adapter, Agent, Facts, Record, configured_folders
from platforms.digest import patches
from platforms.digest.edits import Edit, FileStatus
from platforms.readers import beside
from platforms.readers.lines import LineReader
from platforms.turns.signals import (
    Branch,
    Call,
    Ended,
    Notice,
    Prompt,
    Reply,
    Result,
    Resumed,
    Session,
    Signal,
    Title,
    Unknown,
    Usage,
    Waiting,
)

_BOOKKEEPING = (
    *("assistant.reasoning", "hook.", "permission.", "skill.", "subagent.", "system.", "tool.user_requested"),
    *("session.compaction_", "session.info", "session.mode", "session.plan_", "session.task_complete"),
    *("session.truncation", "session.usage_", "session.warning", "session.workspace_"),
)
_PROGRAMS = ("skill-", "agent-", "system", "autopilot")  # as the source of a user message
_NOTICES = ("<skill-context", "<system_notification", "<system_reminder")
_STATUS: dict[str, FileStatus] = {"create": "added", "delete": "deleted"}
_EXIT_CODE = re.compile(r"with exit code (-?\d{1,9})>$")
_WORKSPACE_CWD = re.compile(r"""^cwd: (["']?)(.+)\1\r?$""", re.MULTILINE)
_STILL_RUNNING = re.compile(r"<command (?:with \w+: \S+ )?(?:is still running|started in)")


@dataclass
class CopilotCli(Adapter):
    cwd: str = ""
    answered: bool = False  # the model's latest message asked for no tool
    only_turn: str | None = ""  # the one turn so far; None once there are more, or responses have been counted

    def read(self, record: Record) -> Iterator[Signal]:
        kind, data, at = record["type"], record.get("data") or {}, record.get("timestamp")
        if kind == "tool.execution_start":
            yield _call(data, at, self.cwd)
        elif kind == "tool.execution_complete":
            yield _result(data)
        elif kind == "session.usage_record":
            used, self.only_turn = usage.fields(data.get("usage")), None
            yield usage.of_copilot_cli(record["id"], used.get("model"), at, used)
        elif kind == "permission.requested":
            yield _approval(data)
        elif kind == "permission.completed":
            yield Resumed(data.get("toolCallId") or data["requestId"])
        elif kind in ("assistant.turn_end", "subagent.completed"):
            # A "turn" here is one call to the model. A sub-agent in the background may end after the answer.
            if self.answered:
                yield Ended()
        elif not record.get("agentId") and not data.get("parentToolCallId"):  # of a sub-agent, only calls count
            yield from self._conversation(kind, record, data, at)

    def _conversation(self, kind: str, record: Record, data: Record, at: object) -> Iterator[Signal]:
        match kind:
            case "session.start" | "session.resume" | "session.context_changed":
                self.cwd = data.get("context", data).get("cwd") or self.cwd
                if kind == "session.start":
                    yield Session(data["sessionId"])
                if branch := data.get("context", data).get("branch"):
                    yield Branch(branch, self.cwd, is_followed=False)
            case "user.message":
                text = typed_text([data["content"]], _NOTICES) or (ATTACHMENT if data.get("attachments") else "")
                is_automatic = data.get("isAutopilotContinuation") or (data.get("source") or "").startswith(_PROGRAMS)
                if text and not is_automatic:
                    self.answered = False
                    self.only_turn = record["id"] if self.only_turn == "" else None
                    yield Prompt(record["id"], text, at, self.cwd, queued=data.get("delivery", "idle") != "idle")
                elif data["content"].lstrip().startswith("<system_notification"):
                    yield Notice()
            case "system.notification":
                yield Notice()
            case "assistant.turn_start":
                self.answered = False
            case "assistant.message":
                self.answered = not data.get("toolRequests")
                yield Reply(data.get("content") or "", at)
                if data.get("model"):
                    yield Usage(record["id"], data["model"], at)
            case "abort" | "session.shutdown":
                yield Ended("finished" if self.answered else "interrupted")
                # Older releases count tokens only for a whole session, which tells nothing of one turn among several.
                for model, metrics in usage.fields(self.only_turn and data.get("modelMetrics")).items():
                    used = usage.fields(usage.fields(metrics).get("usage"))
                    yield usage.of_copilot_cli(f"{self.only_turn}:{model}", model, at, used)
            case "session.title_changed":
                yield Title(data["title"])
            case "session.error":
                yield Ended("failed")
            case _ if not kind.startswith(_BOOKKEEPING):
                yield Unknown(kind)


def _call(data: Record, at: object, cwd: str) -> Call:
    tool, given = data["toolName"], data.get("arguments") or {}
    if isinstance(given, str):
        given = {"input": given}
    elif tool == "str_replace_editor":
        tool = given["command"]
    call = tool_call(data["toolCallId"], tool, given, at, cwd)
    call.detached |= given.get("mode") == "async"
    return call


def _approval(data: Record) -> Waiting:
    asked = data["permissionRequest"]
    text = shell.shown(asked["fullCommandText"]) if asked.get("fullCommandText") else asked.get("intention") or ""
    return Waiting(asked.get("toolCallId") or data["requestId"], "approval", text)


def _result(data: Record) -> Result:
    call_id, result, error = data["toolCallId"], data.get("result") or {}, data.get("error") or {}
    if error.get("code") in ("denied", "rejected"):
        return Result(call_id, "refused")
    if not data["success"]:
        return failure(call_id, error.get("message", ""))
    # A command that exits 1 is a success too.
    output = result.get("content") or ""
    code = (data.get("shellExecution") or {}).get("exitCode", closing_code(_EXIT_CODE, output))
    if code is None and _STILL_RUNNING.match(output.rstrip().rpartition("\n")[2]):
        return Result(call_id, "stopped")
    # A plain read comes with a diff as well, so only `fileEdits` says that one is a change.
    edits = _edits(data["fileEdits"], result.get("detailedContent") or "") if data.get("fileEdits") else None
    return Result(call_id, "failed" if code else "ok", code, output, edits)


def _edits(changed: list[Record], diff: str) -> list[Edit]:
    """The diff's paths have lost their leading slash, and on Windows may have either kind of slash."""
    hunks = {_as_in_diff(edit.path): edit.hunks for edit in patches.unified_files(diff)}
    return [
        Edit(file["path"], _STATUS.get(file["kind"], "modified"), hunks.get(_as_in_diff(file["path"])))
        for file in changed
    ]


def _as_in_diff(path: str) -> str:
    return path.replace("\\", "/").lstrip("/")


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """For logs whose first record has no context."""
    found = _WORKSPACE_CWD.search(beside.read_text(Path(path).with_name("workspace.yaml")))
    return {"cwd": found[2].strip()} if found else {}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    return [folder / "session-state" for folder in configured_folders(environment, "COPILOT_HOME", home / ".copilot")]


AGENT = Agent(
    id="copilot-cli",
    name="Copilot CLI",
    version=2,
    roots=_roots,
    is_log=lambda path: path.rpartition("/")[2] == "events.jsonl",
    depth=1,
    reader=LineReader(),
    adapter=CopilotCli,
    facts=_facts,
    resume="copilot --resume",
)
