"""Antigravity's tools: what a call asks for, and what the words of its result prove."""

from platforms.agents.prompts import derived_id
from platforms.agents.tools import failure, tool_call
from platforms.base import Record
from platforms.digest import patches
from platforms.paths.spelling import absolute
from platforms.turns.signals import Call, Result, Todo, TodoUpdate
from snapshot.patterns import lazy

_EDITS = ("write_to_file", "replace_file_content", "multi_replace_file_content")
_READ_PATHS = {
    "view_file": "AbsolutePath",
    "list_dir": "DirectoryPath",
    "grep_search": "SearchPath",
    "find_by_name": "SearchDirectory",
}
_STEP_TYPES = {"run_command": "RUN_COMMAND", "view_file": "VIEW_FILE", **dict.fromkeys(_EDITS, "CODE_ACTION")}
_TIMES = lazy(r"(?:(?:Created|Completed) At: .*\n)*")
_EXIT = lazy(r"\s*The command (?:completed successfully|(?:failed with exit code:|exited with code) (-?\d{1,10}))\.?")
_OUTPUT_HEADING = lazy(r"\s*(?:Output|Stdout):\n\t*")
_TASK_LIST = lazy(r"/brain/[^/]+/task\.md$")
_CHECKBOX = lazy(r"(?m)^[ \t]*+[-*] `?\[([ xX/])\]`? (.++)")
_TODO_STATUS = {" ": "pending", "/": "in_progress"}


def call(call_id: str, tool: str, given: Record, at: object, cwd: str) -> Call:
    asked = Call(call_id, tool, at, cwd)
    if tool == "run_command":
        asked.command, asked.cwd = given.get("CommandLine", ""), absolute(given.get("Cwd") or ".", cwd)
    elif tool in _EDITS and given.get("TargetFile"):
        _note_edit(asked, given["TargetFile"], given)
    elif path := given.get(_READ_PATHS.get(tool, "")):
        asked.reads = [path]
    elif tool == "ask_question":
        asked.waiting = tool_call(call_id, "question", given, at, cwd).waiting
    return asked


def could_answer(step_type: str, tool: str) -> bool:
    """Older releases give each result a type, which keeps a missing step from shifting the others."""
    if step_type in ("GENERIC", "ERROR_MESSAGE"):
        return True
    return _STEP_TYPES[tool] == step_type if tool in _STEP_TYPES else step_type not in _STEP_TYPES.values()


def result(call_id: str, tool: str, step: Record, text: str) -> Result:
    text = _TIMES.sub("", text, 1)
    if step.get("status") == "ERROR" or step["type"] == "ERROR_MESSAGE":
        return failure(call_id, step.get("error") or text)
    if step.get("status") == "CANCELED":
        return Result(call_id, "stopped")
    if tool == "run_command":
        return command_result(call_id, text)
    if tool not in _EDITS or text.startswith("Created file "):
        return Result(call_id, "ok")
    if text.startswith("The following changes were made"):  # an inexact match is applied too, so the diff counts
        diff = text.partition("[diff_block_start]\n")[2].rpartition("[diff_block_end]")[0]
        return Result(call_id, "ok", hunks=patches.unified("", diff).hunks)
    return Result(call_id, "attempted")


def command_result(call_id: str, report: str) -> Result:
    if not (ended := _EXIT.match(report)):
        return Result(call_id, "attempted", output=report)
    code, heading = int(ended[1] or 0), _OUTPUT_HEADING.match(report, ended.end())
    return Result(call_id, "failed" if code else "ok", code, report[(heading or ended).end() :])


def _note_edit(asked: Call, path: str, given: Record) -> None:
    if is_whole := asked.tool == "write_to_file":
        written = given.get("CodeContent", "")
        asked.edits = [patches.whole_file(path, written)]
    else:
        chunks = given.get("ReplacementChunks")
        chunks = chunks if isinstance(chunks, list) else [given]
        pairs = [(chunk.get("TargetContent", ""), chunk.get("ReplacementContent", "")) for chunk in chunks]
        written = "\n".join(new for _, new in pairs)
        asked.edits = [patches.replacements(path, pairs)]
        asked.edits[0].status = "modified"
    if path.endswith("task.md") and _TASK_LIST.search(absolute(path)):  # the agent's own to-do list
        boxes = [(text.strip(), _TODO_STATUS.get(box, "completed")) for box, text in _CHECKBOX.findall(written)]
        asked.todos = TodoUpdate([Todo(derived_id(text), text, status) for text, status in boxes], is_whole)
