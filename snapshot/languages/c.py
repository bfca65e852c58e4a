"""C and C++: functions, prototypes, classes and type names, read without expanding macros.

One grammar serves both, since a header's suffix does not say which it is. Namespaces, like Java's packages, are left
out of names. A word in capitals next to a function's name is taken for a macro.
"""

from collections.abc import Iterator
from functools import partial

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import (
    MAX_PREAMBLE_LINES,
    Declaration,
    Source,
    Token,
    calls,
    main_function,
    position_of,
    statements,
    text_at,
    walk,
    without_generics,
)
from snapshot.languages.c_preprocessor import Preprocessor
from snapshot.languages.doc_comments import comments_before, summary_of
from snapshot.languages.lexer import blank, end_of_last, spans_matching
from snapshot.patterns import lazy

spans = spans_matching(
    comment=r"//(?:\\\r?\n|[^\r\n])*|/\*.*?(?:\*/|\Z)",
    string=(
        r'"(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))(?P<fence>[^\s()\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
        r'|"(?:[^"\\\n]|\\\r\n|\\.)*"?'
        # After a digit, a quote is a separator: 1'000.
        r"|'(?:(?<![0-9a-fA-F]')|(?<=u8')|(?<=case'))(?:[^'\\\n]|\\.){1,12}'"
        r"|<(?<=include <)[^<>\n]{1,500}>"
    ),
)
_INCLUDE_LINE = lazy(r"#[ \t]*+(?:include|import).*+")
_TYPE_KEYWORDS = ("struct", "class", "union", "enum")
_ACCESS = frozenset(("public", "private", "protected", "signals", "slots", "Q_SIGNALS", "Q_SLOTS"))
_NOT_NAMES = frozenset(
    """if for while switch catch return sizeof alignas alignof _Alignas decltype typeof __typeof__ noexcept throw
    requires explicit static_assert _Static_assert __attribute__ __attribute __declspec asm __asm __asm__ _Pragma
    void int char long short unsigned float double bool const""".split()  # noqa: SIM905
)
_NOT_DECLARATIONS = frozenset(("return", "else", "do", "case", "goto", "throw", "delete", "new", "friend", "using"))
_AFTER_INNER_BRACE = (",", ">", "{", "::")  # as in `A() : b{1}, c{2} {`


def read(text: str) -> FileFacts:
    found = list(spans(text))
    preprocessor = Preprocessor(text, found)
    source = Source(text, found, partial(blank, spans=preprocessor.hidden()))
    symbols = sorted([*walk(source, _declarations), *preprocessor.macros()], key=lambda symbol: symbol.start)
    return FileFacts(
        summary=_summary(source, preprocessor.header_end()),
        imports=tuple(preprocessor.includes()),
        symbols=tuple(symbols),
        startup=main_function(symbols),
    )


def _summary(source: Source, header_end: int) -> str:
    code_start = len(source.code) - len(source.code.lstrip())
    return summary_of(source, comments_before(source, min(header_end, code_start)))


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    parts = list(statements(tokens, _AFTER_INNER_BRACE))
    old_style: Declaration | None = None  # `int f(a) int a; { ... }`, whose body comes statements later
    for statement, following in zip(parts, [*parts[1:], []], strict=False):
        statement = _past_labels(source, statement)
        head = _with_bare_name(source, without_generics(_with_whole_operators(source, statement)))
        if not head:
            continue
        first, last = statement[0], statement[-1]
        if len(head) == 1 and last.text == "{" and old_style:
            yield old_style._replace(kind="function", last=last)
        elif last.text == "{" and (position_of(head, "namespace") < len(head) or _is_linkage_block(head)):
            yield Declaration("", "", first, first, last, has_members=True)
        elif last.text == "{" and (found := _type(first, head)):
            yield from _with_typedef(source, found, head, following)
        elif position_of(head, "typedef") < len(head):
            yield from (Declaration(name.text, "type", first, name, last) for name in _typedef_names(source, head))
        elif head[0].text in ("using", "template") and (alias := _alias(first, head)):
            yield alias
        elif found := _function(source, first, head, owner):
            if found.kind == "prototype" and _declares_parameters_after(source, head, found.named_at):
                old_style = found
            else:
                yield found
        if last.text == "{":
            old_style = None


def _past_labels(source: Source, statement: list[Token]) -> list[Token]:
    """Leave out `public:`, and macros that stand on a line of their own, with no semicolon, before a blank line."""
    begin, in_macros = 0, True
    for at, token in enumerate(statement[:-1]):
        if token.text == ":" and text_at(statement, at - 1) in _ACCESS:
            begin, in_macros = at + 1, True
            continue
        in_macros = in_macros and (token.text == "(" or token.text.isupper())
        if in_macros and source.code.count("\n", token.end, statement[at + 1].start) > 1:
            begin = at + 1
    return statement[begin:]


def _with_whole_operators(source: Source, statement: list[Token]) -> Iterator[Token]:
    """`operator` and what follows it, up to its parameters, as one word."""
    at = 0
    while at < len(statement):
        token, at = statement[at], at + 1
        if token.text == "operator" and (size := position_of(statement[at + 1 : at + 16], "(") + 1) < 16:
            end = statement[min(at + size, len(statement)) - 1].end
            token, at = Token(" ".join(source.code[token.start : end].split()), token.start, end), at + size
        yield token


def _with_bare_name(source: Source, head: list[Token]) -> list[Token]:
    """Unwrap a function's name from parentheses: `int (max)(...)`, or `void (*handler(int))(int)`."""
    at = position_of(head, "(")
    before = text_at(head, at - 1)
    if text_at(head, at + 1) != "(" or before.isupper() or before.startswith(("operator", "__")):
        return head
    inner = source.inside(head[at])
    if calls(inner):
        return [*head[:at], *inner, *head[at + 2 :]]
    return [*head[:at], *inner, *head[at + 1 :]] if len(inner) == 1 else head


def _is_linkage_block(head: list[Token]) -> bool:
    return len(head) > 2 and head[-3].text == "extern" and head[-2].is_string


def _is_macro(word: str) -> bool:
    return word.isupper() or word.startswith("__")


def _qualified(head: list[Token], at: int) -> tuple[str, int]:
    """The dotted name that ends at `at`, and where it begins."""
    parts = [head[at].text]
    if text_at(head, at - 1) == "~":
        parts[0], at = f"~{parts[0]}", at - 1
    while at > 1 and head[at - 1].text == "::" and head[at - 2].is_word and head[at - 2].text not in _NOT_NAMES:
        at -= 2
        parts.append(head[at].text)
    return ".".join(reversed(parts)), at


def _type(first: Token, head: list[Token]) -> Declaration | None:
    """`struct Name {`, but not a function that returns a struct, nor a variable of one."""
    at = position_of(head, *_TYPE_KEYWORDS)
    if at == len(head) or any(token.text == "->" for token in head[:at]):
        return None
    rest = head[at + 1 : -1]
    rest = rest[: position_of(rest, ":")]
    has_parameters = any(not _is_macro(rest[n].text) and rest[n].text not in _NOT_NAMES for n in calls(rest))
    if has_parameters or (len(rest) > 2 and rest[-1].text == "(") or position_of(rest, "=", "*", "&") < len(rest):
        return None
    words = [
        n
        for n, token in enumerate(rest)
        if token.is_word and token.text not in ("final", "class", "struct") and text_at(rest, n + 1) != "("
    ]
    kind = head[at].text
    if not words:
        return Declaration("", "", first, head[at], head[-1], has_members=kind != "enum")
    return Declaration(_qualified(rest, words[-1])[0], kind, first, rest[words[-1]], head[-1], kind != "enum")


def _with_typedef(source: Source, body: Declaration, head: list[Token], after: list[Token]) -> Iterator[Declaration]:
    """A type with a body, and the names that `typedef` gives it after the closing brace."""
    names = _typedef_names(source, after) if position_of(head, "typedef") < len(head) else []
    if names and not body.name:
        body = body._replace(name=names[0].text, kind=body.named_at.text)
    yield body
    start, end = source.line_at(body.first.start), source.line_at(body.last.end - 1)
    for name in names:
        # A short body shows its name as well; after a long one the name needs a place of its own.
        if name.text != body.name or source.line_at(name.start) > min(end, start + MAX_PREAMBLE_LINES):
            yield Declaration(name.text, "type", name, name, after[-1])


def _typedef_names(source: Source, head: list[Token]) -> list[Token]:
    """The name in each comma-separated declarator: the last word, or the one in `(*name)(...)`."""
    names: list[Token] = []
    name: Token | None = None
    is_final = False
    for at, token in enumerate(head):
        if token.text in (",", ";"):
            names += [name] if name else []
            name, is_final = None, False
        elif is_final:
            continue
        elif token.text == "(" and text_at(head, at + 1) in ("(", "["):
            name, is_final = next((word for word in reversed(source.inside(token)) if word.is_word), name), True
        elif token.is_word and not token.text.startswith("__attribute"):
            name = token
    return names


def _alias(first: Token, head: list[Token]) -> Declaration | None:
    at = position_of(head, "using")
    return (
        Declaration(head[at + 1].text, "type", first, head[at + 1], head[-1]) if text_at(head, at + 2) == "=" else None
    )


def _function(source: Source, first: Token, head: list[Token], owner: Declaration | None) -> Declaration | None:
    signature = head[: position_of(head, ":", "->", "=")]
    is_defaulted = [token.text for token in head[-3:-1]] == ["=", "default"]
    has_body = is_defaulted or (head[-1].text == "{" and text_at(head, len(signature)) != "=")
    candidates = [at for at in calls(signature) if head[at].text not in _NOT_NAMES]
    if not candidates or (not has_body and any(token.text in _NOT_DECLARATIONS for token in signature)):
        return None
    typed = [at for at in candidates if at and head[at - 1].text not in ("(", "const", "override", "noexcept")]
    at = max(candidates, key=lambda at: (not head[at].text.isupper(), at in typed[:1], at))
    name, begin = _qualified(head, at)
    is_constructor = owner is not None and name.lstrip("~") == owner.name.rpartition(".")[2]
    if has_body:
        if name.isupper() and not is_constructor and (at not in typed or text_at(head, at + 2) == "("):
            name = _defined_by_macro(source, name, head[at + 1])
        return Declaration(name, "method" if owner or begin < at else "function", first, head[at], head[-1])
    has_type = begin > 0 and (head[begin - 1].is_word or head[begin - 1].text in ("*", "&"))
    if (has_type or is_constructor) and not name.isupper() and _are_parameters(source, head, at + 1):
        return Declaration(name, "prototype", first, head[at], head[-1])
    return None


def _defined_by_macro(source: Source, macro: str, arguments: Token) -> str:
    """A file holds many a `TEST(Suite, Case) {`, so the arguments qualify the macro's name: `Suite.Case.TEST`."""
    return ".".join([*[token.text for token in source.inside(arguments) if token.is_word][:2], macro])


def _are_parameters(source: Source, head: list[Token], at: int) -> bool:
    """False for a pointer to a function, `int (*f)(void)`, and for a constructed variable, `Lock guard(1)`."""
    opening = source.code[head[at].start + 1 : head[at].end].lstrip()[:1]
    return text_at(head, at + 1) != "(" and not opening.isdigit() and opening not in ('"', "*", "&")


def _declares_parameters_after(source: Source, head: list[Token], name: Token) -> bool:
    at = head.index(name) + 1
    names = {token.text for token in source.inside(head[at]) if token.is_word}
    return any(token.text in names and token.text != "const" for token in head[at + 2 :])


def _read_includes(text: str) -> Iterator[Import]:
    text = text[: end_of_last(_INCLUDE_LINE, text)]
    return Preprocessor(text, list(spans(text))).includes()


_INCLUDES = ImportSyntax(_INCLUDE_LINE, _read_includes)
C = Language("c", spans, read, imports=_INCLUDES, has_implicit_this=True)
CPP = Language(
    "cpp",
    spans,
    read,
    imports=_INCLUDES,
    has_implicit_this=True,
)
