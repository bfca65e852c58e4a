"""Tokens, model and duration of turns: each response counts once, and unknown stays unknown."""

import json
from contextlib import closing

import pytest

from knowledge.store import Store, erasure
from tests.support.agent_logs import CopilotLog, GeminiLog, KimiCliLog, KimiLog, PiLog, QwenLog, new_id
from tests.support.logs import ClaudeLog, CodexLog, append
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import observe


def used(project):
    return [
        (one.model, one.usage and (one.usage.input, one.usage.output, one.usage.cache_read, one.usage.cache_write))
        for one in observe(project)
    ]


def response(key=None, model="large", output=20):
    tokens = {"input_tokens": 10, "cache_read_input_tokens": 300, "cache_creation_input_tokens": 40}
    return {"id": key or new_id(), "model": model, "content": [], "usage": tokens | {"output_tokens": output}}


def test_a_response_counts_once_across_lines_restarts_forks_and_rereading(home, project):
    log, key = ClaudeLog(home, project), new_id()
    log.prompt("Go")
    log.record("assistant", message=response(key, output=1))
    assert used(project) == [("large", (10, 1, 300, 40))]
    log.record("assistant", message=response(key))
    log.reply()
    fork = ClaudeLog(home, project)
    append(fork.path, *log.records[:2])
    with fork.turn("Other"):
        fork.record("assistant", message=response(key))
        fork.record("assistant", message=response(output=5))
    expected = [("large", (10, 20, 300, 40)), ("large", (10, 5, 300, 40))]
    assert used(project) == expected
    with closing(Store()) as store, store.write() as db:
        erasure.rewind(db, [1, 2])
    assert used(project) == expected


def test_a_proxy_that_numbers_its_responses_loses_none(home, project):
    for _ in range(2):
        with ClaudeLog(home, project).turn("Go") as log:
            log.record("assistant", message=response("msg_1"))
    assert used(project) == [("large", (10, 20, 300, 40))] * 2


@pytest.mark.parametrize("has_own_log", [True, False])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_sub_agent_counts_once_and_does_not_name_the_model(home, project, has_own_log, line_end):
    delegated = response(model="small", output=900)
    with ClaudeLog(home, project).turn("Go") as log:
        log.record("assistant", message=response())
        told = {"message": {"type": "assistant", "message": delegated}, "normalizedMessages": [response()]}
        with log.path.open("a", newline=line_end) as file:
            file.write(json.dumps({"type": "progress", "data": told}, separators=(",", ":")) + "\n")
        if has_own_log:
            with ClaudeLog(home, project, log.session, "agent-a", isSidechain=True, agentId="a").turn("Look") as child:
                child.record("assistant", message=delegated)
    assert used(project) == [("large", (20, 920, 600, 80))]
    assert [(one.model, one.output) for one in observe(project)[0].usage.models] == [("large", 20), ("small", 900)]


def test_usage_alone_changes_nothing_that_a_review_or_an_analysis_goes_by(home, project):
    def state():
        observe(project)
        with closing(Store()) as store, store.read() as db:
            return [tuple(row) for row in db.execute("SELECT * FROM events JOIN reviews ON event = events.id")]

    with ClaudeLog(home, project).turn("Go") as log:
        log.write("a.py")
    before = state()
    log.record("assistant", message=response())
    assert (state(), used(project)) == (before, [("large", (10, 20, 300, 40))])


@pytest.mark.parametrize("logged", [None, "many", {"input_tokens": -1, "output_tokens": 10**30}])
def test_counts_that_make_no_sense_are_unknown(home, project, logged):
    with ClaudeLog(home, project).turn("Go") as log:
        log.record("assistant", message=response() | {"usage": logged})
    assert used(project) == [("large", None)]


def test_a_later_compaction_counts_but_does_not_lengthen_the_turn(home, project):
    log, tokens = PiLog(home, project), {"input": 1, "output": 2, "cost": {"total": 0.25}}
    log.record("message", message={"role": "user", "content": "Go"}, timestamp="2026-01-02T03:00:00.000Z")
    reply = {"role": "assistant", "content": [], "stopReason": "stop", "model": "large", "usage": tokens}
    log.record("message", message=reply, timestamp="2026-01-02T03:01:30.000Z")
    log.record("compaction", usage=tokens, timestamp="2026-01-02T09:00:00.000Z")
    [event] = observe(project)
    assert (event.duration_seconds, event.usage.output, event.usage.models[0].logged_cost) == (90, 4, 0.5)


CODEX_TOKENS = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 7}


def count(log, responses):
    total = {name: tokens * responses for name, tokens in CODEX_TOKENS.items()}
    log.event("token_count", info={"total_token_usage": total, "last_token_usage": CODEX_TOKENS})


@pytest.mark.parametrize("replays", [True, False])
def test_codex_totals_that_are_restated_or_inherited_add_nothing(home, project, replays):
    with CodexLog(home, project).turn("Go") as log:
        log.record("turn_context", {"model": "large"})
        for responses in (1, 1, 2):
            log.ask("update_plan", {})
            count(log, responses)
    fork = CodexLog(home, project, forked_from_id=log.thread)
    for record in log.records if replays else ():
        fork.record(record["type"], record["payload"])
    with fork.turn("On"):
        count(fork, 2)
        fork.ask("update_plan", {})
        fork.record("token_usage_record", {"response_id": "r", "model": "small", "usage": CODEX_TOKENS})
        count(fork, 3)
    assert used(project) == [("large", (80, 14, 120, 0)), ("small", (40, 7, 60, 0))]


def test_a_codex_goal_is_one_turn_however_many_tasks_it_takes(home, project):
    with CodexLog(home, project).turn("Ask") as log:
        count(log, 1)
    for responses in (2, 3):
        log.event("thread_goal_updated", goal={"objective": "Add fines", "status": "active", "createdAt": 1})
        log.event("task_started", turn_id=new_id())
        log.add(f"fines{responses}.py")
        count(log, responses)
        log.event("task_complete")
    found = [(event.request_text, len(event.files), event.usage.output) for event in observe(project)]
    assert found == [("Ask", 0, 7), ("Add fines", 2, 14)]


def gemini(log):
    tokens = {"input": 40, "cached": 30, "output": 15, "thoughts": 5}
    append(log.path, log.record("gemini", "Hm.", model="large", tokens=tokens))


def qwen(log):
    tokens = {"promptTokenCount": 40, "cachedContentTokenCount": 30, "candidatesTokenCount": 15, "totalTokenCount": 60}
    log.record("assistant", model="large", usageMetadata=tokens)


def kimi(log):
    log.record("llm.request", model="large")
    log.record("usage.record", model="alias", usage={"inputOther": 10, "output": 20, "inputCacheRead": 30})


def kimi_cli(log):
    log.record("StatusUpdate", token_usage={"input_other": 10, "output": 20, "input_cache_read": 30})


def opencode(log):
    log.reply(modelID="large", tokens={"input": 10, "output": 15, "reasoning": 5, "cache": {"read": 30}})


COPILOT_TOKENS = {"model": "large", "inputTokens": 40, "outputTokens": 20, "cacheReadTokens": 30}


def old_copilot(log):
    log.record("session.shutdown", modelMetrics={"large": {"usage": COPILOT_TOKENS}})


def copilot(log):
    log.record("session.usage_record", usage=COPILOT_TOKENS)
    old_copilot(log)


@pytest.mark.parametrize(
    ("kind", "respond", "model"),
    [
        (GeminiLog, gemini, "large"),
        (QwenLog, qwen, "large"),
        (KimiLog, kimi, "large"),
        (KimiCliLog, kimi_cli, None),
        (OpenCodeLog, opencode, "large"),
        (CopilotLog, copilot, "large"),
        (CopilotLog, old_copilot, "large"),
    ],
)
def test_input_leaves_out_the_cache_and_output_holds_reasoning(home, project, kind, respond, model):
    with kind(home, project).turn("Go") as log:
        respond(log)
    with log.turn("Uncounted"):
        log.run("ls")
    assert used(project) == [(model, (10, 20, 30, 0)), (None, None)]


def test_the_totals_of_a_session_are_not_given_to_one_of_its_turns(home, project):
    log = CopilotLog(home, project)
    for prompt in ("One", "Two"):
        log.prompt(prompt)
        log.record("assistant.message", content="Done.", model="large")
    old_copilot(log)
    assert used(project) == [("large", None)] * 2
