import queue
import threading

from knowledge.pipeline.hub import BACKLOG, Hub, Notice
from knowledge.pipeline.scheduler import Busy, Scheduler
from tests.support.product import wait_for


def test_a_crashed_job_names_its_place_without_its_message_and_recovers():
    scheduler, broken = Scheduler(), [True]

    def step():
        if broken:
            raise ValueError("a line of source")

    scheduler.add("flaky", step)
    scheduler.start()
    [problem] = wait_for(lambda: scheduler.problems)
    assert "The flaky job failed and will retry: ValueError at " in problem
    assert "a line of source" not in problem
    broken.clear()
    wait_for(lambda: scheduler.idle and not scheduler.problems)
    scheduler.stop(5)


def test_a_woken_job_is_busy_before_its_thread_runs():
    scheduler = Scheduler()
    scheduler.add("quiet", lambda: None)
    scheduler.start()
    wait_for(lambda: scheduler.idle)
    scheduler.stop(5)
    scheduler._jobs["quiet"].busy = False  # its thread has ended, so only the wake can change this
    scheduler.wake("quiet")
    assert not scheduler.idle


def test_a_job_woken_during_its_step_is_not_idle_before_the_next():
    scheduler, idle_between_steps = Scheduler(), queue.Queue()

    class Signal(threading.Event):
        def wait(self, timeout=None):
            idle_between_steps.put(scheduler.idle)
            return super().wait(timeout)

    steps = iter([scheduler.wake, lambda: Busy(0), lambda: None])
    scheduler.add("woken", lambda: next(steps)())
    scheduler._jobs["woken"].signal = Signal()
    scheduler.start()
    assert [idle_between_steps.get(timeout=10) for _ in range(3)] == [False, False, True]
    scheduler.stop(5)


def test_a_busy_job_is_called_early_when_it_is_woken():
    scheduler, pauses = Scheduler(), [None, Busy(3600)]
    scheduler.add("waiting", pauses.pop)
    scheduler.start()
    wait_for(lambda: len(pauses) == 1)
    assert not scheduler.idle
    scheduler.wake("waiting")
    wait_for(lambda: scheduler.idle)
    scheduler.stop(5)
    assert pauses == []


def test_a_page_that_falls_behind_is_told_to_resynchronise():
    hub = Hub()
    with hub.subscribe("/a") as page:
        for number in range(BACKLOG + 1):
            hub.publish("/a", "turn", str(number))
            hub.publish("/b", "map")
        hub.publish("/b", "turn", "elsewhere")
        assert page.take(0) == [Notice("resync"), Notice("turn", str(BACKLOG)), Notice("inbox")]
