"""What the local reader is told of a symbol beyond its facts. It holds code, so it is never stored or sent."""

import re
from dataclasses import dataclass
from textwrap import dedent

from graph.uses import Definition
from graph.uses.parsed import VALUE_KINDS, ParsedFile
from knowledge.history.authors import Author, blame
from knowledge.map.project_map import ProjectMap
from knowledge.store import Store
from platforms.turns.attribution import Projects
from snapshot.errors import UserError
from snapshot.languages import likely_spans_of, traits_of
from snapshot.languages.summary import comment_summary, doc_summary
from snapshot.paths import is_secret, safe_path
from snapshot.redact.redactor import redact
from snapshot.text import shorten

_MOST_USERS = 20
_MOST_LINES = 12  # of a signature
_LONGEST = 600  # characters of a signature
_COMMENT_LINE = re.compile(r"\s*+(?://|/?\*|#(?![\[!]|include|define|if|endif|pragma))")


@dataclass(frozen=True, slots=True)
class User:
    path: str
    line: int
    symbol: str  # "" at the top of a file


@dataclass(frozen=True)
class SymbolDetails:
    signature: str
    doc: str  # the first sentence
    users: list[User]  # the first sure use in each symbol, tests last
    total_users: int
    written_by: Author | None  # the latest turn that wrote any of its lines


def details_of(symbol: Definition, code: ProjectMap, store: Store, projects: Projects) -> SymbolDetails | None:
    """None when its file has gone since the scan, or is not one to show."""
    file = code.uses.parsed(symbol.path)
    if file is None or is_secret(str(code.snapshot.root), symbol.path):
        return None
    try:
        path = safe_path(code.snapshot.root, symbol.path)
        authors = blame(store, projects, path, symbol.start, symbol.end or symbol.start).turns.values()
    except UserError:
        return None
    uses = [use for use in code.uses.uses_of(symbol) if use.sure]
    users = list({(use.path, use.within): User(use.path, use.line, use.within) for use in reversed(uses)}.values())
    tests = {path for path, each in code.snapshot.files.items() if each.role == "test"}
    users.sort(key=lambda user: (user.path in tests, user.path, user.line))
    last = _last_line_of_signature(file, symbol)
    lines = redact(file.source.text).split("\n")  # whole, since a key may span lines
    signature = dedent("\n".join(lines[file.first_line(symbol) - 1 : last][:_MOST_LINES])).rstrip(" {")
    latest = max(authors, key=lambda author: author.occurred_at, default=None)
    doc = _doc(file, symbol, lines, last)
    return SymbolDetails(shorten(signature, _LONGEST), doc, users[:_MOST_USERS], len(users), latest)


def _last_line_of_signature(file: ParsedFile, symbol: Definition) -> int:
    """The first line, from that of its name, at whose end no parenthesis is open. A value is shown whole."""
    first, end = file.line_at(file.name_end(symbol)), symbol.end or symbol.start
    if symbol.kind in (*VALUE_KINDS, "type"):
        return end
    depth = 0
    for line in range(first, end + 1):
        text = file.source.code[file.offset_of(line) : file.offset_of(line + 1)]
        depth += text.count("(") - text.count(")")
        if depth <= 0:
            return line
    return first


def _doc(file: ParsedFile, symbol: Definition, lines: list[str], last: int) -> str:
    """A docstring under its signature, or else the comment that touches it from above."""
    body = "\n".join(lines[last : symbol.end]).lstrip()
    if traits_of(file.path).has_docstrings and re.match(r"[rRuU]?['\"]", body):
        _, start, end = likely_spans_of(file.path, body)[0]
        return doc_summary(body[start:end].lstrip("rRuU").strip("'\""))
    end = start = file.first_line(symbol) - 1
    while start > 0 and _COMMENT_LINE.match(lines[start - 1]):
        start -= 1
    comment = "\n".join(line.strip().lstrip("#") for line in lines[start:end])
    return comment_summary(re.sub(r"</?summary>", "", comment))
