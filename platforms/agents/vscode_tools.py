"""VS Code's chat tools. A call is "complete" even when it failed: only a streamed edit or an exit code counts."""

from collections.abc import Iterator
from dataclasses import replace

from platforms.agents.tools import failure, tool_call
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit
from platforms.paths.spelling import absolute
from platforms.turns.signals import Call, Result, Signal
from snapshot.patterns import lazy

_USUAL_NAMES = {
    "create_file": "write",
    "replace_string_in_file": "edit",
    "manage_todo_list": "todowrite",
    "ask_questions": "question",
}
_EDIT_TOOLS = lazy(r"replace_string|create_file|apply_patch|insert_edit")
_FAILED = lazy(r"(?i)\s*(?:error\b|[^\n]{0,60}\bfailed\b|file already exists)")
_EDITED = "The following files were successfully edited"
_DENIED, _SKIPPED = 0, 5  # types of confirmation
_TODO_STATUS = {"not-started": "pending", "in-progress": "in_progress"}


def work(record: Record, cwd: str) -> Iterator[Signal]:
    """The calls and results of a run of tools, each edit going to the latest call before it that could have made it."""
    steps: list[tuple[Call, Record, list[Edit]]] = []
    for part in record["parts"]:
        call_id = f"{record['id']}_{part['number']}"
        if "tool" in part:
            steps.append((_call(call_id, part, record["at"], cwd), part, []))
        elif streamed := _streamed(part):
            owner = next((step for step in reversed(steps) if _could_make(step[0], step[1], streamed.path)), None)
            if owner is None:  # edit mode writes without a tool
                steps.append(owner := (Call(call_id, "edit", record["at"], cwd, edits=[streamed]), {}, []))
            if not owner[0].edits or not owner[1].get("given"):
                is_new = owner[0].tool == "create_file"
                owner[0].edits = [*_others(owner[0], streamed.path), _created(streamed, part) if is_new else streamed]
            owner[2].append(streamed)
    for call, part, made in steps:
        yield call
        result = _result(call, part, made)
        if result.status != "attempted" or not record["is_open"]:
            yield result


def _call(call_id: str, part: Record, at: object, cwd: str) -> Call:
    tool, given, details = part["tool"], part.get("given") or {}, part.get("toolSpecificData") or {}
    if tool == "manage_todo_list" and (listed := details.get("todoList") or given.get("todoList")):
        given = {"todos": [{**todo, "status": _TODO_STATUS.get(todo["status"], todo["status"])} for todo in listed]}
    call = replace(tool_call(call_id, _USUAL_NAMES.get(tool) or tool, given, at, cwd), tool=tool)
    if details.get("kind") == "terminal" or tool == "run_in_terminal":
        line = details.get("commandLine") or {}
        typed = line.get("userEdited") or line.get("original") or details.get("command")
        call.command, call.cwd = typed or given.get("command", ""), _path(details.get("cwd") or {}) or cwd
        call.detached = bool(given.get("isBackground") or details.get("isBackground"))
    elif tool == "multi_replace_string_in_file" and isinstance(given.get("replacements"), list):
        call.edits = [edit for one in given["replacements"] for edit in tool_call("", "edit", one, at, cwd).edits]
    elif tool == "insert_edit_into_file" and given.get("filePath"):
        call.edits = [Edit(given["filePath"], "modified")]
    elif tool == "read_file" and isinstance(message := part.get("invocationMessage"), dict):
        call.reads = [_path(uri) for uri in (message.get("uris") or {}).values()] or call.reads
    return call


def _result(call: Call, part: Record, made: list[Edit]) -> Result:
    confirmed, said = part.get("isConfirmed"), part.get("said", "")
    if confirmed is False or (isinstance(confirmed, dict) and confirmed.get("type") in (_DENIED, _SKIPPED)):
        return Result(call.id, "refused")
    if call.command is not None:
        details = part.get("toolSpecificData") or {}
        code = (details.get("terminalCommandState") or {}).get("exitCode")
        output = (details.get("terminalCommandOutput") or {}).get("text") or said
        return Result(call.id, "attempted" if code is None else "failed" if code else "ok", code, output)
    if made:
        paths = {edit.path for edit in made}
        # Removing or moving a file streams no text.
        proven = [e for e in call.edits if absolute(e.path, call.cwd) in paths or e.status == "deleted" or e.moved_from]
        return Result(call.id, "ok", edits=proven)
    if _EDIT_TOOLS.search(call.tool):
        if _FAILED.match(said):
            return failure(call.id, said)
        return Result(call.id, "ok" if said.startswith(_EDITED) and len(call.edits) == 1 else "attempted")
    return Result(call.id, "attempted" if part["tool"] == "ask_questions" and not said else "ok")


def _could_make(call: Call, part: Record, path: str) -> bool:
    if not _EDIT_TOOLS.search(call.tool):
        return False
    if not part.get("given"):
        return True
    is_named = any(absolute(edit.path, call.cwd) == path for edit in call.edits)
    return is_named and (len(call.edits) > 1 or not _FAILED.match(part["said"]))


def _others(call: Call, path: str) -> list[Edit]:
    return [edit for edit in call.edits if edit.path != path]


def _streamed(part: Record) -> Edit | None:
    """It lacks the old text, so it gives no patch."""
    is_made = part["kind"] == "externalEdit" or (part.get("done", True) and any(part["edits"]))
    path = _path(part["uri"])
    return Edit(path, "modified") if is_made and path else None


def _created(streamed: Edit, part: Record) -> Edit:
    return patches.whole_file(streamed.path, "".join(edit.get("text", "") for run in part["edits"] for edit in run))


def _path(uri: Record) -> str:
    return absolute(uri.get("path", "")) if uri.get("scheme", "file") in ("file", "vscode-remote") else ""
