"""The wire format of the Python kimi-cli, which Kimi Code replaced."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from platforms.agents import usage
from platforms.agents.prompts import derived_id
from platforms.agents.tools import closing_code, failure, prompt_text, texts, tool_call
from platforms.base import Record
from platforms.digest.edits import Hunk
from platforms.readers import beside
from platforms.readers.lines import parse_record
from platforms.turns.signals import Aside, Delegated, Ended, Prompt, Reply, Result, Resumed, Signal, Unknown, Waiting
from snapshot.line_diff import diff_lines

EXIT_CODE = re.compile(r"Command failed with exit code: (-?\d{1,9})\.")
_BOOKKEEPING = (
    *("Approval", "Btw", "Compaction", "Hook", "MCP", "Notification", "Plan", "Question", "StatusUpdate"),
    *("StepBegin", "StepRetry", "ToolCallPart", "ToolCallRequest"),
)
_SLASH_COMMAND = re.compile(r"/(clear|reset|compact|yolo|afk|plan|export|import|add-dir)(\s|$)")


def read(record: Record, session: str, cwd: str, answered: bool) -> Iterator[Signal]:
    """`answered`: the model has spoken since its last call. A turn that is cancelled or refused ends like any other."""
    kind, payload, at = record["message"]["type"], record["message"]["payload"], record["timestamp"]
    match kind:
        case "TurnBegin" | "SteerInput":
            text = prompt_text(payload["user_input"])
            if _SLASH_COMMAND.match(text):
                yield Aside()
            elif text:
                yield Prompt(derived_id(at, text), text, at, cwd, queued=kind == "SteerInput")
        case "ContentPart":
            yield from (Reply(text, at) for text in texts(payload))
        case "ToolCall":
            given = parse_record((payload["function"]["arguments"] or "").encode(errors="replace")) or {}
            yield tool_call(payload["id"], payload["function"]["name"], given, at, cwd)
        case "ToolResult":
            yield _result(payload["tool_call_id"], payload["return_value"])
        case "StatusUpdate" if used := usage.fields(payload.get("token_usage")):
            yield usage.of_kimi_cli(derived_id(at, str(payload.get("message_id"))), at, used)
        case "ApprovalRequest":  # its description may hold a whole command
            yield Waiting(payload["id"], "approval", payload.get("action") or "")
        case "ApprovalResponse" | "ApprovalRequestResolved":
            yield Resumed(payload["request_id"])
        case "TurnEnd":
            yield Ended("finished" if answered else "interrupted")
        case "StepInterrupted":  # by an error
            yield Ended("failed")
        case "SubagentEvent" if payload.get("agent_id"):  # its own log holds the same events
            if payload["event"]["type"] == "TurnBegin":
                yield Delegated(f"{session}/{payload['agent_id']}")
        case "SubagentEvent":
            if payload["event"]["type"] in ("ToolCall", "ToolResult", "StatusUpdate"):
                yield from read({"timestamp": at, "message": payload["event"]}, session, cwd, answered)
        case _ if not kind.startswith(_BOOKKEEPING):
            yield Unknown(kind)


def working_folder(session: Path, known_folders: Sequence[str]) -> str:
    """The log does not name the working folder, but the folder above a session's is named by its hash."""
    entries = beside.read_json(session.parent.parent.parent / "kimi.json").get("work_dirs")
    listed = [beside.text_at(entry, "path") for entry in entries] if isinstance(entries, list) else []
    return beside.folder_with_hash("md5", session.parent.name, [*known_folders, *listed])


def _result(call_id: str, returned: Record) -> Result:
    output, message = "\n".join(texts(returned.get("output"))), returned.get("message") or ""
    if returned["is_error"]:
        code = closing_code(EXIT_CODE, message)
        return failure(call_id, message if code is None else output, code)
    # "Overwritten" is said of a new file too, whose old text is empty.
    diffs = [shown for shown in returned.get("display") or () if shown["type"] == "diff"]
    result = Result(call_id, "ok", 0, output, created=False if any(diff["old_text"] for diff in diffs) else None)
    if diffs and not any(diff.get("is_summary") for diff in diffs):
        result.hunks = [_hunk(diff) for diff in diffs]
    return result


def _hunk(excerpt: Record) -> Hunk:
    lines = diff_lines(_lines(excerpt["old_text"]), _lines(excerpt["new_text"]))
    return Hunk(lines, excerpt.get("old_start"), excerpt.get("new_start"))


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []
