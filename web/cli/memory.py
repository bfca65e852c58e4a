"""`memory`: the project's notebook, or with --global the one that all projects share."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from knowledge.memory.notebook.project import ProjectMemory
from knowledge.memory.notebook.snapshots import RollbackPreview
from knowledge.model import Models
from knowledge.store import Store
from snapshot.errors import UserError
from snapshot.text import decode
from web.cli.common import add_common_options, caught_up, show

Action = Callable[[ProjectMemory, argparse.Namespace], tuple[object, str]]  # gives the data, and the text to print


def configure(parser: argparse.ArgumentParser) -> None:
    _add_options(parser)
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, action: Action, told: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=told, description=told)
        _add_options(own)
        for option in own._actions:  # so that an option given before the action keeps its value
            option.default = argparse.SUPPRESS
        own.set_defaults(action=action)
        return own

    add("search", _search, "Find passages of the notes.").add_argument("words", metavar="QUERY", nargs="+")
    add("ask", _ask, "Answer from the notes, with references.").add_argument("words", metavar="QUESTION", nargs="+")
    add("pin", _pin, "Keep a line that enters every brief first.").add_argument("words", metavar="TEXT", nargs="+")
    edit = add("edit", _edit, "Take a snapshot, then open a note in $VISUAL or $EDITOR.")
    edit.add_argument("note", metavar="NOTE", help="such as context or topics/billing; a new one is made")
    edit.add_argument("--stdin", action="store_true", help="replace the note with standard input instead")
    add("path", _path, "Print the folder of notes.")
    add("reindex", _reindex, "Rebuild the index from the files.")
    add("snapshot", _snapshot, "Take a snapshot of the notes.")
    add("snapshots", _snapshots, "List the snapshots, the newest first.")
    rollback = add("rollback", _rollback, "Restore a snapshot. Run it again to undo that.")
    rollback.add_argument("name", metavar="NAME", nargs="?", help="default: the newest")


def run(arguments: argparse.Namespace) -> None:
    with _opened(arguments) as memory:
        data, text = arguments.action(memory, arguments)
    show(arguments, data, text)
    if not arguments.json and (problem := getattr(data, "problem", None)):
        print(problem, file=sys.stderr)


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--global", dest="is_global", action="store_true", help="the notes that all projects share")
    add_common_options(parser)


@contextmanager
def _opened(arguments: argparse.Namespace) -> Iterator[ProjectMemory]:
    if arguments.is_global:  # the current folder must not become a tracked project for this
        with closing(Store()) as store:
            yield ProjectMemory(store, None, Models(store))
    else:
        with caught_up(arguments.project) as (observer, project):
            yield observer.notes_job.memory(project)


def _search(memory: ProjectMemory, arguments: argparse.Namespace) -> tuple[object, str]:
    found = memory.search(" ".join(arguments.words))
    shown = [f"{one.file}:{one.line}\n{one.title}\n{one.text}" for one in found.results]
    return found, "\n\n".join(shown) or "Nothing in the notebook matches."


def _ask(memory: ProjectMemory, arguments: argparse.Namespace) -> tuple[object, str]:
    reply = memory.ask(" ".join(arguments.words))
    return reply, reply.answer


def _pin(memory: ProjectMemory, arguments: argparse.Namespace) -> tuple[object, str]:
    pin = memory.pin(" ".join(arguments.words))
    return {"pin": pin}, f"Pinned: {pin}"


def _edit(memory: ProjectMemory, arguments: argparse.Namespace) -> tuple[object, str]:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if arguments.stdin or not (editor or sys.stdin.isatty()):
        text = decode(sys.stdin.buffer.read())
        if not text or not text.strip():
            raise UserError("usage", "Set EDITOR, or give the note's new text on standard input.")
        file = memory.notebook.folder / memory.save(arguments.note, text)
    else:
        command = _words_of(editor or ("notepad" if os.name == "nt" else "vi"))
        file = memory.begin_edit(arguments.note)
        if status := subprocess.run([*command, str(file)], check=False).returncode:
            raise UserError("editor_failed", f"The editor {command[0]} ended with the status {status}.")
    return {"path": str(file)}, str(file)


def _words_of(editor: str) -> list[str]:
    """The program and its arguments. Its path may hold spaces without being quoted."""
    try:
        words = [editor] if shutil.which(editor) else shlex.split(editor, posix=os.name != "nt")
    except ValueError as error:
        raise UserError("editor_failed", f"Cannot read the editor's command {editor}: {error}.") from error
    program = shutil.which(words[0].strip('"')) if words else None
    if program is None:
        raise UserError("editor_failed", f"There is no editor {editor}. Set EDITOR to one that is installed.")
    return [program, *words[1:]]


def _path(memory: ProjectMemory, _: argparse.Namespace) -> tuple[object, str]:
    path = str(memory.folder())
    return {"path": path}, path


def _reindex(memory: ProjectMemory, _: argparse.Namespace) -> tuple[object, str]:
    totals = memory.reindex()
    return totals, "Indexed {notes} notes, {chunks} passages and {relations} relations.".format_map(totals)


def _snapshot(memory: ProjectMemory, _: argparse.Namespace) -> tuple[object, str]:
    snapshot = memory.snapshot()
    return snapshot, snapshot.name


def _snapshots(memory: ProjectMemory, _: argparse.Namespace) -> tuple[object, str]:
    listed = memory.rollback_previews()
    lines = [f"{one.name:<20}{_reason(one):<22}{_effect(one)}" for one in listed]
    return {"snapshots": listed}, "\n".join(lines) or "There is no snapshot yet."


def _reason(snapshot: RollbackPreview) -> str:
    return {"manual": "manual", "outside": "before outside edit"}.get(snapshot.reason, f"before {snapshot.reason}")


def _effect(snapshot: RollbackPreview) -> str:
    lists = {"removes": snapshot.removed, "changes": snapshot.changed, "brings back": snapshot.returned}
    told = [
        f"{verb} {', '.join(notes[:3])}{f' and {len(notes) - 3} more' if notes[3:] else ''}"
        for verb, notes in lists.items()
        if notes
    ]
    return "; ".join(told) or "same as now"


def _rollback(memory: ProjectMemory, arguments: argparse.Namespace) -> tuple[object, str]:
    done = memory.roll_back(arguments.name)
    return done, "Restored {restored}. To undo this, roll back to {undo}.".format_map(done)
