import os
from contextlib import suppress

import pytest

from knowledge.memory.notebook import profile
from snapshot.errors import UserError
from tests.support.model import Raw, ScriptedModel
from tests.support.product import lay_files

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def endpoint():
    with ScriptedModel() as endpoint:
        yield endpoint


def test_a_turn_is_found_in_either_language_after_its_log_is_gone(desk):
    desk.turn("Cap the fines", edits=["library/loans.py"])
    desk.turn("把旧模块删掉", edits=["library/shelf.py"])
    desk.summarise()
    desk.log.path.unlink()
    assert "library/loans.py" in desk.memory.search("why was the fine capped?").results[0].text
    assert "library/shelf.py" in desk.memory.search("模块").results[0].text
    assert desk.found('zeppelin" OR (') == []


def test_an_edit_counts_at_once_even_with_the_same_size_and_time(desk):
    note = lay_files(desk.folder, {"a.md": "heron", ".obsidian/b.md": "egret", ".trash/c.md": "egret"}) / "a.md"
    assert desk.found("heron") == [("a.md", "words")]
    before = note.stat()
    note.write_text("egret")
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (desk.found("heron"), desk.found("egret")) == ([], [("a.md", "words")])


def test_one_hop_follows_relations_both_ways_and_no_further(desk):
    notes = {
        "topics/Billing.md": "Invoices.\n[[billing]] --(depends on)--> [[Tax]]",
        "tax.md": "Rates come from [[law]].",
        "law.md": "Statutes.",
        "shop.md": "[[shop]] --(calls)--> [[topics/billing|it]]",
    }
    lay_files(desk.folder, notes)
    assert desk.found("invoices") == [("topics/Billing.md", "words"), ("tax.md", "link"), ("shop.md", "link")]
    assert [(one.path, one.relation) for one in desk.memory.page("tax").backlinks] == [
        ("topics/Billing.md", "depends on")
    ]
    assert desk.memory.reindex() == {"notes": 7, "chunks": 4, "relations": 2}
    assert len(desk.found("invoices")) == 3


def test_a_project_sees_the_global_notes_but_no_other_projects(desk, home):
    notes_job = desk.observer.notes_job
    other = notes_job.memory(desk.observer.track(str(lay_files(home / "other" / "library", {"a.py": ""}))))
    other.pin("heron of the other")
    notes_job.memory(None).pin("heron of all")
    profile.note_asked(desk.observer.store, "heron")
    assert [(one.scope, one.text) for one in desk.memory.search("heron").results] == [("global", "- heron of all")]
    assert {one.path for one in notes_job.memory(None).search("heron").results} == {"pinned.md", "concepts.md"}


def test_code_and_credentials_in_a_hand_written_note_never_reach_the_index(desk):
    lay_files(desk.folder, {"a.md": f"Deploy with {TOKEN}\n```\nprivate_body()\n```\n"})
    assert desk.memory.search("deploy").results[0].text == "Deploy with [redacted]\n[code omitted]"
    assert TOKEN in desk.memory.page("a").text
    assert desk.memory.pin(f"Use {TOKEN}\n# [[x]]") == "Use [redacted] # [[x]]"


def test_a_link_is_neither_read_nor_written_through(desk, project):
    desk.memory.folder()
    with suppress(OSError):
        (desk.folder / "out").symlink_to(project, target_is_directory=True)
    if not (desk.folder / "out").is_symlink():
        pytest.skip("this account cannot make links")
    assert desk.found("members") == []
    with pytest.raises(UserError, match="is a link"):
        desk.memory.save("out/README", "mine")


def test_unpinning_leaves_the_rest_of_the_file(desk):
    lay_files(desk.folder, {"pinned.md": "# Mine\n* one\n  goes on\n  - two\n\n1. three"})
    desk.memory.unpin("one goes on: two")
    desk.memory.pin("three")
    assert desk.text("pinned.md") == "# Mine\n\n1. three"


def test_vectors_find_by_meaning_above_the_threshold_and_are_made_once(desk, endpoint):
    endpoint.vector = lambda text: [float("dog" in text or "狗" in text), float("tax" in text), 0.1]
    endpoint.connect(desk.observer.models, "embeddings")
    lay_files(desk.folder, {"a.md": "dog", "b.md": "tax"})
    assert desk.found("狗") == [("a.md", "meaning")]
    assert desk.found("zeppelin") == []
    assert len(endpoint.asked("tax")) == 1

    endpoint.script.append(Raw(401))
    found = desk.memory.search("dog")
    assert [one.via for one in found.results] == ["words"]
    assert found.problem.startswith("Searched by words only.")


def test_without_a_model_the_answer_is_the_pins_and_the_passages(desk):
    desk.memory.pin("Fines are cents")
    desk.memory.save("tax", "# Tax\nRates are low.")
    assert desk.memory.ask("What are the rates?").answer == (
        "[1] Pinned\n- Fines are cents\n\n[2] Tax\nRates are low.\n\n"
        f"References\n[1] {desk.folder / 'pinned.md'}:1\n[2] {desk.folder / 'tax.md'}:1"
    )
    assert desk.memory.ask("飞艇在哪里").answer.startswith("笔记本中没有")


def test_a_model_answers_for_the_reader_and_cites_only_what_it_was_shown(desk, endpoint):
    endpoint.connect(desk.observer.models)
    assert desk.memory.ask("zeppelin").answer == "Nothing in the notebook matches this question.\n\nReferences\n(none)"
    assert endpoint.requests == []

    desk.memory.save("tax", "Rates are low.")
    profile.set_reading_level(desk.observer.store, "beginner")
    profile.note_asked(desk.observer.store, "mutex")
    endpoint.script += ["Low [1] [7], as rates[9] says.\n\nReferences:\n[7] made-up.md", "Low.", Raw(401)]
    reply = desk.memory.ask("rates?")
    assert (reply.inferred, [one.path for one in reply.references]) == ("Low [1], as rates[9] says.", ["tax.md"])
    assert "new to programming" in endpoint.requests[0].text
    assert "mutex" in endpoint.requests[0].text

    assert "cited none of the notes" in desk.memory.ask("rates?").answer
    failed = desk.memory.ask("rates?")
    assert (failed.inferred, bool(failed.problem), "Rates are low." in failed.answer) == (None, True, True)


def test_the_turn_that_explains_a_name_comes_before_the_lists_that_hold_it(desk):
    desk.turn("Lend from the shelf, since two desks corrupted the old file", edits=["library/shelf.py"])
    desk.summarise()
    older = "# Shelf\n- Layer: base\n\n## Relations\n- [[loans|Loans]] --(depends on)--> [[shelf|Shelf]]\n"
    desk.memory.save("components/shelf", older)
    paths = [path for path, _ in desk.found("Why the shelf?")]
    assert any(path.startswith("archive/") for path in paths[:3])
    assert paths.count("components/shelf.md") == 1
    [entry] = [one for one in desk.memory.search("what depends on the shelf layer?").results if one.title == "Shelf"]
    assert "Layer: base" in entry.text
    assert "Loans --(depends on)--> Shelf" in entry.text


def test_a_search_says_when_it_ran_out_of_time_for_the_oldest_days(desk, monkeypatch):
    lay_files(desk.folder, {"archive/2020-01-01.md": "heron", "a.md": "heron"})
    with monkeypatch.context() as patched:
        patched.setattr("knowledge.memory.notebook.project._SEARCHING_SECONDS", -1)
        found = desk.memory.search("heron")
    assert ([one.path for one in found.results], "not indexed yet" in found.problem) == (["a.md"], True)
    assert len(desk.found("heron")) == 2


def test_the_concepts_in_a_question_are_remembered(desk):
    desk.memory.ask("Could lending cause a deadlock?")
    assert profile.asked_concepts(desk.observer.store) == ["Deadlock"]
