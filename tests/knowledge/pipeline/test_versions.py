"""A better stage reaches old turns, and keeps what the user did and what a model was paid for."""

from contextlib import closing
from dataclasses import replace

import pytest

from knowledge.pipeline.jobs import logs as logs_job
from knowledge.pipeline.observer import Observer
from knowledge.store import Store, projects
from platforms.agents import claude_code
from platforms.turns import shares, steps, tailer, trace, versions
from tests.support.logs import ClaudeLog
from tests.support.model import ScriptedModel, analyst
from tests.support.product import LIBRARY, lay_files, observe, outline


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def query(sql):
    with closing(Store()) as store, store.write() as db:
        return [tuple(row) for row in db.execute(sql)]


def raise_version(monkeypatch, stage):
    if stage == "adapter":
        better = replace(claude_code.AGENT, version=claude_code.AGENT.version + 1)
        monkeypatch.setattr(logs_job, "AGENTS", [better])
    else:
        monkeypatch.setattr(versions, stage, getattr(versions, stage) + 1)


@pytest.mark.parametrize("stage", ["adapter", "DIGEST_VERSION", "TRACE_VERSION"])
def test_a_better_stage_reaches_the_impact_of_an_old_turn_and_all_else_survives(
    stage, log, project, start, monkeypatch
):
    lay_files(project, LIBRARY)
    with log.turn("Lend"):
        log.write("library/loans.py", LIBRARY["library/loans.py"])
    with ScriptedModel(analyst()) as endpoint:
        with monkeypatch.context() as older:
            if stage == "TRACE_VERSION":
                older.setattr(trace, "_note_patch", lambda *_: None)
            else:
                older.setattr(steps, "digest", lambda *_: steps.Digest())
            product = start(project)
            product.post("/api/models", base_url=endpoint.url, model="first")
            [before] = product.settle().events()
            product.post("/api/catch_up/seen", serial=product.get("/api/catch_up")["serial"])
            product.stop()
        query("INSERT INTO event_files (event, path, status, evidence) SELECT id, 'z.txt', 'added', 'disk' FROM events")
        kept = "SELECT steps.id, key, active_at, analysis_key FROM steps JOIN events USING (turn), turns ORDER BY 1"
        stored = query(kept)
        if stage == "TRACE_VERSION":
            log.path.unlink()
        raise_version(monkeypatch, stage)
        product = start(project).settle()
        [after] = product.events()
        assert (before["impact"]["symbols"], after["impact"]["symbols"]) == ({}, {"library/loans.py": ["lend"]})
        assert (after["analysis_status"], len(endpoint.asked("dialogue.v4"))) == ("analysis_done", 1)
    assert [file["path"] for file in after["files"]] == ["library/loans.py", "z.txt"]
    assert query(kept) == stored
    assert product.get("/api/catch_up")["turns"] == []


def test_a_log_that_is_read_again_in_stretches_changes_no_event(log, project, monkeypatch):
    with log.turn("Long"):
        for number in range(12):
            log.write(f"m{number}.py", "x = 1\n" * 20_000)
    observe(project)
    stored = query("SELECT id, fingerprint, serial FROM events")
    monkeypatch.setattr(tailer, "_BATCHES_AT_ONCE", 1)
    raise_version(monkeypatch, "DIGEST_VERSION")
    observe(project)
    assert query("SELECT id, fingerprint, serial FROM events") == stored


def test_a_turn_that_was_wrongly_taken_to_go_on_gets_its_result_back(log, project, monkeypatch):
    with log.turn("Go", "Went."):
        pass
    observe(project)
    query("UPDATE turns SET continued = 1")
    raise_version(monkeypatch, "adapter")
    assert [(event.continued, event.result_text) for event in observe(project)] == [(False, "Went.")]


def test_a_turn_that_went_on_before_the_upgrade_is_news(log, project, monkeypatch):
    log.prompt("Go")
    observe(project)
    [before] = query("SELECT analysis_key, news_serial FROM events")
    log.write("a.py")
    raise_version(monkeypatch, "DIGEST_VERSION")
    assert outline(observe(project)) == [("Go", ["a.py"])]
    [after] = query("SELECT analysis_key, news_serial FROM events")
    assert (after[0] != before[0], after[1]) == (True, 2)


def test_old_turns_are_rebuilt_newest_first(log, project, monkeypatch):
    for prompt in "abc":
        with log.turn(prompt):
            log.write(f"{prompt}.py", "def f(): pass\n")
    with monkeypatch.context() as older:
        older.setattr(trace, "_note_patch", lambda *_: None)
        observe(project)
    monkeypatch.setattr(logs_job, "_REBUILT_AT_ONCE", 1)
    raise_version(monkeypatch, "TRACE_VERSION")
    observe(project)
    assert query("SELECT request_text FROM events ORDER BY serial") == [("c",), ("b",), ("a",)]


def test_a_bug_in_one_turn_stops_no_other_and_is_tried_again_at_the_next_start(log, project, monkeypatch):
    def faults():
        with closing(Store()) as store:
            return Observer(store).problems()

    for prompt in "abc":
        with log.turn(prompt):
            log.write(f"{prompt}.py")
    with monkeypatch.context() as broken:
        attribute = shares.attribute
        broken.setattr(shares, "attribute", lambda *given: 1 / 0 if given[0][0].text == "b" else attribute(*given))
        assert outline(observe(project)) == [("a", ["a.py"]), ("c", ["c.py"])]
    [fault] = faults()
    assert "1 turn: ZeroDivisionError" in fault
    assert "a bug in TopoCode" in fault
    assert ([event.request_text for event in observe(project)], faults()) == (["a", "b", "c"], [])


def test_a_new_alias_rebuilds_only_the_turns_that_worked_in_it(home, log, project, monkeypatch):
    with log.turn("here"):
        log.write("library/loans.py", "x = 1\n")
    with log.turn("there"):
        log.write(str(home / "Second-Copy/library/shelf.py"), "y = 1\n")
    assert outline(observe(project)) == [("here", ["library/loans.py"]), ("there", [])]
    with closing(Store()) as store, store.write() as db:
        projects.add_aliases(db, str(project), [str(home / "Second-Copy")])
    rebuilt, attribute = [], shares.attribute
    monkeypatch.setattr(
        shares, "attribute", lambda found, *rest: rebuilt.append(found[0].text) or attribute(found, *rest)
    )
    assert outline(observe(project)) == [("here", ["library/loans.py"]), ("there", ["library/shelf.py"])]
    assert rebuilt == ["there"]
