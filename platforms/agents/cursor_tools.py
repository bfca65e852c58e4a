"""Cursor's tools. The editor and the command line give the same ones different names and arguments."""

from typing import Any

from platforms.agents.tools import tool_call
from platforms.base import Record
from platforms.digest.edits import Edit
from platforms.readers.beside import text_at
from platforms.turns.signals import Call, Todo, TodoUpdate, Waiting

_USUAL_TOOLS = {
    **dict.fromkeys(("run_terminal_command_v2", "run_terminal_cmd"), "shell"),
    **dict.fromkeys(("read_file_v2", "ripgrep_raw_search", "glob_file_search", "list_dir", "list_dir_v2"), "read"),
    "search_replace": "edit",
}
_USUAL_ARGUMENTS = {
    **dict.fromkeys(("relativeWorkspacePath", "targetFile", "targetDirectory", "target_directory"), "path"),
    "contents": "content",
    "working_directory": "workdir",
}


def cursor_call(call_id: str, tool: str, given: Any, at: object, cwd: str) -> Call:
    if isinstance(given, str):  # as a patch is
        given = {"input": given}
    if tool == "CallDynamicTool" and given.get("namespace", "cursor") == "cursor":
        tool, given = given["toolName"], given.get("arguments") or {}
    given = {_USUAL_ARGUMENTS.get(name, name): value for name, value in given.items()}
    call, path = tool_call(call_id, _USUAL_TOOLS.get(tool, tool), given, at, cwd), text_at(given, "path")
    call.tool, call.todos = tool, None  # a call may list only the to-dos that it changes, and its result lists all
    if path and not call.edits and tool in ("edit_file", "edit_file_v2", "apply_patch"):
        call.edits = [Edit(path, "written")]
    elif path and tool in ("delete_file", "Delete"):
        call.edits = [Edit(path, "deleted")]
    elif tool in ("ask_question", "AskQuestion"):
        asked = " ".join(text_at(question, "prompt") for question in given.get("questions") or ())
        call.waiting = Waiting(call_id, "question", asked)
    return call


def todo_list(listed: list[Record]) -> TodoUpdate:
    def status(item: Record) -> str:
        return text_at(item, "status").lower().removeprefix("todo_status_") or "pending"

    return TodoUpdate([Todo(f"#{n}", text_at(item, "content"), status(item)) for n, item in enumerate(listed)])
