"""The form of chat request that a provider accepts. It starts with the commonest, and adapts after each refusal.

Temperature is never sent: several models refuse any value but their own.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from urllib.parse import urlsplit

from knowledge.model.answers import Message, Usage
from knowledge.model.prompts import Schema
from snapshot.patterns import lazy
from snapshot.tokens import estimate_tokens

_NO_THINKING: dict[str, object] = {"thinking": {"type": "disabled"}}
# By the end of the address's host and port. Thinking costs time and adds little to a summary.
_EXTRAS: dict[str, dict[str, object]] = {
    "api.deepseek.com": _NO_THINKING,
    "api.moonshot.ai": _NO_THINKING,
    "api.moonshot.cn": _NO_THINKING,
    ":11434": {"reasoning_effort": "none"},  # Ollama
    "openrouter.ai": {"transforms": []},  # refuse a long prompt rather than drop its middle
}
_WANTS_OTHER_CAP = lazy(r"max_completion_tokens|max_tokens(?::|.*support)|support.*max_tokens")
_REACHED_CAP = lazy(r"output limit was reached|higher max_(?:completion_)?tokens")
_WEAKER_FORMAT = {"json_schema": "json_object", "json_object": ""}
_THINKING_ROOM = 6000
_COMMON_WINDOWS = (2048, 4096, 8192, 16384, 32768)


@dataclass(frozen=True)
class Dialect:
    extras: dict[str, object]
    cap_name: str = "max_tokens"
    json_format: str = "json_schema"
    thinking_room: int = 0  # output tokens added for a model that reasons before it answers

    @classmethod
    def of(cls, base_url: str) -> "Dialect":
        host = urlsplit(base_url).netloc
        return cls(next((extras for ending, extras in _EXTRAS.items() if host.endswith(ending)), {}))

    def body(self, model: str, messages: Sequence[Message], cap: int, schema: Schema | None) -> dict[str, object]:
        body = {"model": model, "messages": list(map(asdict, messages)), self.cap_name: cap + self.thinking_room}
        if schema and self.json_format == "json_schema":
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        elif schema and self.json_format and any("json" in message.content.lower() for message in messages):
            body["response_format"] = {"type": "json_object"}  # refused unless the prompt holds that word
        return body | self.extras

    def after_refusal(self, complaint: str, sent_format: bool) -> "Dialect | None":
        """The next wording to try, or None when nothing is left to give up."""
        complaint = complaint.lower()
        if _REACHED_CAP.search(complaint):  # OpenAI's reasoning models refuse where others give an empty answer
            return self.after_no_answer(cut_off=True, sent_format=sent_format)
        if self.cap_name == "max_tokens" and _WANTS_OTHER_CAP.search(complaint):
            return replace(self, cap_name="max_completion_tokens")
        if sent_format and not any(name in complaint for name in self.extras):
            return replace(self, json_format=_WEAKER_FORMAT[self.json_format])
        return replace(self, extras={}) if self.extras else None

    def after_no_answer(self, cut_off: bool, sent_format: bool) -> "Dialect | None":
        """The form to try after an empty answer, which reasoning or a JSON mode can cause."""
        if not self.thinking_room:
            return replace(self, thinking_room=_THINKING_ROOM)
        return replace(self, json_format="") if sent_format and not cut_off else None


def was_silently_cut(messages: Sequence[Message], usage: Usage) -> bool:
    """Whether the provider read far less than was sent, and just about a window's worth. Ollama does so unasked."""
    read = usage.prompt_tokens or 0
    fills_window = any(0.97 * window <= read <= window + 8 for window in _COMMON_WINDOWS)
    return fills_window and read < 0.65 * sum(estimate_tokens(message.content) for message in messages)
