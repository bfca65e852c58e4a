"""The whole text behind a stored step, read from its log again. It is raw: the caller redacts it, and keeps none."""

import json
from dataclasses import dataclass

from platforms.base import Agent
from platforms.turns.assembler import MAX_PROMPT_CHARS, MAX_REPLY_CHARS
from platforms.turns.call_keys import is_key_of
from platforms.turns.signals import Call, Delegated, Prompt, Reply, Result, Steering
from platforms.turns.steps import Step
from platforms.turns.tailer import replay
from snapshot.redact.prose import clean_prose


@dataclass(slots=True)
class Recalled:
    text: str  # a message or a command; empty for another tool
    output: str = ""
    is_report: bool = False  # the output is what a sub-agent answered


def recall(agent: Agent, path: str, state: str, step: Step) -> Recalled | None:
    """None if the log no longer holds the step; OSError if it is gone."""
    if step.kind not in ("prompt", "reply"):
        return _call(agent, path, state, step)
    # An adapter passes over a prompt that it remembers, so one that has read nothing is tried first.
    unread = json.dumps({"adapter": json.loads(state).get("facts", {})})
    return _message(agent, path, unread, step) or _message(agent, path, state, step)


def _message(agent: Agent, path: str, state: str, step: Step) -> Recalled | None:
    limit = MAX_PROMPT_CHARS if step.kind == "prompt" else MAX_REPLY_CHARS
    for signal in replay(agent, path, state, [step.place]):
        if (
            isinstance(signal, Prompt | Steering | Reply)
            and clean_prose(signal.text, limit).strip() == step.text.strip()
        ):
            return Recalled(signal.text)
    return None


def _call(agent: Agent, path: str, state: str, step: Step) -> Recalled | None:
    signals = list(replay(agent, path, state, sorted({step.place, step.result_place or step.place})))
    calls = [signal for signal in signals if isinstance(signal, Call) and is_key_of(step.key, signal.id)]
    if not calls:
        return None
    outputs = (signal.output for signal in signals if isinstance(signal, Result) and is_key_of(step.key, signal.id))
    is_report = step.kind == "tool" and any(isinstance(signal, Delegated) for signal in signals)
    command = step.text if calls[-1].repeats else calls[-1].command
    return Recalled(command or "", next(outputs, ""), is_report)
