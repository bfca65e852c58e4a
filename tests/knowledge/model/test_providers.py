"""The ways in which OpenAI-compatible providers differ."""

import json
import time
from email.utils import formatdate

import pytest

from knowledge.model import Message, ModelError, language_for, object_of, own_words, text_of
from knowledge.model.dialect import Dialect
from tests.support.model import Raw, completion

ASK = [Message("user", "Answer in JSON.")]
SHAPE = object_of(a=text_of())


def refusal(status, message, **headers):
    return Raw(status, {"error": {"message": message}}, headers)


def test_the_other_name_of_the_output_cap_is_learnt_once(models, endpoint):
    endpoint.script = [refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")]
    models.chat(ASK, "test", max_tokens=7)
    models.chat(ASK, "test", max_tokens=7)
    assert [request.body.get("max_completion_tokens") for request in endpoint.requests] == [None, 7, 7]


def test_the_format_falls_back_from_schema_to_object_to_none(models, endpoint):
    endpoint.script = [refusal(400, "This response_format type is unavailable"), refusal(422, "unknown field")]
    assert models.chat(ASK, "test", schema=SHAPE).text == "Fine."
    formats = [request.body.get("response_format", {}).get("type") for request in endpoint.requests]
    assert formats == ["json_schema", "json_object", None]


def test_the_output_cap_may_be_named_only_as_the_parameter_at_fault(models, endpoint):
    endpoint.script = [Raw(400, {"error": {"message": "Bad request", "param": "max_tokens"}})]
    models.chat(ASK, "test", max_tokens=7)
    assert endpoint.requests[1].body["max_completion_tokens"] == 7


@pytest.mark.parametrize("status", [404, 500])
def test_a_format_is_given_up_whatever_status_refuses_it(models, endpoint, status):
    endpoint.script = [refusal(status, "No host supports this response_format")]
    models.chat(ASK, "test", schema=SHAPE)
    assert [request.body["response_format"]["type"] for request in endpoint.requests] == ["json_schema", "json_object"]


def test_a_json_mode_that_stays_empty_is_given_up(models, endpoint):
    endpoint.answer = lambda request: "" if "response_format" in request.body else {"a": "b"}
    assert models.chat(ASK, "test", schema=SHAPE).json() == {"a": "b"}


def test_a_wording_that_brought_no_answer_is_not_learnt(models, endpoint):
    endpoint.script = ["", "", ""]
    with pytest.raises(ModelError, match="empty"):
        models.chat(ASK, "test", schema=SHAPE)
    models.chat(ASK, "test", schema=SHAPE)
    assert endpoint.requests[3].body == endpoint.requests[0].body


def test_a_key_that_the_provider_half_masks_is_not_repeated(models, endpoint):
    endpoint.script = [refusal(400, "API key not valid: plain***-key")]
    with pytest.raises(ModelError) as raised:
        models.chat(ASK, "test")
    assert raised.value.message == "The endpoint refused the key (HTTP 400): API key not valid: [redacted]"


def test_json_mode_is_not_asked_for_by_a_prompt_without_the_word():
    dialect = Dialect({}, json_format="json_object")
    assert "response_format" not in dialect.body("m", [Message("user", "请回答")], 1, SHAPE)


@pytest.mark.parametrize(
    ("address", "extras"),
    [
        ("https://api.deepseek.com", {"thinking": {"type": "disabled"}}),
        ("http://127.0.0.1:11434/v1", {"reasoning_effort": "none"}),
        ("https://api.openai.com/v1", {}),
    ],
)
def test_thinking_is_switched_off_where_that_is_known_to_work(address, extras):
    dialect = Dialect.of(address)
    assert dialect.body("m", [], 5, None) == {"model": "m", "messages": [], "max_tokens": 5, **extras}
    assert dialect.after_refusal("Unknown field", sent_format=False) == (Dialect({}) if extras else None)


@pytest.mark.parametrize(
    "reply",
    [
        completion('<think>{"a": "draft, and a longer one"}</think>{"a": "b"}'),
        completion('only the closing tag</think>\n{"a": "b"}'),
        completion('Here it is:\n```json\n{"a": "b"}\n```\nEnjoy {"it": 1'),
        completion([{"type": "text", "text": '{"a": '}, {"type": "text", "text": '"b"}'}]),
        completion('{"a": "b"}', reasoning_content='{"a": "no"}'),
        Raw(200, b"\n\n\n" + json.dumps(completion('{"a": "b"}').body).encode()),
    ],
)
def test_the_answer_is_found_in_every_wrapping(models, endpoint, reply):
    endpoint.script = [reply]
    assert models.chat(ASK, "test").json() == {"a": "b"}


def test_a_model_that_spends_its_output_on_reasoning_is_given_more(models, endpoint):
    endpoint.script = [completion(None, "length", reasoning="Hm.")]
    assert models.chat(ASK, "test", max_tokens=32).text == "Fine."
    assert [request.body["max_tokens"] for request in endpoint.requests] == [32, 6032]


def test_a_refusal_for_a_reached_output_limit_is_tried_once_more_with_a_larger_one(models, endpoint):
    endpoint.answer = refusal(400, "Could not finish the message because max_tokens or model output limit was reached.")
    with pytest.raises(ModelError, match="output limit"):
        models.chat(ASK, "test", schema=SHAPE, max_tokens=32)
    assert [request.body["max_tokens"] for request in endpoint.requests] == [32, 6032]


def test_retry_after_may_be_a_date(models, endpoint):
    endpoint.answer = refusal(429, "Slow down", **{"Retry-After": formatdate(time.time() + 3600, usegmt=True)})
    with pytest.raises(ModelError) as raised:
        models.chat(ASK, "test")
    assert (round(raised.value.retry_after / 3600), len(endpoint.requests)) == (1, 1)


def test_a_smaller_batch_of_embeddings_is_learnt_once(models, endpoint):
    endpoint.connect(models, "embeddings")
    endpoint.vector = lambda text: [int(text)]
    endpoint.script = [refusal(400, "batch size is invalid, it should not be larger than 10.")]
    assert models.embed([str(number) for number in range(25)]) == [[number] for number in range(25)]
    models.embed(["1"] * 11)
    assert [len(request.body["input"]) for request in endpoint.requests] == [25, 10, 10, 5, 10, 1]


def test_a_piece_of_a_cut_off_answer_is_not_taken_for_it(models, endpoint):
    endpoint.script = [completion('{"items": [{"a": "b"}, {"a', "length")]
    with pytest.raises(ModelError, match="cut off"):
        models.chat(ASK, "test").json()


@pytest.mark.parametrize(
    ("usage", "cached"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 5}}, 5),
        ({"prompt_cache_hit_tokens": 6}, 6),
        ({"cached_tokens": 0}, 0),
        ({"prompt_tokens_details": None, "cached_tokens": "many"}, None),
    ],
)
def test_a_cache_hit_is_the_providers_figure_or_unknown(models, endpoint, usage, cached):
    endpoint.script = [completion("Fine.", usage=usage)]
    assert models.chat(ASK, "test").usage.cached_tokens == cached


def test_a_prompt_that_was_silently_cut_is_too_long(models, endpoint):
    endpoint.answer = completion("Fine.", usage={"prompt_tokens": 2048})
    with pytest.raises(ModelError, match="read only 2048 tokens"):
        models.chat([Message("user", "word " * 5000)], "test")


@pytest.mark.parametrize(
    ("reply", "code", "tries"),
    [
        (refusal(401, "Incorrect API key: plain-words-key"), "model_bad_key", 1),
        (Raw(403, b"error code: 1010"), "model_forbidden", 1),
        (Raw(404, b"<html>"), "model_not_found", 1),
        (refusal(400, "Model Not Exist"), "model_not_found", 1),
        (refusal(402, "Insufficient Balance"), "model_no_credit", 1),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "model_no_credit", 1),
        (refusal(400, "Your credit balance is too low to access the Anthropic API."), "model_no_credit", 1),
        (Raw(429, [{"error": {"message": "Your prepayment credits are depleted."}}]), "model_no_credit", 1),
        (refusal(429, "You exceeded your current quota, please check your plan"), "model_rate_limited", 3),
        (refusal(400, "prompt is too long: 210000 tokens > 200000 maximum"), "model_context_exceeded", 1),
        (refusal(400, "The input token count exceeds the maximum number of tokens"), "model_context_exceeded", 1),
        (refusal(429, "Slow down", **{"Retry-After": "Mon, 99 Xyz"}), "model_rate_limited", 3),
        (refusal(429, "Slow down"), "model_rate_limited", 3),
        (refusal(429, "Slow down", **{"Retry-After": 300}), "model_rate_limited", 1),
        (Raw(400, {"error": {"type": "exceed_context_size_error"}}), "model_context_exceeded", 1),
        (refusal(400, "No"), "model_refused", 1),
        (Raw(501), "model_unsupported", 1),
        (Raw(503), "model_server_error", 3),
        (Raw(200, {"error": {"code": 502, "message": "Upstream died"}}), "model_server_error", 3),
        (Raw(200, b"{", {"Content-Length": 50}), "model_hung_up", 3),
        (Raw(200, b"<html>"), "model_bad_reply", 1),
        (Raw(200, {"choices": []}), "model_bad_reply", 1),
        (Raw(200, b" " * 8_000_001), "model_bad_reply", 1),
        (completion(""), "model_bad_answer", 2),
    ],
)
def test_each_failure_is_named_and_only_a_passing_one_is_tried_again(models, endpoint, reply, code, tries):
    endpoint.answer = reply
    with pytest.raises(ModelError) as raised:
        models.chat(ASK, "test")
    assert (raised.value.code, len(endpoint.requests)) == (code, tries)
    assert "plain-words-key" not in raised.value.message


@pytest.mark.parametrize(
    ("setting", "sample", "language"),
    [
        ("auto", "把 load_user_settings 移到 shop/config.py", "zh"),
        ("auto", "Rename the label 保存 on the settings page", "en"),
        ("auto", "", "en"),
        ("zh", "Add tax", "zh"),
    ],
)
def test_the_language_is_the_setting_or_the_users_own(setting, sample, language):
    assert language_for(setting, sample) == language


def test_a_sentence_that_echoes_the_rules_or_an_earlier_one_is_dropped():
    said = "One sentence on what changed. Adds tax.py at 1.5%. 加了税。加了税。Adds tax.py at 1.5%."
    assert own_words(said, "summary: one sentence on what changed.") == "Adds tax.py at 1.5%. 加了税。"
