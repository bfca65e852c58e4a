"""The agents whose logs are read. A new one is one file in `agents/` and one line here."""

from platforms.agents import claude_code, codex, copilot_cli, gemini_cli, kimi_code, opencode, pi, qwen_code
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
]


def agent_named(agent_id: str) -> Agent:
    return next(agent for agent in AGENTS if agent.id == agent_id)
