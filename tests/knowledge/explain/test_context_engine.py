from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from knowledge.explain.context_engine import ContextEngine
from knowledge.store import Store, context_metrics
from snapshot.context import Request
from snapshot.errors import UserError
from snapshot.paths import safe_path
from tests.support.context import TOKEN


@pytest.fixture
def store(project):
    with closing(Store(project / "state")) as store:
        yield store


@pytest.fixture
def engine(store):
    return ContextEngine(store.settings, store)


def rows(store):
    with store.read() as db:
        return [tuple(row) for row in db.execute("SELECT * FROM context_metrics")]


def test_nothing_is_counted_until_the_switch_is_on(store, engine, monkeypatch):
    monkeypatch.setattr("knowledge.explain.context_engine.date", SimpleNamespace(today=lambda: date(2026, 1, 1)))
    request = Request("text", text="tick\n" * 100, origin="Claude Code")
    engine.run(request)
    assert rows(store) == []
    assert "metrics are off]\nSet context.persist_metrics to true" in engine.stats().text
    store.settings.update({"context.persist_metrics": True})
    engine.run(request)
    engine.run(request)
    assert rows(store) == [("2026-01-01", "text", "claude-code", 2, 300, 22)]
    assert engine.stats().saved_today == 278


@pytest.mark.parametrize("origin", ["/home/ada/shop", "", "a" * 99, TOKEN])
def test_a_label_that_is_no_name_is_not_kept(store, engine, origin):
    store.settings.update({"context.persist_metrics": True})
    engine.run(Request("tokens", text="a", origin=origin))
    assert [total.name for total in engine.stats().agents] == ["other"]


def test_metrics_are_bounded_to_400_days_and_32_names(store):
    with store.write() as db:
        for n in range(450):
            context_metrics.count(db, date(2026, 1, 1) + timedelta(days=n), "read", f"agent-{n % 50}", 2, 1)
        assert len(context_metrics.totals(db, "day")) == 400
        assert len(context_metrics.totals(db, "agent")) == 32


def test_settings_give_the_defaults_and_can_turn_it_off(project, store, engine):
    request = Request("read", safe_path(project, "library/loans.py"))
    store.settings.update({"context.mode": "raw", "context.max_tokens": 20})
    assert (engine.run(request).strategy, engine.run(request).capped) == ("raw", True)
    assert (engine.run(request, "slim", 0).strategy, engine.run(request, "slim", 0).capped) == ("slim", False)
    store.settings.update({"context.enabled": False})
    with pytest.raises(UserError, match=r"Set context\.enabled to true"):
        engine.run(request)


def test_a_data_folder_inside_the_project_is_never_read(project, store, engine):
    store.settings.update({"discovery_scope": "needle"})
    assert "no matches" in engine.run(Request("grep", safe_path(project, ""), query="needle")).text
    with pytest.raises(UserError, match="private state"):
        engine.run(Request("read", safe_path(project, "state/settings.json")))
