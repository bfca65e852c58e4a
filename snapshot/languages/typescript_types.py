"""Tell whether TypeScript erases an import: it does when every name that it binds is used only as a type."""

import re
from collections.abc import Container

from snapshot.patterns import lazy

_STATEMENT = lazy(r'\b(?:import|export)\s++(?P<outer>[\w$\s,*]*+)(?:\{(?P<named>[^{}]*+)\}\s*+from\s*+)?"')
_BEFORE_A_TYPE = lazy(r"(?:\b(?:as|satisfies|implements|keyof|is|readonly)\s|[\w$]<|[^|]\||[^&]&|\btype \w++ =)\s*+\Z")
_MEMBERS = lazy(r"(?:\.[A-Z][\w$]*+)*+")
_AFTER_A_TYPE = lazy(r"\[\]|>|\s*+(?:[;{]|=(?!=)|\|(?!\|))")
_IN_PARAMETERS = lazy(r"[(,]\s*+(?:(?:public|private|protected|readonly) )*+(?:\.\.\.)?[\w$]++\??:\s*+\Z")
_IN_A_CHOICE = lazy(r"\s\?\s[^;]*\Z")
_NEARBY = 200  # characters


def is_erased(code: str, line: int, declared_types: Container[str]) -> bool:
    """`code` has its comments and strings blanked, and `declared_types` are those of the imported file."""
    start = len(code) - len(code.split("\n", line - 1)[-1])
    statement = _STATEMENT.search(code, start)
    if not statement or "\n" in code[start : statement.start()]:
        return False
    outer = [word for word in re.findall(r"[\w$]+", statement["outer"]) if word not in ("as", "from")]
    named = [words for part in (statement["named"] or "").split(",") if (words := part.split())]
    unsure = outer + [words[-1] for words in named if words[0] != "type" and words[0] not in declared_types]
    rest = code[: statement.start()] + code[statement.end() :]
    return bool(outer or named) and all(_is_used_only_as_a_type(name, rest) for name in unsure)


def _is_used_only_as_a_type(name: str, code: str) -> bool:
    """A name that is not used yet does not count, since it was most likely imported to be used."""
    uses = list(re.finditer(rf"(?<![\w$])(?<![^.]\.){re.escape(name)}(?![\w$])", code))
    return bool(uses) and all(_is_type_position(code, *use.span()) for use in uses)


def _is_type_position(code: str, start: int, end: int) -> bool:
    before = code[max(0, start - _NEARBY) : start]
    end = members.end() if (members := _MEMBERS.match(code, end)) else end
    if code.startswith(("(", "."), end):
        return False
    if _BEFORE_A_TYPE.search(before):
        return True
    if not before.rstrip().endswith(":") or _IN_A_CHOICE.search(before):
        return False
    # After a colon stands a type, or else the value of an object's property.
    is_parameter = _IN_PARAMETERS.search(before) and before.rfind("(") > before.rfind("{")
    return bool(is_parameter or _AFTER_A_TYPE.match(code, end))
