"""The server's own state, as the page shows it."""

from dataclasses import dataclass

from knowledge import __version__
from knowledge.pipeline.jobs.logs import Progress
from knowledge.pipeline.observer import Observer
from knowledge.pipeline.problem import Problem
from knowledge.store import logs, reviews
from platforms.agents.registry import AGENTS


@dataclass(frozen=True, slots=True)
class ActiveModel:
    name: str
    held_back: str | None  # the code of the error that a request would meet now
    revising: bool  # whether it is working on a project's architecture


@dataclass(frozen=True, slots=True)
class Status:
    version: str
    mode: str  # "model" or "evidence_only"
    model: ActiveModel | None
    idle: bool
    demo: bool
    projects: list[str]
    skipped_lines: int
    unseen_findings: dict[str, int]
    scan: Progress | None
    agents: dict[str, str]  # names by id
    problems: list[str]
    coded_problems: list[Problem]  # the same, with codes


def status_of(observer: Observer) -> Status:
    idle = observer.scheduler.idle  # first, so that the figures below are final when it is true
    with observer.store.read() as db:
        skipped_lines, unseen_findings = logs.skipped_lines(db), reviews.unseen_counts(db)
    endpoint, refusal = observer.models.endpoints.active(), observer.models.refusal()
    held_back = refusal.code if refusal else None
    problems = observer.coded_problems()
    return Status(
        version=__version__,
        mode="model" if endpoint else "evidence_only",
        model=ActiveModel(endpoint.model, held_back, observer.revision_job.uses_model) if endpoint else None,
        idle=idle,
        demo=observer.store.demo_home is not None,
        projects=observer.projects(),
        skipped_lines=skipped_lines,
        unseen_findings=unseen_findings,
        scan=observer.logs_job.progress,
        agents={agent.id: agent.name for agent in AGENTS},
        problems=[problem.message for problem in problems],
        coded_problems=problems,
    )
