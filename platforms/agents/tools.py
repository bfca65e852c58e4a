"""Most agents offer the same few tools under slightly different names. These tables read all of them."""

import re
from typing import Any

from platforms.agents.progress_tools import note_progress
from platforms.agents.prompts import ATTACHMENT, typed_text
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit, Hunk
from platforms.paths.spelling import absolute
from platforms.turns.signals import Call, Result

# Tools, in lower case and without "_".
_SHELL = ("bash", "shell", "powershell", "runshellcommand")
_READ = ("read", "readfile", "readmediafile", "view", "grep", "grepsearch", "glob", "ls", "list", "listdirectory")
_WRITE = ("write", "writefile", "create")
_REPLACE = ("edit", "multiedit", "replace", "strreplace", "strreplacefile")
_PATCH = ("applypatch", "patch")

# Arguments.
_PATH = ("file_path", "filePath", "path", "absolute_path", "dir_path")
_FOLDER = ("cwd", "workdir", "directory", "dir_path")
_OLD = ("old_string", "oldString", "old_str", "oldText", "old")
_NEW = ("new_string", "newString", "new_str", "newText", "new")
_BACKGROUND = ("run_in_background", "is_background", "detach")

_REFUSAL = re.compile(
    r"user (rejected|denied|declined|did not allow|dismissed|has specified a rule)|(rejected|denied) by (the )?user"
    r"|denied by (\w+ )?policy|permission was declined|requires user confirmation|execution was blocked"
    r"|was not (run|executed)\b|cancelled before exec|^operation aborted$|^tool \S+ not found",
    re.IGNORECASE,
)
_STOPPED = re.compile(r"\b(aborted|interrupted|cancelled|timed out|killed by timeout)\b(?![./]\w)", re.IGNORECASE)
_VERDICT_CHARS = 200


def tool_call(call_id: str, tool: str, given: Record, at: object, cwd: str) -> Call:
    """What a call means to run, read or write. Any other tool is known only by its name."""
    call, kind, path = Call(call_id, tool, at, cwd), tool.lower().replace("_", ""), _argument(given, _PATH)
    if kind in _SHELL:
        call.command, call.cwd = _argument(given, ("command",)), absolute(_argument(given, _FOLDER) or ".", cwd)
        call.detached = any(given.get(flag) for flag in _BACKGROUND)
    elif kind in _PATCH:
        call.edits = patches.apply_patch(_argument(given, ("patchText", "input", "patch")))
    elif path and kind in _READ:
        call.reads = [path]
    elif path and kind in _WRITE:
        call.edits = [_written(path, _argument(given, ("content", "file_text")), given.get("mode") == "append")]
    elif path and kind in _REPLACE:
        listed = given.get("edits") or given.get("edit") or given
        edits = [edit for edit in (listed if isinstance(listed, list) else [listed]) if isinstance(edit, dict)]
        call.edits = [patches.replacements(path, [(_argument(edit, _OLD), _argument(edit, _NEW)) for edit in edits])]
    else:
        note_progress(call, given)
    return call


def failure(call_id: str, message: str, exit_code: int | None = None) -> Result:
    """An error result. Agents log a refusal and an interruption as errors too, and only the wording tells."""
    if exit_code is not None:
        return Result(call_id, "failed", exit_code, message)
    lines = message.strip().split("\n")
    first, last = lines[0][:_VERDICT_CHARS], lines[-1][-_VERDICT_CHARS:]
    if _REFUSAL.search(first):
        return Result(call_id, "refused")
    return Result(call_id, "stopped" if _STOPPED.search(f"{first}\n{last}") else "failed")


def closing_code(pattern: re.Pattern[str], output: str) -> int | None:
    """The exit code that an agent wrote on the last line of a command's output."""
    found = pattern.search(output[-_VERDICT_CHARS:].rstrip().rpartition("\n")[2])
    return int(found[1]) if found else None


def texts(content: Any) -> list[str]:
    """The text of a message that is a string or a list of parts, without the model's thinking."""
    parts = content if isinstance(content, list) else [content] if content else []
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return [part["text"] for part in parts if part.get("type", "text") == "text" and _is_spoken(part)]


def prompt_text(content: Any) -> str:
    """What a person sent as such a message. Empty if it holds nothing but a program's reminder."""
    blocks = texts(content)
    has_more = isinstance(content, list) and len(blocks) < len(content)
    return typed_text(blocks, ()) or (ATTACHMENT if has_more else "")


def _is_spoken(part: Record) -> bool:
    return bool(part.get("text")) and not part.get("thought")


def _written(path: str, content: str, appended: bool) -> Edit:
    whole = patches.whole_file(path, content)
    return Edit(path, "modified", [Hunk(hunk.lines) for hunk in whole.hunks or ()]) if appended else whole


def _argument(given: Record, names: tuple[str, ...]) -> str:
    return next((given[name] for name in names if isinstance(given.get(name), str)), "")
