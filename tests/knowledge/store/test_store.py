import sqlite3
from contextlib import closing

import pytest

from knowledge.store import Store, database, named_values
from knowledge.store.locks import FileLock
from snapshot.errors import UserError


@pytest.fixture
def copied_database():
    """Here databases are really made."""


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


def test_data_from_a_newer_version_is_refused_untouched(store):
    with store.write() as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match=r"newer TopoCode \(format 99"):
        Store()


def test_a_damaged_database_is_set_aside_and_not_deleted(home):
    (home / ".TopoCode").mkdir()
    (home / ".TopoCode/topocode.db").write_bytes(b"not a database" * 100)
    with closing(Store()) as store, store.read() as db:
        assert store.set_aside.read_bytes() == b"not a database" * 100
        assert named_values.get(db, "anything", 0) == 0


def test_a_locked_database_says_so_and_recovers(store, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with closing(Store()) as second:
        with closing(sqlite3.connect(store.path)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(UserError, match="locked by another program"), second.write():
                pass
        with second.write() as db:
            named_values.put(db, "after", 1)
            assert named_values.get(db, "after", 0) == 1


def test_a_full_disk_says_so_and_keeps_what_was_stored(store):
    with store.write() as db:
        named_values.put(db, "kept", 1)
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match="the disk is full"), store.write() as db:
        named_values.put(db, "kept", "x" * 1_000_000)
    with store.read() as db:
        assert named_values.get(db, "kept", 0) == 1


def test_a_lock_has_one_holder(tmp_path):
    first, second = FileLock(tmp_path / "lock"), FileLock(tmp_path / "lock")
    assert (first.try_acquire(), second.try_acquire()) == (True, False)
    first.release()
    assert second.try_acquire()
    second.release()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_edited_by_hand_count_and_unknown_names_stay(store, encoding):
    store.settings.path.write_bytes('{\r\n"language": "zh", "later": 1\r\n}'.encode(encoding))
    assert store.settings["language"] == "zh"
    store.settings.update({"allowed_hosts": ["box"]})
    assert '"later": 1' in store.settings.path.read_text(encoding="utf-8")


def test_settings_may_be_nested(store):
    store.settings.path.write_text('{"context": {"mode": "slim", "max_tokens": 9}}', encoding="utf-8")
    store.settings.update({"context.max_tokens": 7})
    assert (store.settings["context.mode"], store.settings["context.max_tokens"]) == ("slim", 7)


def test_bad_settings_name_the_cause_and_are_never_overwritten(store):
    with pytest.raises(UserError, match="language must be one of auto, en, zh"):
        store.settings.update({"language": "xx"})
    store.settings.path.write_text('{"language": ', encoding="utf-8")
    assert store.settings["language"] == "auto"
    assert "line 1 column 13" in store.settings.problem
    with pytest.raises(UserError, match="Cannot read"):
        store.settings.update({"language": "en"})
    assert store.settings.path.read_text(encoding="utf-8") == '{"language": '
