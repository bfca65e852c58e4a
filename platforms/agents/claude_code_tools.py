"""Claude Code's content blocks, and the shapes that its tool calls and their results have taken over its releases."""

import re
from collections.abc import Iterator
from typing import Any

from platforms.agents.progress_tools import note_progress
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit, FileStatus
from platforms.turns.signals import Alias, Call, Delegated, Ended, Result, Signal, Todo, TodoUpdate
from snapshot.patterns import lazy

INTERRUPTION = "[Request interrupted"
# By the user, a permission rule or a hook. Old releases log a command's own failure with no exit code, like these.
_REFUSAL = lazy(
    r"(?:Error: )?(?:The user doesn't want to|\[Request interrupted|User rejected|Permission (?:to use|for this)"
    r"|Claude requested permissions|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    r"|PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook|Blocked by hook|[^\n]{1,300} was blocked\. For sec)"
)
_CUT_OFF = lazy(r"(?:Error: )?(?:Exit code \d+\s+)?(?:Command timed out|Command was aborted|\[Request interrupted)")
_ANSWERED_IN_JSON = "Structured output provided successfully"  # a run that was given a schema ends here
_IN_BACKGROUND = ("Command running in background", "Command was manually backgrounded", "Command did not complete")
_ZED_TOOLS = {f"mcp__acp__{name}": name.title() for name in ("Read", "Write", "Edit", "read", "write", "edit")}
_ZED_FAILURES = ("Editing file failed", "Writing file failed")  # not always marked as errors
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code:? (-?\d{1,9})")
_TASK_CREATED = lazy(r"Task #(\w++) created successfully: (.++)")
_RERUN = lazy(r"\[rerun: (b[0-9]{1,6})\]")
_AGENT_ID = re.compile(r"agentId: (\w+)")


def blocks_of(content: Any) -> list[Record]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def texts_of(blocks: list[Record]) -> list[str]:
    return [block["text"].lstrip() for block in blocks if block["type"] == "text"]


def tool_call(block: Record, at: str, cwd: str) -> Call:
    tool, given = block["name"], block.get("input") or {}
    call = Call(block["id"], tool, at, cwd)
    tool = _ZED_TOOLS.get(tool, tool)
    path = given.get("file_path") or given.get("notebook_path") or given.get("abs_path")
    if tool in ("Bash", "PowerShell"):
        call.command, call.detached = given.get("command", ""), given.get("run_in_background") is True
        if not call.command and isinstance(alias := given.get("rerun"), str):
            call.repeats = alias
    elif tool in ("Grep", "Glob", "LS") and given.get("path"):
        call.reads = [given["path"]]
    elif path and tool in ("Read", "NotebookRead"):
        call.reads = [path]
    elif path and tool == "Write":
        call.edits = [patches.whole_file(path, given.get("content", ""))]
    elif path and tool in ("Edit", "MultiEdit"):
        pairs = [(edit.get("old_string", ""), edit.get("new_string", "")) for edit in given.get("edits") or [given]]
        call.edits = [patches.replacements(path, pairs)]
    elif path and tool == "NotebookEdit":
        call.edits = [Edit(path, "modified")]
    else:
        note_progress(call, given)
    return call


def tool_result(block: Record, record: Record, details: object) -> Iterator[Signal]:
    call_id, content = block["tool_use_id"], block.get("content") or ""
    output = content.lstrip() if isinstance(content, str) else "\n".join(texts_of(content))
    details = details if isinstance(details, dict) else {}
    if child := details.get("agentId") or ("agentId: " in output and (named := _AGENT_ID.search(output)) and named[1]):
        yield Delegated(child)
    if run := details.get("runId"):  # a workflow, whose helpers may start during a later turn
        yield Delegated(run)
    if output.startswith("Task #") and (task := _TASK_CREATED.match(output)):  # only the result has its id
        yield TodoUpdate([Todo(task[1], task[2], "pending")], is_whole=False)
    if output.startswith("#") and isinstance(details.get("tasks"), list):  # it shows what sub-agents have ticked off
        listed = [Todo(str(task["id"]), task["subject"], task["status"]) for task in details["tasks"]]
        yield TodoUpdate(listed, is_whole=False)
    if output.endswith("]") and (alias := _RERUN.fullmatch(output.rpartition("\n")[2])):
        output = output.removesuffix(alias[0])
        yield Alias(call_id, alias[1])
    if details.get("backgroundTaskId") or output.startswith(_IN_BACKGROUND):
        yield Result(call_id, "stopped", goes_on=True)
    elif details.get("interrupted") or record.get("toolCallEnded") == "stopped_during_run":
        yield Result(call_id, "stopped")
    elif details.get("staged") is True:
        yield Result(call_id, "attempted")  # held for review, so nothing was written
    elif output.startswith(_ZED_FAILURES) and "stdout" not in details:
        yield Result(call_id, "failed", None, output)
    elif not block.get("is_error") and not output.startswith("<tool_use_error>"):
        edits = _written(details)
        created = True if output.startswith("File created") else False if output.startswith("The file ") else None
        # Exit code 1 from grep or diff is reported as a success with an interpretation.
        exit_code = 1 if details.get("returnCodeInterpretation") else 0
        seen = _seen_edits(diff) if isinstance(diff := details.get("bashEditDiff"), dict) else ()
        yield Result(call_id, "ok", exit_code, output, edits, created, seen_edits=seen)
        if output == _ANSWERED_IN_JSON:
            yield Ended()
    elif record.get("toolDenialKind") or _REFUSAL.match(output):
        yield Result(call_id, "refused")
    elif _CUT_OFF.match(output):
        yield Result(call_id, "stopped", None, output)
    elif output.startswith("<tool_use_error>"):
        yield Result(call_id, "failed")  # it never ran, so it has no exit code
    else:
        code = _EXIT_CODE.match(output)
        yield Result(call_id, "failed", int(code[1]) if code else 1, output)


def background_result(details: Record, calls: dict[str, str]) -> Iterator[Result]:
    """How a command in the background ended, if `TaskOutput` or `BashOutput` fetched that. `calls` is by task id."""
    task = details["task"] if isinstance(details.get("task"), dict) else details
    call_id, exit_code = calls.get(str(task.get("task_id") or task.get("shellId"))), task.get("exitCode")
    if call_id and isinstance(exit_code, int) and task.get("status") in ("completed", "failed"):
        output = "\n".join(filter(None, map(task.get, ("output", "stdout", "stderr"))))
        yield Result(call_id, "failed" if exit_code else "ok", exit_code, output)


def _seen_edits(diff: Record) -> list[Edit]:
    """Only the first few files come with hunks."""
    edits = {path: Edit(path, "modified") for path in diff.get("changedFiles") or ()}
    for file in diff.get("files") or ():
        path, hunks = file["filePath"], file.get("hunks")
        status: FileStatus = "added" if file.get("created") else "deleted" if file.get("deleted") else "modified"
        edits[path] = patches.structured(path, hunks, status) if hunks else Edit(path, status)
    return list(edits.values())


def _written(details: Record) -> list[Edit] | None:
    path = details.get("filePath")
    if path and details.get("type") == "create" and "content" in details:
        return [patches.whole_file(path, details["content"], "added")]
    if path and details.get("structuredPatch"):
        before = details.get("originalFile", details.get("originalFileContents"))
        created = details.get("oldString") == "" and not before
        return [patches.structured(path, details["structuredPatch"], "added" if created else "modified", before)]
    return None
