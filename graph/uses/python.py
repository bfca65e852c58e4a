"""Names in Python: imports bind them, and a function's assignments make them local to all of it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import TYPE, Brackets
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import, Symbol
from snapshot.languages.lexer import LineIndex, Span, blank
from snapshot.languages.python_spans import python_spans
from snapshot.patterns import lazy

_IMPORT = lazy(r"(?m)(?:^|(?<=[;:]))[ \t]*+(?:from +([\w.]++) *+)?import\b *+(\([^()]*+\)|(?:[^\n;\\]|\\\n)*+)")
_IMPORTED = lazy(r"([\w.]++|\*)(?:\s++as\s++(\w++))?")
_FORMATTED = lazy(r"(?i)(?<!\w)(?:r?[ft]|[ft]r)['\"]")
_FIELD = lazy(r"\{\{|\{([^{}'\"!:]++)")
_BLOCK = lazy(r"(?m)^([ \t]*+)(?:(?:async +)?(def|class) +(\w++)|\S)")
_ANNOTATION = rf": *+(?:Optional\[|Annotated\[|None \| )? *+({TYPE})"
_QUOTED_TYPE = lazy(r"""(['"])[a-z_.\[]*+[A-Z][\w.\[\], |]*+\1""")
_IN_ANNOTATION = lazy(
    r'(?:->|(?:^|[(,]) *+\**+[\w.]++:)(?!.*\b(?:Literal|Annotated)\[) *+(?:[\w. |]++\[[\w.\[\], |"]*+)?\Z'
)
_PARAMETER = lazy(rf"\s*+\**+(\w++) *+(?:{_ANNOTATION})?")
_ASSIGNED = lazy(rf"(?m)^[ \t]*+((?:self\.)?\w++) *+(?:{_ANNOTATION}|(?==(?!=)))")
_UNPACKED = lazy(r"(?m)^[ \t]*+(\(?\*?\w++,[\w, *()]*+)=(?!=)|\bfor ([\w, ()]+?) in\b|\bas (\w++)|\b(\w++) *+:=")
# By custom, a class that is built for a `with` hands over itself.
_ENTERED = lazy(r"\bwith ++((?:\w++\.)*+[A-Z]\w*+)\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\) as (\w++)")
_LAMBDA = lazy(r"\blambda\b([^:]{0,200}+):")
_GLOBAL = lazy(r"\bglobal ([\w, ]++)")
_TOP = lazy(r"(?m)^[ \t]*+([^\W\d]\w*+) *+(?::([^=\n]++)=?|=(?!=))(.*+)")
_ALIAS = lazy(r" *+(?:typing\.)?(?:Annotated|Union|Optional|Literal|Callable|dict|list|tuple|set)\[")
_ALL = lazy(r"(?m)^__all__\b[^=\n]*+= *+[\[(]([^\])]*+)")
_KEYWORDS = ("else", "try", "finally", "except", "lambda")
_NAME = lazy(r"\w++")


class PythonNames(LanguageNames):
    separator = r"\."
    own_object = ("self", "cls", "Self")
    needs_import = True
    has_open_types = False
    import_statement = _IMPORT
    label_end = lazy(r" *+=(?!=)")

    def code(self, path: str, text: str) -> str:
        """What stands in the braces of an f-string is code too, as is a quoted annotation."""
        spans = list(python_spans(text))
        code, pieces, done = blank(text, spans), list[str](), 0
        for kind, start, end in spans:
            if kind == "string" and _FORMATTED.search(text, max(start - 2, 0), start + 3):
                for field in _FIELD.finditer(text, start, end):
                    if field[1]:
                        pieces += (code[done : field.start(1)], re.sub(r"[()\[\]\n]", " ", field[1]))
                        done = field.end()
        return _with_quoted_annotations(text, "".join(pieces) + code[done:], spans)

    def neighbours(self, path: str) -> list[str]:
        return []

    def bindings(self, source: Source) -> Iterator[Binding]:
        blocks = _blocks(source.code)
        for match in _IMPORT.finditer(source.code):
            around = [block for block in reversed(blocks) if block[1] < match.start() < block[2]]
            scope = next(((start, end) for kind, start, end in around if kind == "def"), None)
            class_line = source.code.count("\n", 0, around[0][1]) + 1 if around and not scope else 0
            for name, alias in _IMPORTED.findall(match[2]):
                binding = self._binding(source.path, match[1], name, alias)
                yield binding._replace(scope=scope, exported=not around, class_line=class_line)

    def _binding(self, path: str, module: str | None, name: str, alias: str) -> Binding:
        if not module:
            top = name if alias else name.partition(".")[0]
            return Binding(alias or top, self._module(path, top), written=name)
        holder = self._module(path, module)
        if name == "*":
            return Binding(name, holder, written=module)
        inner = self._module(path, module + ("" if module.endswith(".") else ".") + name)
        if inner.files and holder.files in ((), (path,)):
            return Binding(alias or name, inner, written=module)
        return Binding(alias or name, holder, (name,), module)

    def _module(self, path: str, name: str) -> Module:
        resolver = self.resolver.for_file(path)
        return Module(tuple(resolver.targets(path, Import(name))) if resolver else ())

    def inner_module(self, module: Module, name: str) -> Module | None:
        inner = self._module(module.files[0], f".{name}")
        return inner if inner.files and "__init__." in module.files[0] else None

    def is_exported(self, source: Source, name: str, *, by_wildcard: bool) -> bool:
        if not by_wildcard:
            return True
        listed = " ".join(_ALL.findall(source.text))
        return name in _NAME.findall(listed) if listed else not name.startswith("_")

    def variables(self, source: Source) -> Iterator[Symbol]:
        """Those under an `if` or `try` too, unless they only stand in for an import that failed."""
        lines, code = LineIndex(source.code), _joined(source.code)
        taken = {*_KEYWORDS}
        imported = {alias or name for _, listed in _IMPORT.findall(code) for name, alias in _IMPORTED.findall(listed)}
        for match in (match for span in _outside_blocks(source.code) for match in _TOP.finditer(code, *span)):
            if (name := match[1]) not in taken and (match.start() == match.start(1) or name not in imported):
                taken.add(name)
                is_alias = "TypeAlias" in (match[2] or "") or _ALIAS.match(match[3])
                kind = "type" if is_alias else "constant" if name.isupper() else "variable"
                yield Symbol(name, kind, lines.line_at(match.start()), lines.line_at(match.end()))

    def locals(self, source: Source) -> Iterator[Local]:
        code, blocks = _joined(source.code), _blocks(source.code)
        brackets = Brackets(code)
        for kind, start, end in blocks:
            if kind == "def" and (opening := code.find("(", start, end)) >= 0:
                yield from _function_locals(code, brackets, opening, end)
            for match in _ASSIGNED.finditer(code, start, end) if kind == "class" else ():
                if match[1].startswith("self.") or match[2]:
                    name = match[1].removeprefix("self.")
                    yield Local(f".{name}", start, end, match[2] or "", match.end(1) - len(name))
        for match in (*_LAMBDA.finditer(code), *_UNPACKED.finditer(code)):
            opening = brackets.around(match.start())
            if match[0].startswith("lambda") or (match[0].startswith("for ") and opening >= 0):
                end = min(brackets.end_of(opening), code.find("\n", match.end()) % (len(code) + 1))
                start = match.start() if match[0].startswith("lambda") else opening
                names = re.sub(r"=[^,]*", "", match[match.lastindex or 0])
                yield from (Local(name, start, end) for name in _NAME.findall(names))

    def bases(self, header: str) -> list[str]:
        return re.findall(rf"[(,]\s*+({TYPE})(?!=)", header.partition(":")[0])


def _with_quoted_annotations(text: str, code: str, spans: list[Span]) -> str:
    quoted = [
        (start, end)
        for _, start, end in spans
        if _QUOTED_TYPE.fullmatch(text, start, end)
        and _IN_ANNOTATION.search(code[code.rfind("\n", 0, start) + 1 : start])
    ]
    if not quoted:
        return code
    brackets, pieces, done = Brackets(code), list[str](), 0
    for start, end in quoted:
        if (opening := brackets.around(start)) < 0 or code[opening] != "{":  # else it is a dictionary's value
            pieces += (code[done:start], f" {text[start + 1 : end - 1]} ")
            done = end
    return "".join(pieces) + code[done:]


def _outside_blocks(code: str) -> Iterator[tuple[int, int]]:
    done = 0
    for _, start, end in _blocks(code):
        if start >= done:
            yield done, start
            done = end
    yield done, len(code)


def _function_locals(code: str, brackets: Brackets, opening: int, end: int) -> Iterator[Local]:
    body = code.find(":", brackets.end_of(opening))
    for at, item in brackets.items(opening):
        if match := _PARAMETER.match(item):
            yield Local(match[1], body, end, match[2] or "", at + match.start(1))
    shared = set(_NAME.findall(" ".join(_GLOBAL.findall(code, body, end))))
    for match in _ASSIGNED.finditer(code, body, end):
        if match[1] not in shared:
            yield Local(match[1], body, end, match[2] or "", match.start(1))
    for match in _ENTERED.finditer(code, body, end):
        yield Local(match[2], body, end, match[1], match.start(2))
    for match in _UNPACKED.finditer(code, body, end):
        if not match[2] or brackets.around(match.start()) < 0:
            yield from (Local(name, body, end) for name in _NAME.findall(match[match.lastindex or 0]))
    for match in _BLOCK.finditer(code, body, end):
        if match[3]:
            yield Local(match[3], body, end, at=match.start(3))


@lru_cache(maxsize=2)
def _joined(code: str) -> str:
    """The code with each logical line on one line, at the same offsets."""
    brackets = Brackets(code)
    return re.sub("\n", lambda end: "\n" if brackets.around(end.start()) < 0 else " ", code).replace("\\\n", "  ")


def _blocks(code: str) -> list[tuple[str, int, int]]:
    """Every `def` and `class`, nested ones too, as its keyword and offsets. Outer ones come first."""
    found: list[tuple[str, int, int]] = []
    opened: list[tuple[int, int]] = []
    for match in _BLOCK.finditer(_joined(code)):
        indent = len(match[1])
        while opened and opened[-1][0] >= indent and code[match.end() - 1] != '"':
            index = opened.pop()[1]
            found[index] = (*found[index][:2], match.start() - 1)
        if match[2]:
            opened.append((indent, len(found)))
            found.append((match[2], match.start(), len(code)))
    return found
