"""Each agent's way of logging tokens, as one `Usage`. Counts of a wrong shape never cost the rest of a record."""

from platforms.base import Record
from platforms.turns.signals import Usage


def fields(logged: object) -> Record:
    return logged if isinstance(logged, dict) else {}


def _count(logged: Record, name: str) -> int:
    count = logged.get(name)
    return count if type(count) is int else 0


def of_claude_code(key: str, message: Record, at: object, cost: object, is_delegated: bool) -> Usage:
    used = fields(message.get("usage"))
    counts = used.get("input_tokens"), used.get("output_tokens"), used.get("cache_read_input_tokens")
    for_an_hour = fields(used.get("cache_creation")).get("ephemeral_1h_input_tokens")
    written = used.get("cache_creation_input_tokens")
    return Usage(key, message.get("model"), at, *counts, written, for_an_hour, cost, is_delegated)


def of_codex(key: str, model: object, at: object, used: Record) -> Usage:
    read, written = _count(used, "cached_input_tokens"), _count(used, "cache_write_input_tokens")
    fresh = _count(used, "input_tokens") - read - written
    return Usage(key, model, at, fresh, used.get("output_tokens"), read, written)


def of_copilot_cli(key: str, model: object, at: object, used: Record) -> Usage:
    """Its `cost` counts premium requests, not dollars."""
    read, written = _count(used, "cacheReadTokens"), _count(used, "cacheWriteTokens")
    fresh, is_delegated = _count(used, "inputTokens") - read - written, bool(used.get("parentToolCallId"))
    return Usage(key, model, at, fresh, used.get("outputTokens"), read, written, is_delegated=is_delegated)


def of_gemini_cli(message: Record) -> Usage:
    used = fields(message.get("tokens"))
    read = _count(used, "cached")
    fresh, output = (
        _count(used, "input") + _count(used, "tool") - read,
        _count(used, "output") + _count(used, "thoughts"),
    )
    return Usage(message["id"], message.get("model"), message.get("timestamp"), fresh, output, read)


def of_qwen_code(record: Record) -> Usage:
    """Some providers count thoughts among the candidates' tokens and some do not. The total holds them once."""
    used = fields(record.get("usageMetadata"))
    prompt, read = _count(used, "promptTokenCount"), _count(used, "cachedContentTokenCount")
    output = max(_count(used, "candidatesTokenCount"), _count(used, "totalTokenCount") - prompt)
    return Usage(record["uuid"], record.get("model"), record.get("timestamp"), prompt - read, output, read)


def of_kimi_code(key: str, model: object, at: object, used: Record) -> Usage:
    fresh, output, read, written = map(used.get, ("inputOther", "output", "inputCacheRead", "inputCacheCreation"))
    return Usage(key, model, at, fresh, output, read, written)


def of_kimi_cli(key: str, at: object, used: Record) -> Usage:
    fresh, output, read, written = map(used.get, ("input_other", "output", "input_cache_read", "input_cache_creation"))
    return Usage(key, None, at, fresh, output, read, written)


def of_opencode(key: str, model: object, at: object, message: Record) -> Usage:
    """Reasoning is counted apart from the output, unless the total shows that the output holds it."""
    used = fields(message.get("tokens"))
    cache = fields(used.get("cache"))
    fresh, output, read, written = (
        _count(used, "input"),
        _count(used, "output"),
        _count(cache, "read"),
        _count(cache, "write"),
    )
    if used.get("total") != fresh + output + read + written:
        output += _count(used, "reasoning")
    return Usage(key, model, at, fresh, output, read, written, cost=message.get("cost"))


def of_pi(record: Record, model: object, used: Record) -> Usage:
    key = f"{record.get('id')}@{record.get('timestamp')}"  # the id alone is only eight digits
    fresh, output, read, written = map(used.get, ("input", "output", "cacheRead", "cacheWrite"))
    cost = fields(used.get("cost")).get("total")
    return Usage(key, model, record.get("timestamp"), fresh, output, read, written, used.get("cacheWrite1h"), cost)


def of_cline(message: Record) -> Usage:
    used, model, at = fields(message["metrics"]), fields(message.get("modelInfo")).get("id"), message.get("ts")
    read, written = _count(used, "cacheReadTokens"), _count(used, "cacheWriteTokens")
    counts = _count(used, "inputTokens") - read - written, used.get("outputTokens"), read, written
    return Usage(f"{message['id']}@{at}", model, at, *counts, cost=used.get("cost"))


def of_goose(key: str, request: Record) -> Usage:
    read, written = _count(request, "cache_read_tokens"), _count(request, "cache_write_tokens")
    counts = _count(request, "input_tokens") - read - written, request["output_tokens"], read, written
    return Usage(key, request["model"], request["created_timestamp"], *counts, cost=request["cost"])
