"""`context OPERATION`: fold a file, a search or a log. It tracks no folder and reads no agent's log."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from knowledge.explain.context_engine import ContextEngine
from knowledge.store import Store
from knowledge.store.folder import data_folder
from knowledge.store.settings import Settings
from snapshot.context.request import MAX_INPUT_BYTES
from snapshot.errors import UserError
from snapshot.text import decode
from web.cli.common import add_common_options, checkout_of, mention_problem, show
from web.mcp.context_tools import CONTEXT_TOOLS, Parameter, run_tool

_SHORT_FLAGS = {"fixed": ["-F"], "ignore_case": ["-i"]}


def configure(parser: argparse.ArgumentParser) -> None:
    operations = parser.add_subparsers(dest="operation", metavar="OPERATION", required=True)
    for name, tool in CONTEXT_TOOLS.items():
        command = operations.add_parser(name, help=tool.summary, description=tool.summary)
        takes_text = any(parameter.name == "text" for parameter in tool.parameters)
        for parameter in tool.parameters:
            if parameter.name == "path" and takes_text:
                command.add_argument("path", nargs="?", default="-", help="a file, or - for standard input (default)")
            elif parameter.name != "text":
                _add(command, parameter)
        command.add_argument("--agent", metavar="NAME", default="terminal", help="who asks; only a label for metrics")
        add_common_options(command)


def run(arguments: argparse.Namespace) -> None:
    names = [parameter.name for parameter in CONTEXT_TOOLS[arguments.operation].parameters]
    given = {name: getattr(arguments, name, None) for name in names}
    if "text" in given and given["path"] == "-":
        given |= {"path": None, "text": _standard_input()}
    with opened_engine() as engine:
        root = checkout_of(arguments.project, engine.projects())
        start = Path(arguments.project).expanduser().resolve()
        answer = run_tool(engine, arguments.operation, given, root, arguments.agent, start)
    if arguments.operation == "read" and not arguments.json and not sys.stdout.isatty():
        print(answer.text)  # a control character in a literal is code, and there is no terminal for it to steer
    else:
        show(arguments, answer, answer.text)


def _add(command: argparse.ArgumentParser, parameter: Parameter) -> None:
    flags = [*_SHORT_FLAGS.get(parameter.name, ()), "--" + parameter.name.replace("_", "-")]
    if parameter.required or parameter.name == "path":
        command.add_argument(parameter.name, nargs=None if parameter.required else "?", help=parameter.help)
    elif parameter.kind is bool:
        command.add_argument(*flags, action="store_true", help=parameter.help)
    else:
        command.add_argument(*flags, type=parameter.kind, choices=parameter.choices or None, help=parameter.help)


@contextmanager
def opened_engine() -> Iterator[ContextEngine]:
    """An agent's sandbox often forbids writing the data folder, so the engine also works without the store."""
    try:
        store = Store()
    except UserError as error:
        print(f"topocode: going on without metrics or tracked projects. {error}", file=sys.stderr)
        yield ContextEngine(Settings(data_folder().resolve() / "settings.json"), None)
        return
    with closing(store):
        yield ContextEngine(store.settings, store)
        mention_problem(store.settings)


def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError("usage", "Name a file, or pipe text into this command.")
    data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise UserError("file_too_large", f"Standard input is larger than {MAX_INPUT_BYTES // 2**20} MB.")
    text = decode(data)
    if text is None:
        raise UserError("binary_file", "Standard input is not text.")
    return text
