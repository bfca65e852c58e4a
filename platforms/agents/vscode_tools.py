"""VS Code's chat tools. A call is "complete" even when it failed: only a streamed edit or an exit code counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from platforms.agents.tools import failure, tool_call
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit, FileStatus
from platforms.paths.spelling import absolute
from platforms.readers.beside import text_at
from platforms.turns.signals import Call, Result, Signal
from snapshot.patterns import lazy

_USUAL_NAMES = {
    "create_file": "write",
    "replace_string_in_file": "edit",
    "manage_todo_list": "todowrite",
    "ask_questions": "question",
}
_EDIT_TOOLS = lazy(r"replace_string|create_file|apply_patch|insert_edit|^(?:edit|create)$")
_FAILED = lazy(r"(?i)\s*(?:error\b|[^\n]{0,60}\bfailed\b|file already exists)")
_EDITED = "The following files were successfully edited"
_DENIED, _SKIPPED = 0, 5  # types of confirmation
_EDIT_KINDS: dict[str, FileStatus] = {"create": "added", "delete": "deleted"}
_TODO_STATUS = {"not-started": "pending", "in-progress": "in_progress"}


@dataclass(slots=True)
class _Step:
    call: Call
    part: Record  # the call's own, with what the model gave and was told if the request has ended
    changed_paths: set[str] = field(default_factory=set)

    def could_change(self, path: str) -> bool:
        if not _EDIT_TOOLS.search(self.call.tool):
            return False
        if not self.part.get("given"):
            return True
        is_named = any(absolute(edit.path, self.call.cwd) == path for edit in self.call.edits)
        return is_named and (len(self.call.edits) > 1 or not _FAILED.match(self.part["said"]))

    def take(self, made: list[Edit], part: Record) -> None:
        """The call's arguments hold the patch, so what was made stands in only where they are unknown."""
        paths = {edit.path for edit in made}
        self.changed_paths |= paths
        if not self.part.get("given"):
            if self.call.tool == "create_file" and part["kind"] == "textEditGroup":
                text = "".join(edit.get("text", "") for run in part["edits"] for edit in run)
                made = [patches.whole_file(made[0].path, text)]
            self.call.edits = [*(edit for edit in self.call.edits if edit.path not in paths), *made]


def work(record: Record, cwd: str) -> Iterator[Signal]:
    """The calls and results of a run of tools, each edit going to the latest call before it that could have made it."""
    steps: list[_Step] = []
    for part in record["parts"]:
        call_id = f"{record['id']}_{part['number']}"
        if "tool" in part:
            steps.append(_Step(_call(call_id, part, record["at"], cwd), part))
        elif made := [edit for edit in _edits_in(part) if edit.path]:
            owner = next((step for step in reversed(steps) if step.could_change(made[-1].path)), None)
            if owner is None:  # edit mode writes without a tool
                steps.append(owner := _Step(Call(call_id, "edit_mode", record["at"], cwd), {}))
            owner.take(made, part)
    for step in steps:
        yield step.call
        result = _result(step.call, step.part, step.changed_paths)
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
    elif text_at(part, "summary", "kind") == "read":  # the agent host's tools
        call.reads = [_path(resource["uri"]) for resource in part["summary"].get("resources") or ()]
    return call


def _result(call: Call, part: Record, changed_paths: set[str]) -> Result:
    confirmed, said = part.get("isConfirmed"), part.get("said", "")
    if confirmed is False or (isinstance(confirmed, dict) and confirmed.get("type") in (_DENIED, _SKIPPED)):
        return Result(call.id, "refused")
    if call.command is not None:
        details = part.get("toolSpecificData") or {}
        code = (details.get("terminalCommandState") or {}).get("exitCode")
        output = (details.get("terminalCommandOutput") or {}).get("text") or said
        return Result(call.id, "attempted" if code is None else "failed" if code else "ok", code, output)
    if changed_paths:
        return Result(call.id, "ok", edits=[edit for edit in call.edits if _is_proven(edit, call.cwd, changed_paths)])
    if text_at(part, "summary", "kind") == "failed":
        return Result(call.id, "failed")
    if _EDIT_TOOLS.search(call.tool):
        if _FAILED.match(said):
            return failure(call.id, said)
        return Result(call.id, "ok" if said.startswith(_EDITED) and len(call.edits) == 1 else "attempted")
    return Result(call.id, "attempted" if part["tool"] == "ask_questions" and not said else "ok")


def _is_proven(edit: Edit, cwd: str, changed_paths: set[str]) -> bool:
    """Of a call that worked. Removing or moving a file need not leave a part."""
    return absolute(edit.path, cwd) in changed_paths or edit.status == "deleted" or edit.moved_from is not None


def _edits_in(part: Record) -> list[Edit]:
    """These parts lack the old text, so they give no patch."""
    if part["kind"] == "workspaceEdit":
        return [
            edit for one in part["edits"] for edit in _file_operation(one.get("oldResource"), one.get("newResource"))
        ]
    if part["kind"] != "externalEdit":
        return [Edit(_path(part["uri"]), "modified")] if part.get("done", True) and any(part["edits"]) else []
    if part.get("originalUri"):
        return _file_operation(part["originalUri"], part["uri"])
    return [Edit(_path(part["uri"]), _EDIT_KINDS.get(part.get("editKind", ""), "modified"))]


def _file_operation(old: Record | None, new: Record | None) -> list[Edit]:
    if old and new:
        return patches.renamed(_path(old), _path(new))
    return [Edit(_path(old or new or {}), "deleted" if old else "added")]


def _path(uri: Record) -> str:
    return absolute(uri.get("path", "")) if uri.get("scheme", "file") in ("file", "vscode-remote") else ""
