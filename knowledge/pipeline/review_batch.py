"""One batch of reviews: give the reviewer the project's code and logs, and store what it finds."""

import logging
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from graph.imports import Resolver
from knowledge.history.removals import removals_of
from knowledge.history.turn_system import TurnSystems
from knowledge.map.checkout import read_checkout
from knowledge.map.project_map import ProjectMap
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.scheduler import describe
from knowledge.review.context import ReviewContext, Sources
from knowledge.review.current_code import CurrentCode
from knowledge.review.reviewer import Reviewer
from knowledge.store import Store, placements, review_queue, review_results
from knowledge.store.database import Connection
from knowledge.store.review_queue import ReviewedTurn
from snapshot.facts import Snapshot

_log = logging.getLogger("topocode")


@dataclass(frozen=True, slots=True)
class BatchOutcome:
    changed: list[str]  # event ids
    changes_status: bool  # which holds the problems and counts the unseen findings


def review_batch(
    store: Store, project: str, current: ProjectMap | None, turns: list[ReviewedTurn], is_preview: bool
) -> BatchOutcome:
    with store.read() as db:
        context = ReviewContext(db, project, turns, _sources(store, db, project, current, is_preview))
        batch = Reviewer(context)
        results = batch.review(turns)
    with store.write() as db:
        for result in results:
            review_results.save(db, project, result)
        context.db = db
        resolved = _resolve(db, project, turns, batch)
        failures = [(row, part, describe(error)) for row, part, error in batch.failures]
        has_failures = review_results.replace_failures(db, [turn.row for turn in turns], failures)
    for part, error in dict.fromkeys((part, error) for _, part, error in failures):
        _log.error("The review left out %s: %s", part, error)
    has_findings = bool(resolved or context.stored) or any(result.findings for result in results)
    return BatchOutcome([*(result.turn.event_id for result in results), *resolved], has_failures or has_findings)


def _sources(store: Store, db: Connection, project: str, current: ProjectMap | None, is_preview: bool) -> Sources:
    """A preview leaves out what needs a turn's patches, which are read from its log again."""
    code = partial(_current_code, store, project, current)
    if current is None:
        return Sources(code)
    checkout = cache(lambda folder: read_checkout(folder, current, store))
    if is_preview:
        return Sources(code, checkout)
    systems = TurnSystems(db, lambda: tracked_projects(store), project, current)
    removals = partial(removals_of, texts=systems, current=current)
    return Sources(code, checkout, removals, systems.overwrite_of, systems.changes_of)


def _current_code(store: Store, project: str, current: ProjectMap | None) -> CurrentCode:
    with store.read() as db:
        file_histories, component_of = review_queue.file_histories(db, project), placements.of_project(db, project)
    if current is None:
        empty = Snapshot(Path(project), {})
        return CurrentCode(empty, {}, Resolver(empty), {}, {}, file_histories)
    names = {part.id: part.name for part in current.components if part.layer != "alongside"}
    return CurrentCode(current.snapshot, current.graph.links, current.resolver, component_of, names, file_histories)


def _resolve(db: Connection, project: str, turns: list[ReviewedTurn], batch: Reviewer) -> list[str]:
    """Returns the event ids of the turns with a finding that was resolved or opened again."""
    changed = []
    for pending in review_results.resolvable(db, project, turns):
        if (event_id := batch.resolved_by(pending)) != pending.resolved_by:
            review_results.resolve(db, pending, event_id)
            changed.append(pending.event_id)
    return changed
