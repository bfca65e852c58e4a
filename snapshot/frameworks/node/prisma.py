"""The tables of a Prisma schema."""

import re
from collections import defaultdict
from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table

_COMMENT = lazy(r'("[^"\n]*+")|//.*+')
_MODEL = lazy(r"(?ms)^[ \t]*+model\s++(\w++)\s*+\{(.*?)(?:^[ \t]*+\}|\Z)")
_ENUM = lazy(r"enum (\w++) ")
_FIELD = lazy(r"(?m)^[ \t]*+(\w++)[ \t]++(\w++)(\[\]|\?)?(.*+)")
_TABLE_NAME = lazy(r'@@map\((?:name: *+)?"([^"]++)"')
_COLUMN_NAME = lazy(r'@map\((?:name: *+)?"([^"]++)"')
_RELATION_NAME = lazy(r'@relation\((?:name: *+)?"([^"]++)"')
_SCALAR = lazy(r"String|Int|BigInt|Float|Decimal|Boolean|DateTime|Json|Bytes|Unsupported")


def read(source: SourceFile) -> Iterator[SystemFact]:
    text = _COMMENT.sub(lambda found: found[1] or "", source.text)
    lines, models = LineIndex(text), list(_MODEL.finditer(text))
    names, enums = {model[1] for model in models}, set(_ENUM.findall(text))
    for model in models:
        columns = []
        for name, kind, modifier, attributes in _FIELD.findall(model[2]):
            is_value = _SCALAR.fullmatch(kind) or kind in enums
            # A type of another file is an enum or a model. The far side of a relation is a bare list or option.
            may_be_relation = kind in names or "@relation" in attributes or (modifier and not attributes.strip())
            if is_value or not may_be_relation:
                columns.append(mapped[1] if (mapped := _COLUMN_NAME.search(attributes)) else name)
        table = _TABLE_NAME.search(model[2])
        yield Table(table[1] if table else model[1], lines.line_at(model.start()), tuple(columns), model[1])
    if '"mongodb"' not in text:
        yield from _link_tables(models, lines)


def _link_tables(models: list[re.Match[str]], lines: LineIndex) -> Iterator[Table]:
    """Prisma makes a table of its own for a relation that is a list on both sides."""
    names, sides = {model[1] for model in models}, defaultdict(list)
    for model in models:
        for _, kind, modifier, attributes in _FIELD.findall(model[2]):
            if modifier == "[]" and kind in names:
                named = _RELATION_NAME.search(attributes)
                sides[named[1] if named else "To".join(sorted((model[1], kind)))].append(model)
    for relation, ends in sides.items():
        if len(ends) == 2:
            yield Table(f"_{relation}", lines.line_at(ends[0].start()), ("A", "B"))
