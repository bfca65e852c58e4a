"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`, loaded when asked for."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from snapshot.errors import UserError

# Name (also the module's) and one line of help. With no command, `serve` runs.
COMMANDS: dict[str, str] = {
    "why": "Name the turn and the prompt that last wrote FILE:LINE.",
    "report": "Print what the agents did since you last looked, as Markdown.",
    "check": "Print this checkout's checks and open findings; exit 1 if one has failed or is open.",
    "brief": "Print a session's hand-over brief, within a budget of tokens.",
    "memory": "Search, ask, edit and roll back the project's notebook.",
    "context": "Fold code, JSON and logs before an agent reads them.",
    "mcp": "Serve read-only tools to an agent, over standard input and output.",
    "doctor": "Say where logs were looked for, and what became of them.",
    "demo": "Replay a made-up session in a temporary folder.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError("usage", f"{message} (see {self.prog} --help)")


def run(words: list[str]) -> int:
    gc.set_threshold(20_000)  # loading modules and reading logs make millions of objects, and few cycles
    _speak_utf8()
    code = 0
    try:
        code = _dispatch(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"topocode: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    return code


def _dispatch(words: list[str]) -> int:
    # `--project DIR` may also stand before the command's name.
    at = 2 if words[:1] == ["--project"] else 0
    name = words[at] if len(words) > at and words[at] in COMMANDS else None
    if name:
        words = [*words[at + 1 :], *words[:at]]
        parser = _Parser(prog=f"topocode {name}", description=COMMANDS[name])
    else:
        parser = _Parser(
            prog="topocode",
            description="Show what coding agents changed in a project, at http://localhost:8765.",
            epilog="commands:\n" + "\n".join(f"  {command:<10}{summary}" for command, summary in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    command = import_module(f"web.cli.{name or 'serve'}")
    command.configure(parser)
    return command.run(parser.parse_args(words)) or 0


def _speak_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
