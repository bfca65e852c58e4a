"""Reviews follow the rules' version, lose no change, and keep one failure to one rule, turn or project."""

import re
from contextlib import closing, contextmanager
from dataclasses import replace
from threading import Thread

import pytest

from knowledge.history import catch_up, report
from knowledge.pipeline.jobs import review as review_job
from knowledge.pipeline.observer import Observer
from knowledge.review import reviewer
from knowledge.review.marks import MARKS
from knowledge.review.rules import RULES
from knowledge.store import Store, review_queue, reviews, seen, timeline
from tests.support.logs import ClaudeLog
from tests.support.product import ROOT, lay_files, observe


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


@contextmanager
def started(*projects):
    with closing(Store()) as store:
        observer = Observer(store)
        for folder in projects:
            observer.track(str(folder))
        observer.catch_up()
        yield observer


@contextmanager
def rule_changed(kind, **fields):
    """Without fields, the rule is left out."""
    original = list(RULES)
    RULES[:] = [replace(rule, **fields) if rule.kind == kind else rule for rule in RULES if fields or rule.kind != kind]
    try:
        yield
    finally:
        RULES[:] = original


def broken(*_):
    raise ValueError("a line of source")


def false_claim(log, prompt):
    with log.turn(prompt, "All tests pass."):
        log.run("pytest", "1 failed in 0.1s", 1)


def cycle(log, project):
    files = {"x.py": "import y\n", "y.py": "import x\n"}
    lay_files(project, files)
    for name, text in files.items():
        log.write(name, text)


def events(observer, project):
    with observer.store.read() as db:
        return timeline.page(db, str(project), timeline.Filter(), 100)[0][::-1]


def read_logs(observer):
    assert observer.logs_job.acquire()
    observer.scheduler.drain("logs")
    observer.logs_job.release()


def kinds(found):
    return [[finding.kind for finding in event.findings] for event in found]


def test_every_rule_and_mark_has_an_entry_on_the_page_in_both_languages():
    page = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "web/static/review/kinds").glob("*.js"))
    titles = re.findall(r"^  (\w+): \{\s+title:", page, re.MULTILINE)
    assert sorted(titles) == sorted(rule.kind for rule in RULES)
    assert sorted(re.findall(r"^  (\w+): \{\s+label:", page, re.MULTILINE)) == sorted(mark.kind for mark in MARKS)
    assert len(re.findall(r"\ben: ", page)) == len(re.findall(r"\bzh: ", page))


def test_a_new_rule_reaches_old_turns_and_is_news_only_on_unseen_ones(log, project):
    false_claim(log, "seen")
    with rule_changed("claim_contradicted"):
        with started(project) as observer:
            with observer.store.read() as db:
                serial = seen.latest_serial(db)
            catch_up.mark_seen(observer.store, str(project), serial)
        false_claim(log, "not seen")
        assert kinds(observe(project)) == [[], []]
    assert [[finding.seen for finding in event.findings] for event in observe(project)] == [[True], [False]]


def test_a_turn_marked_as_seen_while_it_ran_still_notifies(log, project):
    with log.turn("lie", "All tests pass."):
        log.run("pytest", "1 failed in 0.1s", 1)
        with started(project) as observer:
            catch_up.mark_seen(observer.store, str(project), 10**9)
    assert [finding.seen for finding in observe(project)[0].findings] == [False]


def test_a_raised_version_keeps_dismissals(log, project):
    false_claim(log, "lie")
    with started(project) as observer, observer.store.write() as db:
        reviews.dismiss(db, str(project), reviews.open_findings(db, str(project))[0].id, True)
    with rule_changed("claim_contradicted", severity="medium"):
        assert observe(project)[0].findings[0].severity == "high"
    with rule_changed("claim_contradicted", severity="medium", version=99):
        assert [(each.severity, each.dismissed) for each in observe(project)[0].findings] == [("medium", True)]


@pytest.mark.parametrize("part", ["find", "resolver"])
def test_a_failing_rule_keeps_its_findings_stops_no_other_and_is_tried_again(part, log, project):
    false_claim(log, "lie")
    with log.turn("mend"):
        log.run("pytest", "1 passed in 0.1s")
    [before] = observe(project)[0].findings
    assert before.resolved_by
    with log.turn("cycle"):
        cycle(log, project)
    with rule_changed("claim_contradicted", version=99, **{part: broken}), started(project) as observer:
        assert kinds(events(observer, project)) == [["claim_contradicted"], [], ["new_cycle"]]
        assert events(observer, project)[0].findings == [before]
        [problem] = observer.problems()
    assert re.search(r"the rule claim_contradicted .* ValueError at .* a bug in TopoCode", problem)
    assert "a line of source" not in problem
    with rule_changed("claim_contradicted", version=99), started(project) as observer:
        assert observer.problems() == []


def test_a_failing_impact_keeps_the_imports_and_the_cycle(log, project, monkeypatch):
    with log.turn("cycle"):
        cycle(log, project)
    [before] = observe(project)
    monkeypatch.setattr(reviewer, "import_changes_of", broken)
    monkeypatch.setattr(reviewer, "REVIEW_VERSION", 99)
    with started(project) as observer:
        [after] = events(observer, project)
        assert "the impact for 1 turn" in observer.problems()[0]
    assert (len(after.impact.imports_added), kinds([after]), after.findings) == (2, [["new_cycle"]], before.findings)


def test_a_failing_project_stops_no_other(home, log, project, monkeypatch):
    other = lay_files(home / "other", {"a.py": "x = 1\n"})
    false_claim(log, "lie")
    false_claim(ClaudeLog(home, other), "lie too")
    due = review_queue.due
    monkeypatch.setattr(
        review_queue, "due", lambda db, name, *rest: (broken if name == str(other) else due)(db, name, *rest)
    )
    with started(other, project) as observer:
        assert (kinds(events(observer, other)), kinds(events(observer, project))) == ([[]], [["claim_contradicted"]])
        assert [str(other) in problem for problem in observer.problems()] == [True]


@pytest.mark.parametrize(
    ("change", "wording"),
    [("kind = 'retired_rule'", "**Retired rule.**"), ("evidence = '{\"old\": 1}'", "but its last run failed.** (turn")],
)
def test_a_finding_of_another_version_crashes_nothing(change, wording, log, project):
    false_claim(log, "lie")
    with started(project) as observer, observer.store.write() as db:
        db.execute(f"UPDATE findings SET {change}")
    with log.turn("mend"):
        log.run("pytest", "1 passed in 0.1s")
    with started(project) as observer:
        assert observer.problems() == []
        assert wording in report.markdown(catch_up.catch_up(observer.store, str(project), {}))


def test_a_change_made_during_a_review_is_reviewed_too(log, project, monkeypatch):
    review = reviewer.Reviewer.review

    def review_while_the_turn_ends(self, turns):
        monkeypatch.setattr(reviewer.Reviewer, "review", review)
        log.reply("All tests pass.")
        other_thread = Thread(target=read_logs, args=[observer])
        other_thread.start()
        other_thread.join()
        return review(self, turns)

    log.prompt("lie")
    with started(project) as observer:
        log.write("x.py", "import os\n")
        log.run("pytest", "1 failed in 0.1s", 1)
        read_logs(observer)
        monkeypatch.setattr(reviewer.Reviewer, "review", review_while_the_turn_ends)
        job = review_job.ReviewJob(observer.maps, observer.hub, history_is_read=lambda: True)
        job.step()
        assert kinds(events(observer, project)) == [[]]
        job.step()
        assert kinds(events(observer, project)) == [["claim_contradicted"]]


def test_a_running_turn_is_reviewed_again_only_for_its_imports(log, project):
    def is_due_after_reading(observer):
        read_logs(observer)
        with observer.store.read() as db:
            return bool(review_queue.projects_due(db))

    with log.turn("cycle"):
        cycle(log, project)
        with started(project) as observer:
            log.run("ls")
            assert not is_due_after_reading(observer)
            log.write("z.py", "import x\n")
            assert is_due_after_reading(observer)
    assert kinds(observe(project)) == [["new_cycle"]]


def test_a_big_running_turn_waits_between_reviews_until_it_ends(log, project, monkeypatch):
    monkeypatch.setattr(review_job, "_BIG_TURN", 1)
    monkeypatch.setattr(review_job, "_WAIT_PER_FILE", 3600)
    log.prompt("cycle")
    cycle(log, project)
    with started(project) as observer:
        log.write("z.py", "import x\n")
        observer.catch_up()
        assert len(events(observer, project)[0].impact.imports_added) == 2
        log.reply()
        observer.catch_up()
        assert len(events(observer, project)[0].impact.imports_added) == 3
