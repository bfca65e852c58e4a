"""What each common MCP client must be told in order to start a server."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass

from platforms.resume import powershell_literal

_NAME = "topocode"
_PLAIN_WORD = re.compile(r"[\w.=:-]+")
_EXPANDED_BY_POWERSHELL = re.compile("[$`\u201c-\u201e]")


@dataclass(frozen=True, slots=True)
class Launch:
    command: list[str]
    project: str  # for a client that may start its servers in any folder
    environment: dict[str, str]


@dataclass(frozen=True, slots=True)
class Client:
    instruction: str
    setup: Callable[[Launch], str]


def _command_line(launch: Launch, program: str, *options: str) -> str:
    variables = [word for name, value in launch.environment.items() for word in ("--env", f"{name}={value}")]
    words = [program, "mcp", "add", _NAME, *options, *variables, "--", *launch.command]
    return " ".join(map(_quoted_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Double quotes suit both cmd and PowerShell. PowerShell drops a bare `--` on its way to a client from npm."""
    if _EXPANDED_BY_POWERSHELL.search(word):
        return powershell_literal(word)
    return word if word != "--" and _PLAIN_WORD.fullmatch(word) else f'"{word}"'


def _settings(launch: Launch, section: str = "mcpServers", **fields: str) -> str:
    program, *arguments = launch.command
    server = {**fields, "command": program, "args": [*arguments, "--project", launch.project]}
    return _json(section, server | ({"env": launch.environment} if launch.environment else {}))


def _opencode_settings(launch: Launch) -> str:
    server = {"type": "local", "command": launch.command}
    return _json("mcp", server | ({"environment": launch.environment} if launch.environment else {}))


def _json(section: str, server: object) -> str:
    return json.dumps({section: {_NAME: server}}, ensure_ascii=False)


CLIENTS = {
    "claude": Client("Claude Code: run", lambda launch: _command_line(launch, "claude", "--scope", "user")),
    "codex": Client("Codex: run", lambda launch: _command_line(launch, "codex")),
    "cursor": Client("Cursor: add to the project's .cursor/mcp.json", _settings),
    "gemini": Client("Gemini CLI: add to the project's .gemini/settings.json", _settings),
    "opencode": Client("OpenCode: add to opencode.json", _opencode_settings),
    "vscode": Client(
        "VS Code: add to the project's .vscode/mcp.json", lambda launch: _settings(launch, "servers", type="stdio")
    ),
    "other": Client("Most other clients: add to their MCP settings", _settings),
}
