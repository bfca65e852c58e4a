"""Rewrite PowerShell's `if (…) { … }` and its like as `if … fi`, which the parser knows as code that may have run."""

from platforms.shell.arguments import names
from platforms.shell.lexer import Token, Word, as_typed

_KEYWORDS = names("if elseif else foreach for while")
_LONGEST_CONDITION = 100  # tokens
_IF, _FI = Word("if", "if"), Word("fi", "fi")


def with_posix_blocks(tokens: list[Token]) -> list[Token]:
    """Conditions are dropped. Other braces, as in `Where-Object { … }`, stay words."""
    rewritten: list[Token] = []
    closers: list[list[Token]] = []  # what each open brace's `}` becomes
    at = 0
    while at < len(tokens):
        token, text = tokens[at], as_typed(tokens[at])
        at += 1
        if text in _KEYWORDS and (body := _body_at(tokens, at)):
            rewritten.append(_IF)
            closers.append([";", _FI, ";"])
            at = body
        elif text == "}" and closers:
            rewritten += closers.pop()
        else:
            rewritten.append(token)
            if text == "{":
                closers.append([Word("}", "}")])
    return rewritten


def _body_at(tokens: list[Token], at: int) -> int | None:
    """Where the body begins, if `{` comes next, with or without a condition in brackets before it."""
    brackets = 0
    for place in range(at, min(at + _LONGEST_CONDITION, len(tokens))):
        text = as_typed(tokens[place])
        if not brackets and text not in ("(", "\n"):
            return place + 1 if text == "{" else None
        brackets += (text == "(") - (text == ")")
    return None
