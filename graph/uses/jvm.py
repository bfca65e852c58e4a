"""Names in Java and Kotlin. The import graph already links a file to what it uses of its own package."""

from collections.abc import Iterator

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import TYPE, Brackets, brace_locals, top_level
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import, Symbol
from snapshot.patterns import lazy

_IMPORT = lazy(r"(?m)^[ \t]*+import ++(?:static ++)?(\w++(?:\.\w++)*+)(\.\*)?(?: ++as ++(\w++))?")
_PACKAGE = r"(?<![\w.])(?!this\.|super\.)(?:[a-z]\w*+\.)++(?=[A-Z]++[a-z])"  # before a class, in `java.util.List`
_QUALIFIED = lazy(rf"{_PACKAGE}(\w++)")
_PROPERTY = lazy(r"(?m)^(?:[a-z]++ )*?va[lr] (\w++)(?![.<])")
_PARAMETER = lazy(rf"[(,]\s*+(?:(?:@\w++|[a-z]++) )*+(\w++) *+: *+({TYPE})?")
_LAMBDA = lazy(r"[({,=] *+\(?([a-z]\w*+(?:, *+\w++)*+)\)? *+->")
_RETURN_TYPE = lazy(r"(?:\b(?:void|boolean|int|long|double|fun|[A-Z]\w*+)|\w>++|\[\]) \Z")
_NAME = lazy(r"\w++")


class JvmNames(LanguageNames):
    separator = r"(?:\?|!!)?\.|::"
    own_object = ("this",)
    has_open_types = False
    calls_ignore_locals = True
    static_holders = ("Companion",)
    import_statement = lazy(rf"(?m)^[ \t]*+(?:import|package)[ \t][^\n;]*+|{_PACKAGE}")
    label_end = lazy(r" *+(?::(?!:)|=(?!=))")

    def bindings(self, source: Source) -> Iterator[Binding]:
        for written, star, alias in _IMPORT.findall(source.code):
            files = tuple(self.resolver.targets(source.path, Import(written)))
            package = self.files[files[0]].facts.package if files else ""
            steps = tuple(written.removeprefix(f"{package}.").split("."))
            if files or not star:
                yield Binding("*" if star else alias or steps[-1], Module(files), steps, written)
        for match in _QUALIFIED.finditer(_IMPORT.sub(lambda line: " " * len(line[0]), source.code)):
            files = tuple(self.resolver.targets(source.path, Import(match[0])))
            yield Binding(match[1], Module(files), (match[1],), match[0], scope=match.span(1))

    def variables(self, source: Source) -> Iterator[Symbol]:
        return top_level(source.code, _PROPERTY)

    def puts_type_first(self, path: str) -> bool:
        return path.endswith(".java")

    def names_fields_apart(self, path: str) -> bool:
        return path.endswith(".java")

    def overloads_by_count(self, path: str) -> bool:
        return path.endswith(".java")

    def is_label(self, code: str, start: int, end: int) -> bool:
        """A method of an anonymous class is no symbol, yet where it is declared its name is no use."""
        is_declared = code.startswith("(", end) and _RETURN_TYPE.search(code, max(start - 80, 0), start)
        is_case = code.endswith("case ", 0, start) and code.startswith((":", " ->"), end)
        is_enum_constant = is_case and not code[start:end].isupper()  # one in capitals may be any constant
        return bool(is_declared) or is_enum_constant or super().is_label(code, start, end)

    def locals(self, source: Source) -> Iterator[Local]:
        code, is_java = source.code, source.path.endswith(".java")
        brackets = Brackets(code)
        yield from brace_locals(code, type_first=is_java)
        for match in () if is_java else _PARAMETER.finditer(code):
            at = match.start(1)
            yield Local(match[1], at, max(brackets.scope_end(at), brackets.line_end(at)), match[2] or "", at)
        for match in _LAMBDA.finditer(code):
            end = brackets.end_of(brackets.around(match.end()))
            yield from (Local(name, match.start(), end) for name in _NAME.findall(match[1]))
