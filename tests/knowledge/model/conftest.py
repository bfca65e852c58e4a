from contextlib import closing
from datetime import date
from types import SimpleNamespace

import pytest

from knowledge.model import Models, gate
from knowledge.store import Store, model_calls
from tests.support.model import ScriptedModel


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


@pytest.fixture
def models(store, monkeypatch):
    monkeypatch.setattr(gate, "RETRY_WAITS", (0, 0))
    monkeypatch.setattr(model_calls, "date", SimpleNamespace(today=lambda: date(2026, 1, 1)))  # midnight lifts the cap
    return Models(store)


@pytest.fixture
def endpoint(models):
    with ScriptedModel("Fine.") as endpoint:
        yield endpoint.connect(models, key="plain-words-key")
