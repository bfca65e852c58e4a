"""Answers "why do I see nothing?": where logs were looked for, and what became of each."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from knowledge import __version__
from knowledge.pipeline.jobs.all_logs import EVERYWHERE
from knowledge.pipeline.jobs.logs import Progress, log_roots, tracked_projects
from knowledge.pipeline.observer import Observer
from knowledge.pipeline.problem import Problem
from knowledge.store import projects, turn_locations
from knowledge.store.database import Connection
from platforms.agents.log_folders import typed_folder
from platforms.agents.registry import AGENTS
from platforms.turns.attribution import Projects

MOST_LISTED = 10

Verdict = Literal["reading", "not_tracked", "shown", "hidden", "behind", "no_logs", "no_turns", "elsewhere"]


@dataclass(frozen=True, slots=True)
class LogFolder:
    path: str
    state: Literal["found", "missing", "unreadable"]


@dataclass(slots=True)
class AgentReport:
    id: str
    name: str
    folders: list[LogFolder] = field(default_factory=list)
    logs: int = 0
    turns: int = 0
    skipped_logs: int = 0
    skipped_lines: int = 0
    unknown_types: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    turns: int


@dataclass(frozen=True, slots=True)
class Turns:
    here: int
    hidden: int  # those of `here` that are in hidden sessions
    unstored: int  # more that the logs have for it, and the timeline does not yet
    other_projects: list[Place]
    untracked: int
    untracked_folders: list[Place]  # where most of those started


@dataclass(frozen=True, slots=True)
class Skip:
    """A folder or a log that could not be read, or else the lines that were passed over in a log."""

    path: str
    problem: str | None
    lines: dict[str, int] = field(default_factory=dict)  # by cause


@dataclass(frozen=True, slots=True)
class Diagnosis:
    version: str
    data_folder: str
    project: str
    verdict: Verdict
    scan: Progress | None  # while it is set, the counts are incomplete
    agents: list[AgentReport]
    turns: Turns
    skipped: list[Skip]  # the worst of each kind
    problems: list[str]
    coded_problems: list[Problem]  # the same, with codes
    missing_folders: list[str]  # the project's, and those that the `log_folders` setting names


def diagnose(observer: Observer, project: str, refresh: bool = False) -> Diagnosis:
    """The project need not be tracked. With `refresh`, look for what the logs have gained since the last time."""
    store, scan = observer.store, observer.all_logs_job.ask(EVERYWHERE, refresh)
    tracked, unreadable = tracked_projects(store), observer.all_logs_job.unreadable
    agents = {agent.id: AgentReport(agent.id, agent.name) for agent in AGENTS}
    for agent_id, root in dict.fromkeys((agent.id, str(root)) for agent, root in log_roots(store)):
        folder = LogFolder(root, "unreadable" if root in unreadable else "found" if os.path.exists(root) else "missing")
        agents[agent_id].folders.append(folder)
    with store.read() as db:
        skipped = [Skip(*folder) for folder in unreadable.items()][:MOST_LISTED] + _count_logs(db, agents)
        turns = _count_turns(db, agents, project, tracked)
    verdict = "reading" if scan else _verdict(list(agents.values()), turns, project in tracked.names)
    named = [project, *map(str, filter(None, map(typed_folder, store.settings["log_folders"])))]
    missing = [folder for folder in dict.fromkeys(named) if not os.path.exists(folder)]
    reports, coded = list(agents.values()), observer.coded_problems()
    problems = [problem.message for problem in coded]
    return Diagnosis(
        __version__, str(store.folder), project, verdict, scan, reports, turns, skipped, problems, coded, missing
    )


def _count_logs(db: Connection, agents: dict[str, AgentReport]) -> list[Skip]:
    unread: list[Skip] = []
    damaged: list[Skip] = []
    for log in turn_locations.reports(db):
        agent = agents[log.agent]
        agent.logs += 1
        agent.skipped_lines += sum(log.skipped_lines.values())
        agent.unknown_types += log.unknown_types
        if log.problem:
            agent.skipped_logs += 1
            unread.append(Skip(log.path, log.problem))
        elif log.skipped_lines:
            damaged.append(Skip(log.path, None, log.skipped_lines))
    return unread[:MOST_LISTED] + damaged[:MOST_LISTED]


def _count_turns(db: Connection, agents: dict[str, AgentReport], project: str, tracked: Projects) -> Turns:
    """A tracked project is counted as its timeline has it, which includes turns whose logs are gone."""
    placed = Projects({**tracked.spellings, project: project}, tracked.foreign)
    logged, untracked = 0, Counter[str]()
    for location in turn_locations.all_turns(db):
        agents[location.agent].turns += 1
        owners = location.owners(placed)
        logged += project in owners
        untracked.update([] if owners else [location.cwd])
    stored = Counter({kept.path: kept.turns for kept in projects.kept(db) if kept.tracked})
    here, hidden = stored.pop(project, logged), projects.hidden_turns(db, project)
    others, folders = _places((+stored).most_common()), _places(untracked.most_common(MOST_LISTED))
    return Turns(here, hidden, max(0, logged - here), others, untracked.total(), folders)


def _places(counts: Iterable[tuple[str, int]]) -> list[Place]:
    return [Place(path, turns) for path, turns in counts]


def _verdict(agents: list[AgentReport], turns: Turns, is_tracked: bool) -> Verdict:
    if turns.here:
        return "not_tracked" if not is_tracked else "shown" if turns.here > turns.hidden else "hidden"
    if turns.unstored:
        return "behind"
    if any(agent.turns for agent in agents):
        return "elsewhere"
    return "no_turns" if any(agent.logs for agent in agents) else "no_logs"
