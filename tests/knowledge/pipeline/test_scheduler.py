from knowledge.pipeline.hub import BACKLOG, Hub, Notice
from knowledge.pipeline.scheduler import Scheduler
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


def test_a_page_that_falls_behind_is_told_to_resynchronise():
    hub = Hub()
    with hub.subscribe("/a") as page:
        for number in range(BACKLOG + 1):
            hub.publish("/a", "turn", str(number))
            hub.publish("/b", "turn", "elsewhere")
        assert page.take(0) == [Notice("resync"), Notice("turn", str(BACKLOG))]
