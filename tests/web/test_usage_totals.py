"""Costs and totals, from logs to routes."""

import uuid

import pytest

from knowledge.history.usage.prices import load_prices
from tests.support.logs import ClaudeLog


def respond(log, model, **usage):
    content = [{"type": "text", "text": "Done."}]
    message = {"id": uuid.uuid4().hex, "role": "assistant", "model": model, "content": content, "usage": usage}
    log.record("assistant", message=message | {"stop_reason": "end_turn"})


@pytest.fixture
def product(home, project, start):
    log = ClaudeLog(home, project, gitBranch="fines")
    log.prompt("Add fines")
    for path in ("library/loans.py", "library/shelf.py", "tests/test_loans.py"):
        log.edit(path)
    respond(log, "own-large", input_tokens=3_000_000, output_tokens=600_000, cache_read_input_tokens=9_000_000)
    log.prompt("Explain them")
    respond(log, "own-small", input_tokens=500)
    with log.turn("Thanks"):
        pass
    running = start(project)
    own = '[models]\n"own-large" = { input = 1, output = 10, cache_read = 1 }'
    (running.observer.store.folder / "prices.toml").write_text(own)
    return running


def test_turns_sessions_and_totals_say_what_is_estimated_and_what_is_unpriced(product):
    assert [event["cost"] for event in product.events()] == [
        {"usd": 18, "estimated": True, "unpriced_tokens": 0},
        {"usd": None, "estimated": False, "unpriced_tokens": 500},
        None,
    ]
    whole = {"usd": 18, "estimated": True, "unpriced_tokens": 500}
    assert product.get("/api/sessions", limit=5)["sessions"][0]["usage"]["cost"] == whole
    answer = product.get("/api/usage", by="model,branch,component")
    assert (answer["total"]["cost"], answer["total"]["turns_without_usage"]) == (whole, 1)
    assert [(row["key"], row["input"]) for row in answer["by"]["model"]] == [
        ("own-large", 3_000_000),
        ("own-small", 500),
        (None, 0),
    ]
    assert [(row["key"], row["turns"]) for row in answer["by"]["branch"]] == [("fines", 3)]
    assert sum(row["cost"]["usd"] or 0 for row in answer["by"]["component"]) == pytest.approx(18)
    assert answer["by"]["component"][-1]["key"] is None
    assert [row["output"] for row in answer["by"]["component"] if "test" in (row["key"] or "")] == [200_000]
    assert product.get("/api/usage", until="2001-01-01")["by"] == {"day": []}
    assert product.try_get("/api/usage", by="colour")[0] == 400


def test_a_turn_counts_once_in_the_total_and_once_for_each_of_its_models(home, project, start):
    log = ClaudeLog(home, project)
    for models in (("large", "small", "large"), ("large",), ()):
        log.prompt("Go on")
        for model in models:
            respond(log, model, input_tokens=10)
    product = start(project)
    for by in ("model", "model,component", "day,session,model"):
        answer = product.get("/api/usage", by=by)
        assert [answer["total"][name] for name in ("turns", "turns_without_usage", "input")] == [3, 1, 40]
        rows = [(row["key"], row["turns"], row["input"]) for row in answer["by"]["model"]]
        assert rows == [("large", 2, 30), ("small", 1, 10), (None, 1, 0)]


@pytest.mark.parametrize(
    ("model", "price"),
    [
        ("claude-sonnet-4-5-20250929", 3),
        ("anthropic/Claude-Opus-4.6[1m]", 5),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", 15),
        ("gpt-5-2025-08-07", 1.25),
        ("claude-opus-4-99", None),
        ("gpt-5-turbo", None),
        (None, None),
    ],
)
def test_a_model_is_found_under_its_other_spellings_but_not_by_likeness(tmp_path, model, price):
    found = load_prices(tmp_path).find(model)
    assert (found and found.input) == price


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[models", "Expected ']'"),
        ("a = { input = 1, output = 1 }", "[models]"),
        ("[models]\na-1.5 = { input = 1, output = 1 }", "needs quotes"),
        ("[models]\na = { input = nan, output = 1 }", "must be a number"),
        ("[models]\na = { input = 1, output = 1, cached = 1 }", '"cached"'),
    ],
)
def test_a_faulty_table_is_named_and_the_shipped_prices_stay(tmp_path, text, cause):
    (tmp_path / "prices.toml").write_text(text)
    prices = load_prices(tmp_path)
    assert cause in prices.error
    assert prices.find("gpt-5").output == 10
