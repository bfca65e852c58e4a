from dataclasses import dataclass

import pytest

from knowledge.review import reviewer, triage
from knowledge.review.mark import Mark, Marked
from knowledge.review.rule import Detection, Rule
from tests.support.logs import ClaudeLog


@dataclass(frozen=True)
class Evidence:
    size: int


def find_mark(turn, context):
    return [Marked("many_hands", name, path) for path in turn.files for name in ("quince", "quince", "medlar")]


def find_finding(turn, context):
    return [Detection("", Evidence(3), None, [])] if turn.prompt == "Shout" else []


@pytest.fixture
def product(start, project, home, monkeypatch):
    rule = Rule(
        kind="loud",
        severity="high",
        wording="it was loud",
        evidence=Evidence,
        find=find_finding,
        resolver=lambda *_: None,
        follow_up=lambda evidence, path: f"Turn it down by {evidence.size}.",
    )
    for module in (reviewer, triage):
        monkeypatch.setattr(module, "MARKS", [Mark(kind="many_hands", wording="it was edited", find=find_mark)])
        monkeypatch.setattr(module, "RULES", [rule])
    log = ClaudeLog(home, project)
    with log.turn("Write"):
        log.write("library/fines.py", "x = 1\n")
    with log.turn("Shout"):
        log.run("ls")
    return start(project)


def prompts(product, **filters):
    return [event["request_text"] for event in product.get("/api/events", **filters)["events"]]


def test_a_mark_is_filtered_and_searched_and_needs_no_look(product):
    [event] = product.get("/api/events", mark="many_hands")["events"]
    assert event["marks"] == [{"kind": "many_hands", "details": ["quince", "medlar"], "paths": ["library/fines.py"]}]
    assert prompts(product, findings=1) == ["Shout"]
    for query in ("many hands", "many_hands", "Medlar"):
        assert [(one["title"], one["matched"]) for one in product.get("/api/search", q=query)["results"]] == [
            ("Write", "mark")
        ]


def test_raising_and_silencing_apply_to_history_and_are_no_news(product):
    assert product.post("/api/marks/raise", kind="many_hands")[1]["marks"] == [{"kind": "many_hands", "raised": True}]
    product.post("/api/findings/silence", kind="loud")
    [event] = product.get("/api/events", findings=1)["events"]
    [found] = event["findings"]
    assert (found["kind"], found["severity"], found["raised"]) == ("many_hands", "medium", True)
    assert found["follow_up"].startswith("I noticed this in your work: many hands (quince, medlar, library/fines.py).")
    assert product.get("/api/status")["unseen_findings"] == {product.project: 0}
    product.post("/api/marks/raise", kind="many_hands", raised=False)
    product.post("/api/findings/silence", kind="loud", silenced=False)
    assert prompts(product, findings=1) == ["Shout"]
    assert product.get("/api/status")["unseen_findings"] == {product.project: 0}
    assert product.post("/api/marks/raise", kind="loud")[0] == 400


def test_a_finding_carries_its_follow_up_and_is_listed_once_dismissed(product):
    [found] = product.events()[1]["findings"]
    assert found["follow_up"] == "Turn it down by 3."
    assert prompts(product, dismissed=1) == []
    product.post("/api/findings/dismiss", id=found["id"])
    assert prompts(product, dismissed=1) == ["Shout"]
