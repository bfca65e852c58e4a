"""Say where logs were looked for, and what became of them. Unlike other commands, it never starts tracking a folder."""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing

from knowledge.pipeline.doctor import AgentReport, Diagnosis, Turns, Verdict, diagnose
from knowledge.pipeline.jobs.all_logs import EVERYWHERE
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from snapshot.text import counted
from web.cli.common import add_common_options, project_holding, show

_VERDICTS: dict[Verdict, str] = {
    "shown": "Turns are attributed to this project, and its timeline shows them.",
    "hidden": "All of this project's turns are in hidden sessions. Restore them at the end of the timeline.",
    "behind": "The logs hold turns of this project that are not stored yet. The server may still be reading them.",
    "not_tracked": "Agents have worked in this folder, but it is not tracked. Start TopoCode on it with --project.",
    "elsewhere": (
        "Logs were found and read, but none of their turns worked in this folder. See below where they did.\n"
        "If an agent keeps this project's logs elsewhere, as across WSL, add that folder to the log_folders setting."
    ),
    "no_turns": "Logs were found, but no turn could be read from them. See what was skipped or not understood.",
    "no_logs": (
        "No logs were found. Give an agent a prompt in this folder, and its turn will show.\n"
        "If an agent keeps its logs elsewhere, add that folder to the log_folders setting."
    ),
}
_CAUSES = {
    "damaged": "not a JSON object, as after a torn write",
    "too_long": "too long to read",
    "misshapen": "not of the expected shape, so the format may have changed",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also list the folders that were looked for and are missing")
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> None:
    with closing(Store()) as store:
        observer = Observer(store)
        project = observer.aliases_job.project_of(project_holding(arguments.project, observer.projects()))
        observer.catch_up()
        while scan := observer.all_logs_job.ask(EVERYWHERE):
            _show_progress(f"Reading logs: {scan.done} of {scan.total}")
            observer.all_logs_job.step()
        _show_progress("")
        found = diagnose(observer, project)
    show(arguments, found, "\n".join(_lines(found, arguments.all)))


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<50}\r", end="", file=sys.stderr, flush=True)


def _lines(found: Diagnosis, with_missing: bool) -> Iterator[str]:
    yield from (f"TopoCode {found.version}, with its data in {found.data_folder}", f"Project: {found.project}", "")
    yield _VERDICTS[found.verdict]
    yield from (f"This folder does not exist: {folder}" for folder in found.missing_folders)
    yield from (f"Problem: {problem}" for problem in found.problems)
    if found.verdict != "no_logs":
        yield from ("", "Turns", *_turn_lines(found.turns))
    yield from ("", "Logs")
    absent = [] if with_missing else [agent for agent in found.agents if _is_absent(agent)]
    for agent in sorted(found.agents, key=lambda agent: -agent.logs):
        yield from () if agent in absent else _agent_lines(agent, with_missing)
    if absent:
        names = ", ".join(agent.name for agent in absent)
        yield from textwrap.wrap(f"No folder of logs for {names}.", 100, initial_indent="  ", subsequent_indent="  ")
        yield "  `doctor --all` lists the folders that were looked for."
    if found.skipped:
        yield from ("", "Skipped")
    for skip in found.skipped:
        yield f"  {skip.path}"
        if skip.problem:
            yield f"      {skip.problem}"
        yield from (f"      {counted(lines, 'line')}: {_CAUSES[cause]}" for cause, lines in skip.lines.items())


def _turn_lines(turns: Turns) -> Iterator[str]:
    yield f"  {turns.here:>6}  here" + (f", {turns.hidden} of them in hidden sessions" if turns.hidden else "")
    if turns.unstored:
        yield f"  {turns.unstored:>6}  here, but not stored yet"
    yield from (f"  {place.turns:>6}  in the tracked project {place.path}" for place in turns.other_projects)
    yield f"  {turns.untracked:>6}  in no tracked project"
    for place in turns.untracked_folders:
        yield f"  {place.turns:>12}  started in {place.path or 'an unknown folder'}"


def _is_absent(agent: AgentReport) -> bool:
    return not agent.logs and all(folder.state == "missing" for folder in agent.folders)


def _agent_lines(agent: AgentReport, with_missing: bool) -> Iterator[str]:
    counts = [counted(agent.logs, "log"), counted(agent.turns, "turn")] if agent.logs else ["no logs"]
    skips = ((agent.skipped_logs, "log"), (agent.skipped_lines, "line"))
    counts += [f"{counted(number, noun)} skipped" for number, noun in skips if number]
    yield f"  {agent.name}: {', '.join(counts)}"
    folders = (folder for folder in agent.folders if with_missing or folder.state != "missing")
    yield from (f"      {folder.state:<10}  {folder.path}" for folder in folders)
    if agent.unknown_types:
        kinds = ", ".join(f"{kind} ({number})" for kind, number in agent.unknown_types.most_common())
        yield f"      Record types not understood, so its format may have changed: {kinds}"
