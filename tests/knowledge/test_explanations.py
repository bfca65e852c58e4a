import json
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from knowledge.explain.selection import Origin, Selection
from knowledge.memory.notebook import profile
from knowledge.model import ModelError
from knowledge.pipeline.observer import Observer
from knowledge.store import Store, analyses, explanations, inferences, timeline
from snapshot.errors import UserError
from tests.support.logs import ClaudeLog
from tests.support.model import Raw, ScriptedModel, completion
from tests.support.product import LIBRARY, lay_files, wait_for

GENERAL, ROLE = "A way to spread out work.", "It keeps the desk responsive."
PHRASE = "the overnight returns trolley"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


class Desk:
    """An observer with no threads, two projects and a scripted model."""

    def __init__(self, store, endpoint, folders):
        self.store, self.endpoint, self.observer = store, endpoint, Observer(store)
        self.project, self.other = (self.observer.track(str(folder)) for folder in folders)
        self.explainer = self.observer.explainer
        for project in (self.project, self.other):
            self.observer.maps.current(project)
        endpoint.connect(self.observer.models, key="the-saved-key-123")

    def selection(self, text=PHRASE, question="", language="en", project=None, **origin):
        return Selection.of(project or self.project, text, question, language, Origin(**origin))

    def ask(self, *words, refresh=False, **fields):
        return self.explainer.ask(self.selection(*words, **fields), refresh=refresh)

    def look_up(self, *words, **fields):
        return self.explainer.look_up(self.selection(*words, **fields))

    def newest_turn(self):
        self.observer.catch_up()
        with self.store.read() as db:
            return timeline.page(db, self.project, timeline.Filter(), 1)[0][0].event_id

    def analyse(self, event_id):
        self.endpoint.script.append({"change_summary": "Added the trolley.", "technical_meaning": "Returns wait."})
        self.observer.scheduler.drain("analysis")
        return self.messages(event_id)

    def messages(self, event_id):
        with self.store.read() as db:
            return analyses.messages_of(db, self.project, event_id)


@pytest.fixture
def desk(home, project):
    with closing(Store()) as store, ScriptedModel({"general": GENERAL, "project": ROLE}) as endpoint:
        yield Desk(store, endpoint, [project, lay_files(home / "branch", LIBRARY)])


@pytest.fixture
def log(home, project):
    log = ClaudeLog(home, project)
    with log.turn("Handle late returns", f"Books now wait on {PHRASE}."):
        log.edit("library/shelf.py")
    return log


def parts(found):
    return found.general, found.project, found.cached


def test_a_look_up_never_calls_the_model(desk):
    assert parts(desk.look_up()) == ("", "", False)
    assert desk.endpoint.requests == []
    assert profile.asked_concepts(desk.store) == []


def test_an_answer_is_kept_and_found_however_it_is_spelled(desk):
    fresh = desk.ask()
    assert (*parts(fresh), fresh.model, fresh.cached_tokens) == (GENERAL, ROLE, False, "scripted", 64)
    kept = desk.look_up("“The  Overnight-returns ｔｒｏｌｌｅｙ.”")
    assert (*parts(kept), kept.similar_to, kept.cached_tokens) == (GENERAL, ROLE, True, None, None)
    assert parts(desk.ask()) == (GENERAL, ROLE, True)
    assert len(desk.endpoint.requests) == 1


def test_a_cache_hit_is_unknown_unless_the_provider_counts_it(desk):
    desk.endpoint.answer = completion(json.dumps({"general": GENERAL}), usage={"prompt_tokens": 9})
    assert desk.ask().cached_tokens is None


def test_a_similar_text_gives_its_general_part_and_its_own_wording(desk):
    desk.ask()
    found = desk.look_up("the overnight return trolleys")
    assert (*parts(found), found.similar_to) == (GENERAL, "", True, PHRASE)
    assert parts(desk.look_up("the overnight delivery van")) == ("", "", False)
    assert desk.ask("the overnight return trolleys").cached is False


def test_the_bank_knows_a_term_better_than_a_similar_text_does(desk):
    desk.ask("a race condition")
    found = desk.look_up("race condition")
    assert (found.model, found.similar_to, found.general) == (None, None, found.references[0].text)


def test_only_the_general_part_is_shared_with_another_project_or_place(desk):
    desk.ask(file="library/shelf.py")
    assert parts(desk.look_up(file="library/shelf.py")) == (GENERAL, ROLE, True)
    assert parts(desk.look_up(file="library/shelf.py", project=desk.other)) == (GENERAL, "", True)
    assert parts(desk.look_up(file="library/loans.py")) == (GENERAL, "", True)
    assert parts(desk.look_up(file="library/shelf.py", language="zh")) == ("", "", False)


def test_the_role_is_asked_anew_once_its_context_has_changed(desk, project):
    desk.ask(file="library/shelf.py")
    lay_files(project, {"library/shelf.py": '"""Burns the books."""\n'})
    desk.observer.maps.refresh(desk.project)
    assert parts(desk.look_up(file="library/shelf.py")) == (GENERAL, "", True)
    assert desk.ask(file="library/shelf.py").cached is False
    assert "Burns the books." in desk.endpoint.requests[1].text


def test_a_general_part_that_names_this_project_stays_in_it(desk):
    desk.endpoint.answer = {"general": "It is what library/shelf.py fills.", "project": ROLE}
    desk.ask(file="library/shelf.py")
    assert desk.look_up(file="library/shelf.py").general == "It is what library/shelf.py fills."
    assert parts(desk.look_up(project=desk.other)) == ("", "", False)


def test_each_question_has_its_own_answer_and_a_look_up_shows_the_latest(desk):
    desk.ask()
    desk.endpoint.answer = {"general": "Because work piles up.", "project": "Staff go home at six."}
    assert desk.ask(PHRASE, "Why?").project == "Staff go home at six."
    latest = desk.look_up()
    assert (latest.question, latest.project) == ("Why?", "Staff go home at six.")
    assert parts(desk.look_up(PHRASE, "When?")) == (GENERAL, "", True)
    assert parts(desk.ask()) == (GENERAL, ROLE, True)
    assert desk.ask(PHRASE, "why?").cached is True


def test_a_follow_up_is_sent_with_the_thread_and_joins_it(desk):
    desk.ask()
    desk.endpoint.answer = {"project": "Staff go home at six."}
    desk.ask(PHRASE, "Why?")
    found = desk.ask(PHRASE, "And on Sundays?")
    told = f"Reader: Explain it.\nYou: {ROLE} {GENERAL}\nReader: Why?\nYou: Staff go home at six.\n"
    assert told in desk.endpoint.requests[2].text
    assert [one.question for one in found.thread] == ["", "Why?", "And on Sundays?"]
    assert desk.look_up().thread == found.thread


def test_a_kept_answer_is_removed_with_the_meaning_that_it_gave(desk):
    desk.ask()
    desk.endpoint.answer = {"project": "Staff go home at six."}
    desk.ask(PHRASE, "Why?")
    desk.explainer.forget(desk.selection(PHRASE, "Why?"))
    assert (parts(desk.look_up()), desk.look_up(project=desk.other).general) == ((GENERAL, ROLE, True), GENERAL)
    desk.explainer.forget(desk.selection())
    assert parts(desk.look_up()) == parts(desk.look_up(project=desk.other)) == ("", "", False)


def test_a_name_never_takes_the_meaning_of_one_that_looks_like_it(desk):
    desk.ask("serialize_order")
    assert parts(desk.look_up("deserialize_order")) == ("", "", False)


@pytest.mark.parametrize("owner", ["project", "other"])
def test_a_projects_own_name_neither_lends_nor_borrows_a_meaning(desk, owner):
    lay_files(Path(getattr(desk, owner)), {"library/wheels.py": "class BookCart:\n    pass\n"})
    desk.observer.maps.refresh(getattr(desk, owner))
    desk.ask("BookCart")
    assert desk.look_up("BookCart", project=desk.other).model is None


def test_the_bank_is_not_hidden_by_a_meaning_from_elsewhere(desk):
    desk.ask("idempotent")
    found = desk.look_up("idempotent", project=desk.other)
    assert (found.model, found.general) == (None, found.references[0].text)


def test_asking_again_replaces_an_answer_but_a_failure_does_not(desk):
    desk.ask()
    desk.endpoint.script += [Raw(401), {"general": "A better meaning.", "project": "A better role here."}]
    with pytest.raises(ModelError):
        desk.ask(refresh=True)
    assert parts(desk.look_up()) == (GENERAL, ROLE, True)
    desk.ask(refresh=True)
    assert parts(desk.look_up()) == ("A better meaning.", "A better role here.", True)


@pytest.mark.parametrize(
    ("failure", "code"),
    [
        (Raw(401), "model_bad_key"),
        (Raw(200, b"<html>"), "model_bad_reply"),
        ({"change_summary": "Something else entirely."}, "model_bad_answer"),
        (completion('{"general": "Cut sh', "length"), "model_bad_answer"),
    ],
)
def test_an_error_is_not_kept(desk, failure, code):
    desk.endpoint.script.append(failure)
    with pytest.raises(ModelError) as caught:
        desk.ask()
    assert caught.value.code == code
    assert parts(desk.look_up()) == ("", "", False)
    assert parts(desk.ask()) == (GENERAL, ROLE, False)


def test_a_question_continues_the_analysis_and_leaves_it_unchanged(desk, log):
    turn = desk.newest_turn()
    stored = desk.analyse(turn)
    desk.ask(event_id=turn)
    desk.ask(PHRASE, "Why?", event_id=turn)
    desk.ask()
    analysis, first, second, elsewhere = desk.endpoint.requests
    for request in (first, second):
        *copied, own = [(message["role"], message["content"]) for message in request.body["messages"]]
        assert (copied, own[0]) == (stored, "user")
        assert "dialogue.v4" not in own[1]
        assert request.headers["x-opencode-session"] == analysis.headers["x-opencode-session"]
    assert first.body["messages"][0] == analysis.body["messages"][0]
    assert elsewhere.headers["x-opencode-session"] != analysis.headers["x-opencode-session"]
    assert desk.messages(turn) == stored


def test_a_turn_without_analysis_gives_its_own_words_and_the_answer_outlasts_the_analysis(desk, log):
    turn = desk.newest_turn()
    desk.ask(event_id=turn)
    (message,) = desk.endpoint.requests[0].body["messages"]
    assert "The user asked: Handle late returns" in message["content"]
    assert "library/shelf.py (modified)" in message["content"]
    assert desk.analyse(turn)
    assert parts(desk.look_up(event_id=turn)) == (GENERAL, ROLE, True)


def test_a_small_window_gets_the_question_without_the_analysis(desk, log):
    turn = desk.newest_turn()
    desk.analyse(turn)
    desk.endpoint.script.append(Raw(400, {"error": {"message": "maximum context length exceeded"}}))
    assert desk.ask(event_id=turn).general == GENERAL
    assert [len(request.body["messages"]) for request in desk.endpoint.requests] == [1, 3, 1]


@pytest.mark.parametrize(("reply", "outcome"), [({"general": GENERAL}, GENERAL), (Raw(401), "model_bad_key")])
def test_readers_who_ask_at_once_share_one_call_and_look_ups_do_not_wait(desk, monkeypatch, reply, outcome):
    waiting, result = [], Future.result

    def ask():
        try:
            return desk.ask().general
        except ModelError as error:
            return error.code

    monkeypatch.setattr(Future, "result", lambda future: waiting.append(future) or result(future))
    desk.endpoint.answer = reply
    desk.endpoint.open.clear()
    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(ask) for _ in range(4)]
        wait_for(lambda: desk.endpoint.requests and len(waiting) == 3)
        meanwhile = desk.look_up()
        desk.endpoint.open.set()
    assert parts(meanwhile) == ("", "", False)
    assert [future.result() for future in asked] == [outcome] * 4
    assert len(desk.endpoint.requests) == 1


def test_different_questions_run_side_by_side_and_are_all_kept(desk):
    texts = ["alpha cart", "beta cart", "gamma cart", "delta cart"]
    desk.endpoint.open.clear()
    with ThreadPoolExecutor(4) as pool:
        asked = pool.map(desk.ask, texts)
        wait_for(lambda: len(desk.endpoint.requests) == 4)
        desk.endpoint.open.set()
    assert [found.cached for found in asked] == [False] * 4
    assert [parts(desk.look_up(text)) for text in texts] == [(GENERAL, ROLE, True)] * 4
    assert sorted(profile.asked_concepts(desk.store)) == sorted(texts)


def test_both_caches_are_written_or_neither(desk, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("interrupted")

    monkeypatch.setattr(explanations, "keep_meaning", fail)
    with pytest.raises(sqlite3.OperationalError):
        desk.ask()
    assert parts(desk.look_up()) == ("", "", False)


def test_the_oldest_answers_make_room(desk, monkeypatch):
    monkeypatch.setattr(explanations, "MOST_KEPT", 2)
    for text in ("first", "second", "third"):
        desk.ask(text)
    assert [desk.look_up(text).cached for text in ("first", "second", "third")] == [False, True, True]


def test_what_was_selected_in_a_project_goes_with_it(desk):
    desk.ask()
    with desk.store.write() as db:
        db.execute("DELETE FROM projects WHERE path = ?", (desk.project,))
    assert parts(desk.look_up(project=desk.other)) == ("", "", False)


def test_no_source_or_credential_is_sent_or_kept(desk, log, project):
    code = "def take(book):\n    SOURCE_MARK = book.pop()\n    return SOURCE_MARK\n"
    lay_files(project, {"library/shelf.py": f'"""Keeps the books."""\n{code}'})
    desk.observer.maps.refresh(desk.project)
    with log.turn(f"Use {TOKEN}", f"I wrote:\n```python\n{code}```"):
        log.write("library/shelf.py", code)
    turn = desk.newest_turn()
    desk.endpoint.answer = {"general": f"{GENERAL} {TOKEN}", "project": f"{ROLE}\n```\n{code}```"}
    desk.ask(f"take() in shelf.py\n{code}with {TOKEN}", f"And this?\n{code}", event_id=turn, file="library/shelf.py")
    desk.ask(f"See\n```\n{code}```", f"Is {TOKEN} right?")
    desk.ask(TOKEN + " is the token")
    kept = b"".join(path.read_bytes() for path in desk.store.folder.rglob("*") if path.is_file())
    sent = b"".join(request.raw for request in desk.endpoint.requests)
    assert b"take() in shelf.py" in sent
    assert [mark for mark in (b"SOURCE_MARK", TOKEN.encode()) if mark in sent + kept] == []
    desk.ask("what is the-saved-key-123 for")
    assert b"the-saved-key-123" not in desk.endpoint.requests[-1].raw


@pytest.mark.parametrize("text", ["total = 0\nfor book in books:\n    total += 1", "return shelf.take(book)"])
def test_a_selection_of_code_is_refused(desk, text):
    assert desk.look_up(text, file="library/loans.py").held_back == "only_code"
    with pytest.raises(UserError, match="never sent"):
        desk.ask(text, file="library/loans.py")
    assert desk.endpoint.requests == []


@pytest.mark.parametrize(("reply", "held_back"), [("Done.", "only_code"), ("It calls shelf.take(book) now.", None)])
def test_a_line_of_a_turns_files_is_code_unless_the_turn_says_it(desk, log, reply, held_back):
    with log.turn("Lend", reply):
        log.edit("library/loans.py")
    assert desk.look_up("shelf.take(book)", event_id=desk.newest_turn()).held_back == held_back


def test_the_reading_level_and_earlier_concepts_shape_the_question(desk):
    desk.ask("The handler is now idempotent, whichever member sends the request and however often.")
    profile.set_reading_level(desk.store, "beginner")
    desk.ask()
    first, second = (request.text for request in desk.endpoint.requests)
    assert "new to programming" not in first
    assert "new to programming" in second
    assert "## The reader has asked before about\nIdempotent\n" in second
    profile.set_reading_level(desk.store, "expert")
    assert desk.look_up().cached is False


def test_with_no_model_asking_gives_the_bank_and_the_projects_facts(desk):
    endpoints = desk.observer.models.endpoints
    endpoints.delete(endpoints.active().id)
    with desk.store.write() as db:
        inferences.add_terms(db, desk.project, [inferences.Term("Returns trolley", "Where books wait.")])
    found = desk.ask(f"`lend` in loans.py is idempotent, like {PHRASE}")
    assert [(one.kind, one.title, one.inferred) for one in found.references] == [
        ("symbol", "lend", False),
        ("file", "library/loans.py", False),
        ("term", "Returns trolley", True),
        ("concept", "Idempotent", False),
    ]
    assert (found.model, found.held_back) == (None, "no_model")
    assert found.project.startswith("lend: Defined in library/loans.py, line 5 (function).")
    assert "Imports library/shelf.py. Imported by library/app.py, tests/test_loans.py." in found.project
    assert "导入了 library/shelf.py。" in desk.look_up("改了loans.py文件", language="zh").project


def test_a_paused_model_still_leaves_what_was_kept(desk):
    desk.ask()
    desk.store.settings.update({"model.paused": True})
    assert (desk.look_up().held_back, desk.ask().general) == ("model_paused", GENERAL)
    with pytest.raises(ModelError, match="paused"):
        desk.ask("something new")
