import re

import pytest

from knowledge.memory.notebook import markdown
from tests.support.model import ANALYSIS, Raw, ScriptedModel

RULES = "keep a software project's notebook"


def facts(request):
    if RULES not in request.text:
        return ANALYSIS
    tag = re.search(r"§(\d+)§ User: Use SQLite", request.text)
    if tag is None:
        return {"decisions": [], "relations": []}
    return {
        "decisions": [
            {"tag": tag[1], "decision": "Loans are kept in SQLite [[x]].", "reason": "JSON files corrupt."},
            {"tag": tag[1], "decision": "Adopt Kubernetes everywhere.", "reason": ""},
            {"tag": "999999", "decision": "Loans are kept in SQLite, says no turn.", "reason": ""},
            "nonsense",
        ],
        "relations": [
            {"tag": f"§{tag[1]}§", "subject": "SQLite", "relation": "replaces", "object": "JSON files"},
            {"tag": tag[1], "subject": "SQLite", "relation": "replaces", "object": "Redis"},
            {"tag": tag[1], "subject": "SQLite", "relation": "adores", "object": "loans"},
        ],
    }


@pytest.fixture
def endpoint(desk):
    """Seven turns, of which the latest five are analysed."""
    for prompt in ("private one", "private two", "a", "b", "c", "Use SQLite for loans, since JSON files corrupt", "d"):
        desk.turn(prompt)
    desk.run_job()
    with ScriptedModel(facts) as endpoint:
        endpoint.connect(desk.observer.models)
        desk.observer.scheduler.drain("analysis")
        yield endpoint


def said(desk, note):
    return [re.sub(r" \([\d: -]+\)$", "", markdown.plain(item)) for item in markdown.items(desk.text(note))]


def test_only_turns_in_scope_are_sent_once_and_only_what_they_bear_out_is_kept(desk, endpoint):
    desk.observer.scheduler.drain("decisions", "decisions")
    [request] = endpoint.asked(RULES)
    assert "private" not in request.text
    assert said(desk, "decisions.md") == ["(inferred) Loans are kept in SQLite [[x]]. Reason: JSON files corrupt."]
    assert said(desk, "topics/sqlite.md") == ["(inferred) SQLite --(replaces)--> JSON files"]
    [cited] = markdown.links(desk.text("decisions.md"))
    assert re.search(rf"Use SQLite.*\n.* \^{cited.anchor}\n", desk.archive())

    desk.memory.roll_back()
    desk.observer.scheduler.drain("decisions")
    assert (desk.text("decisions.md"), len(endpoint.asked(RULES))) == (None, 1)


def test_the_daily_cap_holds_turns_back_without_losing_them(desk, endpoint):
    desk.observer.store.settings.update({"model.daily_calls": 5})
    desk.observer.scheduler.drain("decisions")
    assert endpoint.asked(RULES) == []
    desk.observer.store.settings.update({"model.daily_calls": 6})
    desk.observer.scheduler.drain("decisions")
    assert len(said(desk, "decisions.md")) == 1


@pytest.mark.parametrize("failure", [Raw(401), "no JSON here"])
def test_a_failure_shows_its_cause_and_is_not_repeated_at_once(desk, endpoint, failure):
    before = desk.files()
    endpoint.answer = failure
    desk.observer.scheduler.drain("decisions", "decisions")
    assert (len(endpoint.asked(RULES)), desk.files()) == (1, before)
    assert desk.observer.decisions_job.model_problems[desk.project]
