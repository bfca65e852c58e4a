"""What each common MCP client must be told in order to start a server."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass

_NAME = "topocode"
_PLAIN_WORD = re.compile(r"[\w.=:-]+")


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
    if sys.platform == "win32":  # double quotes are the only kind that both cmd and PowerShell know
        return " ".join(word if _PLAIN_WORD.fullmatch(word) else f'"{word}"' for word in words)
    return shlex.join(words)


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
