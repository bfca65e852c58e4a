"""Qwen Code: `~/.qwen/projects/<folder>/chats/<session>.jsonl`, and sub-agents' logs in `subagents` beside it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from platforms.agents import usage
from platforms.agents.branches import TreeAdapter
from platforms.agents.gemini_tools import tool_result, typed
from platforms.agents.tools import texts, tool_call
from platforms.base import Agent, Record, configured_folders
from platforms.readers.lines import LineReader
from platforms.turns.signals import Branch, Ended, Notice, Prompt, Reply, Result, Session, Signal, Title, Unknown

_LOG = re.compile(r"(?:[^/]+/)?(?:chats(?:/archive)?|subagents/[^/]+)/[^/]+\.jsonl")
_QUEUED = "mid_turn_user_message"


@dataclass
class QwenCode(TreeAdapter):
    branch: str = ""

    def read(self, record: Record) -> Iterator[Signal]:
        kind = record["type"]
        yield from self.follow(record["uuid"], record.get("parentUuid"))
        if (record.get("gitBranch") or self.branch) != self.branch:
            self.branch = record["gitBranch"]
            yield Branch(self.branch, record.get("cwd") or "", is_followed=False)
        if kind == "assistant":
            yield from _assistant(record)
        elif kind == "tool_result":
            yield from _results(record)
        elif kind == "user":
            yield from self._user(record)
        elif record.get("subtype") == "custom_title":
            yield Title(record["systemPayload"]["customTitle"])
        elif kind != "system":  # its telemetry repeats each call, also those of sub-agents
            yield Unknown(kind)

    def _user(self, record: Record) -> Iterator[Signal]:
        session, child = record["sessionId"], record.get("isSidechain") and record.get("agentId")
        by_person = record.get("provenance", "real_user") == "real_user" and record.get("subtype") in (None, _QUEUED)
        shown = (record.get("systemPayload") or {}).get("displayText")  # without what hooks and commands added
        if (child or by_person) and (text := typed(shown) or typed(record["message"]["parts"])):
            self.note_prompt(record["uuid"], record.get("parentUuid"))
            yield Session(f"{session}/{child}", session) if child else Session(session)
            yield Prompt(record["uuid"], text, record["timestamp"], record["cwd"], record.get("subtype") == _QUEUED)
        else:
            yield Notice()


def _assistant(record: Record) -> Iterator[Signal]:
    parts, at = record["message"]["parts"], record["timestamp"]
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    yield usage.of_qwen_code(record)
    yield Reply("".join(texts(parts)), at, may_be_last=not calls)
    for call in calls:
        yield tool_call(call["id"], call["name"], call.get("args") or {}, at, record["cwd"])


def _results(record: Record) -> Iterator[Signal]:
    answers = [part["functionResponse"] for part in record["message"]["parts"] if "functionResponse" in part]
    details = record.get("toolCallResult") or {}
    for answer in answers:
        own = details if details.get("callId", answer["id"]) == answer["id"] else {}
        response = answer.get("response") or {}
        # A sub-agent's results have no status.
        status = own.get("status") or ("error" if _reports_failure(response) else "success")
        never_began = status == "cancelled" and own.get("executionStatus") == "not_started"
        if never_began or own.get("errorType") == "execution_denied":
            yield Result(answer["id"], "refused")
        else:
            yield tool_result(answer["id"], answer["name"], status, response, own.get("resultDisplay"))
        if status == "cancelled":  # the model is not asked again
            yield Ended("interrupted")


def _reports_failure(response: Record) -> bool:
    return "error" in response or str(response.get("output")).startswith(("Failed to ", "Error: "))


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    variable = "QWEN_RUNTIME_DIR" if environment.get("QWEN_RUNTIME_DIR") else "QWEN_HOME"
    return [folder / "projects" for folder in configured_folders(environment, variable, home / ".qwen")]


AGENT = Agent(
    id="qwen-code",
    name="Qwen Code",
    version=2,
    roots=_roots,
    is_log=lambda path: bool(_LOG.fullmatch(path)),
    depth=3,
    reader=LineReader(),
    adapter=QwenCode,
    resume="qwen --resume",
)
