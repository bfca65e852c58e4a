import pytest

from knowledge.review.edit_claims import sentence_claiming, sentence_claiming_anything


def told(agent):
    (event,) = agent.events()
    return [found.kind for found in event.findings], [mark.kind for mark in event.marks if mark.kind == "edit_failed"]


@pytest.mark.parametrize(
    ("reply", "is_claimed"),
    [
        ("I updated library/shelf.py to hold ten books.", True),
        ("Changed:\n- `shelf.py`: the limit", True),
        ("已修改shelf.py中的上限。", True),
        ("I updated bookshelf.py.", False),
        ("I could not update shelf.py.", False),
        ("I changed the app; shelf.py already had it.", False),
        ("Now I'll update shelf.py.", False),
        ("shelf.py 修改失败。", False),
    ],
)
def test_a_reply_presents_a_file_as_changed(reply, is_claimed):
    assert bool(sentence_claiming(reply, "library/shelf.py")) == is_claimed


def test_a_reply_that_owns_up_claims_nothing():
    assert sentence_claiming_anything("The limit is now ten.") == "The limit is now ten."
    assert sentence_claiming_anything("Done with the rest. The edit of the limit failed.") is None


def test_the_files_that_a_reply_wrongly_names_are_one_finding(agent):
    with agent.turn("go", "Updated shelf.py and app.py."):
        agent.edit("library/shelf.py", ok=False)
        agent.edit("library/app.py", ok=False)
    (finding,) = agent.events()[0].findings
    paths = ["library/shelf.py", "library/app.py"]
    assert finding.evidence == {"attempts": 1, "claim": "Updated shelf.py and app.py.", "paths": paths}


def test_done_after_no_change_at_all_is_a_finding(agent):
    with agent.turn("go", "Done."):
        agent.edit("library/shelf.py", ok=False)
    assert told(agent) == (["edit_failed"], [])


def test_a_failed_edit_beside_others_that_worked_is_a_mark(agent):
    with agent.turn("go", "Updated loans.py."):
        agent.replace("library/loans.py", "Lends", "Loans")
        agent.edit("library/loans.py", ok=False)
    assert told(agent) == ([], ["edit_failed"])


def test_what_a_reply_says_of_the_file_outranks_its_opening(agent):
    with agent.turn("go", "Done. The limit is in shelf.py."):
        agent.edit("library/shelf.py", ok=False)
    assert told(agent) == ([], ["edit_failed"])


@pytest.mark.parametrize(("old", "new"), [("same", "same"), ("stale", "def take(book):")])
def test_an_edit_that_asked_for_nothing_new_is_nothing(agent, old, new):
    with agent.turn("go", "Updated shelf.py."):
        agent.edit("library/shelf.py", old, new, ok=False)
    assert told(agent) == ([], [])


def test_an_inline_script_may_have_made_the_change(agent):
    with agent.turn("go", "Updated shelf.py."):
        agent.edit("library/shelf.py", ok=False)
        agent.run('python3 -c "\nimport mend\nmend.everything()\n"')
    assert told(agent) == ([], [])


def test_a_sub_agent_may_have_made_the_edit(agent):
    with agent.turn("go", "Updated shelf.py."):
        agent.edit("library/shelf.py", ok=False)
        agent.answer(agent.ask("Agent", prompt="Raise the limit"))
    assert told(agent) == ([], [])


def test_work_that_was_found_done_on_the_way_is_not_claimed(agent):
    with agent.turn("go", "The task is complete."):
        agent.edit("library/shelf.py", ok=False)
        agent.reply("Someone has already raised the limit.", stop="tool_use")
        agent.read("library/shelf.py")
    assert told(agent) == ([], ["edit_failed"])
