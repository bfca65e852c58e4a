import os
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from knowledge.store import Store
from platforms.agents.registry import AGENTS
from platforms.readers import databases
from platforms.readers.log_poller import QUIET_PAUSE, LogPoller
from tests.support.agent_logs import GeminiLog, KimiLog
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import observe, outline


def spy_on(monkeypatch, owner, name):
    """The first argument of each call from now on."""
    seen, original = [], getattr(owner, name)

    def spy(first, *rest, **options):
        seen.append(first)
        return original(first, *rest, **options)

    monkeypatch.setattr(owner, name, spy)
    return seen


def test_an_idle_look_at_thousands_of_logs_opens_nothing_and_still_comes_round_to_each(home, project, monkeypatch):
    OpenCodeLog(home, project)
    folder = home / ".pi/agent/sessions/old"
    folder.mkdir(parents=True)
    for number in range(3000):
        (folder / f"{number}.jsonl").touch()
    watch, now = LogPoller((agent, root) for agent in AGENTS for root in agent.roots({}, home)), time.time() + 600
    assert len(watch.look(now)) == 3001
    watch.look(now + 1)
    stats, listings = spy_on(monkeypatch, os, "stat"), spy_on(monkeypatch, os, "scandir")
    queries = spy_on(monkeypatch, databases, "query")
    assert (watch.look(now + 2), watch.pause, listings, queries) == ([], QUIET_PAUSE, [], [])
    assert len(stats) < 90
    (folder / "0.jsonl").write_text("\n")
    changed = [log.path for second in range(3, 130) for log in watch.look(now + second)]
    assert changed == [str(folder / "0.jsonl")]


def test_an_old_log_of_a_tracked_project_does_not_wait_behind_the_others(home):
    folder = home / ".pi/agent/sessions/old"
    folder.mkdir(parents=True)
    for number in range(1000):
        (folder / f"{number}.jsonl").touch()
    watch, now = LogPoller((agent, root) for agent in AGENTS for root in agent.roots({}, home)), time.time() + 600
    watch.look(now)
    ours = [watch.logs[str(folder / f"{number}.jsonl")] for number in range(0, 1000, 20)]
    for log in ours:
        watch.want(log)
    watch.look(now + 1)
    for log in ours:
        Path(log.path).write_text("\n")
    assert {log for second in range(2, 18) for log in watch.look(now + second)} == set(ours)


def test_the_working_folders_of_other_sessions_are_never_touched(home, project, monkeypatch):
    for writer in (ClaudeLog, KimiLog, GeminiLog, OpenCodeLog):
        with writer(home, home / "protected").turn("Go") as log:
            log.write(project / "a.py")
    touched = [spy_on(monkeypatch, os, name) for name in ("stat", "lstat", "scandir")]
    assert len(observe(project)) == 4
    assert [path for paths in touched for path in paths if str(path).startswith(f"{home}/protected")] == []


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="it can read zstd")
def test_a_compressed_log_is_reported_and_its_plain_copy_is_read(home, project):
    with CodexLog(home, project).turn("Go") as log:
        log.path.with_suffix(".jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd")
    assert outline(observe(project)) == [("Go", [])]
    with closing(Store()) as store, store.read() as db:
        [[problem]] = db.execute("SELECT problem FROM logs WHERE problem IS NOT NULL")
    assert "zstd" in problem


def test_a_log_without_times_goes_by_the_time_of_its_file(home, project):
    with ClaudeLog(home, project, timestamp=None).turn("Go") as log:
        pass
    os.utime(log.path, (1_700_000_000,) * 2)
    assert observe(project)[0].occurred_at == "2023-11-14T22:13:20.000Z"
