"""Names in Ruby: constants by their lexical scope, and methods through superclasses and included modules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from graph.imports.ruby import RubyResolver
from graph.uses.base import LanguageNames, Source
from graph.uses.model import Binding, Definition, Local, Module
from snapshot.languages.ruby import CONSTANT, RubyFile
from snapshot.languages.ruby_blocks import Block, blocks_of
from snapshot.patterns import lazy

_PARENT = lazy(r"\A *+< *+(?:::)?([\w:]++)")
_MIXIN = lazy(r"(?m)^[ \t]*+(?:include|extend|prepend) ++([A-Z][\w:]*+(?:,\s*+[A-Z][\w:]*+)*+)")
_ASSIGNED = lazy(r"(?<![\w.:@$])(@?[a-z_]\w*+) *+(?:\|\|)?=(?![=~>]) *+(?:(?:::)?([A-Z][\w:]*+)\.(\w++))?")
_MAKES_ONE = ("new", "create", "find", "find_by", "first", "last", "instance")
_PARAMETERS = lazy(r"\([^)]*+|[^\n;=]*+")
_BLOCK_PARAMETERS = lazy(r"(?:\bdo|\{) *+\|([^|\n]*+)\|")
_PARAMETER = lazy(r"(?:^|[,(])\s*+[*&]*+(\w++)")
# A symbol names a method only in calls such as these.
_TAKES_METHODS = lazy(
    r"[ \t]*+(?:\w*?(?:before|after|around)_\w++|validate|helper_method|alias\w*+|private|protected|module_function)\b"
)
_KEY_END = lazy(r":(?!:)| *+=>")
_ROOTED = lazy(r"(?<![\w)\]])::")


class RubyNames(LanguageNames):
    separator = r"&?\.|::"
    word = r"@{0,2}[^\W\d]\w*+(?:[?!](?!=))?"
    own_object = ("self",)
    parent_object = ()
    calls_need_brackets = False
    import_statement = lazy(r"(?m)^[ \t]*+require\w*+ [^\n;]*+")

    def code(self, path: str, text: str) -> str:
        return _ROOTED.sub("  ", super().code(path, text))

    def bindings(self, source: Source) -> Iterator[Binding]:
        """The first part of each constant, for the class or module in which it is written."""
        resolver = self.resolver.for_file(source.path)
        if not isinstance(resolver, RubyResolver):
            return
        file = RubyFile(source.text)
        scopes: dict[tuple[str, ...], list[tuple[int, int]]] = {(): [(0, len(source.text))]}
        for block in file.blocks:
            if block.name and block.keyword != "def":
                scopes.setdefault(file.place(block.body)[0], []).append((block.body, block.end or len(source.text)))
        for imported in source.facts.imports:
            form, *nesting = imported.form.split()
            name = imported.module.removeprefix("::").partition("::")[0]
            written = "::" * imported.module.startswith("::") + name
            if form == CONSTANT and (found := resolver.constant(source.path, written, nesting)):
                for scope in (*scopes.get(tuple(nesting), ()), None):
                    yield Binding(name, Module(found[:1]), found[1:], imported.module, scope=scope)

    def locals(self, source: Source) -> Iterator[Local]:
        """Each holds to the end of its method or test, and an instance variable throughout the file."""
        code = source.code
        for method in _local_scopes(blocks_of(code)):
            end = method.end or method.body
            lists = [(match.start(1), match[1]) for match in _BLOCK_PARAMETERS.finditer(code, method.start, end)]
            if method.keyword == "def" and (own := _PARAMETERS.match(code, method.body)):
                lists.append((method.body, own[0]))
            for start, listed in lists:
                yield from (Local(one[1], start, end, at=start + one.start(1)) for one in _PARAMETER.finditer(listed))
            for match in _ASSIGNED.finditer(code, method.body, end):
                made = match[2] if match[3] in _MAKES_ONE else ""
                scope = (0, len(code)) if match[1][0] == "@" else (method.body, end)
                yield Local(match[1], *scope, made, match.start())

    def bases(self, header: str) -> list[str]:
        mixins = (name.strip() for line in reversed(_MIXIN.findall(header)) for name in line.split(","))
        return [*mixins, *_PARENT.findall(header)]

    def is_label(self, code: str, start: int, end: int) -> bool:
        if code[start - 1 : start] != ":":
            return code.startswith(":", end)
        return bool(_KEY_END.match(code, end)) or not _TAKES_METHODS.match(code, code.rfind("\n", 0, start) + 1)

    def is_same(self, found: Definition, sought: Definition) -> bool:
        """A class or module is one thing, however many files open it."""
        return found.name == sought.name and (found.path == sought.path or found.kind in ("class", "module"))


def _local_scopes(blocks: list[Block]) -> list[Block]:
    """Methods, and the blocks outside them that hold no method, as a test does."""
    methods = [block for block in blocks if block.keyword == "def" and block.end]
    starts = [method.start for method in methods]
    ends = sorted(method.end or 0 for method in methods)

    def overlaps_a_method(block: Block) -> bool:
        return bisect_left(starts, block.end or 0) > bisect_right(ends, block.start)

    return methods + [block for block in blocks if block.keyword == "do" and block.end and not overlaps_a_method(block)]
