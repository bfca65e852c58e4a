"""Background jobs, one thread each, so that a slow job delays no other.

A job's queue is the store: each step takes a bounded batch of what is pending there. All that waits in memory is one
flag per job, which says that there may be work.
"""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from snapshot.errors import UserError
from snapshot.redact.redactor import redact


@dataclass(frozen=True)
class Busy:
    """Work is pending but cannot be done yet. The job counts as busy, and runs again after `seconds` or when woken."""

    seconds: float = 0.1


# What a step returns: 0 to go on at once, `Busy`, the seconds to idle before the next look, or None to await a wake.
Pause = float | Busy | None
Step = Callable[[], Pause]  # does a bounded piece of work

_LONGEST_RETRY = 60.0
_log = logging.getLogger("topocode")


@dataclass
class _Job:
    name: str
    step: Step
    wakes: tuple[str, ...]
    signal: threading.Event = field(default_factory=threading.Event)
    thread: threading.Thread | None = None
    busy: bool = True
    steps_begun: int = 0
    steps_ended: int = 0
    failures: int = 0
    problem: str | None = None


class Scheduler:
    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()  # makes a hand-over from one job to the next look like continuous work
        self._stopping = False

    def add(self, name: str, step: Step, wakes: tuple[str, ...] = ()) -> None:
        """`wakes` names the jobs that use this one's results. They are woken after each of its steps."""
        self._jobs[name] = _Job(name, step, wakes)

    def start(self) -> None:
        for job in self._jobs.values():
            job.thread = threading.Thread(target=self._run, args=(job,), name=job.name, daemon=True)
            job.thread.start()

    def stop(self, seconds: float = 0) -> None:
        """Ask every job to end after its current step, and wait at most `seconds` for them."""
        self._stopping = True
        self.wake(*self._jobs)
        deadline = time.monotonic() + seconds
        for job in self._jobs.values():
            if job.thread:
                job.thread.join(max(0, deadline - time.monotonic()))

    def wake(self, *names: str) -> None:
        """Say that these jobs, or all if none is named, may have work."""
        with self._lock:
            for name in names or self._jobs:
                self._jobs[name].busy = True
                self._jobs[name].signal.set()

    def await_next_steps(self, seconds: float) -> None:
        """Wait, at most `seconds`, until no running job still acts on what it saw before this call."""
        begun = [(job, job.steps_begun) for job in self._jobs.values() if job.thread]
        self.wake()
        deadline = time.monotonic() + seconds
        while any(job.steps_ended <= steps for job, steps in begun) and time.monotonic() < deadline:
            time.sleep(0.01)

    def drain(self, *names: str) -> None:
        """Run these jobs on the caller's thread until none has work. For a scheduler that was not started."""
        for name in names:
            while (pause := self._jobs[name].step()) == 0 or isinstance(pause, Busy):
                if isinstance(pause, Busy):
                    time.sleep(pause.seconds)

    @property
    def idle(self) -> bool:
        with self._lock:
            return not any(job.busy for job in self._jobs.values())

    def busy(self, *names: str) -> bool:
        """Whether any of these jobs is working or has been woken."""
        return any(self._jobs[name].busy for name in names)

    @property
    def problems(self) -> list[str]:
        return [job.problem for job in self._jobs.values() if job.problem]

    def _run(self, job: _Job) -> None:
        while not self._stopping:
            with self._lock:
                job.signal.clear()
                job.busy = True
                job.steps_begun += 1
            pause = self._attempt(job)
            job.steps_ended += 1
            if job.wakes:
                self.wake(*job.wakes)
            if isinstance(pause, Busy):
                job.signal.wait(pause.seconds)
            elif pause != 0:
                with self._lock:
                    job.busy = job.signal.is_set()
                if job.failures:
                    time.sleep(min(pause or 0, 0.5))  # a failing job must not spin when others keep waking it
                job.signal.wait(pause)

    def _attempt(self, job: _Job) -> Pause:
        try:
            pause = job.step()
        except Exception as error:  # noqa: BLE001 - reported on the page and the terminal, then retried
            if not self._stopping:
                self._report(job, error)
            job.failures += 1
            return min(_LONGEST_RETRY, 0.5 * 2.0 ** min(job.failures, 8))
        job.failures, job.problem = 0, None
        return pause

    def _report(self, job: _Job, error: Exception) -> None:
        problem = f"The {job.name} job failed and will retry: {describe(error)}"
        if problem != job.problem:
            _log.error("%s", problem)
        job.problem = problem


def describe(error: Exception) -> str:
    """One line on an error. An unexpected one is named by its type and place, since its message could quote source."""
    if isinstance(error, UserError | OSError):
        return redact(str(error))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {frame.filename}:{frame.lineno}. This is a bug in TopoCode."
