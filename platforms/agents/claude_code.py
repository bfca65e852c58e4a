"""Claude Code: one JSON line per content block, in `~/.claude/projects/<folder>/<session>.jsonl`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from platforms.agents import claude_code_messages as messages
from platforms.agents import usage
from platforms.agents.claude_code_lines import DELEGATED, LOOKED, ClaudeLineReader
from platforms.agents.claude_code_tools import (
    INTERRUPTION,
    background_result,
    blocks_of,
    texts_of,
    tool_call,
    tool_result,
)
from platforms.agents.prompts import ATTACHMENT, between
from platforms.agents.status_files import CLAUDE_CODE_STATUS
from platforms.base import Adapter, Agent, Record, configured_folders
from platforms.shell.actions.commits import pull_request_address
from platforms.turns.signals import (
    MAX_BACKGROUND,
    Aside,
    Branch,
    Ended,
    Notice,
    Prompt,
    PullRequest,
    Reply,
    Result,
    Rewound,
    Session,
    Signal,
    Title,
    Unknown,
    Usage,
)

_BOOKKEEPING = frozenset(
    "agent-color agent-name agent-setting api-request api-request-blob api-request-route api-request-shape "  # noqa: SIM905
    "atis-latch call-started cost-state declined-call file-history-delta file-history-snapshot "
    "last-prompt mode permission-mode progress summary tag tools-used "
    "bridge-session content-replacement memory-mode relocated worktree-state".split()
)
_SLASH_COMMAND = ("<command-name>", "<command-message>")
# These print a local answer and may then set the model to work. Others end with what they print.
_ASKING_COMMANDS = ("/goal ", "/plan ")
_MAX_PROMPTS = 100
_UNIQUE_ID_CHARS = 20


@dataclass
class ClaudeCode(Adapter):
    session: str = ""
    is_sub_agent: bool = False
    is_teammate: bool = False  # another agent's message opened the session, so such messages are its prompts
    workflow: str = ""  # the run that this sub-agent is a helper of
    prompts: list[list[Any]] = field(default_factory=list)  # uuid, parent and time, to know replays and rewinds
    latest: list[Any] = field(default_factory=lambda: ["", None])  # time and parent of the model's latest record
    command_asks: bool = False  # the latest prompt is a slash command that hands its arguments to the model
    replayed_until: list[Any] | None = None  # `latest`, when the log began to repeat itself
    branch: str = ""
    pull_requests: list[str] = field(default_factory=list)  # the log repeats these in later turns
    background: dict[str, str] = field(default_factory=dict)  # by task id, the call that started the command

    def for_replay(self) -> Self:
        return replace(self, replayed_until=None)

    def read(self, record: Record) -> Iterable[Signal]:
        kind = record["type"]
        if kind == "assistant":
            return self._assistant(record)
        if kind == DELEGATED:
            return () if record["message"].get("model") == "<synthetic>" else (self._usage(record, True),)
        if kind == LOOKED:
            return (Result(record["id"], "ok", 0),)
        return self._user(record) if kind == "user" else self._other(kind, record)

    def _other(self, kind: str, record: Record) -> Iterator[Signal]:
        if kind == "attachment":
            queued = record["attachment"]
            if queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt":
                yield from self._typed({**record, **queued}, blocks_of(queued["prompt"]), queued=True)
        elif kind == "queue-operation":
            if not self.replayed_until or record.get("timestamp", "") >= self.replayed_until[0]:
                yield from messages.queue_operation(record)
        elif kind == "system":
            if record.get("subtype") == "compact_boundary":
                self.replayed_until = self.latest
            elif record.get("subtype") == "turn_duration" and not self._is_inlined(record):
                yield Ended()
            elif record.get("subtype") == "local_command" and str(record.get("content")).startswith(messages.ASIDES):
                yield from self._aside()
        elif kind == "ai-title":
            yield Title(record.get("aiTitle") or "")
        elif kind == "custom-title":
            yield Title(record.get("customTitle") or "", by_user=True)
        elif kind == "pr-link":
            if (address := pull_request_address(record.get("prUrl"))) and address not in self.pull_requests:
                self.pull_requests = [*self.pull_requests[-_MAX_PROMPTS:], address]
                yield PullRequest(address)
        elif kind not in _BOOKKEEPING:
            yield Unknown(kind)

    def _assistant(self, record: Record) -> Iterator[Signal]:
        message, at = record["message"], record.get("timestamp") or ""
        mark, until = [at, record.get("parentUuid")], self.replayed_until
        if until and at and (at < until[0] or mark == until):
            return
        if not self.session and record.get("isSidechain") and not until:
            # A teammate's or a forked sub-agent's task comes in a form that is no prompt.
            yield from self._prompt(record, "", queued=False, tentative=False)
        if at >= self.latest[0]:
            self.latest = mark
        speaks, stop = not self._is_inlined(record), message.get("stop_reason")
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            if speaks and record.get("isApiErrorMessage"):
                yield Ended("failed")
            return
        if speaks and (record.get("gitBranch") or self.branch) != self.branch:
            yield self._new_branch(record)
        yield self._usage(record, not speaks)
        blocks = blocks_of(message["content"])
        for block in blocks:
            if block["type"] == "tool_use":
                yield tool_call(block, at, record.get("cwd") or "")
            elif speaks and block["type"] == "text":
                yield Reply(block["text"], at, may_be_last=stop not in ("tool_use", "pause_turn"))
        if speaks and stop == "end_turn":
            # A thinking record already says `end_turn`, ahead of the reply's text.
            yield Ended() if any(block["type"] == "text" for block in blocks) else Reply("", at, may_be_last=True)

    def _usage(self, record: Record, is_delegated: bool) -> Usage:
        message = record["message"]
        key = str(message.get("id") or record.get("uuid"))
        if len(key) < _UNIQUE_ID_CHARS and self.prompts:  # some proxies number their responses from 1
            key = f"{self.prompts[-1][0]}:{key}"
        return usage.of_claude_code(key, message, record.get("timestamp"), record.get("costUSD"), is_delegated)

    def _user(self, record: Record) -> Iterator[Signal]:
        blocks = blocks_of(record["message"]["content"])
        results = [block for block in blocks if block["type"] == "tool_result"]
        details = record.get("toolUseResult") if len(results) == 1 else None
        for block in results:
            yield from tool_result(block, record, details)
        if isinstance(details, dict):
            if task := details.get("backgroundTaskId"):
                started = (str(task), results[0]["tool_use_id"])
                self.background = dict([*self.background.items(), started][-MAX_BACKGROUND:])
            elif self.background:
                yield from background_result(details, self.background)
        if not results:
            yield from self._typed(record, blocks)
        elif (len(blocks) > 1 or results[0].get("is_error")) and not self._is_inlined(record):
            if _tells_of_interruption(texts := texts_of(blocks)):
                yield Ended("interrupted")
            elif not record.get("isMeta") and (record.get("timestamp") or "") >= (self.replayed_until or [""])[0]:
                yield from messages.with_results(results, texts)

    def _typed(self, record: Record, blocks: list[Record], queued: bool = False) -> Iterator[Signal]:
        origin = (record.get("origin") or {}).get("kind", "human")
        if record.get("isCompactSummary") or self._is_inlined(record):
            return
        texts = texts_of(blocks)
        first = texts[0].removeprefix(messages.FROM_A_PEER) if texts and not record.get("isSidechain") else ""
        if first.startswith((messages.CHANNEL, messages.TEAMMATE)):
            yield from self._message(record, first, queued)
            return
        if origin == "task-notification" or first.startswith(messages.BACKGROUND_NOTICES):
            yield Notice()
        if record.get("isMeta") or (origin != "human" and not record.get("isSidechain")):
            return
        if _tells_of_interruption(texts):
            yield Ended("interrupted")
        text = messages.typed(texts)
        if text.startswith(_SLASH_COMMAND):
            command = (
                f"{between(text, 'command-name') or between(text, 'command-message')} {between(text, 'command-args')}"
            )
            yield from self._prompt(record, command.strip(), queued, tentative=True)
        elif text or any(block["type"] in ("image", "document") for block in blocks):
            yield from self._prompt(record, text or ATTACHMENT, queued, tentative=False)
        elif any(text.startswith(messages.ASIDES) for text in texts):
            yield from self._aside()

    def _aside(self) -> Iterator[Signal]:
        if not self.command_asks:
            yield Aside()
        self.command_asks = False

    def _message(self, record: Record, message: str, queued: bool) -> Iterator[Signal]:
        """A channel's message starts a turn. So does a teammate's, unless it reports to the lead or is protocol."""
        sender, body = messages.sender_and_body(message)
        is_channel = message.startswith(messages.CHANNEL)
        self.is_teammate |= not self.session and not is_channel
        if is_channel or not self.session or (self.is_teammate and not body.startswith('{"type":"shutdown')):
            yield from self._prompt(record, f"[{sender}] {body}", queued, tentative=False)
        else:
            yield Notice()

    def _prompt(self, record: Record, text: str, queued: bool, tentative: bool) -> Iterator[Signal]:
        uuid, parent, at = record["uuid"], record.get("parentUuid"), record.get("timestamp")
        could_repeat = parent or self.replayed_until
        if any(uuid == known[0] or (could_repeat and [parent, at] == known[1:]) for known in self.prompts):
            self.replayed_until = self.latest
            return
        if not self.session or (self.is_sub_agent and not record.get("isSidechain")):
            # Some releases open a person's session with a sub-agent's warm-up.
            self.is_sub_agent, self.prompts, self.latest = bool(record.get("isSidechain")), [], ["", None]
        if not queued and isinstance(at, str) and at < self.latest[0]:
            # The clock was set back, or a time was damaged. What follows must not pass for a replay.
            self.latest, self.replayed_until = [at, self.latest[1]], None
        self.command_asks = tentative and text.startswith(_ASKING_COMMANDS)
        self.session = record.get("sessionId") or self.session or uuid
        helper = self.workflow or record.get("agentId") or uuid
        yield Session(helper, self.session) if self.is_sub_agent else Session(self.session)
        # A rewind leaves no record: the next prompt just has the same parent as the one that it undid.
        undone = next((known[0] for known in reversed(self.prompts) if known[1] == parent), None)
        if undone and not queued and (parent or self.latest[1]):
            yield Rewound(since=undone)
        self.prompts = [*self.prompts[-_MAX_PROMPTS:], [uuid, parent, at]]
        if (record.get("gitBranch") or self.branch) != self.branch:
            yield self._new_branch(record)
        yield Prompt(uuid, text, at, record.get("cwd") or "", queued, tentative)

    def _new_branch(self, record: Record) -> Branch:
        self.branch = record["gitBranch"]
        return Branch(self.branch, record.get("cwd") or "")

    def _is_inlined(self, record: Record) -> bool:
        """Early releases wrote a sub-agent's records into its parent's file. Only their calls count."""
        return bool(record.get("isSidechain") and self.session and not self.is_sub_agent)


def _tells_of_interruption(texts: list[str]) -> bool:
    return any(text.startswith(INTERRUPTION) for text in texts)


def _facts(path: str, _known_folders: Sequence[str]) -> dict[str, Any]:
    """Only its folder, `subagents/workflows/<run>`, tells which workflow a helper serves."""
    folders = path.replace("\\", "/").split("/")[-4:-1]
    return {"workflow": folders[2]} if folders[:2] == ["subagents", "workflows"] else {}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    return [folder / "projects" for folder in configured_folders(environment, "CLAUDE_CONFIG_DIR", home / ".claude")]


AGENT = Agent(
    id="claude-code",
    name="Claude Code",
    version=3,
    roots=_roots,
    is_log=lambda path: path.endswith(".jsonl") and (path.count("/") <= 1 or "/agent-" in path),
    depth=6,
    reader=ClaudeLineReader(),
    adapter=ClaudeCode,
    facts=_facts,
    resume="claude --resume",
    status_files=CLAUDE_CODE_STATUS,
)
