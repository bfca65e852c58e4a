"""Against a real endpoint. They check the protocol, not how good an answer is, and may cost money.

Set TOPOCODE_TEST_CHAT_URL and TOPOCODE_TEST_CHAT_MODEL, and TOPOCODE_TEST_CHAT_KEY if it needs one.
The same three with EMBEDDINGS name an embeddings endpoint.
"""

import math
import os

import pytest

from knowledge.explain.analysis import analyse
from knowledge.explain.selection import Origin, Selection
from knowledge.model import Message, ModelError, object_of
from knowledge.pipeline.observer import Observer
from knowledge.store import timeline
from tests.support.logs import ClaudeLog


def connect(models, kind):
    url, model, key = (os.environ.get(f"TOPOCODE_TEST_{kind.upper()}_{name}", "") for name in ("URL", "MODEL", "KEY"))
    if not url:
        pytest.skip(f"TOPOCODE_TEST_{kind.upper()}_URL names no endpoint")
    endpoint = models.endpoints.draft(url, model, key, kind)
    models.endpoints.save(endpoint)
    return endpoint


def patiently(ask, tries=3):
    """A weak model sometimes only echoes the prompt. That is rightly refused, and a user would ask again."""
    try:
        return ask()
    except ModelError as error:
        if error.code != "model_bad_answer" or tries == 1:
            raise
    return patiently(ask, tries - 1)


def test_an_answer_has_the_shape_asked_for_and_its_tokens_are_counted(models):
    models.test(connect(models, "chat"))
    shape = object_of(colour={"type": "string", "enum": ["red", "green"]})
    question = Message("user", 'Is grass red or green? Answer in JSON, as {"colour": "..."}.')
    answer = models.chat([question], "test", schema=shape)
    assert answer.json()["colour"] in ("red", "green")
    assert answer.usage.prompt_tokens > 0


def test_a_turn_is_described(store, home, project):
    observer = Observer(store)
    connect(observer.models, "chat")
    with ClaudeLog(home, project).turn("Charge fines for late books", "Late books now cost ten cents a day.") as log:
        log.write("library/fines.py")
    tracked = observer.track(str(project))
    observer.catch_up()
    with store.read() as db:
        (event,), _ = timeline.page(db, tracked, timeline.Filter(), 1)
    assert patiently(lambda: analyse(store, observer.models, tracked, event, None)).dialogue["change_summary"]


def test_a_selection_is_explained_and_kept(store, project):
    observer = Observer(store)
    connect(observer.models, "chat")
    selection = Selection.of(observer.track(str(project)), "idempotent", "", "en", Origin())
    answer = patiently(lambda: observer.explainer.ask(selection))
    assert answer.general or answer.project
    assert observer.explainer.look_up(selection).thread == answer.thread != []


def test_embeddings_of_many_and_long_texts_put_like_with_like(models):
    models.test(connect(models, "embeddings"))
    texts = ["A fee for a late book", "An overdue library fine", "Rain in the mountains", "书架 " * 900, *["Hi"] * 31]
    fee, fine, rain, *rest = models.embed(texts)
    assert len(rest) == 32
    assert math.dist(fee, fine) < math.dist(fee, rain)
