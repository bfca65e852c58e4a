"""The parameters, variables and fields of JavaScript and TypeScript."""

from collections.abc import Iterator

from graph.uses.declarations import TYPE, Brackets
from graph.uses.model import Local
from snapshot.patterns import lazy

_ANNOTATION = rf"(?:[?!]?: *+({TYPE})(?!\[))?"
_VARIABLE = lazy(rf"\b(?:const|let|var|function|class)\b\s*+(?:([\w$]++){_ANNOTATION}|[{{\[])")
_PARAMETER = lazy(
    r"\s*+(?:@[\w.]++(?:\([^()]*+\))?\s++)*+(?:(?:private|public|protected|readonly)\s++)*+(?:\.\.\.)?"
    rf"(?:([\w$]++){_ANNOTATION}|[{{\[])"
)
_BODY = lazy(r"(?:: *+[^{};=]{1,200}+)?\s*+(?:(=>)\s*+|(?=\{))")
_CONDITION = lazy(r"\b(?:if|while|switch|for|with|await) ?\Z")
_ONE_PARAMETER = lazy(r"(?<![\w$.])(?<![:|] )(?<! is )([\w$]++) *+=>\s*+")
_DESTRUCTURED = lazy(r"(?:[{\[,:]|\.\.\.)\s*+([\w$]++)(?=\s*+[,}\]=])(?!\]: [\w$]++ *+[,}=])")
_GOES_ON = lazy(r"\n\s*+[?:.&|+]|(?<=[&|?:+])\n")
_CLASS = lazy(r"\bclass\b[^{};]*+\{")
_FIELD = lazy(
    rf"(?:\bthis\.|\b(?:private|public|protected|readonly) ++(?!readonly )|\n[ \t]*+)(#?[\w$]++){_ANNOTATION}"
)


def script_locals(code: str) -> Iterator[Local]:
    brackets = Brackets(code)
    for match in _VARIABLE.finditer(code):
        if (opening := brackets.around(match.start())) >= 0:
            end = brackets.scope_end(match.start())
            if match[1]:
                yield Local(match[1], opening, end, match[2] or "", match.start(1))
            else:
                yield from _destructured(code, brackets, match.end() - 1, opening, end)
    for opening, closing in brackets.closing.items():
        body = _BODY.match(code, closing + 1) if code[opening] == "(" else None
        if body and not _CONDITION.search(code, max(opening - 8, 0), opening):
            yield from _parameters(code, brackets, opening, (closing, _body_end(code, brackets, body.end())))
    for match in _ONE_PARAMETER.finditer(code):
        yield Local(match[1], match.start(), _body_end(code, brackets, match.end()), at=match.start())
    for match in _CLASS.finditer(code):
        end = brackets.end_of(match.end() - 1)
        for field in _FIELD.finditer(code, match.end(), end):
            is_field = field[0][0] != "\n" or brackets.around(field.end()) == match.end() - 1
            if is_field and (field[2] or code.startswith(" = ", field.end())):
                yield Local(f".{field[1]}", match.start(), end, field[2] or "", field.start(1))


def _parameters(code: str, brackets: Brackets, opening: int, scope: tuple[int, int]) -> Iterator[Local]:
    for at, item in brackets.items(opening):
        if (match := _PARAMETER.match(item)) and match[1]:
            yield Local(match[1], *scope, match[2] or "", at + match.start(1))
        elif match:
            yield from _destructured(code, brackets, at + match.end() - 1, *scope)


def _destructured(code: str, brackets: Brackets, opening: int, start: int, end: int) -> Iterator[Local]:
    for match in _DESTRUCTURED.finditer(code, opening, brackets.end_of(opening) + 1):
        yield Local(match[1], start, end, at=match.start(1))


def _body_end(code: str, brackets: Brackets, at: int) -> int:
    """An arrow's bare expression runs to the first comma, semicolon or line end outside its own brackets."""
    if code.startswith("{", at):
        return brackets.end_of(at)
    while at < len(code) and (code[at] not in ",;\n)]}" or _GOES_ON.match(code, at)):
        at = brackets.closing.get(at, at) + 1
    return at
