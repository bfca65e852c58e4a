"""C#: types and their members, `using` lines, and the names by which a file uses other types.

An import's `form` is "namespace", "static" or "alias", with "global " in front where it holds for a whole project.
`settings` has `namespaces`, by type, where a file has several, and `extensions`, the names of its extension methods.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import MAX_NESTING, Declaration, Source, Token, position_of, text_at, walk
from snapshot.languages.csharp_members import TYPE_KINDS, Member, members, source_of
from snapshot.languages.csharp_spans import spans, with_holes
from snapshot.languages.doc_comments import comment_above
from snapshot.languages.lexer import LineIndex, blank, end_of_last
from snapshot.languages.references import references
from snapshot.languages.summary import comment_summary
from snapshot.patterns import lazy

_USING = lazy(
    r"(?m)(?:^|(?<=[;{]))[ \t]*+(global )?using ++(static ++)?(?:(\w++) *+= *+)?(?:global::)?([\w.]++)"
    r"(?:<[^;\n]{0,200}+)?;"
)
_USING_LINE = lazy(r"using [\w. =:]{1,200}+(?:<[^;\n]{0,200}+)?;")
_NAMESPACE_LINE = lazy(r"\b(?:namespace|using) ++(?:static ++)?[\w.]++(?=\s*+[;{])")
_TYPE_ARGUMENTS = r"<(?:[\w,.?\[\] ]++|<(?:[\w,.?\[\] ]++|<[\w,.?\[\] ]*+>)*+>)++>"
_NAME = lazy(
    r"(\.\s*+|\bnew\s++)?(?<!\w)((?:[A-Z]|(?<=::)[a-z])\w*+(?:\.[A-Z]\w*+)*+)"
    rf"(?=\s*+((?:{_TYPE_ARGUMENTS})?\(|=(?![=>])|\S|))"
)
_ATTRIBUTES = lazy(r"(?m)(?:^|[(,\]])[ \t]*+\[(?:\w++ ?:)?((?:[^\[\]()]++|\((?:[^()]++|\([^()]*+\))*+\))*+)(?=\])")
_ATTRIBUTE = lazy(r"([A-Z][\w.]*+)\s*+(?:\((?:[^()]++|\([^()]*+\))*+\))?")
_EXTENSION = lazy(r"\b(\w++)(?:<[\w, ]*+>)?\(\s*+this \w")
# A call is taken for an extension method only if its name has two words and the standard library has none like it.
_STANDARD_METHODS = (
    r"To(?:String|List|Array|Dictionary)|Get(?:Type|Value|Enumerator|HashCode)|Try(?:GetValue|Add|Parse)|AddRange"
    r"|ContainsKey|(?:First|Last|Single)OrDefault|ForEach|IndexOf|(?:Starts|Ends)With"
)
_TELLING_METHOD = lazy(rf"(?!(?:{_STANDARD_METHODS})$).\w*[A-Z]")
_SUMMARY = lazy(r"(?s)<summary>(.*?)</summary>")
_XML_TAG = lazy(r"""<\w++ \w++="(?:\w:)?([^"]*+)" ?/>|</?\w[^<>]*+>""")


def read(text: str) -> FileFacts:
    source = source_of(text)
    top = list(_in_namespaces(source, source.tokens(), "", 0))
    homes = {each.name.text: namespace for namespace, each in top if each.kind in TYPE_KINDS}
    package = next(iter(homes.values()), "")
    values: set[str] = set()
    symbols = walk(source, lambda source, tokens, owner: _declarations(tokens, owner, values))
    settings: dict[str, Any] = {"namespaces": homes} if len(set(homes.values())) > 1 else {}
    if "this " in source.code and (extensions := sorted(set(_EXTENSION.findall(source.code)))):
        settings["extensions"] = extensions
    own = {symbol.name.rpartition(".")[2] for symbol in symbols if symbol.kind in TYPE_KINDS}
    code = with_holes(text, source.code, source.spans)
    used = (name for name in _used_names(code, values) if name.partition(".")[0] not in own)
    first = next((each for _, each in top if each.kind in TYPE_KINDS), None)
    main = next(((each.start, each.end or each.start) for each in symbols if each.name.endswith(".Main")), None)
    return FileFacts(
        summary=_summary(source, first.tokens[0]) if first else "",
        imports=(*_usings(source.code), *references(package, used, source.line_at(first.name.start) if first else 1)),
        symbols=symbols,
        package=package,
        startup=main or _top_level_statements(source, [each for namespace, each in top if not namespace]),
        settings=settings,
    )


def _read_usings(text: str) -> Iterator[Import]:
    head = text[: end_of_last(_USING_LINE, text)]
    return _usings(blank(head, spans(head)))


def _usings(code: str) -> Iterator[Import]:
    """All are deferred, since C# loads no file and its types may name one another freely."""
    code = code[: end_of_last(_USING_LINE, code)]
    lines = LineIndex(code)
    for found in _USING.finditer(code):
        is_global, is_static, alias, name = found.groups("")
        form = is_global + ("alias" if alias else "static" if is_static else "namespace")
        yield Import(name, (alias,) if alias else (), lines.line_at(found.start(4)), form, deferred=True)


def _in_namespaces(source: Source, tokens: list[Token], namespace: str, depth: int) -> Iterator[tuple[str, Member]]:
    for member in members(tokens):
        if member.kind != "namespace":
            yield namespace, member
            continue
        name = "".join(token.text for token in member.rest[: position_of(member.rest, "{", ";")])
        inner = f"{namespace}.{member.name.text}{name}".lstrip(".")
        if member.tokens[-1].text != "{" or member.tokens[-1].is_unclosed:
            namespace = inner
        elif depth < MAX_NESTING:
            yield from _in_namespaces(source, source.inside(member.tokens[-1]), inner, depth + 1)


def _declarations(tokens: list[Token], owner: Declaration | None, values: set[str]) -> Iterator[Declaration]:
    """Adds the names of fields, properties and enum members to `values`."""
    if owner and owner.kind == "enum":
        values.update(token.text for token in tokens if token.is_word)
        return
    for kind, name, modifiers, _, _, statement in members(tokens, owner.name if owner else ""):
        first, last = statement[0], statement[-1]
        if kind in ("field", "property"):
            values.add(name.text)
        if kind == "field" and text_at(statement, position_of(statement, "=") + 1) == ">":
            kind = "property"
        if kind in ("namespace", "extension"):
            yield Declaration("", "", first, name, last, has_members=True)
        elif kind in TYPE_KINDS:
            yield Declaration(name.text, kind, first, name, last, has_members=True)
        elif kind not in ("field", "statement") and (owner or modifiers or (kind == "method" and last.text == "{")):
            yield Declaration(name.text, kind, first, name, last)


def _used_names(code: str, values: set[str]) -> set[str]:
    """Those that may be types, with and without what follows their first dot, and ".Name" for a called member."""
    names: set[str] = set()
    for head, name, after in set(_NAME.findall(_NAMESPACE_LINE.sub("", code))):
        is_new = head.startswith("new")
        if after.endswith("(") and not is_new:
            name, dot, method = name.rpartition(".")
            if (dot or head) and _TELLING_METHOD.match(method):
                names.add(f".{method}")
            after = "."
        first = name.partition(".")[0]
        is_type = is_new or (first == name and (after.isalpha() or after in ("_", ">", "<", "?", "[")))
        if name and not head.startswith(".") and (is_type or (first not in values and (after != "=" or first != name))):
            names.update((first, name))
    for section in _ATTRIBUTES.findall(code):
        names.update(name.removesuffix("Attribute") + "Attribute" for name in _ATTRIBUTE.findall(section))
    return names


def _top_level_statements(source: Source, top: Sequence[Member]) -> tuple[int, int] | None:
    run = [
        each.tokens
        for each in top
        if each.kind == "statement"
        and each.tokens[-1].text == ";"
        and each.tokens[0].text not in ("using", "global", "extern")
    ]
    return (source.line_at(run[0][0].start), source.line_at(run[-1][-1].start)) if run else None


def _summary(source: Source, declaration: Token) -> str:
    for _, start, end in comment_above(source, declaration.start):
        if found := _SUMMARY.search(source.text, start, end):
            return comment_summary(_XML_TAG.sub(lambda tag: tag[1] or "", found[1]))
    return ""


CSHARP = Language(
    "csharp",
    spans,
    read,
    imports=ImportSyntax(lazy(r"\n\ufeff?[ \t]*+(?:global )?using (?!var |\()"), _read_usings),
    has_implicit_this=True,
)
