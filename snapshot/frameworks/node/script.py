"""Expressions of one JavaScript or TypeScript file, read only where a framework's reader points."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from snapshot.frameworks.base import SourceFile
from snapshot.languages import traits_of
from snapshot.languages.javascript import code_of
from snapshot.languages.javascript_statements import Token, statements_of
from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy
from snapshot.system_facts import Ref

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
SCRIPTS_AND_COMPONENTS = (*SCRIPTS, ".vue", ".svelte")

Expression = list[Token]

_MOST_TOKENS = 2000  # of one expression, so that minified code costs little
_WORD = lazy(r"[^\W\d][\w$]*|[$#][\w$]*")
_BINDING = lazy(
    r"(?:\b(?:const|let|var|readonly|private|public|protected|static) ++|\bthis\.|^[ \t]*+(?:(?:module\.)?exports\.)?)"
    r"([\w$]++)(?:[?!]?: [^=;\n(]{1,120}+)?[ \t]*+=(?![=>])",
    re.MULTILINE,
)
_IMPORT = lazy(
    r'\bimport\s++(?:type\s++)?(?P<clause>[\w$\s,*]*?(?:\{[^{}]*+\}\s*+)?)\bfrom\s*+(?P<module>" *+")'
    r'|\b(?:const|let|var)\s++(?P<names>[\w$]++|\{[^{}]*+\})\s*+=\s*+require\((?P<required>" *+")\)'
    r"(?:\.(?P<member>\w++))?+(?!\()"
)
_LISTED_NAME = lazy(r"[{,]\s*+(?:type\s++)?([\w$]++)(?:(?:\s++as\s|\s*+:)\s*+([\w$]++))?")
_DIRECTION = lazy(r"\b(up|down)\b\s*+[:(=]")
_WHOLE_MODULE = lazy(r"(?:^|\*\s*+as\s++)([\w$]++)")


class Step(NamedTuple):
    """One name of `a.b(c).d`. `arguments` is None unless it is called."""

    name: str
    arguments: list[Expression] | None
    start: int

    def argument(self, index: int) -> Expression:
        return self.arguments[index] if self.arguments and index < len(self.arguments) else []


class Script:
    def __init__(self, source: SourceFile) -> None:
        self.source, self.text = source, source.text
        self.code = code_of(traits_of(source.path), source.text)
        self.statements = statements_of(self.code)

    def line(self, offset: int) -> int:
        return self._lines.line_at(offset)

    def expression_at(self, offset: int) -> Expression:
        found: Expression = []
        angles = 0
        for token in islice(self.statements.between(offset, len(self.code)), _MOST_TOKENS):
            if token.text in (";", ")", "]", "}") or (token.text == "," and not angles):
                break
            if found and token.indent >= 0 and not angles and self._starts_anew(found[-1], token):
                break
            if token.text in ("<", ">"):
                angles = _angles_after(token, found, angles)
            found.append(token)
        return found

    def items(self, group: Token) -> list[Expression]:
        """What stands between the commas of a bracketed group."""
        items: list[Expression] = [[]]
        angles = 0
        for token in self.statements.tokens(group):
            if token.text == "," and not angles:
                items.append([])
            else:
                if token.text in ("<", ">"):
                    angles = _angles_after(token, items[-1], angles)
                items[-1].append(token)
        return [item for item in items if item]

    def elements(self, expression: Expression) -> list[Expression]:
        """Of an array; anything else is its own only element."""
        value = self.value(expression)
        if value and value[0].text == "[":
            return self.items(value[0])
        return [expression] if expression else []

    def fields(self, expression: Expression) -> dict[str, Expression]:
        """Of an object. A method's value is the whole method, and a spread has the key "...name"."""
        value, found = self.value(expression), {}
        for item in self.items(value[0]) if value and value[0].text == "{" else ():
            if item[0].text == ".":
                found[f"...{item[-1].text}"] = item[3:]
            else:
                key = self.text[item[0].start + 1 : item[0].end - 1] if item[0].text == '"' else item[0].text
                found[key] = item[2:] if len(item) > 1 and item[1].text == ":" else item
        return found

    def chain(self, expression: Expression) -> list[Step]:
        """The names and calls that an expression starts with."""
        steps: list[Step] = []
        wants_name, angles = True, 0
        for token in expression:
            if angles or (token.text == "<" and steps):
                angles += (token.text == "<") - (token.text == ">")
            elif token.text in (".", "?", "!") or (not steps and token.text in ("await", "new")):
                wants_name = wants_name or token.text == "."
            elif wants_name and _WORD.fullmatch(token.text):
                steps.append(Step(token.text, None, token.start))
                wants_name = False
            elif token.text == "(" and steps:
                if steps[-1].arguments is None:
                    steps[-1] = steps[-1]._replace(arguments=self.items(token))
            else:
                break
        return steps

    def chains(self, pattern: re.Pattern[str]) -> Iterator[list[Step]]:
        """The chain that starts at each match in the code."""
        return filter(None, (self.chain(self.expression_at(found.start())) for found in pattern.finditer(self.code)))

    def literal(self, expression: Expression) -> str | None:
        value = self.value(expression)
        if value and value[0].text == '"' and (len(value) == 1 or value[1].text == "as"):
            return self.text[value[0].start + 1 : value[0].end - 1]
        return None

    def written(self, expression: Expression) -> str:
        return self.text[expression[0].start : expression[-1].end] if expression else ""

    def value(self, expression: Expression) -> Expression:
        """What a lone name was given in this file; any other expression as it is."""
        offset = self.binding(expression[0].text, expression[0].start) if len(expression) == 1 else None
        return expression if offset is None else self.expression_at(offset)

    def binding(self, name: str, at: int) -> int | None:
        """Where the name's value starts: its last assignment before `at`, or else one at the top of the file."""
        offsets = self.bindings.get(name, ())
        earlier = next((offset for offset in reversed(offsets) if offset <= at), None)
        at_top = (offset for offset in offsets if not self.code[self.code.rfind("\n", 0, offset) + 1].isspace())
        return earlier or next(at_top, None)

    def is_in_down_step(self, offset: int) -> bool:
        """Whether it lies in the half of a migration that undoes it."""
        before = bisect_right(self._directions, offset, key=re.Match.end)
        return before > 0 and self._directions[before - 1][1] == "down"

    def ref(self, expression: Expression, *, as_written: bool = False) -> Ref:
        """What the expression names or calls; "" for a function written in place."""
        steps = [] if is_function(expression) else self.chain(expression)
        if steps and steps[0].name in ("require", "import") and (module := self.literal(steps[0].argument(0))):
            return f"{module}:{steps[1].name if steps[1:] else 'default'}"
        called = next((index for index, step in enumerate(steps) if step.arguments is not None), len(steps))
        names = [step.name for step in steps[: called + 1]]
        return ".".join(names).removeprefix("this.") if as_written else self.ref_of(names)

    def ref_of(self, names: list[str]) -> Ref:
        names = names[1:] if names[:1] == ["this"] else names
        imported = self.imported.get(names[0]) if names else None
        if imported and imported.endswith(":"):
            return imported + (".".join(names[1:]) or "default")
        return ".".join([imported, *names[1:]] if imported else names)

    @cached_property
    def bindings(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for match in _BINDING.finditer(self.code):
            found[match[1]].append(match.end())
        return dict(found)

    @cached_property
    def imported(self) -> dict[str, Ref]:
        found = {}
        for match in _IMPORT.finditer(self.code):
            module = self.text[slice(*match.span("module" if match["module"] else "required"))][1:-1]
            clause = match["clause"] or match["names"] or ""
            if "://" in module:
                continue
            for name, alias in _LISTED_NAME.findall(clause[clause.find("{") :] if "{" in clause else ""):
                found[alias or name] = f"{module}:{name}"
            for whole in _WHOLE_MODULE.finditer(clause):
                is_default = match["module"] and "*" not in whole[0]
                found[whole[1]] = f"{module}:{'default' if is_default else match['member'] or ''}"
        return found

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def _directions(self) -> list[re.Match[str]]:
        return list(_DIRECTION.finditer(self.code))

    def _starts_anew(self, before: Token, token: Token) -> bool:
        if self.text[before.start : before.end].endswith("${") or before.text in ("await", "new", "async"):
            return False
        has_ended = before.text in ('"', "(", "[", "{", ">") or _WORD.fullmatch(before.text) or before.text.isdigit()
        return bool(has_ended and (token.text == "@" or _WORD.fullmatch(token.text)))


@lru_cache(maxsize=1)
def script_of(source: SourceFile) -> Script:
    return Script(source)


def _angles_after(token: Token, before: Expression, angles: int) -> int:
    """How many lists of type arguments are open. Unlike "less than", their "<" follows a name without a space."""
    opens = token.text == "<" and bool(before) and before[-1].end == token.start
    return max(angles + opens - (token.text == ">"), 0)


def is_function(expression: Expression) -> bool:
    return any(token.text in ("=>", "function") for token in expression)


def listed_names(clause: str) -> list[tuple[str, str]]:
    """Each name of `{a, b as c}` with the name that it is given."""
    return [(name, alias or name) for name, alias in _LISTED_NAME.findall(clause)]
