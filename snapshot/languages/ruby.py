"""Ruby: classes, modules, methods and constants, what a file requires, and the constants that it names.

An import's `form` is "require", "relative", or `CONSTANT` followed by the classes and modules around the name, the
innermost first. A constant is deferred, since Ruby looks it up only when its line runs. `settings["parents"]` has the
superclass of each class, as it is written.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.lexer import LineIndex, blank
from snapshot.languages.ruby_blocks import Block, blocks_of, statement_end
from snapshot.languages.ruby_spans import spans
from snapshot.languages.summary import comment_summary
from snapshot.patterns import lazy

CONSTANT = "constant"

_REQUIRE = lazy(
    r"(?P<verb>require_relative|require_dependency|require|load|autoload)\b[ \t(]*+(?::\w++,\s*+)?"
    r"(?P<beside>File\.(?:expand_path|join)\((?:(?:__dir__|File\.dirname\(__FILE__\)), *+)?"
    r"""|(?:__dir__|File\.dirname\(__FILE__\)) *+\+ *+)?["'](?P<folder>#\{__dir__\})?(?P<path>[\w./-]++)["']"""
    r"(?P<from>, *+__(?:FILE|dir)__)?(?!, *+[\"']| *+\+)"
)
_CONSTANT = lazy(r"(?<![\w.@$:])((?:::)?[A-Z]\w*+(?:::[A-Z]\w*+)*+)(?![(?!]|:(?!:))([ \t]*+(?:\|\|)?=(?![=~>]))?")
_PARENT = lazy(r" *+< *+((?:::)?[A-Z][\w:]*+)")
_STARTUP = lazy(r" ++(?:__FILE__ == \$(?:0|PROGRAM_NAME)|\$(?:0|PROGRAM_NAME) == __FILE__)")
_DIRECTIVE = (
    r"^#\s*(?:-\*-|(?:frozen_string_literal|(?:en)?coding|typed|warn_indent|shareable_constant_value|rubocop):|:\w+:)"
)
_NOT_PROSE = lazy(rf"{_DIRECTIVE}|^#!|^# == Schema")
_GEM_FIELD = lazy(
    r"""^[^#\n]*?(?:\.(name|summary) *+= *+|Specification\.new[ (]++)(?:["']|%q[{(])([^"'})#\n]++)""", re.MULTILINE
)
_DEEPEST = 12  # of classes and modules within one another


class RubyFile:
    """A file's code with its comments and literals blank, and its blocks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = spans(text)
        self.code = blank(text, self.spans)
        self.blocks = blocks_of(self.code)
        self.line_at = LineIndex(text).line_at
        self._places: dict[int, tuple[tuple[str, ...], bool]] = {}
        changes: list[tuple[int, Block | None]] = []
        for block in self.blocks:
            nesting, in_method = self._inside(block.parent)
            if block.name and block.keyword != "def" and len(nesting) < _DEEPEST:
                nesting = (_qualified(block.name, nesting), *nesting)
            self._places[block.start] = nesting, in_method or block.keyword == "def"
            if block.keyword in ("class", "module", "def"):
                changes += [(block.start, block.parent), (block.body, block)]
                changes += [(block.end, block.parent)] if block.end else []
        self._changes = sorted(changes, key=lambda change: change[0])

    def place(self, offset: int) -> tuple[tuple[str, ...], bool]:
        """The whole names of the classes and modules around it, the innermost first, and whether it is in a method."""
        at = bisect_right(self._changes, offset, key=lambda change: change[0])
        return self._inside(self._changes[at - 1][1] if at else None)

    def _inside(self, block: Block | None) -> tuple[tuple[str, ...], bool]:
        return self._places[block.start] if block else ((), False)


def read(text: str) -> FileFacts:
    file = RubyFile(text)
    constants = list(_CONSTANT.finditer(file.code))
    main = next((block for block in file.blocks if block.keyword == "if" and _STARTUP.match(text, block.body)), None)
    parents = _parents(file)
    return FileFacts(
        settings={"parents": parents} if parents else {},
        summary=_summary(file),
        imports=(*_requires(file), *_references(file, constants)),
        symbols=tuple(sorted((*_definitions(file), *_assigned(file, constants)), key=lambda symbol: symbol.start)),
        startup=(file.line_at(main.start), file.line_at(main.end)) if main and main.end else None,
    )


def read_gemspec(text: str) -> FileFacts:
    fields = {field or "name": value for field, value in _GEM_FIELD.findall(text)}
    return FileFacts(
        summary=comment_summary(fields.get("summary", "")),
        package=fields.get("name", ""),
    )


def _qualified(name: str, nesting: tuple[str, ...]) -> str:
    """In `module Shop`, `class Shop::Cart` is not `Shop::Shop::Cart`."""
    if not nesting or name.startswith(("::", nesting[-1].partition("::")[0] + "::")):
        return name.removeprefix("::")
    return f"{nesting[0]}::{name}"


def _definitions(file: RubyFile) -> Iterator[Symbol]:
    for block in file.blocks:
        nesting, in_method = file.place(block.start)
        if not block.name or in_method:
            continue
        kind = block.keyword if block.keyword != "def" else "method" if nesting else "function"
        end = file.line_at(block.end - 1) if block.end else None
        yield Symbol(_qualified(block.name, nesting).replace("::", "."), kind, file.line_at(block.start), end)


def _parents(file: RubyFile) -> dict[str, str]:
    return {
        _qualified(block.name, file.place(block.start)[0]): found[1]
        for block in file.blocks
        if block.keyword == "class" and block.name and (found := _PARENT.match(file.code, block.body))
    }


def _assigned(file: RubyFile, constants: list[re.Match[str]]) -> Iterator[Symbol]:
    for match in constants:
        if match[2] and not (place := file.place(match.start()))[1]:
            lines = file.line_at(match.start()), file.line_at(statement_end(file.code, match.start()))
            yield Symbol(_qualified(match[1], place[0]).replace("::", "."), "constant", *lines)


def _requires(file: RubyFile) -> Iterator[Import]:
    for match in _REQUIRE.finditer(file.text):
        start, path = match.start(), match["path"]
        before = file.code[start - 1 : start]
        if file.code[start] == " " or before.isalnum() or before in ("_", ".", ":"):
            continue
        is_beside = bool(match["folder"] or match["from"] or "__" in (match["beside"] or ""))
        if is_beside:
            path = ("../" if "FILE" in (match["from"] or "") else "") + path.lstrip("/")
        form = "relative" if is_beside or match["verb"] == "require_relative" else "require"
        if match["verb"] != "load" or path.endswith((".rb", ".rake")):
            yield Import(path, (), file.line_at(start), form, match["verb"] == "autoload" or file.place(start)[1])


def _references(file: RubyFile, constants: list[re.Match[str]]) -> Iterator[Import]:
    """The first mention of each constant in each class or module."""
    seen = set()
    heads = {block.body: block for block in file.blocks if block.keyword in ("class", "module")}
    for match in constants:
        if match[2] or match.end() in heads:
            continue
        lead = file.code[max(match.start() - 8, 0) : match.start()].rstrip()
        parent_of = heads.get(match.start() - 3) if lead.endswith("<") else None  # looked up outside its subclass
        nesting = file.place(parent_of.start if parent_of else match.start())[0]
        if (match[1], nesting) not in seen:
            seen.add((match[1], nesting))
            form = " ".join((CONSTANT, *nesting))
            yield Import(match[1], (match[1].rpartition(":")[2],), file.line_at(match.start()), form, deferred=True)


def _summary(file: RubyFile) -> str:
    """From the comment above the first class, or else above the modules around it, the innermost first."""
    heads: list[Block] = []
    for block in file.blocks:
        if block.keyword not in ("class", "module") or block.parent is not (heads[-1] if heads else None):
            break
        heads.append(block)
        if block.keyword == "class":
            break
    lines = file.text.split("\n") if heads else []
    for block in reversed(heads):
        first = last = file.line_at(block.start) - 1
        while first and lines[first - 1].lstrip().startswith("#"):
            first -= 1
        comment = [line.strip() for line in lines[first:last]]
        summary = comment_summary("\n".join(line.lstrip("#") for line in comment if not _NOT_PROSE.match(line)))
        if " " in summary and not summary.startswith("Table name:"):
            return summary
    return ""


RUBY = Language(
    "ruby",
    spans,
    read,
    imports=ImportSyntax(lazy(r"require|load\b"), lambda text: _requires(RubyFile(text))),
    definition=lazy(
        r"(?:class|module) (?:\w*+::)*+(?P<type>[A-Z]\w*+)"
        r"|(?:(?:private|protected|public)\w*+ )?def (?:self\.)?(?P<function>\w++(?:[?!]|=(?=\())?)"
    ),
    multiline_marks=(("=begin", "=end"),),
    directive=_DIRECTIVE,
    heads_its_folder=True,
    has_implicit_this=True,
    has_scripts=True,
)
