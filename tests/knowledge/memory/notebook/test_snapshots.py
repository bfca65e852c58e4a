import itertools
import os
import re
import shutil
import signal

import pytest

from knowledge.memory.notebook import folder, snapshots
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from snapshot.errors import UserError
from tests.support.product import lay_files


def contents_kept(desk):
    with desk.observer.store.read() as db:
        return db.execute("SELECT count(*) FROM note_contents").fetchone()[0]


def test_a_rollback_restores_notes_and_index_and_can_be_undone(desk):
    desk.memory.pin("Fines are cents")
    name, then = desk.memory.snapshot().name, desk.files()
    lay_files(desk.folder, {"pinned.md": "- Fines are ducats\r\n", "mine/new.md": "heron", ".obsidian/app.json": "{}"})
    now = desk.files()
    assert desk.found("heron") == [("mine/new.md", "words")]

    assert desk.memory.roll_back(name)["restored"] == name
    assert (desk.files(), desk.found("heron ducats")) == (then, [])
    assert (desk.folder / ".obsidian/app.json").exists()
    desk.memory.roll_back()
    assert desk.files() == now
    assert [one.reason for one in desk.memory.snapshots()] == ["rollback", "rollback", "manual", "pin"]


def test_a_summary_that_was_rolled_back_returns_only_with_the_next_turn(desk):
    desk.turn("first")
    desk.summarise()
    desk.turn("second")
    desk.summarise()
    desk.memory.roll_back()
    desk.run_job()
    assert desk.found("second") == []
    desk.turn("third")
    desk.summarise()
    assert re.findall(r"Request:\n> (.*)", desk.archive()) == ["first", "second", "third"]


def test_snapshots_share_content_and_are_pruned(desk, monkeypatch):
    monkeypatch.setitem(snapshots.KEPT, "edit", 2)
    desk.memory.save("a", "kept by hand")
    manual, before = desk.memory.snapshot().name, contents_kept(desk)
    desk.memory.snapshot()
    assert contents_kept(desk) == before
    for number in range(8):
        desk.memory.save("a", f"version {number}")
    assert [one.reason for one in desk.memory.snapshots()] == ["edit", "edit", "manual", "manual"]
    assert contents_kept(desk) == before + 8  # each saved text, once
    desk.memory.roll_back(manual)
    assert desk.text("a.md") == "kept by hand"


def test_an_unknown_snapshot_changes_nothing(desk):
    with pytest.raises(UserError, match="no snapshot yet"):
        desk.memory.roll_back()
    with pytest.raises(UserError, match="no snapshot monday"):
        desk.memory.roll_back("monday")
    assert desk.memory.snapshots() == []


def killed_at(write, data, project, work):
    """Run `work(memory)` in a child that is killed as it is about to put its nth file in place. False if it ended."""
    if child := os.fork():
        _, status = os.waitpid(child, 0)
        assert os.waitstatus_to_exitcode(status) in (0, -signal.SIGKILL)
        return status != 0
    try:
        writes, replace = itertools.count(), os.replace
        os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL) if next(writes) == write else replace(*paths)
        work(Observer(Store(data)).notes_job.memory(project))
        os._exit(0)
    finally:
        os._exit(1)


def after_each_kill(desk, tmp_path, work):
    """For each write of `work`, the notebook of a copy of the data folder in which it was killed there."""
    desk.observer.store.close()
    for write in itertools.count():
        data = shutil.copytree(desk.observer.store.folder, tmp_path / str(write))
        if not killed_at(write, data, desk.project, work):
            assert write >= 3
            return
        store = Store(data)
        yield Observer(store).notes_job.memory(desk.project)
        store.close()


def notes_of(memory):
    return {note: memory.notebook.read(note) for note in memory.notebook.stamps()}


needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked child")


@needs_fork
def test_a_kill_at_any_write_of_a_summarisation_loses_and_doubles_nothing(desk, tmp_path):
    desk.turn("first", edits=["library/loans.py"])
    desk.summarise()
    for note in desk.files():
        desk.memory.notebook.add_item(note, "", "by hand")
    edited = set(desk.files())
    desk.turn("second", edits=["library/loans.py", "library/shelf.py"])
    desk.read_logs()

    outcomes = []
    for memory in after_each_kill(desk, tmp_path, lambda memory: memory.folder()):
        assert {note for note, text in notes_of(memory).items() if "- by hand\n" in text} == edited
        memory.folder()
        outcomes.append(notes_of(memory))
    assert outcomes == [outcomes[0]] * len(outcomes)
    assert re.findall(r"Request:\n> (.*)", "".join(outcomes[0].values())) == ["first", "second"]


@needs_fork
def test_a_killed_rollback_is_finished_by_whoever_comes_next_and_can_still_be_undone(desk, tmp_path):
    desk.memory.folder()
    lay_files(desk.folder, {f"{name}.md": "then" for name in "abcz"})
    name, then = desk.memory.snapshot().name, notes_of(desk.memory)
    lay_files(desk.folder, {f"{name}.md": "now" for name in "abdz"})
    (desk.folder / "c.md").unlink()
    now = notes_of(desk.memory)

    for memory in after_each_kill(desk, tmp_path, lambda memory: memory.roll_back(name)):
        (memory.notebook.folder / "z.md").write_text("typed after the kill")
        assert {result.path for result in memory.search("then").results} == {"a.md", "b.md", "c.md"}
        assert notes_of(memory) == then | {"z.md": "typed after the kill"}
        memory.roll_back(next(one.name for one in memory.snapshots() if one.reason == "rollback"))
        assert notes_of(memory) == now


def test_a_rollback_that_cannot_write_names_the_way_back(desk, monkeypatch):
    desk.memory.save("a", "then")
    desk.memory.save("a", "now")

    def refuse(*_, **__):
        raise UserError("cannot_write", "The disk is full.")

    with monkeypatch.context() as patched:
        patched.setattr(folder, "write_atomically", refuse)
        with pytest.raises(UserError, match=r"disk is full\. The snapshot \S+ holds the notes as they were"):
            desk.memory.roll_back()
    assert desk.found("now") == [("a.md", "words")]
