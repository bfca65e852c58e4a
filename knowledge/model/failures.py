"""Turn a provider's reply into its JSON, or into an error that names the cause and says whether to try again."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass

from knowledge.model.answers import dig
from knowledge.model.errors import ModelError
from snapshot.redact.credential_values import MARKER
from snapshot.text import shorten

_LONGEST_DETAIL = 240
_READ_FOR_CAUSE = 4000


@dataclass(frozen=True)
class _Rule:
    code: str
    cause: str
    statuses: range | tuple[int, ...] = ()
    words: tuple[str, ...] = ()  # or any of these in the reply, whatever its status
    passing: bool = False


# Not "exceeded your current quota", which Gemini also says of a limit for each minute.
_NO_MONEY = (
    *("insufficient_quota", "exceeded_current_quota", "insufficient balance", "insufficient credits", "arrearage"),
    *("credit balance is too low", "specified api usage limits"),  # Anthropic
    *("credits are depleted", "spending cap", "enable billing"),  # Gemini
)
_TOO_LONG = (
    *("context_length", "context length", "context_size", "context size", "context window"),
    *("prompt is too long", "too large to process", "exceeded model token limit", "input length"),
    *("exceed context limit", "exceeds the maximum number of tokens"),  # Anthropic, Gemini
)
# The first that fits counts.
_RULES = (
    _Rule(
        "model_redirected", "The endpoint redirects, which is never followed; give its final address", range(300, 400)
    ),
    _Rule("model_no_credit", "The account has no credit left", (402,), _NO_MONEY),
    _Rule("model_rate_limited", "The provider is limiting the rate of requests", (429,), passing=True),
    _Rule("model_context_exceeded", "The request is too long for the model's context window", (413,), _TOO_LONG),
    _Rule("model_bad_key", "The endpoint refused the key", (401,), ("api key not valid", "invalid_api_key")),
    _Rule("model_forbidden", "The endpoint denied access", (403,)),
    _Rule("model_refused", "The endpoint refused the answer's format", (), ("response_format", "json_schema")),
    _Rule("model_not_found", "The endpoint does not know this model", (), ("model_not_found", "model not exist")),
    _Rule("model_not_found", "The model's name or the address is wrong; most addresses end in /v1", (404, 405)),
    _Rule("model_unsupported", "The endpoint does not offer this kind of request", (501,)),
    _Rule("model_server_error", "The provider failed", (408, *range(500, 600)), passing=True),
)
_OTHERWISE = _Rule("model_refused", "The endpoint refused the request")


def read_reply(status: int, body: bytes, retry_after: str, scrub: Callable[[str], str]) -> object:
    """`scrub` takes credentials out of the provider's words, which often quote the key."""
    try:
        payload = json.loads(body)
    except (ValueError, RecursionError):
        payload = None
    error = dig(payload, "error") or dig(payload, "choices", 0, "error") or dig(payload, 0, "error")
    if 200 <= status < 300:
        if payload is None:
            raise ModelError("model_bad_reply", "The endpoint's reply is not JSON. Check the address.")
        if not error:
            return payload
        code = dig(error, "code")  # a failure during generation comes inside a 200
        status = code if type(code) is int and 400 <= code < 600 else 502
    said = body.decode(errors="replace").strip()[:_READ_FOR_CAUSE].lower()
    rule = next((r for r in _RULES if status in r.statuses or any(word in said for word in r.words)), _OTHERWISE)
    details = (dig(error, "message"), error, dig(payload, "message"), dig(payload, "detail"))
    detail = next((scrub(text) for text in details if isinstance(text, str)), "")
    if isinstance(parameter := dig(error, "param"), str) and parameter not in detail:
        detail = f"{scrub(parameter)}: {detail}"
    words = (MARKER if "***" in word else word for word in detail.split())  # a key that is only half masked
    detail = shorten(" ".join(words), _LONGEST_DETAIL)
    message = f"{rule.cause} (HTTP {status})" + (f": {detail}" if detail else ".")
    raise ModelError(rule.code, message, retry_after=_seconds(retry_after) if rule.passing else None)


def _seconds(retry_after: str) -> float:
    """The header holds either seconds or a date. Anything else asks for no wait."""
    from email.utils import mktime_tz, parsedate_tz  # slow to load, and needed only after a failure

    whole = retry_after.strip().partition(".")[0]
    if whole.isascii() and whole.isdigit():
        return float(whole) if len(whole) < 7 else 0
    try:
        date = parsedate_tz(retry_after)
        return max(0, mktime_tz(date) - time.time()) if date else 0
    except (ValueError, OverflowError):
        return 0
