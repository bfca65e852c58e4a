"""Read what a provider sent back. Nothing in it is trusted to have the promised shape."""

import json
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from knowledge.model.errors import ModelError
from snapshot.redact.prose import clean_prose
from snapshot.text import well_formed

_THINKING_ENDS = re.compile(r"</think(?:ing)?>")
_THINKING_STARTS = ("<think>", "<thinking>")
_OBJECT_START = re.compile(r'\{\s*+"')
_MOST_OBJECT_STARTS = 50
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=[。！？])")
_SHORTEST_ECHO = 20  # characters
_CACHE_FIGURES = (("prompt_tokens_details", "cached_tokens"), ("prompt_cache_hit_tokens",), ("cached_tokens",))


@dataclass(frozen=True)
class Message:
    role: str  # "system", "user" or "assistant"
    content: str


@dataclass(frozen=True)
class Usage:
    """The provider's own figures. None is unknown, not zero."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None


@dataclass(frozen=True)
class Answer:
    text: str  # without reasoning, but otherwise raw: pass it through `prose` before it is stored or shown
    messages: tuple[Message, ...]  # exactly as sent
    usage: Usage
    model: str
    cut_off: bool = False  # it ran into the output cap

    def json(self) -> dict[str, Any]:
        """The JSON object in the answer, or a ModelError."""
        found = extract_json(self.text, whole_only=self.cut_off)
        if found is None:
            cause = "was cut off before its JSON ended" if self.cut_off else "held no JSON object"
            raise ModelError("model_bad_answer", f"The model's answer {cause}.")
        return found


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    reasoned: bool


def prose(value: object, limit: int) -> str:
    """A piece of model output that is fit to store: text without code or credentials. Empty if it is not text."""
    if isinstance(value, list):
        value = " ".join(item for item in value if isinstance(item, str))
    return clean_prose(value.strip(), limit) if isinstance(value, str) else ""


def own_words(text: str, rules: str) -> str:
    """The text without the sentences that repeat an earlier one or the prompt's `rules`, as weak models do."""
    kept: dict[str, str] = {}
    for sentence in _SENTENCE_END.split(text):
        words = sentence.strip(" \n.").casefold()
        if len(words) < _SHORTEST_ECHO or words not in rules.casefold():
            kept.setdefault(words, sentence)
    return "".join(kept.values()).strip()


def objects_in(value: object) -> list[dict[str, Any]]:
    """The objects of what should be a JSON list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_in(value: object) -> list[str]:
    return [item.strip() for item in value if isinstance(item, str)] if isinstance(value, list) else []


def extract_json(text: str, *, whole_only: bool = False) -> dict[str, Any] | None:
    """The largest JSON object in the text, whatever fences or chatter surround it.

    With `whole_only`, the search ends at a broken object, so that a piece of it is not taken for the answer.
    """
    decoder, best, best_length, done = json.JSONDecoder(strict=False), None, 0, 0
    for match in islice(_OBJECT_START.finditer(text), _MOST_OBJECT_STARTS):
        if match.start() < done:
            continue
        try:
            found, done = decoder.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            if whole_only:
                break
        else:
            if done - match.start() > best_length:
                best, best_length = found, done - match.start()
    return best


def dig(value: object, *steps: str | int) -> Any:
    """What lies along these keys and indexes, or None."""
    for step in steps:
        if isinstance(step, str) and isinstance(value, dict):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def read_usage(payload: object) -> Usage:
    def count(*steps: str) -> int | None:
        figure = dig(payload, "usage", *steps)
        return figure if type(figure) is int and 0 <= figure < 2**32 else None

    cached = next((figure for steps in _CACHE_FIGURES if (figure := count(*steps)) is not None), None)
    return Usage(count("prompt_tokens"), count("completion_tokens"), cached)


def read_completion(payload: object) -> Completion:
    message = dig(payload, "choices", 0, "message")
    if not isinstance(message, dict):
        raise ModelError("model_bad_reply", "The endpoint's reply is not a chat completion. Check the address.")
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(text for part in content if isinstance(text := dig(part, "text"), str))
    whole = well_formed(content).strip() if isinstance(content, str) else ""
    text = _THINKING_ENDS.split(whole)[-1].strip()  # the opening tag may be missing
    if text.startswith(_THINKING_STARTS):  # it never got to the answer
        text = ""
    reasoned = text != whole or bool(
        message.get("reasoning_content")
        or message.get("reasoning")
        or dig(payload, "usage", "completion_tokens_details", "reasoning_tokens")
    )
    return Completion(text, dig(payload, "choices", 0, "finish_reason") == "length", reasoned)


def read_vectors(payload: object, expected: int) -> list[list[float]]:
    items = dig(payload, "data")
    if isinstance(items, list) and len(items) == expected:
        if all(type(dig(item, "index")) is int for item in items):
            items = sorted(items, key=lambda item: item["index"])
        vectors = [dig(item, "embedding") for item in items]
        if all(map(_is_vector, vectors)) and len(set(map(len, vectors))) == 1:
            return vectors
    raise ModelError("model_bad_reply", "The endpoint's reply does not hold one vector for each text.")


def _is_vector(value: object) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(type(number) in (int, float) and -1e30 < number < 1e30 for number in value)
    )
