"""Codex: rollouts in `~/.codex/sessions`. It goes by the records present, since generations of the format mix."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any

from platforms.agents.codex_tools import (
    PATCH_APPLIED,
    Output,
    changed_files,
    command_text,
    read_output,
    running_cell,
    script_commands,
    script_folder,
    script_output,
    script_patches,
    script_plan,
)
from platforms.agents.codex_usage import CodexUsage
from platforms.agents.progress_tools import note_progress
from platforms.agents.prompts import ATTACHMENT, between, derived_id, typed_text
from platforms.agents.status_files import CODEX_STATUS
from platforms.agents.usage import fields
from platforms.base import Agent, Record, configured_folders
from platforms.digest import patches
from platforms.paths.spelling import absolute
from platforms.readers.lines import LineReader
from platforms.turns.signals import (
    Aside,
    Branch,
    Call,
    CallStatus,
    Delegated,
    Ended,
    Notice,
    Outcome,
    Prompt,
    Reply,
    Result,
    Rewound,
    Session,
    Signal,
    Title,
    Unknown,
)
from snapshot.patterns import lazy

_BOOKKEEPING = (
    "compacted",
    "world_state",
    "inter_agent_communication",
    "inter_agent_communication_metadata",
)
_NOTICES = (
    "# AGENTS.md",
    "<user_instructions>",
    "<user_shell_command>",
    "<user_action>",
    "<hook_prompt",
    "<recommended_plugins>",
    "<skill>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<goal_context>",
    "<codex_internal_context",
)
_BARE_CALLS = (
    "function_call",
    "custom_tool_call",
    "local_shell_call",
    "function_call_output",
    "custom_tool_call_output",
)
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_ITEM_STATUS: dict[str, CallStatus] = {"completed": "ok", "failed": "failed", "declined": "refused"}
_SCRIPT_FAILURES = ("verification failed", "Script failed", "Script error")
_FIRST_CWD = lazy(r"<environment_context>\s*+(?:<cwd>|Current working directory: )([^<\n]++)")
_GOAL_REMINDERS = ("<goal_context>", '<codex_internal_context source="goal"')
_UNNAMED_GOAL = "[goal continued]"
_MAX_REMEMBERED = 32


@dataclass
class Codex(CodexUsage):
    thread: str = ""
    origin: str = ""  # the thread that replayed history came from
    is_sub_agent: bool = False
    first_own_ordinal: int = 0
    cwd: str = ""
    started_at: str | None = None  # stands in where records have no times
    task: str | None = None
    has_tasks: bool = False
    ending: Outcome | None = None  # of the latest task
    goal: str = ""  # an id of the latest goal
    goal_awaits_task: bool = False
    is_goal_turn: bool = False  # the latest turn is a goal's, not a typed prompt's
    is_reviewing: bool = False  # `/review` logs its prompt twice
    prompts: int = 0
    prompts_in_task: int = 0
    last_prompt: list[str] = field(default_factory=list)  # a hash of its text, and the kind of record it came in
    # What each open call is: "patch", "script", "told" (a script whose effects have records of their own),
    # or the id of the slow command or script that it polls.
    open_calls: dict[str, str] = field(default_factory=dict)
    running: dict[str, str] = field(default_factory=dict)  # process or cell id: call id

    def read(self, record: Record) -> Iterator[Signal]:
        kind, at = record.get("type"), record.get("timestamp")
        if record.get("ordinal", self.first_own_ordinal) < self.first_own_ordinal:
            return
        if kind == "event_msg":
            yield from self._event(record["payload"], at)
        elif kind == "response_item":
            if self.totals_are_inherited:
                self.totals_are_inherited = record["payload"].get("role") in ("user", "developer")
            yield from self._response(record["payload"], at)
        elif kind == "turn_context":
            self.cwd = record["payload"].get("cwd") or self.cwd
            self.model = record["payload"].get("model") or self.model
        elif kind == "token_usage_record":
            yield from self.usage_record(record["payload"], self.task or self.origin, at)
        elif kind == "session_meta":
            yield from self._meta(record["payload"])
        elif "payload" not in record:
            yield from self._bare(record, at)
        elif kind not in _BOOKKEEPING:
            yield Unknown(record["type"])

    def _bare(self, record: Record, at: object) -> Iterator[Signal]:
        """The first releases wrote a header and then the model's items, with no envelope, no events and no times."""
        if "record_type" in record:
            return
        if "type" not in record and not self.thread:
            yield from self._meta(record)
            self.started_at = at if isinstance(at, str) else None
        elif record["type"] in _BARE_CALLS:
            yield from self._response(record, self.started_at)
        elif record["type"] != "message":
            if record["type"] != "reasoning":
                yield Unknown(record["type"])
        elif record["role"] == "assistant":
            yield from self._reply("\n".join(_texts(record)), self.started_at)
        elif record["role"] == "user":
            if found := _FIRST_CWD.match("".join(_texts(record))):
                self.cwd = found[1].strip()
            yield from self._message(record, self.started_at)

    def _meta(self, meta: Record) -> Iterator[Signal]:
        self.origin = meta.get("forked_from_id") or meta["id"]
        if self.thread:
            return
        source = meta.get("source")
        spawned = source.get("subagent") if isinstance(source, dict) else None
        parent = meta.get("parent_thread_id")
        if isinstance(spawned, dict):
            parent = (spawned.get("thread_spawn") or {}).get("parent_thread_id") or parent
        self.thread, self.cwd, self.is_sub_agent = meta["id"], meta.get("cwd") or "", bool(spawned)
        self.totals_are_inherited = bool(spawned or meta.get("forked_from_id"))
        self.first_own_ordinal = meta.get("subagent_history_start_ordinal") or 0
        yield Session(self.thread, (parent or "") if spawned else None)
        if isinstance(git := meta.get("git"), dict) and git.get("branch"):
            yield Branch(git["branch"], self.cwd, is_followed=False)

    def _event(self, event: Record, at: object) -> Iterator[Signal]:
        match event["type"]:
            case "item_completed":
                yield from self._item(event["item"], at)
            case "token_count":
                yield from self.token_count(fields(event.get("info")), self.task or self.origin, at)
            case "user_message" if event.get("kind", "plain") == "plain":
                yield from self._prompt([event["message"]], bool(event.get("images")), "event", at)
            case "agent_message":
                yield from self._reply(event["message"], at)
            case "task_started" | "turn_started":
                self.is_recorded = False
                self.task, self.has_tasks, self.prompts_in_task, self.ending = _task_id(event), True, 0, None
                if not self.goal_awaits_task:
                    yield Prompt(self.task, "", at, self.cwd) if self.is_sub_agent and self.task else Aside()
                self.goal_awaits_task = False
            case "entered_review_mode" | "exited_review_mode":
                self.is_reviewing = event["type"] == "entered_review_mode"
            case "thread_goal_updated":
                yield from self._goal(event["goal"], at)
            case "task_complete" | "turn_complete" | "turn_aborted":
                self.task, self.prompts_in_task, self.last_prompt, self.is_reviewing = None, 0, [], False
                aborted = event["type"] == "turn_aborted"
                self.ending = "interrupted" if aborted else "failed" if event.get("error") else "finished"
                yield Ended(self.ending)
            case "error":
                yield Ended("failed")
            case "patch_apply_end" if event.get("changes"):
                status = _ITEM_STATUS.get(event.get("status", ""), "ok" if event.get("success") else "failed")
                yield from self._patched(event["call_id"], event["changes"], status, at)
            case "exec_command_end" if event.get("command"):
                yield from self._ran(event["call_id"], event, at)
            case "collab_agent_spawn_end" if event.get("new_thread_id"):
                yield Delegated(event["new_thread_id"])
            case "thread_name_updated":
                yield Title(event.get("thread_name") or "")
            case "thread_rolled_back":
                yield Rewound(count=int(event["num_turns"]))

    def _goal(self, goal: Record, at: object) -> Iterator[Signal]:
        """`/goal` logs no prompt. Codex starts task after task for it, and together they are one turn."""
        before, self.goal = self.goal, derived_id(goal.get("threadId"), goal.get("createdAt"), goal["objective"])
        if self.goal != before and goal.get("status") == "active" and not self.task and not self.is_sub_agent:
            self.goal_awaits_task = self.is_goal_turn = True
            yield Prompt(self.goal, goal["objective"], at, self.cwd, tentative=True)

    def _goal_goes_on(self, objective: str, at: object) -> Iterator[Signal]:
        """Codex takes a goal up again after a typed prompt, and that work is not the prompt's."""
        if self.task and not (self.is_goal_turn or self.prompts_in_task or self.is_sub_agent):
            self.is_goal_turn = True
            yield Prompt(self.task, objective or _UNNAMED_GOAL, at, self.cwd, tentative=True)

    def _item(self, item: Record, at: object) -> Iterator[Signal]:
        match item["type"]:
            case "UserMessage":
                yield from self._message(item, at)
            case "AgentMessage":
                yield from self._reply("\n".join(_texts(item)), at)
            case "FileChange":
                yield from self._patched(item["id"], item["changes"], _ITEM_STATUS.get(item["status"], "stopped"), at)
            case "CommandExecution":
                yield from self._ran(item["id"], item, at)
            case "CollabAgentToolCall" if item.get("tool") != "wait":
                yield from map(Delegated, item.get("receiver_thread_ids", ()))
            case "SubAgentActivity" if item.get("kind") != "completed":
                yield Delegated(item["agent_thread_id"])

    def _message(self, item: Record, at: object) -> Iterator[Signal]:
        blocks = _texts(item)
        return self._prompt(blocks, len(blocks) < len(item["content"]), "item", at)

    def _prompt(self, blocks: list[str], has_images: bool, carrier: str, at: object) -> Iterator[Signal]:
        text = typed_text(blocks, _NOTICES) or (ATTACHMENT if has_images else "")
        if not text or (self.is_sub_agent and self.task):
            return
        mark = blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
        if self.last_prompt[:1] == [mark] and (self.last_prompt[1] != carrier or self.is_reviewing):
            return  # the same prompt in its second form
        # Without task ids, a fork's copy of a prompt is known by its origin, its number and its text.
        turn = self.task or f"{self.origin}:{self.prompts}:{mark}"
        steering = self.has_tasks and self.prompts_in_task > 0
        yield Prompt(f"{turn}#{self.prompts_in_task}" if steering else turn, text, at, self.cwd, queued=steering)
        self.prompts += 1
        self.prompts_in_task += 1
        self.last_prompt, self.ending, self.is_goal_turn = [mark, carrier], None, False

    def _reply(self, text: str, at: object) -> Iterator[Signal]:
        if text != "Compact task completed":
            yield Reply(text, at, may_be_last=not self.has_tasks)

    def _patched(self, call_id: str, changes: Record, status: CallStatus, at: object) -> Iterator[Signal]:
        self._note_told()
        yield Call(call_id, "apply_patch", at, self.cwd, edits=changed_files(changes))
        yield Result(call_id, status)

    def _ran(self, call_id: str, run: Record, at: object) -> Iterator[Signal]:
        if run.get("source") == "user_shell":
            return
        self._note_told()
        code = run.get("exit_code")
        status = _ITEM_STATUS.get(run.get("status", ""), "failed" if code else "ok")
        yield Call(call_id, "shell", at, run.get("cwd") or self.cwd, command_text(run["command"]))
        yield Result(call_id, "stopped" if code == -1 else status, code, run.get("aggregated_output") or "")
        if self.ending:  # a command that outlives its task is logged when it stops, which reopens nothing
            yield Ended(self.ending)

    def _note_told(self) -> None:
        self.open_calls = {call: "told" if kind == "script" else kind for call, kind in self.open_calls.items()}

    def _response(self, item: Record, at: object) -> Iterator[Signal]:
        match item["type"]:
            case "function_call":
                yield from self._call(item["call_id"], item["name"], json.loads(item["arguments"] or "{}"), at)
            case "custom_tool_call":
                yield from self._call(item["call_id"], item["name"], {"input": item["input"]}, at)
            case "local_shell_call":
                yield from self._call(item["call_id"], "local_shell", item["action"], at)
            case "message" if item.get("role") == "user":
                text = "".join(_texts(item))
                if text.startswith(_GOAL_REMINDERS):
                    yield from self._goal_goes_on(between(text, "objective"), at)
                elif text.startswith("<subagent_notification>") and not self.prompts_in_task:
                    yield Notice()
            case "function_call_output" if "call_id" not in item:  # context for the model, which answers no call
                if item.get("name") == "goal_objective":
                    yield from self._goal_goes_on(item["output"], at)
            case "function_call_output" | "custom_tool_call_output":
                yield from self._output(item["call_id"], item["output"])

    def _call(self, call_id: str, tool: str, given: Record, at: object) -> Iterator[Signal]:
        call = Call(
            call_id, tool, at, absolute(given.get("workdir") or given.get("working_directory") or ".", self.cwd)
        )
        if tool in _SHELL_TOOLS:
            call.command = command_text(given.get("cmd") or given["command"])
        elif tool == "apply_patch":
            call.edits = patches.apply_patch(given.get("input") or given["patch"])
            _remember(self.open_calls, call_id, "patch")
        elif tool == "exec":
            call.edits = script_patches(given.get("input", ""))
            call.todos = script_plan(given.get("input", ""))
            _remember(self.open_calls, call_id, "script")
            if commands := script_commands(given.get("input", "")):
                folder = absolute(script_folder(given["input"]), self.cwd)
                yield Call(f"{call_id}#commands", tool, at, folder, "\n".join(commands))
        elif tool == "wait" and (script := self.running.pop(f"cell {given.get('cell_id')}", None)):
            _remember(self.open_calls, call_id, script)
        elif tool == "write_stdin" and (polled := self.running.get(str(given.get("session_id")))):
            _remember(self.open_calls, call_id, polled)
        elif tool in ("read_file", "view_image") and (path := given.get("file_path") or given.get("path")):
            call.reads = [path]
        else:
            note_progress(call, given)
        yield call

    def _output(self, call_id: str, logged: Any) -> Iterator[Signal]:
        kind, output = self.open_calls.pop(call_id, None), read_output(logged)
        if kind == "patch":
            unproven: CallStatus = "refused" if output.status == "refused" else "failed"
            yield Result(call_id, "ok" if PATCH_APPLIED in output.text else unproven)
        elif kind in ("script", "told"):
            yield from self._script_output(call_id, kind, output)
        elif kind in self.open_calls:  # it waited for this script
            yield Result(call_id, "ok")
            yield from self._script_output(kind, self.open_calls.pop(kind), output)
        elif output.running_as and not kind:
            _remember(self.running, output.running_as, call_id)
        else:
            yield Result(call_id, output.status, output.exit_code, output.text)
            if kind and not output.running_as:
                yield Result(kind, output.status, output.exit_code, output.text)

    def _script_output(self, call_id: str, kind: str, output: Output) -> Iterator[Signal]:
        if kind == "script" and (cell := running_cell(output.text)):
            _remember(self.open_calls, call_id, kind)
            _remember(self.running, f"cell {cell}", call_id)
            return
        # A script reports "completed" whatever its commands' exit codes were.
        failed = any(sign in output.text for sign in _SCRIPT_FAILURES)
        proven = kind == "script" and (PATCH_APPLIED in output.text or "Script completed" in output.text)
        status: CallStatus = "refused" if output.status == "refused" else "ok" if proven else "void"
        printed = script_output(output.text) if proven else output
        ended: CallStatus = "stopped" if printed.running_as else "failed" if printed.exit_code else status
        yield Result(f"{call_id}#commands", ended, printed.exit_code, printed.text, goes_on=bool(printed.running_as))
        yield Result(call_id, "failed" if "verification failed" in output.text else "void" if failed else status)


def _task_id(event: Record) -> str | None:
    """None for a mere count, which starts again in every thread, as in sessions imported from another agent."""
    task: str = event.get("turn_id") or ""
    return task if task and not task.removeprefix("external-import-turn-").isdigit() else None


def _texts(item: Record) -> list[str]:
    return [block["text"] for block in item["content"] if "text" in block]


def _remember(recent: dict[str, str], key: str, value: str) -> None:
    recent[key] = value
    if len(recent) > _MAX_REMEMBERED:
        del recent[next(iter(recent))]


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    folders = configured_folders(environment, "CODEX_HOME", home / ".codex")
    return [folder / name for folder in folders for name in ("sessions", "archived_sessions")]


AGENT = Agent(
    id="codex",
    name="Codex",
    version=3,
    roots=_roots,
    is_log=lambda path: path.endswith((".jsonl", ".jsonl.zst")),
    depth=3,
    reader=LineReader(),
    adapter=Codex,
    resume="codex resume",
    status_files=CODEX_STATUS,
)
