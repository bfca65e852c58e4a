"""The top level of a Go file, parsed once for all its readers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.chains import Tokens, built_string, split, string_of
from snapshot.languages import go
from snapshot.languages.braces import Source, Token, position_of, text_at
from snapshot.patterns import lazy
from snapshot.system_facts import Ref

_PACKAGE_NAME = lazy(r"(?:go-)?([\w-]+?)(?:-go|\.go)?(?:[/.]v\d+)?$")


class Field(NamedTuple):
    """A parameter, or a field of a struct."""

    name: str  # "" when it is embedded
    type: Ref
    is_list: bool = False
    tag: str = ""


class Function(NamedTuple):
    name: str  # "Type.Method" for a method
    receiver: Field | None
    parameters: list[Field]
    result: Ref  # the type of the first
    body: Token


class Struct(NamedTuple):
    name: str
    line: int
    fields: list[Field]


class GoFile:
    def __init__(self, text: str) -> None:
        self.source = Source(text, go.spans(text))
        self.modules: dict[str, str] = {}  # import paths, by the name that the file uses
        self.functions: list[Function] = []
        self.structs: list[Struct] = []
        self.variables: list[Tokens] = []  # constants too, each as `name = value`
        self.strings: dict[str, str] = {}
        for statement in self.statements(self.source.tokens()):
            if statement[0].text == "func":
                self._add_function(statement)
                continue
            grouped = text_at(statement, 1) == "("
            for spec in self.statements(self.source.inside(statement[1])) if grouped else [statement[1:]]:
                if spec:
                    self._add(statement[0].text, spec)

    def statements(self, tokens: Tokens) -> Iterator[list[Token]]:
        return go.statements(self.source, list(tokens))

    def body_text(self, function: Function) -> str:
        return self.source.text[function.body.start : function.body.end]

    def type_of(self, tokens: Tokens) -> Ref:
        words = [token.text for token in tokens if token.is_word]
        if len(words) == 2 and words[0] in self.modules:
            return f"{self.modules[words[0]]}:{words[1]}"
        return words[0] if words else ""

    def parameters(self, bracket: Token) -> list[Field]:
        found: list[Field] = []
        for part in reversed(split(self.source.inside(bracket))):  # in `a, b T` the type comes last
            shared = found[-1].type if found else ""
            found.append(Field(part[0].text, self.type_of(part[1:]) or shared))
        return found[::-1]

    def _add(self, keyword: str, spec: Tokens) -> None:
        if keyword == "import" and spec[-1].is_string:
            path = string_of(self.source, spec[-1])
            named = _PACKAGE_NAME.search(path)
            self.modules[spec[0].text if len(spec) > 1 or not named else named[1].replace("-", "")] = path
        elif keyword == "type" and text_at(spec, len(spec) - 2) == "struct":
            fields = [field for line in self.statements(self.source.inside(spec[-1])) for field in self._fields(line)]
            self.structs.append(Struct(spec[0].text, self.source.line_at(spec[0].start), fields))
        elif keyword in ("var", "const") and (value := spec[position_of(spec, "=") + 1 :]):
            self.variables.append(spec)
            if value[0].is_string or value[0].text in self.strings:
                self.strings[spec[0].text] = built_string(self.source, value, self.strings)

    def _fields(self, line: Tokens) -> Iterator[Field]:
        tag = string_of(self.source, line[-1]) if line[-1].is_string else ""
        *earlier, last = split([token for token in line if not token.is_string]) or [line]
        if len(last) == 1 or last[0].text == "*" or last[1].text == ".":
            yield Field("", self.type_of(last), tag=tag)
            return
        is_list = any(token.text == "[" for token in last[1:3])
        for part in (*earlier, last):
            yield Field(part[0].text, self.type_of(last[1:]), is_list, tag)

    def _add_function(self, statement: Tokens) -> None:
        receiver = next(iter(self.parameters(statement[1])), None) if text_at(statement, 1) == "(" else None
        rest = statement[2 if receiver else 1 :]
        opened = position_of(rest, "(")
        if not 0 < opened < len(rest) - 1 or rest[-1].text != "{":
            return
        if receiver and not receiver.type:
            receiver = Field("_", receiver.name if receiver.name != "*" else "")
        result = rest[opened + 1 : -1]
        if text_at(result, 0) == "(":
            result = next(iter(split(self.source.inside(result[0]))), [])
        name = f"{receiver.type}.{rest[0].text}" if receiver else rest[0].text
        self.functions.append(Function(name, receiver, self.parameters(rest[opened]), self.type_of(result), rest[-1]))


@lru_cache(maxsize=1)
def parsed(file: SourceFile) -> GoFile:
    return GoFile(file.text)


def assignment(statement: Tokens) -> tuple[Tokens, Tokens]:
    """The first target, which is empty unless the statement assigns, and the value."""
    at = position_of(statement, "=")
    if not 0 < at < len(statement) - 1 or statement[at + 1].text == "=" or statement[at - 1].text in "!<>+-|&*/":
        return (), statement
    target = [token for token in statement[:at] if token.text not in ("var", "const", ":")]
    return target[: position_of(target, ",")], statement[at + 1 :]
