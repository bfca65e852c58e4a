"""Kimi Code: a `wire.jsonl` for each agent of a session. The Python kimi-cli before it wrote another format there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from platforms.agents import kimi_cli, usage
from platforms.agents.prompts import derived_id
from platforms.agents.tools import closing_code, failure, prompt_text, texts, tool_call
from platforms.base import Adapter, Agent, Facts, Record, configured_folders
from platforms.paths.spelling import absolute
from platforms.readers import beside
from platforms.readers.lines import LineReader
from platforms.turns.signals import (
    Call,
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
    Unknown,
)

_LOG = re.compile(r"(?:[^/]+/){0,2}(?:(?:sub)?agents/[^/]+/)?wire\.jsonl")
# `agent.*` and `context.append_message` repeat prompts, calls and endings.
_BOOKKEEPING = (
    *("agent.", "config.", "context.append_message", "context.apply_compaction", "context.clear", "file_history."),
    *("forked", "full_compaction.", "llm.", "mcp.", "metadata", "permission.", "plan_mode.", "plugin.", "profile."),
    *("prompt.", "runtime.", "subagent.", "token_counting.", "tools.", "turn.cancel", "turn.step.", "usage."),
    *("context.undone", "cron.", "goal.", "interaction.", "plan.", "skill.", "swarm_mode.", "task.", "tower"),
)
_ENDINGS: dict[str, Outcome] = {"completed": "finished", "cancelled": "interrupted"}
_IN_BACKGROUND = re.compile(r"task_id: \S+\npid: ")  # where a command goes that outlasts its time
_MAX_NOTED = 64


@dataclass
class KimiCode(Adapter):
    cwd: str = ""
    session: str = ""
    sub_agent: str = ""
    is_new: dict[str, bool] = field(default_factory=dict)  # by the path about to be written, then by its call
    refused: list[str] = field(default_factory=list)
    answered: bool = False
    model: object = None  # of the latest request; a record of usage names only the user's alias for it

    def read(self, record: Record) -> Iterator[Signal]:
        is_legacy = "type" not in record
        for signal in (
            kimi_cli.read(record, self.session, self.cwd, self.answered) if is_legacy else self._record(record)
        ):
            if isinstance(signal, (Prompt, Call, Reply)):
                self.answered = isinstance(signal, Reply)
            if isinstance(signal, Prompt):
                own = f"{self.session}/{self.sub_agent}"
                yield Session(own, self.session) if self.sub_agent else Session(self.session)
            yield signal

    def _record(self, record: Record) -> Iterator[Signal]:
        match kind := record["type"]:
            case "context.append_loop_event":
                yield from self._work(record["event"], record.get("time"))
            case "turn.prompt" | "turn.steer":
                yield from self._prompt(record, queued=kind == "turn.steer")
            case "llm.request":
                self.model = record.get("model")
            case "usage.record":
                at, used = record.get("time"), usage.fields(record.get("usage"))
                key = derived_id(at, f"{self.sub_agent} {used}")
                yield usage.of_kimi_code(key, self.model or record.get("model"), at, used)
            case "turn.ended":
                yield Ended(_ENDINGS.get(record["reason"], "failed"))
            case "turn.cancel" if record.get("target", "active") == "active":
                yield Ended("interrupted")
            case "context.undo":
                yield Rewound(count=int(record["count"]))
            case "subagent.spawned":
                yield Delegated(f"{self.session}/{record['subagentId']}")
            case "profile.bind":
                self.cwd = self.cwd or record.get("environmentDisclosure", {}).get("cwd", "")
            case "file_history.tracked":  # written for edits that then fail, too
                noted = list(self.is_new.items())[-_MAX_NOTED:]
                self.is_new = {**dict(noted), absolute(record["path"], self.cwd): record["entry"]["key"] is None}
            case "permission.record_approval_result" if _decision(record) == "rejected":
                self.refused = [*self.refused[-_MAX_NOTED:], record.get("toolCallId", "")]
            case _ if not kind.startswith(_BOOKKEEPING):
                yield Unknown(kind)

    def _prompt(self, record: Record, queued: bool) -> Iterator[Signal]:
        origin, at = record["origin"], record["time"]
        if origin["kind"] == "user" or self.sub_agent:
            text = prompt_text(record["input"])
        elif origin.get("trigger") == "user-slash":  # its input is the skill's whole text
            text = f"/{origin.get('skillName', origin['kind'])} {origin.get('skillArgs') or ''}".strip()
        else:
            yield Notice()
            return
        if text or self.sub_agent:
            self.is_new, self.refused = {}, []
            yield Prompt(record.get("promptId") or derived_id(at, text), text, at, self.cwd, queued)

    def _work(self, event: Record, at: object) -> Iterator[Signal]:
        match event["type"]:
            case "content.part":
                yield from (Reply(text, at) for text in texts(event["part"]))
            case "tool.call":
                shown, given = event.get("display") or {}, event.get("args") or {}
                located = {name: shown[name] for name in ("path", "cwd") if shown.get(name)}
                call = tool_call(event["uuid"], event["name"], given | located, at, self.cwd)
                if call.edits and (path := absolute(call.edits[0].path, self.cwd)) in self.is_new:
                    self.is_new[call.id] = self.is_new.pop(path)
                yield call
            case "tool.result":
                yield self._result(event["parentUuid"], event)
            case "step.end" if event.get("finishReason") == "end_turn":  # 0.25 has no `turn.ended`
                yield Ended()
            case kind if not kind.startswith("step."):
                yield Unknown(kind)

    def _result(self, call_id: str, event: Record) -> Result:
        output, created = "\n".join(texts(event["result"].get("output"))), self.is_new.pop(call_id, None)
        if _IN_BACKGROUND.match(output):
            return Result(call_id, "stopped")
        if not event["result"].get("isError"):
            return Result(call_id, "ok", 0, output, created=created)
        if event["toolCallId"] in self.refused:
            return Result(call_id, "refused")
        return failure(call_id, output, closing_code(kimi_cli.EXIT_CODE, output))


def _decision(approval: Record) -> object:
    result = approval.get("result", approval)
    return result.get("decision") if isinstance(result, dict) else result


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """Paths inside the agent's own files are stale in a copied tree, so all goes by where the log lies."""
    folder = Path(path).parent
    nested = folder.parent.name in ("agents", "subagents")
    session = folder.parent.parent if nested else folder
    is_legacy = folder.parent.name != "agents"
    cwd = kimi_cli.working_folder(session, known_folders) if is_legacy else _working_folder(session, known_folders)
    return {"cwd": cwd, "session": session.name, "sub_agent": folder.name if nested and folder.name != "main" else ""}


def _working_folder(session: Path, known_folders: Sequence[str]) -> str:
    workspace, home = session.parent.name, session.parent.parent.parent
    state = beside.read_json(session / "state.json")
    if cwd := beside.text_at(state, "cwd") or beside.text_at(state, "workDir"):
        return cwd
    if cwd := beside.text_at(beside.read_json(home / "workspaces.json"), "workspaces", workspace, "root"):
        return cwd
    listed = [beside.text_at(entry, "workDir") for entry in beside.read_lines(home / "session_index.jsonl")]
    return beside.folder_with_hash("sha256", workspace.rpartition("_")[2], [*known_folders, *listed])


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    folders = configured_folders(environment, "KIMI_CODE_HOME", home / ".kimi-code")
    folders += configured_folders(environment, "KIMI_SHARE_DIR", home / ".kimi")
    return [folder / "sessions" for folder in folders]


AGENT = Agent(
    id="kimi-code",
    name="Kimi Code",
    version=2,
    roots=_roots,
    is_log=lambda path: bool(_LOG.fullmatch(path)),
    depth=4,
    reader=LineReader(),
    adapter=KimiCode,
    facts=_facts,
    resume="kimi --session",
)
