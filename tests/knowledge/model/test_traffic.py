"""Background work takes turns at an endpoint, and gives way to a user."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from knowledge.model import Message, traffic
from tests.support.model import ScriptedModel
from tests.support.product import wait_for


def ask(models, words):
    return models.chat([Message("user", words)], "any").text


def ask_in_background(models, words):
    with models.background_turn():
        return ask(models, words)


@pytest.fixture
def pool(endpoint):
    with ThreadPoolExecutor(3) as pool:
        endpoint.open.clear()
        yield pool
        endpoint.open.set()


@pytest.mark.parametrize("first", [ask, ask_in_background])
def test_a_job_waits_for_any_call_and_a_user_for_none(models, endpoint, pool, first):
    pool.submit(first, models, "first")
    wait_for(lambda: endpoint.requests)
    job = pool.submit(ask_in_background, models, "job")
    wait([job], 0.1)
    pool.submit(ask, models, "user")
    wait_for(lambda: endpoint.asked("user"))
    endpoint.open.set()
    assert job.result() == "Fine."
    assert [request.text for request in endpoint.requests] == ["first", "user", "job"]


def test_a_stuck_endpoint_holds_up_no_work_for_the_next_one(models, endpoint, pool, monkeypatch):
    monkeypatch.setattr(traffic, "_POLL_SECONDS", 0.01)
    pool.submit(ask_in_background, models, "stuck")
    wait_for(lambda: endpoint.requests)
    job = pool.submit(ask_in_background, models, "job")
    with ScriptedModel("From the other.") as other:
        other.connect(models)
        assert job.result(30) == "From the other."


def test_a_job_that_has_waited_long_enough_goes_too_with_a_later_deadline(monkeypatch):
    monkeypatch.setattr(traffic, "LONGEST_WAIT_SECONDS", -1)
    lane = traffic.Traffic(lambda: "here")

    def job():
        with lane.turn(), lane.call("here", "analysis", 90) as use:
            return use

    with lane.call("here", "architecture", 180) as hung, ThreadPoolExecutor(1) as pool:
        assert pool.submit(job).result(30).ends_at == hung.ends_at + 90
