"""Python: imports and symbols from logical lines and their indentation.

It uses no `ast`, so it reads newer syntax, half-edited files and patch fragments alike, and costs less than a parse.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.definition_lines import NAME
from snapshot.languages.lexer import end_of_last
from snapshot.languages.python_spans import python_spans
from snapshot.languages.summary import doc_summary
from snapshot.patterns import lazy

_DOCSTRING = lazy(r"(?:\s++|#[^\n]*+)*+[rRuU]?(?=['\"])")
_DEFINITION = lazy(r"(?:async\s++)?(def|class|type)\s++(\w++)\s*+(?:[(\[:=]|$)")
_TYPES_ONLY = lazy(r"if[ (]++(?:\w++\.)?TYPE_CHECKING\b")
_MAIN = lazy(r"""if[ (]++(?:__name__ *+(?:==|in)[ (\[]*+['"]__main__['"]|['"]__main__['"] *+== *+__name__)""")
_IMPORT = lazy(r"(?:^|[;:])\s*+(?:lazy\s++)?(?:from(?=[\s.])([\w.\s]+?)(?<=[\s.]))?import\b([^;:]*+)")
_IMPORTED_NAME = lazy(r"\s*+([^\W\d][\w.]*+|\*)(?:\s++as\s++\w++)?\s*+")
# No expression holds these, so a line that opens with one proves that a bracket above was left open.
_NEW_STATEMENT = lazy(r"(?:def|class|import|async def|return) |from [\w.]++ import\b")
_STATEMENT_WORDS = ("def ", "class ", "import ", "async def", "return ", "from ")
_IMPORT_TO_ITS_END = lazy(r"import\b(?: *+\((?:[^)#]++|#.*+)*+)?(?:[^\\\n]++|\\\n?)*+")
_OPENS_IMPORT = lazy(r"\s*+(?:import|from)\b[^(){}]*+\([^)]*+\Z")
_FUNCTION = lazy(
    r"""\n(?P<indent>[ \t]*+)(?P<head>(?:async[ ])?def[ ]\w++\().*+
    (?:\n(?:(?P=indent)[ \t)].*+|"\).*+|[ \t]*+(?=\n)))++  # deeper lines, ends of strings, and blank lines""",
    re.VERBOSE,
)
_OPENERS = ("def", "class", "async", "type ", "if")


class _Line(NamedTuple):
    """A logical line, with strings emptied, comments dropped and physical lines joined by "\\n"."""

    code: str
    indent: int
    first: int
    last: int


@dataclass(slots=True)
class _Block:
    kind: str  # "function", "method", "class", "type", or for an `if`, "types" or "main"
    name: str  # "" when it is not listed as a symbol
    indent: int
    start: int
    deferred: bool = False
    scope: str | None = ""  # the prefix of the names defined inside; None in a function, where none is listed
    end: int = 0
    body: int = 0  # the lines above the body of a class


def read(text: str) -> FileFacts:
    imports, blocks, last = _scan(text)
    return FileFacts(
        summary=_summary(text) or _class_summary(text, blocks, last),
        imports=tuple(imports),
        symbols=tuple(Symbol(block.name, block.kind, block.start, block.end) for block in blocks if block.name),
        startup=next(((block.start, block.end) for block in blocks if block.kind == "main"), None),
    )


def _read_imports(text: str) -> list[Import]:
    """Stops after the last import, but never inside a string, which would then be read as code."""
    end = end_of_last(_IMPORT_TO_ITS_END, text)
    for span in python_spans(text):
        if span.start >= end:
            break
        end = max(end, span.end)
    return _scan(text[:end])[0]


def _scan(text: str) -> tuple[list[Import], list[_Block], int]:
    """The imports, the blocks, and the number of the last line of code."""
    imports: list[Import] = []
    blocks: list[_Block] = []
    stack = [_Block("module", "", -1, 0)]
    last, anchored = 0, False
    for line in _logical_lines(_bare_code(text)):
        code, indent = line.code, line.indent
        while indent <= stack[-1].indent:
            stack.pop().end = last
        last = line.last
        anchored = anchored or indent == 0  # until then, this is a fragment from inside some unseen block
        if code.startswith(_OPENERS) and (block := _opened_block(line, stack[-1])):
            blocks.append(block)
            stack.append(block)
        if "import" in code:
            imports += _imports(line, deferred=stack[-1].deferred or not anchored)
    for block in stack:
        block.end = last
    return imports, blocks, last


def _bare_code(text: str) -> str:
    """The text without comments and with strings emptied, on the same lines. Only "__main__" is kept."""
    pieces, done = [], 0
    for kind, start, end in python_spans(text):
        pieces.append(text[done:start])
        done = end
        if kind == "comment":
            continue
        breaks = text.count("\n", start, end)
        if not breaks:
            pieces.append('"__main__"' if text.startswith("__main__", start + 1, end) else '""')
        elif end == len(text) and not text.endswith(text[start]):
            # Never closed: it is being typed, or a fragment began inside it. What follows is more likely code.
            return "".join(pieces) + '""' + _bare_code_by_line(text[text.index("\n", start) :])
        else:
            pieces.append('("' + "\n" * breaks + '")')
    return "".join(pieces) + text[done:]


def _bare_code_by_line(text: str) -> str:
    return "\n".join(map(_bare_code, text.split("\n")))


def _logical_lines(code: str) -> Iterator[_Line]:
    for bracket, parenthesis in zip("[{]}", "(())", strict=True):
        code = code.replace(bracket, parenthesis)
    code = _FUNCTION.sub(_emptied, f"\n{code}")[1:]
    held: list[str] = []
    depth = indent = first = last = 0
    for number, physical in enumerate(code.split("\n"), 1):
        line = physical.strip()
        if not line:
            continue
        if held and depth > 0 and line.startswith(_STATEMENT_WORDS) and _NEW_STATEMENT.match(line):
            yield _Line("\n".join(held), indent, first, last)
            held = []
        if not held:
            depth, first, indent = 0, number, physical.index(line[0])
            if indent and physical[0] != " ":
                indent = len(physical[:indent].rpartition("\f")[2].expandtabs())
        held.append(line)
        last = number
        depth += line.count("(") - line.count(")")
        if depth <= 0 and line[-1] != "\\":
            yield _Line("\n".join(held), indent, first, last)
            held = []
    if held:
        yield _Line("\n".join(held), indent, first, last)


def _emptied(function: re.Match[str]) -> str:
    """Most lines are in functions, of which only the first and last line count, unless they import or are damaged."""
    text, indent = function[0].rstrip(), function["indent"]
    breaks = text.count("\n", 1)
    if not breaks or "import" in text or text.count("(") != text.count(")") or text[-1] == "\\":
        return function[0]
    return f"\n{indent}{function['head']})" + "\n" * breaks + f"{indent} pass{function[0][len(text) :]}"


def _opened_block(line: _Line, parent: _Block) -> _Block | None:
    if _TYPES_ONLY.match(line.code):
        return _Block("types", "", line.indent, line.first, True, parent.scope)
    if parent.scope == "" and _MAIN.match(line.code):
        return _Block("main", "", line.indent, line.first, parent.deferred)
    definition = _DEFINITION.match(line.code) if parent.scope is not None else None
    if definition is None:
        return None
    keyword, name = definition[1], f"{parent.scope}{definition[2]}"
    if keyword == "def":
        return _Block("method" if parent.scope else "function", name, line.indent, line.first, True, None)
    return _Block(keyword, name, line.indent, line.first, parent.deferred, f"{name}.", body=line.last)


def _imports(line: _Line, *, deferred: bool) -> Iterator[Import]:
    for source, listed in _IMPORT.findall(line.code.replace("\\\n", " ")):
        parts = listed.replace("(", " ").replace(")", " ").split(",")
        names = tuple(name[1] for part in parts if (name := _IMPORTED_NAME.fullmatch(part)))
        if source := "".join(source.split()):
            yield Import(source, names, line.first, deferred=deferred)
        else:
            yield from (Import(name, (), line.first, deferred=deferred) for name in names if name != "*")


def _class_summary(text: str, blocks: list[_Block], lines: int) -> str:
    """A module that is mostly one class is described by that class."""
    for block in blocks:
        if block.kind == "class" and not block.indent and 2 * (block.end - block.start) > lines:
            return _summary(text.split("\n", block.body)[-1])
    return ""


def _summary(text: str) -> str:
    opening = _DOCSTRING.match(text)
    if opening is None:
        return ""
    rest = text[opening.end() :]
    docstring = rest[: next(python_spans(rest)).end]
    is_statement = rest[len(docstring) :].lstrip(" \t")[:1] in ("", "\n", "#")
    return doc_summary(docstring.strip(rest[0]).replace("\\\n", "")) if is_statement else ""


def _is_nested(lines: list[str], index: int) -> bool:
    """An edit may begin after the indentation of its first line, which the second line then gives away."""
    below = "".join(lines[1:2])
    return index == 0 and below[:1].isspace() and bool(below.strip()) and not _OPENS_IMPORT.match(lines[0])


PYTHON = Language(
    "python",
    python_spans,
    read,
    imports=ImportSyntax(
        lazy(r"import\b"), _read_imports, _OPENS_IMPORT, names_may_be_modules=True, is_nested=_is_nested
    ),
    definition=lazy(rf"(?:async )?def (?P<function>{NAME})[(\[]|class (?P<type>{NAME})[(\[:]"),
    multiline_marks=(('"""', '"""'), ("'''", "'''")),
    directive=r"^#!|^# *(?:-\*- *)?(?:(?:en)?coding[:=] *[\w.-]+ *(?:-\*-|$)|(?:type|cython|distutils|vim):)",
    indents_blocks=True,
    has_docstrings=True,
    imports_are_members=True,
    has_test_libraries=True,
    has_package_files=True,
    test_setup_files=("conftest.py",),
    fixture_marks=("@pytest.fixture", "@fixture"),
    has_scripts=True,
    library_depth=1,
)
