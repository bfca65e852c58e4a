"""Fill in the variables that a command line itself sets once, as in `D=src/app; rm $D/a.py`."""

from dataclasses import replace

from platforms.shell.lexer import Redirect, Token, Word
from snapshot.patterns import lazy

# The shell neither splits nor expands such a value, quoted or not.
_PLAIN_ASSIGNMENT = lazy(r"[A-Za-z_]\w*+=([\w./@+:-]{1,300})")
_USE = lazy(r"\$(?:(\w++)|\{(\w++)\})")
_STILL_EXPANDS = lazy(r"[$`*?\[{(]")
_SEPARATORS = (";", "\n", "&&")


def with_variables(tokens: list[Token]) -> list[Token]:
    values: dict[str, str] = {}
    mentioned: set[str] = set()
    filled: list[Token] = []
    for before, token, after in zip([";", *tokens], tokens, [*tokens[1:], ";"], strict=False):
        if isinstance(token, Redirect):
            token = replace(token, target=_filled(token.target, values))
        elif isinstance(token, Word):
            token = _filled(token, values)
            # Any other mention may change it: `read D`, `for D in`, `D+=x`, `unset D`, a second assignment.
            name = token.text.partition("=")[0].removesuffix("+")
            values.pop(name, None)
            stands_alone = token.literal and before in _SEPARATORS and after in _SEPARATORS
            if stands_alone and name not in mentioned and (found := _PLAIN_ASSIGNMENT.fullmatch(token.text)):
                values[name] = found[1]
            mentioned.add(name)
        filled.append(token)
    return filled


def _filled(word: Word, values: dict[str, str]) -> Word:
    if word.literal or "$" not in word.raw or "'" in word.raw or "\\" in word.raw:
        return word
    text = _USE.sub(lambda use: values.get(use[1] or use[2], use[0]), word.text)
    return word if _STILL_EXPANDS.search(text) else Word(text, word.raw, True, word.quoted)
