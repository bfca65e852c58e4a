"""The agents whose logs are read. A new one is one file in `agents/` and one line here."""

from platforms.agents import (
    antigravity,
    claude_code,
    cline,
    codex,
    copilot_cli,
    cursor,
    cursor_cli,
    cursor_transcripts,
    droid,
    gemini_cli,
    goose,
    kimi_code,
    opencode,
    pi,
    qwen_code,
    vscode_copilot,
)
from platforms.base import Agent

AGENTS: list[Agent] = [
    claude_code.AGENT,
    codex.AGENT,
    kimi_code.AGENT,
    gemini_cli.AGENT,
    opencode.AGENT,
    opencode.KILO_CODE,
    qwen_code.AGENT,
    copilot_cli.AGENT,
    pi.AGENT,
    cursor.AGENT,
    cursor_cli.AGENT,
    cursor_transcripts.AGENT,
    cline.AGENT,
    goose.AGENT,
    droid.AGENT,
    vscode_copilot.AGENT,
    antigravity.AGENT,
]


def agent_named(agent_id: str) -> Agent:
    return next(agent for agent in AGENTS if agent.id == agent_id)
