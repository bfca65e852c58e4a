"""What Java and Kotlin share: `package` and `import` lines, and names used without an import.

An import's `form` is "" for a named one, "wildcard" for `p.*`, and "package" for the file's own package. The last
two carry in `names` the names that the file uses, so that they reach only the files that declare those.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax
from snapshot.languages.braces import Grammar, Source, Token, main_function, walk
from snapshot.languages.doc_comments import comment_above, comments_before, summary_of
from snapshot.patterns import lazy

# Kotlin may put a segment in backticks, which the scanner has turned into a blank string.
_HEADER_LINE = re.compile(
    r'(?:^|(?<=;))[ \t]*(package|import)[ \t]+(?:static[ \t]+)?((?:[\w$.*]|" {1,40}")+)(?:[ \t]+as[ \t]+(\w+))?',
    re.MULTILINE,
)
_MAX_WILDCARDS = 64  # each carries the list of used names


def read_file(source: Source, top: list[Token], grammar: Grammar, used: Iterable[str]) -> FileFacts:
    """`top` holds the tokens outside any brace, and `used` the names that the code uses."""
    symbols = walk(source, grammar)
    package, imports = _read_header(source, used, symbols)
    return FileFacts(
        summary=_file_summary(source, top, next((found.first for found in grammar(source, top, None)), None)),
        imports=imports,
        symbols=symbols,
        package=package,
        startup=main_function(symbols, in_class=True),
    )


def import_syntax(read: Callable[[str], FileFacts]) -> ImportSyntax:
    """The whole file is read, because what `p.*` imports depends on the names that it uses and declares."""
    return ImportSyntax(lazy(r"[\n;][ \t]*+import\b"), lambda text: read(text).imports)


def _read_header(source: Source, used: Iterable[str], symbols: Sequence[Symbol]) -> tuple[str, tuple[Import, ...]]:
    """The package, and the imports given the names that the code uses."""
    package, package_line = "", 1
    named: list[Import] = []
    wildcards: list[Import] = []
    bound = {symbol.name.rpartition(".")[2] for symbol in symbols if symbol.kind not in ("method", "constructor")}
    for match in _HEADER_LINE.finditer(source.code):
        path, line = source.text[match.start(2) : match.end(2)].replace("`", ""), source.line_at(match.start(1))
        if match[1] == "package":
            package, package_line = path, line
        elif path.endswith(".*"):
            wildcards.append(Import(path[:-2], line=line, form="wildcard"))
        else:
            named.append(Import(path, line=line))
            bound.add(match[3] or path.rpartition(".")[2])
    free = tuple(sorted(set(used) - bound))
    imports = named + [wildcard._replace(names=free) for wildcard in wildcards[:_MAX_WILDCARDS]]
    imports.sort(key=lambda imported: imported.line)
    # A fragment of a patch has no package line, and mentioning a neighbour in it is not a new import.
    if free and (package or any(symbol.kind == "class" for symbol in symbols)):
        imports.append(Import(package, free, package_line, "package"))
    return package, tuple(imports)


def _file_summary(source: Source, top: Sequence[Token], first_declaration: Token | None) -> str:
    """From the doc comment of the first declaration, or else from the comments above the package line."""
    above = comment_above(source, first_declaration.start) if first_declaration else []
    header = comments_before(source, top[0].start) if top else []
    return summary_of(source, [span for span in above if source.text.startswith("/**", span.start)] + header)
