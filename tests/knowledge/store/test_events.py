"""What an event says of its turn, and how little one more call costs."""

from contextlib import closing

import pytest

from knowledge.store import Store, review_queue, turns
from platforms.turns import shares, tailer
from tests.support.logs import ClaudeLog
from tests.support.product import age, observe, wait_for

PASSED, FAILED = ("pytest", "1 passed in 1s", 0), ("pytest", "1 failed in 1s", 1)


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


def trace_field(store, name):
    with store.read() as db:
        return db.execute("SELECT json_extract(trace, ?) FROM reviews", (f"$.{name}",)).fetchone()[0]


@pytest.mark.parametrize(("first", "last", "outcome"), [(PASSED, FAILED, "failed"), (FAILED, PASSED, "passed")])
def test_the_last_test_run_of_a_turn_counts(first, last, outcome, log, project, store):
    with log.turn("Test"):
        log.run(*first)
        log.run(*last)
    assert (observe(project)[0].tests, trace_field(store, "history[#-1][0].outcome")) == (outcome, outcome)


def test_a_still_turn_is_not_presumed_ended_while_its_log_is_unread(log, project, monkeypatch):
    with log.turn("Long"):
        for number in range(12):
            log.write(f"m{number}.py", "x = 1\n" * 20_000)
    age(log.path, 3600)
    presume, presumed = turns.presume_endings, []
    monkeypatch.setattr(tailer, "_BATCHES_AT_ONCE", 1)
    monkeypatch.setattr(turns, "presume_endings", lambda *given: presumed.append(presume(*given)) or presumed[-1])
    assert observe(project)[0].outcome == "finished"
    assert len(presumed) > 1
    assert [turn for ended, _ in presumed for turn in ended] == []


def test_a_command_in_a_running_turn_is_not_attributed_or_reviewed_again(log, project, start, monkeypatch):
    def run(*command):
        log.run(*command)
        wait_for(
            lambda: (
                [(one["text"], one["status"]) for one in product.events()[0]["commands"]][-1:] == [(command[0], "ok")]
            )
        )

    log.prompt("Go")
    log.write("a.py")
    product = start(project).settle()
    run("ls")
    attributed, reviewed = [], []
    attribute, enqueue = shares.attribute, review_queue.enqueue
    monkeypatch.setattr(shares, "attribute", lambda *given: attributed.append(1) or attribute(*given))
    monkeypatch.setattr(review_queue, "enqueue", lambda *given, **named: reviewed.append(1) or enqueue(*given, **named))
    run("ls -l")
    assert (attributed, reviewed) == ([], [])
    assert trace_field(product.observer.store, "history[#-1][0]") == "a.py"
    run(*PASSED)
    assert (attributed, reviewed, trace_field(product.observer.store, "history[#-1][0].outcome")) == ([], [1], "passed")


def test_a_failed_edit_in_a_running_turn_reaches_its_trace(log, project, start):
    log.prompt("Go")
    log.write("a.py")
    product = start(project).settle()
    for count in (1, 2):
        log.run(
            "apply_patch <<EOF\n*** Begin Patch\n*** Update File: b.py\n@@\n-a\n+b\n*** End Patch\nEOF", "failed", 1
        )
        wait_for(lambda count=count: trace_field(product.observer.store, "failed_edits") == f'{{"b.py":{count}}}')
