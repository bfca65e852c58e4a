"""The declarations of JavaScript and TypeScript. A function's body is opened only if it wraps a module."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, takewhile

from snapshot.facts import Symbol
from snapshot.languages.javascript_statements import MODIFIERS, Token, is_body, statements_of
from snapshot.languages.lexer import LineIndex

_DEEPEST = 12  # levels of namespaces, wrappers and objects that are opened
_TYPES = ("interface", "enum", "type")
_NAMESPACES = ("namespace", "module", "global")
_VARIABLES = ("const", "let", "var")
_BLOCKS = ("if", "else", "try", "catch", "finally", "{")
_WRAPPERS = ("(", "!", "void", "define")  # how a function that runs at once, or an AMD module, begins
_OMITTED_OWNERS = ("module", "exports", "prototype", "this", "window", "globalThis")  # left out of assigned names


def symbols_of(code: str, lines: LineIndex) -> list[Symbol]:
    return list(_Reader(code, lines).scope(None, "", 0))


class _Reader:
    def __init__(self, code: str, lines: LineIndex) -> None:
        self._statements, self._lines = statements_of(code), lines

    def scope(self, group: Token | None, prefix: str, depth: int) -> Iterator[Symbol]:
        if depth < _DEEPEST and (group is None or group.closed):
            for tokens in _without_overloads(self._statements.inside(group)):
                yield from self._statement(tokens, prefix, depth + 1)

    def _statement(self, whole: list[Token], prefix: str, depth: int) -> Iterator[Symbol]:
        modifiers = [token.text for token in takewhile(lambda token: token.text in MODIFIERS, whole)]
        tokens = whole[len(modifiers) :]
        if _texts(tokens, 2) == ["const", "enum"]:
            tokens = tokens[1:]
        keyword, name, after = [*_texts(tokens, 3), "", "", ""][:3]
        if keyword in ("function", "class"):
            name = after if name == "*" else name
            if _is_name(name) and name not in ("extends", "implements"):
                yield from self._value(prefix + name, whole, tokens, depth)
            elif "default" in modifiers:
                yield from self._value(f"{prefix}default", whole, tokens, depth)
        elif keyword in _TYPES and _is_name(name) and after in ("=", "<", "{", "extends"):
            yield self._symbol(prefix + name, keyword, whole)
        elif keyword in _NAMESPACES and whole[-1].text == "{" and name not in (".", "=", "(", "["):
            yield from self._namespace(tokens, prefix, depth)
        elif keyword in _VARIABLES:
            yield from self._variables(tokens[1:], prefix, depth, exported="export" in modifiers)
        elif "default" in modifiers:
            yield from self._value(f"{prefix}default", whole, tokens, depth)
        elif keyword in _BLOCKS and whole[-1].text == "{":
            yield from self.scope(whole[-1], prefix, depth)
        elif keyword in _WRAPPERS:
            yield from self._wrapped(tokens, prefix, depth)
        else:
            yield from self._assignment(tokens, prefix, depth)

    def _namespace(self, tokens: list[Token], prefix: str, depth: int) -> Iterator[Symbol]:
        name = "".join(token.text for token in tokens[1:-1])
        if _is_name(name):
            yield self._symbol(prefix + name, "namespace", tokens)
            prefix = f"{prefix}{name}."
        yield from self.scope(tokens[-1], prefix, depth)

    def _variables(self, tokens: list[Token], prefix: str, depth: int, *, exported: bool) -> Iterator[Symbol]:
        for declarator in _split_at_commas(tokens):
            name = declarator[0].text
            if _is_name(name):
                found = list(self._value(prefix + name, declarator, _assigned(declarator), depth))
                yield from found or ([self._symbol(prefix + name, "variable", declarator)] if exported else [])

    def _assignment(self, tokens: list[Token], prefix: str, depth: int) -> Iterator[Symbol]:
        """`exports.a = …`, `module.exports = …` and `A.prototype.b = …`."""
        target = list(takewhile(lambda token: token.text == "." or _is_name(token.text), tokens))
        value = _assigned(tokens)
        if len(target) < 3 or target[1].text != "." or _texts(tokens[len(target) :], 1) != ["="]:
            return
        name = ".".join(token.text for token in target[::2] if token.text not in _OMITTED_OWNERS)
        if not name and _texts(value, 1) == ["{"]:
            yield from self._properties(value[0], prefix, "function", depth)
            return
        keyword, own_name = [*_texts(value, 2), "", ""][:2]
        is_named = keyword in ("function", "class") and _is_name(own_name) and own_name != "extends"
        yield from self._value(prefix + (name or (own_name if is_named else "default")), tokens, value, depth)

    def _wrapped(self, tokens: list[Token], prefix: str, depth: int) -> Iterator[Symbol]:
        for index, token in enumerate(tokens if depth < _DEEPEST else ()):
            if token.text == "(" and token.closed:
                yield from self._wrapped(self._statements.tokens(token), prefix, depth + 1)
            elif token.text == "{" and index and tokens[index - 1].text in ("(", "=>"):
                yield from self.scope(token, prefix, depth)

    def _value(self, name: str, whole: list[Token], value: list[Token], depth: int) -> Iterator[Symbol]:
        """The symbol for a name, if its value is a function, a class or an object with methods."""
        if _is_function(value):
            yield self._symbol(name, "function", whole)
        elif _texts(value, 1) == ["class"]:
            yield self._symbol(name, "class", whole)
            body = next((token for token in reversed(value) if token.text == "{"), None)
            if body and body.closed:
                members = _without_overloads(self._statements.inside(body))
                yield from filter(None, (self._member(tokens, f"{name}.", "method") for tokens in members))
        elif argument := self._unwrapped(value):
            if argument[0].text != "{":
                yield self._symbol(name, "function", whole)
            elif methods := list(self._properties(argument[0], f"{name}.", "method", depth)):
                yield from (self._symbol(name, "object", whole), *methods)

    def _unwrapped(self, value: list[Token]) -> list[Token]:
        """An object, or the object or function that a lone call wraps, as in `memo(() => …)`."""
        if _texts(value, 1) == ["{"]:
            return value
        groups = [token for token in value if token.text == "("]
        if len(groups) != 1 or not groups[0].closed or value[0].text in ("new", "await"):
            return []
        argument = self._statements.tokens(groups[0])
        # `items.map(item => …)` gives data, while `React.memo(props => …)` gives a function.
        wraps = _texts(value, 2)[1:] != ["."] or value[0].text[0].isupper()
        return argument if _texts(argument, 1) == ["{"] or (wraps and _is_function(argument)) else []

    def _properties(self, group: Token, prefix: str, kind: str, depth: int) -> Iterator[Symbol]:
        if depth >= _DEEPEST or not group.closed:
            return
        for tokens in _split_at_commas(self._statements.tokens(group)):
            if _is_name(tokens[0].text) and _texts(tokens, 3)[1:] == [":", "{"]:
                yield from self._properties(tokens[2], f"{prefix}{tokens[0].text}.", kind, depth + 1)
            elif _is_name(tokens[0].text) and _texts(tokens, 2)[1:] == [":"]:
                if _is_function(tokens[2:]):
                    yield self._symbol(prefix + tokens[0].text, kind, tokens)
            elif tokens[-1].text == "{" and (method := self._member(tokens, prefix, kind)):
                yield method

    def _member(self, tokens: list[Token], prefix: str, kind: str) -> Symbol | None:
        texts = [*(token.text for token in tokens), "", ""]
        index = 0
        while texts[index] in MODIFIERS and (texts[index + 1] in ("*", "[", '"') or _is_name(texts[index + 1])):
            index += 1
        name, after = texts[index], texts[index + 1 + (texts[index + 1] == "?")]
        is_method = _is_name(name) and (after in ("(", "<") or _is_function(_assigned(tokens)))
        return self._symbol(prefix + name, kind, tokens) if is_method else None

    def _symbol(self, name: str, kind: str, tokens: list[Token]) -> Symbol:
        end = self._lines.line_at(tokens[-1].end - 1) if tokens[-1].closed else None
        return Symbol(name, kind, self._lines.line_at(tokens[0].start), end)


def _without_overloads(statements: Iterable[list[Token]]) -> Iterator[list[Token]]:
    """Drops each signature that the next statement declares again, which leaves the one with the body."""
    for tokens, following in pairwise([*statements, []]):
        head = _signature_head(tokens)
        if not head or is_body(tokens, len(tokens) - 1) or head != _signature_head(following):
            yield tokens


def _signature_head(tokens: list[Token]) -> list[str]:
    """The words before a function's parameters; none if the statement is anything else."""
    head = list(takewhile(lambda text: _is_name(text) or text == "*", (token.text for token in tokens)))
    is_signature = _texts(tokens[len(head) :], 1) in (["("], ["<"])
    return [word for word in head if word not in ("async", "*")] if is_signature else []


def _texts(tokens: list[Token], count: int) -> list[str]:
    return [token.text for token in tokens[:count]]


def _is_name(text: str) -> bool:
    return text[:1].isalpha() or text.startswith(("_", "$", "#"))


def _outside_angles(tokens: list[Token]) -> Iterator[int]:
    """The positions of the tokens that are not within `<…>`."""
    depth = 0
    for index, token in enumerate(tokens):
        depth += token.text == "<"
        if not depth:
            yield index
        depth -= bool(depth) and token.text == ">"


def _assigned(tokens: list[Token]) -> list[Token]:
    """The value after the first `=`."""
    return next((tokens[index + 1 :] for index in _outside_angles(tokens) if tokens[index].text == "="), [])


def _is_function(value: list[Token]) -> bool:
    value = value[1:] if _texts(value, 1) == ["async"] else value
    first, second = [*(value[index].text for index in islice(_outside_angles(value), 2)), "", ""][:2]
    return first == "function" or second == "=>" or (first, second) == ("(", ":")


def _split_at_commas(tokens: list[Token]) -> Iterator[list[Token]]:
    """The declarators of `a = 1, b = 2`, or the properties of an object."""
    start = 0
    for index in _outside_angles(tokens):
        if tokens[index].text == "," and index > start:
            yield tokens[start:index]
            start = index + 1
    if tokens[start:]:
        yield tokens[start:]
