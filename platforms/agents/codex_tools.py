"""The shapes that Codex's tool calls and their outputs have taken over its releases."""

import json
import re
from dataclasses import dataclass
from typing import Any

from platforms import shell
from platforms.base import Record
from platforms.digest import patches
from platforms.digest.edits import Edit
from platforms.turns.signals import CallStatus, Todo, TodoUpdate
from snapshot.patterns import lazy

PATCH_APPLIED = "Success. Updated the following files"
_EXIT_CODE = lazy(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
_STILL_RUNNING = lazy(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSAL = lazy(r"aborted by user|rejected by user|^aborted$|^(patch|exec command) rejected", re.MULTILINE)
# Codex's own errors take the place of a command's output, and then no exit code is logged.
_NOT_RUN = lazy(
    r"(?:exec(?:ution|_command)?|unified exec|write_stdin) (?:error|failed)|failed (?:in sandbox|to parse function)"
    r"|approval policy is|unsupported call|[^\n]{0,300} rejected: |Command blocked by"
)
_SANDBOX_FAILURE = lazy(r"failed in sandbox[^\n]{0,120}?exit code: (-?\d{1,9}), stdout: ")
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?"""
_LITERAL = lazy(_STRING, re.DOTALL)
_SCRIPT_COMMAND = lazy(rf"""tools\.(?:exec|shell)_command\(\s*+\{{\s*+["']?(?:cmd|command)["']?:\s*+({_STRING})""")
_SCRIPT_FOLDER = lazy(rf"""\bworkdir["']?:\s*+({_STRING})""")
_SCRIPT_RUNNING = lazy(r"Script running with cell ID (\d++)")
_SCRIPT_PLAN = lazy(rf"""\{{\s*+["']?step["']?:\s*+({_STRING})\s*+,\s*+["']?status["']?:\s*+["'](\w++)""")
_RESULT_STARTS = ('{"chunk_id":', '{"output":', '{"exit_code":')
_ESCAPE = lazy(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(slots=True)
class Output:
    text: str
    exit_code: int | None = None
    running_as: str | None = None  # the command goes on, and later polls name it by this

    @property
    def status(self) -> CallStatus:
        if self.exit_code is None and _REFUSAL.search(self.text, 0, 300):
            return "refused"
        has_failed = _NOT_RUN.match(self.text) if self.exit_code is None else self.exit_code
        return "failed" if has_failed else "ok"


def read_output(logged: Any) -> Output:
    """From a JSON string with metadata, a header in plain text, or a list of text blocks."""
    if isinstance(logged, list):
        return Output("\n".join(block.get("text", "") for block in logged))
    text = logged.get("content", "") if isinstance(logged, dict) else logged
    if text.startswith(('{"output"', '{"metadata"')):
        wrapped = json.loads(text)
        return Output(wrapped["output"], wrapped.get("metadata", {}).get("exit_code"))
    if text.startswith("failed in sandbox") and (failure := _SANDBOX_FAILURE.match(text)):
        return Output(text[failure.end() :].replace(", stderr: ", "\n", 1), int(failure[1]))
    header, found, body = text.partition("Output:\n")
    code, running = _EXIT_CODE.search(header), _STILL_RUNNING.search(header)
    return Output(body if found and (code or running) else text, code and int(code[1]), running and running[1])


def command_text(logged: str | list[str]) -> str:
    return logged if isinstance(logged, str) else shell.command_line(logged)


def changed_files(changes: Record) -> list[Edit]:
    """From the `changes` of a patch event."""
    edits = []
    for path, change in changes.items():
        kind = change.get("type") or next(iter(change), "")
        change = change if "type" in change else change[kind] or {}
        if kind == "update":
            update = patches.unified(path, change.get("unified_diff", ""))
            edits += patches.renamed(path, change.get("move_path") or path, update.hunks)
        elif "content" in change:
            edits.append(patches.whole_file(path, change["content"], "added" if kind == "add" else "deleted"))
        else:
            edits.append(Edit(path, "added" if kind == "add" else "deleted"))
    return edits


def script_patches(script: str) -> list[Edit]:
    """The patches that a code-mode script spells out for `tools.apply_patch`."""
    if "apply_patch" not in script:
        return []
    texts = (_unquote(literal) for literal in _LITERAL.findall(script) if "*** Begin Patch" in literal[:40])
    return [edit for text in texts for edit in patches.apply_patch(text) if "${" not in edit.path]


def script_commands(script: str) -> list[str]:
    return [_unquote(literal) for literal in _SCRIPT_COMMAND.findall(script)]


def script_folder(script: str) -> str:
    """The folder that a script gives its commands, or "." unless it gives just one."""
    folders = {_unquote(literal) for literal in _SCRIPT_FOLDER.findall(script) if "${" not in literal}
    return folders.pop() if len(folders) == 1 else "."


def running_cell(output: str) -> str | None:
    """A slow script answers with this id, and a later `wait` for it brings the rest."""
    found = _SCRIPT_RUNNING.match(output)
    return found[1] if found else None


def script_output(text: str) -> Output:
    """A script prints what it likes. If that is its commands' results as JSON, they are unwrapped."""
    results = [_printed_result(line) for line in text.split("\n") if line.startswith(_RESULT_STARTS)]
    if not results:
        return Output(text)
    running_as = next(filter(None, (result.running_as for result in results)), None)
    return Output("\n".join(result.text for result in results), results[-1].exit_code, running_as)


def _printed_result(line: str) -> Output:
    try:
        result = json.loads(line)
    except ValueError:  # Codex cuts the middle out of a long one
        return Output(line)
    return Output(str(result.get("output", "")), result.get("exit_code"), result.get("session_id"))


def script_plan(script: str) -> TodoUpdate | None:
    """The list that a code-mode script spells out for its last `tools.update_plan`."""
    _, called, rest = script.rpartition("tools.update_plan(")
    steps = _SCRIPT_PLAN.findall(rest) if called else []
    todos = [Todo(f"#{number}", _unquote(text), status) for number, (text, status) in enumerate(steps)]
    return TodoUpdate(todos) if todos else None


def _unquote(literal: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPED.get(match[1], match[1])

    return _ESCAPE.sub(unescape, literal[1:-1])
