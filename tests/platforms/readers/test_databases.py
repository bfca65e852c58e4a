import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from platforms.agents.opencode_tables import COLUMNS
from platforms.readers import databases
from snapshot.errors import UserError
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import command_environment, observe, outline

# Another process, because SQLite shares locks and memory between the connections of one.
OWNER = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("UPDATE part SET data = replace(data, 'Before', 'Only in the WAL')")
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def log(home, project):
    with OpenCodeLog(home, project).turn("Before") as log:
        log.execute("INSERT INTO credential VALUES ('hunter2')")
    return log


@contextmanager
def running_owner(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER, path], env=command_environment(), **pipes) as owner:
        owner.stdout.readline()
        yield


def read_without_a_trace(folder, project):
    def state():
        files = {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
        return files, folder.stat().st_mtime_ns

    before, found = state(), outline(observe(project))
    assert state() == before
    return found


def test_a_closed_database_gets_no_files_beside_it(log, project):
    assert read_without_a_trace(log.path.parent, project) == [("Before", [])]


def test_a_running_owners_wal_is_read(log, project):
    with running_owner(log.path):
        assert read_without_a_trace(log.path.parent, project) == [("Only in the WAL", [])]


@pytest.mark.parametrize("left", [("-wal", "-shm"), ("-wal",)])
def test_what_a_crash_left_is_read_from_a_folder_with_an_odd_name(home, log, project, monkeypatch, left):
    folder = home / ("50% #1 说明" if os.name == "nt" else "50% #1? 说明")
    folder.mkdir()
    with running_owner(log.path):
        for suffix in ("", *left):
            shutil.copyfile(f"{log.path}{suffix}", folder / f"copy.db{suffix}")
    log.path.unlink()
    monkeypatch.setenv("OPENCODE_DB", str(folder / "copy.db"))
    assert read_without_a_trace(folder, project) == [("Only in the WAL", [])]


@pytest.mark.parametrize("wal", [b"", b"torn" * 100])
def test_a_wal_with_nothing_to_add_is_left_as_it_is(log, project, wal):
    log.path.with_name("opencode.db-wal").write_bytes(wal)
    assert read_without_a_trace(log.path.parent, project) == [("Before", [])]


def test_credentials_cannot_be_selected(log):
    with pytest.raises(UserError, match="prohibited"):
        databases.query(str(log.path), COLUMNS, lambda db: db.execute("SELECT secret FROM credential").fetchall())


def test_a_file_that_is_no_database_does_not_hide_another_channels(log, project):
    log.path.rename(log.path.with_name("opencode-beta.db"))
    log.path.write_bytes(b"not a database" * 100)
    assert outline(observe(project)) == [("Before", [])]
