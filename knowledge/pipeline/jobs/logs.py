"""The job that reads logs: the newest first, a bounded stretch a step, and each changed event pushed at once."""

import heapq
import json
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from knowledge.pipeline import log_visit
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.problem import Problem
from knowledge.pipeline.scheduler import Busy, Pause, describe
from knowledge.pipeline.silence_watch import SilenceWatch
from knowledge.pipeline.status_poller import StatusPoller
from knowledge.store import Store, delegation, events, logs, named_values, outdated, projects, turn_faults, turns
from knowledge.store.database import Connection
from knowledge.store.event_content import ContentBuilder
from knowledge.store.locks import FileLock
from platforms.agents.log_folders import own_folder, roots_in, typed_folder
from platforms.agents.registry import AGENTS
from platforms.base import Agent
from platforms.readers.log_poller import LogPoller
from platforms.readers.mentions import Mentions
from platforms.readers.polled_log import Log
from platforms.turns import versions
from platforms.turns.attribution import Projects
from snapshot.text import counted

QUIET_SECONDS = 5
ABANDONED_SECONDS = 30 * 60
_FIRST_STEP_SECONDS = 0.1  # so that the newest turns are soon on show
_STEP_SECONDS = 0.3
_REBUILT_AT_ONCE = 200


@dataclass(frozen=True)
class Progress:
    done: int
    total: int


@dataclass(frozen=True)
class _Scope:
    """The logs that are polled, and the tracked projects that their turns may belong to."""

    watch: LogPoller
    projects: Projects
    mentions: Mentions
    builder: ContentBuilder
    statuses: StatusPoller


def log_roots(store: Store) -> list[tuple[Agent, Path]]:
    """Every folder that is searched for logs: the agents' own, and those that the `log_folders` setting leads to."""
    environment, home = ({}, store.demo_home) if store.demo_home else (dict(os.environ), Path.home())
    own = [(agent, root) for agent in AGENTS for root in agent.roots(environment, home)]
    folders = filter(None, map(typed_folder, store.settings["log_folders"]))
    return list(dict.fromkeys([*own, *(found for folder in folders for found in roots_in(folder, AGENTS))]))


def tracked_projects(store: Store) -> Projects:
    """Places logged paths in the tracked projects. What agents keep in their own folders, such as plans, is in none."""
    with store.read() as db:
        spellings = projects.spellings(db)
    return Projects(spellings, [str(store.folder), *(str(own_folder(agent, root)) for agent, root in log_roots(store))])


class LogsJob:
    def __init__(self, store: Store, hub: Hub, turns_changed: Callable[[Iterable[tuple[str, str]]], None]) -> None:
        self._store, self._hub, self._turns_changed = store, hub, turns_changed
        self._lock = FileLock(store.folder / "logs.lock")
        self._silence = SilenceWatch(store, hub)
        self._scope: _Scope | None = None
        self._outdated = False
        self._unread: dict[str, Log] = {}
        self._total = 0
        self._rebuilding = False
        self._next_ending = 0.0
        self.progress: Progress | None = Progress(0, 0)  # None unless a scan of many logs is under way

    def acquire(self) -> bool:
        """Become the one process that reads logs into this data folder."""
        return self._lock.try_acquire()

    def release(self) -> None:
        self._lock.release()

    def look_again(self) -> None:
        """The tracked projects or the log folders may have changed."""
        self._outdated = True

    @property
    def caught_up(self) -> bool:
        """Whether the history of every tracked project has been read."""
        scanning = self._outdated or self._scope is None or self._rebuilding or (self.progress and self._unread)
        return not scanning

    @property
    def problems(self) -> list[Problem]:
        """A sentence on each bug of ours that kept events from being built, and on each store that cannot be read."""
        with self._store.read() as db:
            counts = turn_faults.counts(db)
        faults = [
            f"The timeline lacks the latest evidence of {counted(count, 'turn')}: {error} "
            "Such turns are tried again at each start."
            for error, count in counts.items()
        ]
        return [Problem("turn", fault) for fault in faults] + self._silence.warnings()

    def step(self) -> Pause:
        if not self.acquire():
            return Busy()  # a command is catching up
        if self._scope is None or self._outdated:
            self._outdated, self._scope = False, None
            self._scope = self._survey()
        scope = self._scope
        self._unread.update((log.path, log) for log in scope.watch.look(time.time()))
        logs_went_on = bool(self._unread)
        if logs_went_on or time.time() >= self._next_ending:
            self._read_some(scope)
        self._silence.look(scope.watch.databases, logs_went_on)
        for project, event_id in scope.statuses.look(time.time(), logs_went_on):
            self._hub.publish(project, "turn", event_id)
        if self._rebuilding and not self._unread:  # a turn's steps may be in any of the logs that are read again
            self._rebuild_some(scope)
        self._report_progress()
        return 0 if self._unread or self._rebuilding else scope.watch.pause

    def _survey(self) -> _Scope:
        """Compare the logs on disk with those in the store, and queue the ones that differ."""
        placed = tracked_projects(self._store)
        roots = log_roots(self._store)
        statuses = StatusPoller(self._store, roots)
        scope = _Scope(LogPoller(roots), placed, Mentions(placed.spellings), ContentBuilder(placed), statuses)
        scope.watch.look(time.time())
        with self._store.write() as db:
            known = logs.summaries(db)
            missing = [path for path, log in known.items() if not log.gone and path not in scope.watch.logs]
            logs.mark_gone(db, [path for path in missing if not os.path.exists(path)])
            _queue_outdated(db, scope)
        self._unread, self._rebuilding = {}, True
        for path, log in scope.watch.logs.items():
            old = known.get(path)
            if old and old.skipped_for is None:
                scope.watch.want(log)
            if not (old and old.holds_for(log.stamp, versions.reading_version(log.agent), scope.mentions.fingerprint)):
                self._unread[path] = log
        self._total = len(self._unread)
        self.progress = Progress(0, self._total)
        return scope

    def _read_some(self, scope: _Scope) -> None:
        gone = [path for path, log in self._unread.items() if log.stamp is None]
        visits = self._visit_newest(scope)
        unread = self._unread.keys() - gone - {visit.log.path for visit in visits if visit.finished}
        now = time.time()
        with self._store.write() as db:
            if gone:
                logs.mark_gone(db, gone)
            touched: turns.Touched = {}
            for visit in visits:
                log_visit.store(db, visit, now, touched)
            touched.update(dict.fromkeys(delegation.settle_owners(db, touched)))
            ended, next_ending = turns.presume_endings(db, now, QUIET_SECONDS, ABANDONED_SECONDS, unread)
            rebuilt = self._rebuild(db, dict.fromkeys(ended) | touched, scope, is_news=True)
            parents = delegation.missing_parents(db) if not unread and (touched or self.progress) else []
        self._unread, self._next_ending = {path: self._unread[path] for path in unread}, next_ending
        self._announce(rebuilt)
        if parents:
            self._queue_logs_of(parents, scope)

    def _visit_newest(self, scope: _Scope) -> list[log_visit.Visit]:
        seconds = _STEP_SECONDS if self.progress and self.progress.done else _FIRST_STEP_SECONDS
        visits, deadline, folders = [], time.monotonic() + seconds, list(scope.projects.spellings)
        with self._store.read() as db:
            for log in heapq.nlargest(500, self._unread.values(), key=lambda log: log.modified_at):
                if log.stamp:
                    visits.append(log_visit.visit(log, log.stamp, logs.load(db, log.path), scope.mentions, folders))
                    if visits[-1].reading:
                        scope.watch.want(log)
                if time.monotonic() > deadline:
                    break
        return visits

    def _queue_logs_of(self, sessions: list[str], scope: _Scope) -> None:
        """Agents name a log, or its folder, after its session."""
        for path, log in scope.watch.logs.items():
            if not log.wanted and any(session in path for session in sessions):
                scope.watch.want(log)
                self._unread[path] = log

    def _rebuild_some(self, scope: _Scope) -> None:
        """Build the events of outdated turns again from their stored steps, the newest first."""
        with self._store.write() as db:
            batch = outdated.take_newest(db, _REBUILT_AT_ONCE)
            owners = delegation.settle_owners(db, batch)
            rebuilt = self._rebuild(db, dict.fromkeys([*batch, *owners]), scope, is_news=False)
        self._announce(rebuilt)

    def _rebuild(self, db: Connection, touched: turns.Touched, scope: _Scope, *, is_news: bool) -> events.Rebuilt:
        rebuilt = events.rebuild(db, touched, scope.builder, is_news=is_news)
        turn_faults.record(db, touched, {turn: describe(error) for turn, error in rebuilt.faults.items()})
        self._rebuilding = outdated.has_turns(db)
        return rebuilt

    def _announce(self, rebuilt: events.Rebuilt) -> None:
        for project, event_id in rebuilt.only_calls_changed:  # the other jobs have nothing to do for these
            self._hub.publish(project, "turn", event_id)
        if rebuilt.faults:
            self._hub.publish(None, "status")
        if rebuilt.changed or self.progress or not rebuilt.only_calls_changed:  # some wait for a scan to end
            self._turns_changed(rebuilt.changed)

    def _report_progress(self) -> None:
        if self.progress:
            self._total = max(self._total, len(self._unread))
            self.progress = Progress(self._total - len(self._unread), self._total) if self._unread else None
            self._hub.publish(None, "status")


def _queue_outdated(db: Connection, scope: _Scope) -> None:
    """Find what was derived with other versions or for other projects, and try the turns that met a bug again."""
    for agent in AGENTS:
        outdated.mark_logs(db, agent.id, versions.reading_version(agent))
    built_for = json.dumps([versions.TRACE_VERSION, *sorted(scope.projects.names)])
    if named_values.get(db, "attributed_for", "") != built_for:
        named_values.put(db, "attributed_for", built_for)
        outdated.queue_all(db)
    aliases = set(scope.projects.spellings.items())
    known = set(map(tuple, json.loads(named_values.get(db, "attributed_through", "[]"))))
    if aliases != known:  # agents make worktrees all day, and each concerns only the turns that worked in it
        named_values.put(db, "attributed_through", json.dumps(sorted(aliases)))
        outdated.queue_mentioning(db, {Path(alias).name for alias, folder in aliases ^ known if alias != folder})
    outdated.queue_faulted(db)
