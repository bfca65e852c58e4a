"""What Gemini CLI and Qwen Code, which grew out of it, still share: tool results and the padding of prompts."""

import re
from itertools import takewhile
from typing import Any

from platforms.agents.prompts import ATTACHMENT, typed_text
from platforms.agents.tools import failure, texts
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit
from platforms.turns.signals import Result

ASIDES = ("<state_snapshot>", "I ran the following shell command:")
_NOTICES = (
    *ASIDES,
    "<session_context>",
    "<hook_context>",
    "<task-notification",
    "This is the Gemini CLI. We are setting up",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "System: Please continue.",
    "System: Potential loop detected",
)
_ATTACHED_FILES = "--- Content from referenced files ---"
_TRAILER = ("Error: ", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")
_EXIT_CODE = re.compile(r"-?\d{1,9}")
_NEVER_FINISHED = (
    "Command was cancelled",
    "Command was automatically cancelled",
    "Command moved to background",
    'Foreground command "',  # "… promoted to background"
)


def typed(content: Any) -> str:
    """What the person typed, without the files that `@name` pasted after it. Empty if the message is no prompt."""
    parts = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    if any("functionResponse" in part for part in parts):
        return ""
    blocks = texts(content)
    own = list(takewhile(lambda block: _ATTACHED_FILES not in block, blocks))
    own += [block.partition(_ATTACHED_FILES)[0] for block in blocks[len(own) :][:1]]
    has_attachment = any("inlineData" in part or "fileData" in part for part in parts)
    return typed_text(own, _NOTICES) or (ATTACHMENT if has_attachment else "")


def tool_result(call_id: str, tool: str, status: str, response: Record, display: object, path: str = "") -> Result:
    """`status` is "success", "error" or "cancelled". `path` serves where the display does not name the file."""
    display = display if isinstance(display, dict) else {}
    text = str(response.get("error") or response.get("output") or "")
    if status == "cancelled":
        return Result(call_id, "refused" if failure(call_id, text).status == "refused" else "stopped")
    if tool == "run_shell_command":
        return _command_result(call_id, status, text, display)
    if status != "success":
        return failure(call_id, text)
    created = True if text.startswith(("Successfully created", "Created new file")) else None
    created = display.get("isNewFile", False if text.startswith("Successfully overwrote") else created)
    return Result(call_id, "ok", edits=_edits(display, path, created), created=created)


def _command_result(call_id: str, status: str, text: str, display: Record) -> Result:
    """The status tells little: Gemini calls exit code 1 a success, and Qwen calls a command that never ran an error."""
    text = text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    lines, trailer = text.split("\n"), {}
    while lines and lines[-1].startswith(_TRAILER) and (name := lines[-1].partition(": ")[0]) not in trailer:
        trailer[name] = lines.pop().partition(": ")[2]
    logged = trailer.get("Exit Code", "")
    code = display.get("exitCode", int(logged) if _EXIT_CODE.fullmatch(logged) else None)
    if code is None and (logged or "Signal" in trailer or "exitCode" in display or text.startswith(_NEVER_FINISHED)):
        return Result(call_id, "stopped")
    if code is None and status != "success":
        return Result(call_id, "stopped" if failure(call_id, text).status == "stopped" else "refused")
    body = "\n".join(lines)
    output = display.get("output") or ("\n" + body).partition("\nOutput: ")[2] or body
    return Result(call_id, "failed" if code else "ok", code or 0, output)


def _edits(display: Record, path: str, created: bool | None) -> list[Edit] | None:
    path = display.get("filePath") or path
    if not path or not display.get("fileDiff"):
        return None
    edit = patches.unified(path, display["fileDiff"], "added" if created else "modified")
    edit.before = display.get("originalContent") or None
    return [edit]
