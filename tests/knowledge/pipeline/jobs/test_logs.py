import os
import random
import shutil
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest

from knowledge.pipeline.jobs import logs as logs_job
from knowledge.store import Store, events, logs
from platforms.agents import claude_code, claude_code_messages
from platforms.readers import lines
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.product import age, observe, outline, wait_for


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def skipped_lines():
    with closing(Store()) as store, store.read() as db:
        return logs.skipped_lines(db)


def busy_claude(home, project):
    log = ClaudeLog(home, project)
    with log.turn("Eins 说明"):
        first, second = log.ask("Write", file_path="a.py", content="import os\n"), log.ask("Bash", command="rm b.py")
        log.answer(second)
        log.answer(first)
    with log.turn("<command-name>/fix</command-name>"):
        log.run("pytest", "1 failed in 1s", 1)
    return log


def busy_codex(home, project):
    log = CodexLog(home, project)
    with log.turn("One"):
        log.add("a.py")
        log.answer(log.ask("exec_command", {"cmd": "pytest"}), "Process running with session ID 7\nOutput:\n")
        log.answer(log.ask("write_stdin", {"session_id": 7}), "Process exited with code 0\nOutput:\n")
    with log.turn("Two"):
        log.add("b.py")
    return log


@pytest.mark.parametrize("make", [busy_claude, busy_codex])
@pytest.mark.parametrize("seed", range(2))
def test_any_split_into_appends_with_a_restart_after_each_gives_the_same_events(home, project, make, seed):
    path = make(home, project).path
    whole, expected = path.read_bytes(), observe(project)
    shutil.rmtree(home / ".TopoCode")
    path.write_bytes(b"")
    for start, end in pairwise([0, *sorted(random.Random(seed).sample(range(len(whole)), 14)), len(whole)]):
        with path.open("ab") as file:
            file.write(whole[start:end])
        found = observe(project)
    assert (found, len(found), skipped_lines()) == (expected, 2, 0)


def test_damaged_and_oversized_lines_are_counted_and_the_rest_is_kept(log, project, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 200_000)
    damage = [b"{torn", b"\xff\x00", b"[1]", b'{"type":"user","message":7}', b"[" * 100_000, b"x" * 900_000, b"\r"]
    for junk in damage:
        with log.turn("lone \ud83d\u2028half"), log.path.open("ab", buffering=0) as file:
            file.write(junk + b"\n")
            log.write("a.py")
    assert outline(observe(project)) == [("lone \ufffd\u2028half", ["a.py"])] * len(damage)
    assert skipped_lines() == 6


def test_only_new_bytes_are_parsed(log, project, monkeypatch):
    with log.turn("Old"):
        log.write("a.py")
    observe(project)
    parsed, parse = [], claude_code.AGENT.reader.parse
    monkeypatch.setattr(claude_code.AGENT.reader, "parse", lambda line: parsed.append(line) or parse(line))
    with log.turn("New"):
        pass
    assert (len(observe(project)), len(parsed)) == (2, 2)


@pytest.mark.skipif(os.name == "nt", reason="there `stat` gives no time of the last change")
def test_a_rewrite_of_the_same_size_and_time_is_noticed(log, project):
    def set_time_back():
        """True once the file system's clock has ticked, without which nothing could show the rewrite."""
        os.utime(log.path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return log.path.stat().st_ctime_ns != before.st_ctime_ns

    with log.turn("Go"):
        log.run("ls", "x" * 9000)
        log.run("echo AAAA")
        log.run("ls", "x" * 9000)
    observe(project)
    before = log.path.stat()
    log.path.write_bytes(log.path.read_bytes().replace(b"AAAA", b"BBBB"))
    wait_for(set_time_back)
    assert [command["text"] for command in observe(project)[0].commands] == ["ls", "echo BBBB", "ls"]


def test_turns_outlive_a_truncated_or_deleted_log(log, project):
    with log.turn("Old"):
        log.write("a.py")
    observe(project)
    log.path.write_bytes(b"")
    with log.turn("New"):
        pass
    assert outline(observe(project)) == [("Old", ["a.py"]), ("New", [])]
    log.path.unlink()
    assert [event.log_gone for event in observe(project)] == [True, True]


def test_stillness_ends_a_turn_until_the_log_goes_on(log, project):
    def outcome_after(seconds):
        age(log.path, seconds)
        return observe(project)[0].outcome

    log.prompt("No end records")
    log.reply("Thinking aloud", stop=None)
    assert outcome_after(-60) is None
    assert outcome_after(6) == "finished"
    call = log.ask("Bash", command="sleep 9999")
    assert outcome_after(29 * 60) is None
    assert outcome_after(31 * 60) == "abandoned"
    log.answer(call)
    assert outcome_after(0) is None


def test_a_failure_before_the_commit_loses_nothing(log, project, monkeypatch):
    with log.turn("Go"):
        log.write("a.py")
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(events, "rebuild", lambda *_, **__: 1 / 0)
        observe(project)
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_a_better_adapter_rereads_the_log_and_drops_what_the_old_one_misread(log, project, monkeypatch):
    with log.turn("Real"):
        log.write("a.py")
    with log.turn("<new-notice>"):
        log.write("b.py")
    first = observe(project)[0].event_id
    monkeypatch.setattr(claude_code_messages, "_NOT_TYPED", ("<new-notice>",))
    monkeypatch.setattr(logs_job, "AGENTS", [replace(claude_code.AGENT, version=claude_code.AGENT.version + 1)])
    found = observe(project)
    assert (outline(found), found[0].event_id) == ([("Real", ["a.py", "b.py"])], first)


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_linked_log_folders_are_followed_once(home, log, project):
    with log.turn("Linked"):
        pass
    real = log.path.parent.rename(home / "real")
    log.path.parent.symlink_to(real)
    (real / "loop").symlink_to(real)
    assert outline(observe(project)) == [("Linked", [])]


def test_a_running_server_notices_a_new_log_and_its_growth(home, project, start):
    product = start(project)
    log = CodexLog(home, project)
    for count in (1, 2):
        with log.turn("Live"):
            pass
        wait_for(lambda count=count: [event["outcome"] for event in product.events()] == ["finished"] * count)


def test_no_source_or_credential_is_stored(home, log, project):
    secret = "ghp_" + "Zq7" * 12
    with log.turn(f"Use {secret}\n```\nMARKER\n```", "```python\nMARKER = 1\n```"):
        log.write("a.py", "x = 'MARKER'\n")
        log.run("cat > b.py <<EOF\nMARKER\nEOF", "MARKER")
        log.ask("Write", file_path="c.py", content="MARKER")
    assert outline(observe(project))[0][1] == ["a.py", "b.py"]
    stored = b"".join(path.read_bytes() for path in (home / ".TopoCode").rglob("*") if path.is_file())
    assert b"MARKER" not in stored
    assert secret.encode() not in stored
