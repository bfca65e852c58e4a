import pytest

from knowledge.store import note_history
from snapshot.errors import UserError

RULE = "Password: minimum-12-characters"


def history(desk, note):
    return [(one.origin, desk.memory.text_at(note, one.version)) for one in desk.memory.versions_of(note).versions]


@pytest.mark.parametrize("spoil", [lambda file: file.write_text("garbled"), lambda file: file.unlink()])
@pytest.mark.parametrize("is_seen", [False, True])
def test_a_rollback_after_a_bad_outside_edit_brings_back_the_good_text(desk, spoil, is_seen):
    desk.memory.save("ideas", "good")
    spoil(desk.folder / "ideas.md")
    if is_seen:
        desk.memory.contents()
    desk.memory.roll_back()
    assert desk.text("ideas.md") == "good"


def test_a_snapshot_says_which_notes_change_go_and_return(desk):
    desk.memory.save("a", "one")
    desk.memory.save("b", "one")
    desk.memory.snapshot()
    (desk.folder / "a.md").write_text("two")
    (desk.folder / "b.md").rename(desk.folder / "c.md")
    newest = desk.memory.rollback_previews()[0]
    assert (newest.reason, newest.changed, newest.removed, newest.returned) == ("manual", ["a.md"], ["c.md"], ["b.md"])


def test_versions_outlive_snapshots_and_their_note(desk, monkeypatch):
    monkeypatch.setattr("knowledge.memory.notebook.snapshots.KEPT", {"edit": 1, "outside": 1})
    desk.memory.save("a", "one")
    for text in ("two", "three"):
        (desk.folder / "a.md").write_text(text)
        desk.memory.notebook.read("a.md")
    desk.memory.save("a", "four")
    (desk.folder / "a.md").unlink()
    assert desk.memory.contents().deleted == ["a.md"]
    assert history(desk, "a") == [("saved", "four"), ("found", "three"), ("found", "two"), ("saved", "one")]
    desk.memory.restore("a", desk.memory.versions_of("a").versions[2].version)
    assert (desk.text("a.md"), desk.memory.contents().deleted) == ("two", [])
    with pytest.raises(UserError, match="no such version"):
        desk.memory.restore("a", "monday")


def test_only_a_run_of_generated_versions_is_thinned(desk, monkeypatch):
    monkeypatch.setattr(note_history, "GENERATED_IN_A_ROW", 2)
    desk.memory.save("a", "mine")
    for text in (b"1", b"2", b"3"):
        desk.memory.notebook.write_bytes("a.md", text)
    assert history(desk, "a") == [("generated", "3"), ("generated", "2"), ("saved", "mine")]


def test_the_users_words_stay_as_typed_and_are_redacted_on_the_way_out(desk):
    desk.memory.save("login", RULE)
    assert desk.memory.pin(RULE) == desk.memory.pin(RULE) == "Password: [redacted]"
    assert desk.text("login.md") == desk.memory.page("login").text == RULE
    assert desk.text("pinned.md").count(RULE) == 1
    assert desk.memory.notebook.pins() == ["Password: [redacted]"]
    assert "minimum" not in repr([desk.memory.ask("password"), desk.memory.find("password")])
    desk.memory.unpin("Password: [redacted]")
    assert RULE not in desk.text("pinned.md")
    with pytest.raises(UserError, match="block of code"):
        desk.memory.pin("Run\ndef f(x):\n    y = x + 1\n    z = g(y)\n    return z")


def test_notes_are_found_by_name_or_by_the_line_that_matches(desk):
    desk.memory.save("billing", "Look around.\nThe tax is rounded down.\n价格用整数分。")
    assert [(one.path, one.match) for one in desk.memory.find("bill")] == [("billing.md", "")]
    assert [one.match for one in desk.memory.find("tax roun")] == ["The tax is rounded down."]
    assert desk.memory.search("How is the rounding done?").results[0].match == "The tax is rounded down."
    assert desk.memory.search("价格是什么").results[0].match == "价格用整数分。"
