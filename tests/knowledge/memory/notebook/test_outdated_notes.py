import pytest

from tests.support.product import lay_files

FILES = {f"{part}/{name}.py": "def run(): ...\n" for part in ("billing", "mail") for name in "abcd"}


@pytest.fixture
def early(desk, project):
    """A turn that added a dependency was summarised before its review."""
    lay_files(project, FILES | {"billing/send.py": "from mail.a import run\n"})
    with desk.log.turn("Send bills"):
        desk.log.write("billing/send.py", "from mail.a import run\n")
    desk.observer.scheduler.drain("logs")
    desk.memory.folder()
    assert history(desk) == []
    return desk


def history(desk):
    lines = [(note, line) for note in desk.files() for line in desk.text(note).split("\n")]
    return [(note, line) for note, line in lines if "began to depend on" in line]


def store_review(desk, change):
    with desk.observer.store.write() as db:
        db.execute(f"UPDATE reviews SET structure = {change}")
    desk.observer.notes_job.step()


def test_a_review_that_ends_after_the_summary_reaches_the_notes(early):
    early.run_job()
    [(note, line)] = history(early)
    assert note == "context.md"
    assert "billing began to depend on mail" in line.lower()
    assert early.archive().count("Request:") == 1


def test_a_dependency_that_a_later_review_withdraws_leaves_the_notes(early):
    early.run_job()
    store_review(early, "'{}'")
    assert history(early) == []


@pytest.mark.parametrize("review", ["'{}'", "structure || ' '"])
def test_a_line_that_a_person_changed_is_neither_removed_nor_written_again(early, review):
    early.run_job()
    [(note, line)] = history(early)
    edited = line.replace("- ", "- Sadly, ", 1)
    early.memory.notebook.rewrite(note, lambda text: text.replace(line, edited))
    store_review(early, review)
    assert history(early) == [(note, edited)]


def test_a_finding_that_comes_after_the_summary_reaches_the_notes(desk):
    with desk.log.turn("Fetch covers", "All tests pass."):
        desk.log.edit("library/loans.py")
        desk.log.run("pytest", "1 failed in 0.1s", exit_code=1)
    desk.observer.scheduler.drain("logs")
    desk.memory.folder()
    assert "Open findings" not in desk.text("context.md")
    desk.run_job()
    assert "Open findings" in desk.text("context.md")
