import json
import os
import sys
from contextlib import closing

import pytest

from knowledge.pipeline import log_visit
from knowledge.store import Store, logs
from platforms.agents.registry import agent_named
from platforms.base import Bookmark
from platforms.readers import databases
from platforms.readers.log_poller import LogPoller
from platforms.turns.tailer import Cursor, fetch_edits, read_on
from tests.support.logs import ClaudeLog
from tests.support.product import observe, outline

CLAUDE = agent_named("claude-code")


def broken(*arguments):
    raise KeyError("secret_source = 1")


def state_of_logs():
    with closing(Store()) as store, store.read() as db:
        return logs.skipped_lines(db), log_visit.problems(store)


def test_a_failing_digest_keeps_the_file_is_reported_as_ours_and_is_retried_after_an_upgrade(
    home, project, monkeypatch
):
    with ClaudeLog(home, project).turn("Add") as log:
        log.write("a.py")
    with monkeypatch.context() as old:
        old.setattr("platforms.turns.steps.digest", broken)
        [event] = observe(project)
    assert [(file.path, file.additions) for file in event.files] == [("a.py", None)]
    assert observe(project)[0].files == event.files
    skipped, [problem] = state_of_logs()
    assert (skipped, "KeyError" in problem, str(log.path) in problem, "secret" in problem) == (0, True, True, False)
    for module in (logs, log_visit):
        monkeypatch.setattr(module, "__version__", "99.0")
    assert [(file.path, file.additions) for file in observe(project)[0].files] == [("a.py", 1)]
    assert state_of_logs() == (0, [])


@pytest.mark.parametrize(
    ("part", "files"),
    [
        ("platforms.shell.shown", ["a.py", "b.py"]),
        ("platforms.shell.examine", ["b.py"]),
        ("platforms.turns.assembler.Assembler._reply", ["a.py", "b.py"]),
    ],
)
def test_a_bug_elsewhere_costs_only_its_own_part(home, project, monkeypatch, part, files):
    with ClaudeLog(home, project).turn("Add") as log:
        log.run("touch a.py")
        log.write("b.py")
    monkeypatch.setattr(part, broken)
    assert outline(observe(project)) == [("Add", files)]
    skipped, problems = state_of_logs()
    assert (skipped, len(problems)) == (0, 1)


def test_a_value_of_the_wrong_type_is_not_our_bug(home, project):
    with ClaudeLog(home, project).turn("Add") as log:
        log.run(["touch", "a.py"])
        log.answer(log.ask("Read", file_path=7))
        log.write("b.py")
    assert outline(observe(project)) == [("Add", ["b.py"])]
    assert state_of_logs() == (2, [])


def test_a_record_that_now_has_a_wrong_type_gives_no_patch(home, project):
    with ClaudeLog(home, project).turn("Add") as log:
        log.run("touch a.py")
    reading = read_on(CLAUDE, str(log.path), Cursor(), 0)
    [step] = [step for step in reading.turns[0].steps.values() if step.kind == "command"]
    log.path.write_text(log.path.read_text().replace(json.dumps("touch a.py"), "123456789012"))
    assert fetch_edits(CLAUDE, str(log.path), reading.cursor.state, step, str(project)) is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_listed_and_stops_no_other_log(home, project):
    with ClaudeLog(home, project).turn("Add") as log:
        log.path.with_name(os.fsdecode(b"caf\xe9.jsonl")).write_text("{}\n")
    assert outline(observe(project)) == [("Add", [])]
    poller = LogPoller([(CLAUDE, log.path.parent)])
    poller.look(0)
    assert list(poller.unreadable) == [str(log.path.with_name("caf\ufffd.jsonl"))]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such pipes")
@pytest.mark.parametrize(
    "read",
    [
        lambda path: list(CLAUDE.reader.batches(path, Bookmark())),
        lambda path: agent_named("gemini-cli").reader.record_at(path, 0),
        lambda path: databases.query(path, {}, list),
    ],
)
def test_no_reader_waits_on_a_pipe(tmp_path, read):
    os.mkfifo(tmp_path / "log.json")
    with pytest.raises(OSError, match="not a regular file"):
        read(str(tmp_path / "log.json"))
