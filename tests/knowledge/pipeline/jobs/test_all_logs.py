import pytest

from knowledge.pipeline import log_visit
from knowledge.pipeline.discovery import discover
from knowledge.pipeline.doctor import Place, Skip, diagnose
from knowledge.pipeline.observer import Observer
from knowledge.pipeline.project_removal import forget
from knowledge.store import Store
from tests.support.logs import ClaudeLog, CodexLog, append
from tests.support.product import lay_files


@pytest.fixture
def work(home):
    return lay_files(home / "work", {"api/go.mod": "", "site/package.json": ""})


@pytest.fixture
def observer(work):
    observer = Observer(Store())
    observer.store.settings.update({"discovery_scope": str(work)})
    yield observer
    observer.store.close()


@pytest.fixture
def reads(monkeypatch):
    """The paths of the logs that are parsed."""
    paths, read_on = [], log_visit.read_on
    monkeypatch.setattr(
        log_visit, "read_on", lambda agent, path, *rest: paths.append(path) or read_on(agent, path, *rest)
    )
    return paths


def candidates(observer):
    discover(observer, refresh=True)
    observer.scheduler.drain("all_logs")
    found = discover(observer)
    assert found.scan is None
    return [(candidate.sample_files, candidate.turns) for candidate in found.candidates]


def diagnosis(observer, project, catch_up=True):
    if catch_up:
        observer.projects_changed()
        observer.catch_up()
    assert diagnose(observer, str(project), refresh=True).verdict == "reading"
    observer.scheduler.drain("all_logs")
    return diagnose(observer, str(project))


def test_only_what_is_asked_for_is_read_and_only_once(home, work, observer, reads):
    with ClaudeLog(home, "/srv/other").turn("Elsewhere") as log:
        log.write("a.py")
    with ClaudeLog(home, work).turn("Here") as log:
        log.write("api/a.go")
    observer.scheduler.drain("all_logs")
    assert reads == []
    assert candidates(observer) == candidates(observer) == [(["a.go"], 1)]
    assert reads == [str(log.path)]


def test_a_log_in_the_timeline_is_not_parsed_again_and_a_task_elsewhere_still_serves_its_turn(
    home, work, observer, reads
):
    api = observer.track(str(work / "api"))
    with ClaudeLog(home, "/srv/hub").turn("Delegate") as log:
        log.read(work / "api/go.mod")
        task = ClaudeLog(home, "/srv/hub", log.session, "agent-a1", isSidechain=True, agentId="a1")
        with task.turn("Do it"):
            task.write(work / "site/a.js")
    assert diagnosis(observer, api).turns.here == 1
    assert candidates(observer) == [(["a.js"], 1)]
    assert reads == [str(log.path), str(task.path)]


def test_other_logs_are_read_without_text_or_digests(home, work, observer, monkeypatch):
    for costly in ("platforms.turns.steps.digest", "platforms.shell.shown"):
        monkeypatch.setattr(costly, None)
    with ClaudeLog(home, work).turn("Here") as log:
        log.write("api/a.go")
        log.run("touch api/b.go")
    log.prompt("<command-name>/deploy</command-name>")
    assert candidates(observer) == [(["a.go", "b.go"], 1)]
    assert log_visit.problems(observer.store) == []
    with observer.store.read() as db:
        assert "/deploy" not in db.execute("SELECT state FROM other_logs").fetchone()[0]


def test_a_turn_that_goes_on_or_goes_away_is_judged_anew(home, work, observer):
    log = ClaudeLog(home, work)
    log.prompt("Go")
    log.write("api/a.go")
    assert candidates(observer) == [(["a.go"], 1)]
    log.write("site/a.js")
    assert candidates(observer) == []
    log.path.write_text("")
    with log.turn("Rewritten"):
        log.write("site/b.js")
    assert candidates(observer) == [(["b.js"], 1)]
    log.path.unlink()
    assert candidates(observer) == []


def test_a_replayed_turn_counts_once_and_a_sub_agent_works_for_its_turn(home, work, observer):
    with ClaudeLog(home, work).turn("Delegate") as log:
        task = ClaudeLog(home, work, log.session, "agent-a1", isSidechain=True, agentId="a1")
        with task.turn("Do it"):
            task.write("api/a.go")
    append(log.path.with_name("fork.jsonl"), *log.records)
    assert candidates(observer) == [(["a.go"], 1)]
    task.write("site/a.js")
    assert candidates(observer) == []


def test_a_new_scope_drops_the_candidates_before_any_log_is_read(home, work, observer):
    with ClaudeLog(home, work).turn("Here") as log:
        log.write("api/a.go")
    assert len(candidates(observer)) == 1
    observer.store.settings.update({"discovery_scope": f'"{work}/site/"'})
    assert (discover(observer).scope, discover(observer).candidates) == ([str(work / "site")], [])
    observer.store.settings.update({"discovery_scope": "~/gone"})
    assert discover(observer).problem == f"There is no folder at {home / 'gone'}."


def test_without_a_scope_the_tracked_folders_are_searched(home, work, observer):
    observer.store.settings.update({"discovery_scope": ""})
    with ClaudeLog(home, work).turn("Here") as log:
        log.write("api/a.go")
    assert candidates(observer) == []
    observer.track(str(work))
    assert candidates(observer) == [(["a.go"], 1)]


def test_the_doctor_counts_every_turn_and_says_what_was_skipped(home, work, observer):
    api, site = observer.track(str(work / "api")), observer.track(str(work / "site"))
    with CodexLog(home, work).turn("Both") as both:
        both.add("api/a.go")
        both.add("site/a.js")
    with ClaudeLog(home, "/srv/other").turn("Elsewhere") as other:
        other.record("hologram")
        append(other.path, "not a record")
    found = diagnosis(observer, api)
    assert (found.verdict, found.turns.here, found.turns.other_projects) == ("shown", 1, [Place(site, 1)])
    assert (found.turns.untracked, found.turns.untracked_folders) == (1, [Place("/srv/other", 1)])
    assert found.skipped == [Skip(str(other.path), None, {"damaged": 1})]
    seen = {agent.id: (agent.logs, agent.turns, agent.unknown_types) for agent in found.agents if agent.logs}
    assert seen == {"claude-code": (1, 1, {"hologram": 1}), "codex": (1, 1, {})}


def test_the_causes_of_skipped_lines_add_up_across_reads(home, work, observer, monkeypatch):
    monkeypatch.setattr("platforms.readers.lines.MAX_LINE_BYTES", 2**18)
    log = ClaudeLog(home, work)
    append(log.path, "torn", {"type": "user", "message": 7})
    assert diagnosis(observer, work).skipped[0].lines == {"damaged": 1, "misshapen": 1}
    append(log.path, "torn", {"padding": "x" * 2**19})
    assert diagnosis(observer, work).skipped[0].lines == {"damaged": 2, "misshapen": 1, "too_long": 1}
    log.path.write_text("torn\n")
    assert diagnosis(observer, work).skipped[0].lines == {"damaged": 1}


def test_the_doctors_verdicts(home, work, observer):
    api = observer.track(str(work / "api"))
    assert diagnosis(observer, api).verdict == "no_logs"
    log = ClaudeLog(home, work / "site")
    log.record("hologram")
    assert diagnosis(observer, api).verdict == "no_turns"
    with log.turn("Next door"):
        pass
    assert diagnosis(observer, api).verdict == "elsewhere"
    assert diagnosis(observer, work / "site").verdict == "not_tracked"
    with ClaudeLog(home, api, "s1").turn("Here"), observer.store.write() as db:
        db.execute("INSERT INTO hidden_sessions VALUES (?, 's1')", (api,))
    assert diagnosis(observer, api, catch_up=False).verdict == "behind"
    assert diagnosis(observer, api).verdict == "hidden"


def test_a_forgotten_project_is_found_again_without_a_refresh(home, work, observer):
    with ClaudeLog(home, work).turn("Here") as log:
        log.write("api/a.go")
    api = observer.track(str(work / "api"))
    assert candidates(observer) == []
    forget(observer, api)
    assert discover(observer).scan is not None
    observer.scheduler.drain("all_logs")
    assert [candidate.path for candidate in discover(observer).candidates] == [api]
