"""`mcp`: serve one project's tools to the agent that started this process."""

import argparse
import os
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from knowledge.history.checkouts import latest_session
from knowledge.store.folder import data_folder
from platforms.agents.mcp_setup import CLIENTS, Launch
from snapshot.errors import UserError
from web.cli.common import caught_up, checkout_of, real_folder
from web.cli.context import opened_engine
from web.mcp.context_tools import CONTEXT_TOOLS, run_tool
from web.mcp.knowledge_tools import KNOWLEDGE_TOOLS
from web.mcp.server import McpServer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", metavar="DIR", help="the project (default: the current folder)")
    parser.add_argument(
        "--setup",
        nargs="?",
        const="all",
        choices=["all", *CLIENTS],
        metavar="CLIENT",
        help=f"print how to add this installation to each client, or to one of: {', '.join(CLIENTS)}",
    )


def run(arguments: argparse.Namespace) -> None:
    folder = real_folder(arguments.project or ".")
    if arguments.setup:
        print(_setup(arguments.setup, folder))
        return
    if not arguments.project and Path.home().resolve().is_relative_to(folder):  # where some clients start a server
        raise UserError("usage", f"{folder} holds far more than a project. Name the project with --project.")
    tools = CONTEXT_TOOLS | {name: tool for name, (_, tool) in KNOWLEDGE_TOOLS.items()}
    McpServer(tools, partial(_call, folder)).serve(sys.stdin.buffer, sys.stdout.buffer)


def _setup(client: str, project: Path) -> str:
    """Whole paths, because a client may start the server with another PATH and in another folder."""
    command = [sys.executable, str(Path(__file__).resolve().parents[2] / "server.py"), "mcp"]
    environment = {"TOPOCODE_DATA": str(data_folder().resolve())} if os.environ.get("TOPOCODE_DATA") else {}
    launch = Launch(command, str(project), environment)
    if client in CLIENTS:
        return CLIENTS[client].setup(launch)
    return "\n\n".join(f"{each.instruction}\n  {each.setup(launch)}" for each in CLIENTS.values())


def _call(folder: Path, name: str, given: Mapping[str, object], client: str) -> str:
    """Each call opens the store anew, as a command would, so an idle server holds no lock and nothing goes stale."""
    if name in CONTEXT_TOOLS:
        with opened_engine() as engine:
            return run_tool(engine, name, given, checkout_of(str(folder), engine.projects()), client, folder).text
    tell, tool = KNOWLEDGE_TOOLS[name]
    arguments = tool.check(given)
    path = Path(arguments.get("path") or "")
    with caught_up(str(folder)) as (observer, project):
        root = checkout_of(str(folder), observer.projects())
        start = next((each for each in (folder, root) if os.path.lexists(each / path)), None)  # as in the other tools
        if start and path.parts and not path.anchor:
            arguments["path"] = os.path.abspath(start / path)
        if name == "brief" and not arguments.get("session"):
            arguments["session"] = latest_session(observer.store, project, root)
        if name == "remarks":
            arguments["folder"] = folder
        return tell(observer, project, **arguments)
