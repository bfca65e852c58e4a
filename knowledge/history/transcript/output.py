"""A command's output as it is shown: whole when it is short, and else folded by the context engine."""

from snapshot.context import Limits, Request, fold
from snapshot.context.logs import TERMINAL_CODE
from snapshot.redact.redactor import redact
from snapshot.text import well_formed
from snapshot.tokens import estimate_tokens

_TOKENS, _FULL_TOKENS = 500, 50_000


def shown(output: str, in_full: bool) -> tuple[str, bool]:
    """The redacted output, and whether it was folded. Folding gives its room to failures first."""
    plain = TERMINAL_CODE.sub("", well_formed(output)).strip("\r\n")
    tokens = _FULL_TOKENS if in_full else _TOKENS
    if estimate_tokens(plain) <= tokens:
        return redact(plain).rstrip(), False
    _, _, body = fold(Request("text", text=plain), Limits(max_tokens=tokens)).text.partition("\n")
    return body, True
