"""Finds each project's aliases: its worktrees, and its paths through symbolic links.

Each step also runs one step of the logs job. On one thread, an alias is known before the logs are searched for it.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from knowledge.pipeline.jobs.logs import LogsJob, tracked_projects
from knowledge.pipeline.scheduler import Pause
from knowledge.store import Store, erasure, projects
from platforms.agents.registry import agent_named
from platforms.paths.aliases import Alias, AliasFinder
from platforms.paths.spelling import absolute
from platforms.paths.worktree_poller import WorktreePoller
from platforms.readers.mentions import Mentions
from platforms.turns.attribution import Projects
from snapshot.errors import UserError

POLL_SECONDS = 2.0


class AliasesJob:
    def __init__(self, store: Store, logs_job: LogsJob, projects_changed: Callable[[], None]) -> None:
        self._store, self._logs_job, self._projects_changed = store, logs_job, projects_changed
        self._lock, self._queue = threading.Lock(), threading.Lock()
        self._spellings: dict[str, str] | None = None
        self._worktrees: WorktreePoller | None = None
        self._poll_at = 0.0
        self._examining = False

    def look_again(self) -> None:
        self._poll_at, self._worktrees = 0, None
        self._logs_job.look_again()

    def project_of(self, folder: Path) -> str:
        """The tracked project that a real folder lies in, or in a worktree of. Otherwise the folder itself."""
        with self._store.read() as db:
            spellings = projects.spellings(db)
        worktrees = {alias.path: alias.folder for alias in AliasFinder(Projects(spellings)).listed_by_git()}
        found = Projects(spellings | worktrees).locate(absolute(str(folder)))
        return found[0] if found else str(folder)

    @contextmanager
    def between_steps(self) -> Iterator[None]:
        """No log is read or stored during this block."""
        with self._queue:  # a lock is not fair, so a busy job would otherwise take it straight back
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def step(self) -> Pause:
        with self.between_steps():
            is_due = time.monotonic() >= self._poll_at and self._logs_job.acquire()
            if is_due:
                self._poll_at, self._examining = time.monotonic() + POLL_SECONDS, True
                self._poll()
            pause = self._logs_job.step()
            # New turns are examined after a poll or a stretch of reading, not at each of the many idle looks.
            self._examining = not pause or (self._examining and self._learn_from_turns())
            return 0 if self._examining else pause

    def _poll(self) -> None:
        """Notice new worktrees, and projects that are new here, which a command may have tracked."""
        with self._store.read() as db:
            spellings, newcomers = projects.spellings(db), projects.newcomers(db)
        poller, now = self._worktrees, time.time()
        if poller is None or spellings != self._spellings or poller.changed(now):
            placed = Projects(spellings)
            self._worktrees = WorktreePoller(placed.names, now)
            self._save(AliasFinder(placed).listed_by_git(), [])
        if newcomers:
            self._reread_logs_of(newcomers)

    def _reread_logs_of(self, newcomers: list[str]) -> None:
        """A project that was forgotten and is tracked again has turns in logs that were already read."""
        with self._store.read() as db:
            spellings = dict(pair for name in newcomers for pair in projects.spellings_of(db, name).items())
            partly_erased = erasure.partly_erased_logs(db)
        again = logs_about(spellings, partly_erased)
        with self._store.write() as db:
            erasure.rewind(db, again)
            projects.mark_examined(db, newcomers, 0)
        self._logs_job.look_again()

    def _learn_from_turns(self) -> bool:
        """Look for aliases in the turns that were just stored. True if that changed anything."""
        with self._store.read() as db:
            steps = projects.unexamined_steps(db)
            if not steps:
                return False
            leads, examined = projects.alias_leads(db, steps), set(projects.tracked(db)) - {*projects.newcomers(db)}
        changed = bool(leads) and self._save_aliases_from(leads)
        with self._store.write() as db:
            projects.mark_examined(db, examined, steps[-1])
        return changed

    def _save_aliases_from(self, leads: list[tuple[str, str]]) -> bool:
        finder, folders = AliasFinder(tracked_projects(self._store)), {cwd for cwd, _ in leads}
        found = [alias for cwd in folders for alias in finder.from_folder(cwd)]
        found += [alias for cwd, command in leads if command for alias in finder.from_command(command, cwd)]
        return self._save(found, [alias for cwd in folders for alias in finder.replaced(cwd)])

    def _save(self, found: list[Alias], replaced: list[str]) -> bool:
        """True if the projects or their aliases are no longer those that the logs were last searched for."""
        if found or replaced:
            with self._store.write() as db:
                projects.drop_aliases(db, replaced)
                projects.save_aliases(db, found)
        with self._store.read() as db:
            before, self._spellings = self._spellings, projects.spellings(db)
        changed = before not in (None, self._spellings)
        if changed:
            self._projects_changed()
        return changed


def logs_about(spellings: Mapping[str, str], logs: Iterable[tuple[int, str, str]]) -> set[int]:
    """Of these ids, agents and paths, the logs that could concern some projects. One that is gone does not."""
    mentions, found = Mentions(spellings), set()
    for log, agent_id, path in logs:
        agent = agent_named(agent_id)
        with suppress(OSError, UserError):
            cwd = agent.facts(path, list(spellings)).get("cwd", "")
            if mentions.found_in(cwd.encode(errors="replace")) or agent.reader.search(path, 0, mentions) is None:
                found.add(log)
    return found
