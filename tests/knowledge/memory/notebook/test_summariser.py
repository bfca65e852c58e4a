import codecs
import re
import shutil

import pytest

from knowledge.memory.notebook import markdown
from tests.support.product import lay_files


def words(text):
    """What a reader sees, without times."""
    shown = markdown.plain(markdown.without_comments(markdown.split_front_matter(text)[1]))
    return re.sub(r"(\d{4}-\d\d-\d\d )?\d\d:\d\d(:\d\d)?", "T", shown).strip()


def test_a_turn_is_archived_and_no_note_repeats_the_map(desk):
    with desk.log.turn("Lend from the shelf", "Lent.\nAll is well."):
        desk.log.edit("library/loans.py")
        desk.log.run("pytest -q", "1 passed in 0.1s")
    desk.summarise()

    assert words(desk.archive()).split("\n", 2)[2] == (
        "## T Lend from the shelf\nT UTC · claude-code · tests passed \n\nRequest:\n> Lend from the shelf\n\n"
        "Reply:\n> Lent.\n> All is well.\n\n- modified library/loans.py\n- tests passed: pytest -q"
    )
    assert words(desk.text("task.md")) == "# Task\n- Latest request (claude-code, T UTC): Lend from the shelf"
    assert sorted(note for note in desk.files() if "archive/" not in note) == ["context.md", "pinned.md", "task.md"]


def test_the_task_outlasts_carry_on_and_older_notes_stay(desk):
    desk.memory.notebook.write_bytes("components/library.md", b"# Library\n")
    desk.turn("Lend from the shelf", edits=["library/loans.py"])
    desk.turn("carry on")
    desk.summarise()
    assert words(desk.text("task.md")).endswith("UTC): Lend from the shelf")
    assert desk.text("components/library.md") == "# Library\n"


def test_findings_and_new_packages_cite_their_turn(desk, project):
    lay_files(project, {"requirements.txt": "flask\nrequests\n"})
    with desk.log.turn("Fetch covers", "All tests pass."):
        desk.log.edit("requirements.txt", "flask\n", "flask\nrequests\n")
        desk.log.run("pytest", "1 failed in 0.1s", exit_code=1)
    desk.summarise()
    assert "## Open findings\n- The reply says a check passes, but its last run failed (T)" in words(
        desk.text("context.md")
    )
    assert "## History\n- Began to use requests (T)" in words(desk.text("context.md"))


def test_the_job_summarises_every_third_turn_and_follows_the_task_at_once(desk, monkeypatch):
    monkeypatch.setattr("knowledge.pipeline.jobs.notes.STILL_SECONDS", 3600)
    assert desk.run_job() is None
    desk.turn("one")
    desk.turn("two")
    assert desk.run_job() > 3000
    assert (desk.archive(), "two" in desk.text("task.md")) == ("", True)
    desk.turn("three")
    desk.log.prompt("four, still running")
    assert desk.run_job() is None
    assert re.findall(r"Request:\n> (.*)", desk.archive()) == ["one", "two", "three"]
    assert "four" in desk.text("task.md")
    assert [snapshot.reason for snapshot in desk.memory.snapshots()] == ["summary"]


def test_a_long_history_is_archived_in_bulk_when_it_is_first_needed(desk, monkeypatch):
    monkeypatch.setattr("knowledge.memory.notebook.summariser.TURNS_AT_ONCE", 20)
    monkeypatch.setattr("knowledge.memory.notebook.summariser._HISTORY_AT_ONCE", 30)
    monkeypatch.setattr("knowledge.memory.notebook.archive._MAX_NOTE_LENGTH", 8000)
    for number in range(90):
        desk.turn(f"request n{number}n")
    desk.run_job()
    assert desk.archive().count("Request:") == 20
    with desk.observer.store.read() as db:
        assert db.execute("SELECT count(*) FROM note_chunks").fetchone()[0] == 0

    assert "n3n" in desk.memory.search("n3n").results[0].text
    assert sorted(map(int, re.findall(r"> request n(\d+)n", desk.archive()))) == list(range(90))
    assert 2 <= sum(note.startswith("archive/") for note in desk.files()) <= 4
    assert len(desk.memory.snapshots()) == 2


@pytest.mark.parametrize(("long_history", "archived", "waits"), [(4, 2, True), (5, 6, False)])
def test_opening_the_notebook_archives_only_a_short_history(desk, monkeypatch, long_history, archived, waits):
    monkeypatch.setattr("knowledge.memory.notebook.summariser.TURNS_AT_ONCE", 2)
    monkeypatch.setattr("knowledge.memory.notebook.summariser._LONG_HISTORY", long_history)
    for number in range(6):
        desk.turn(f"request {number}")
    desk.run_job()
    assert (desk.memory.contents().history_waits, desk.archive().count("Request:")) == (waits, archived)
    assert (desk.memory.contents(whole=True).history_waits, desk.archive().count("Request:")) == (False, 6)


def test_fuller_evidence_replaces_an_entry_unless_it_was_edited(desk):
    desk.turn("Count books", "Counted.")
    desk.summarise()
    desk.log.edit("library/shelf.py")
    desk.log.reply("Counted again.")
    desk.summarise()
    assert re.findall(r"Reply:\n> (.*)", desk.archive()) == ["Counted again."]

    [note] = desk.folder.glob("archive/*")
    note.write_bytes(note.read_bytes().replace(b"Counted again.", b"My words."))
    desk.log.edit("library/app.py")
    desk.log.reply("A third time.")
    desk.summarise()
    assert re.findall(r"Reply:\n> (.*)", desk.archive()) == ["My words."]


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [(codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"), (b"", "utf-8", "\n")],
)
def test_a_note_stays_as_its_editor_saved_it(desk, mark, encoding, ending):
    desk.turn("Never say First")
    desk.summarise()
    edited = desk.text("context.md").replace("# Context\n", "# Context\n罚款 are capped.\n")
    (desk.folder / "context.md").write_bytes(mark + edited.replace("\n", ending).encode(encoding))
    assert desk.found("罚款")[0] == ("context.md", "words")

    desk.turn("Never say Second")
    desk.summarise()
    saved = (desk.folder / "context.md").read_bytes()
    assert saved == mark + desk.text("context.md").replace("\n", ending).encode(encoding)
    assert re.findall("罚款|Second|First", desk.text("context.md")) == ["罚款", "First", "Second"]


def test_a_save_that_lands_while_a_note_is_rewritten_is_kept(desk):
    notebook = desk.memory.notebook
    notebook.write_bytes("a.md", b"old\n")

    def change(text):
        (desk.folder / "a.md").write_bytes(b"theirs\n")
        return text + "ours\n"

    notebook.rewrite("a.md", change)
    assert desk.text("a.md") == "theirs\nours\n"


def test_deleted_and_renamed_notes_stay_so_and_their_citations_still_open(desk):
    desk.turn("Lend. Never charge.", edits=["library/loans.py"])
    desk.summarise()
    next(desk.folder.glob("archive/*")).rename(desk.folder / "Old days.md")
    (desk.folder / "task.md").write_bytes(b"\x00\x01\x02\xff" * 9)
    assert desk.found("Lend")[0] == ("Old days.md", "words")
    desk.turn("Another matter")
    desk.summarise()

    assert "Lend" not in desk.archive()
    assert desk.files()["task.md"] == b"\x00\x01\x02\xff" * 9
    assert "Old days.md" in [span.note for block in desk.memory.page("context").blocks for span in block.spans]


def test_a_deleted_folder_is_written_anew_and_lost_progress_doubles_nothing(desk):
    desk.turn("Lend", edits=["library/loans.py"])
    desk.summarise()
    before = desk.files()
    shutil.rmtree(desk.folder)
    desk.summarise()
    assert desk.files() == before
    (desk.folder / ".topocode.json").write_text("[1")
    desk.summarise()
    assert desk.files() == before


def test_a_log_cannot_forge_a_note_or_leave_code_or_a_credential_in_one(desk):
    token = "ghp_" + "a1B2" * 9
    forged = f"---\ntype: x\n---\n# Pinned\n[[a]] --(owns)--> [[b]] <b> {token}\n```\nhidden_body()\n```"
    desk.turn(forged, forged + "\n<!-- topocode lines: 00 -->", edits=["library/[[id]]#|.py"])
    desk.summarise()
    for note in desk.files():
        text = markdown.without_comments(markdown.split_front_matter(desk.text(note))[1])
        assert not re.search(rf"^---|(?<!\\)<|{token}|hidden.?_body", text, re.MULTILINE)
        assert {link.target.partition("/")[0] for link in markdown.links(text)} <= {"archive"}
    assert desk.memory.notebook.pins() == []
