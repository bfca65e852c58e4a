"""One parsed Python file: its statements by scope, and what the names in them refer to."""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, constant, in_braces
from snapshot.frameworks.python.syntax import assigned, joined_parts, last_name, parse, string, unrolled
from snapshot.patterns import lazy
from snapshot.system_facts import EITHER, Ref, SystemFact, UrlPath

Function = ast.FunctionDef | ast.AsyncFunctionDef

UNKNOWN = constant("…")

# A framework's own source is not an application that is built on it.
_OWN_SOURCE = lazy(
    r"(?:src/|lib/)?(?:django/(?:conf|contrib|core/(?:checks|management)|db|forms|test|urls|utils|views)/"
    r"|sqlalchemy/|rest_framework/)"
)
_MOST_NESTING = 8


class Statement(NamedTuple):
    scope: str  # the functions and classes around it, each followed by a dot
    node: ast.stmt
    is_conditional: bool


class Module:
    def __init__(self, source: SourceFile) -> None:
        self.path = source.path
        self.statements: list[Statement] = []
        self._imported: dict[str, Ref] = {}
        self._locals: dict[str, str] = {}  # a qualified name, to the name that facts use for it
        self._values: dict[str, ast.expr] = {}
        self._collect(parse(source.text), "", is_conditional=False)
        self.functions = [(scope, node) for scope, node, _ in self.statements if isinstance(node, Function)]
        self.classes = [(scope, node) for scope, node, _ in self.statements if isinstance(node, ast.ClassDef)]

    def assignments(self) -> Iterator[tuple[str, str, ast.expr]]:
        """The scope, the qualified name and the value of each."""
        for scope, node, _ in self.statements:
            name, value = assigned(node)
            if name and value:
                yield scope, self._locals[scope + name], value
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute):
                yield scope, self.ref(node.targets[0], scope), node.value

    def method_calls(self, *names: str) -> Iterator[tuple[str, Ref, ast.Call]]:
        """Statements such as `app.mount(...)`: the scope, what it is called on, and the call."""
        for scope, node, _ in self.statements:
            call = node.value if isinstance(node, ast.Expr) else None
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr in names:
                yield scope, self.ref(call.func.value, scope), call

    def decorated(self, *names: str) -> Iterator[tuple[str, Ref, ast.Call, Function]]:
        """As `method_calls`, for decorators such as `@app.get(...)`, with the function."""
        for scope, function in self.functions:
            for call in function.decorator_list:
                if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr in names:
                    yield scope, self.ref(call.func.value, scope), call, function

    def ref(self, node: ast.AST | None, scope: str = "") -> Ref:
        """A call stands for what is called. "" for an expression that names nothing."""
        members = ""
        while isinstance(node, ast.Call | ast.Subscript | ast.Attribute):
            if isinstance(node, ast.Attribute):
                members = f".{node.attr}{members}"
            node = node.func if isinstance(node, ast.Call) else node.value
        if not isinstance(node, ast.Name):
            return ""
        if node.id == "self" and members:
            return scope.rstrip(".").rpartition(".")[0] + members
        first = self._local(node.id, scope) or self._imported.get(node.id, node.id)
        return (first + members).replace(":.", ":")

    def refs(self, node: ast.expr | None, scope: str = "") -> tuple[Ref, ...]:
        """Of each item, and of both sides of one such as `IsAuthenticated & IsOwner`."""
        return tuple(ref for item in self.items(node, scope) for ref in self._sides(item, scope) if ref)

    def made_by(self, name: Ref) -> Ref:
        """For a variable that holds what a function of another file returns, that function."""
        call = self._values.get(name)
        maker = self.ref(call) if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else ""
        return maker if maker.rpartition(":")[2].islower() else name

    def imports(self, *packages: str) -> bool:
        return any(ref.startswith(packages) for ref in self._imported.values())

    def comes_from(self, node: ast.AST, *packages: str) -> bool:
        module, is_imported, _ = self.ref(node).partition(":")
        return bool(is_imported) and module.startswith(packages)

    def value(self, node: ast.expr | None, scope: str = "") -> ast.expr | None:
        """What a name of this file was set to; anything else as it is."""
        return self._values.get(self.ref(node, scope), node) if isinstance(node, ast.Name) else node

    def items(self, node: ast.expr | None, scope: str = "", depth: int = _MOST_NESTING) -> list[ast.expr]:
        """The members of a list, or of lists that are added. Anything else is its own only member."""
        if isinstance(node, ast.Name):
            named = self.value(node, scope)
            node = named if isinstance(named, ast.List | ast.Tuple | ast.Set) else node
        if node is None or not depth:
            return []
        if isinstance(node, ast.BinOp):
            return self.items(node.left, scope, depth) + self.items(node.right, scope, depth - 1)
        return list(node.elts) if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]

    def methods(self, node: ast.expr | None, scope: str) -> list[str]:
        named = ((string(item) or last_name(item)).upper() for item in self.items(node, scope))
        return [method for method in named if method in HTTP_METHODS]

    def url(self, node: ast.expr | None, scope: str = "") -> UrlPath:
        return in_braces(self.text(node, scope))

    def text(self, node: ast.expr | None, scope: str = "", depth: int = _MOST_NESTING) -> str:
        """Text as it is written, with a stand-in for each name that is not set here."""
        if node is None or (isinstance(node, ast.Constant) and node.value is None):
            return ""
        if (literal := string(node)) is not None:
            return literal
        value = self.value(node, scope)
        parts = joined_parts(node)
        if value and value is not node and (isinstance(value, ast.Constant) or joined_parts(value)):
            parts = [value]
        elif isinstance(node, ast.Name | ast.Attribute):
            return constant(self.ref(node, scope) or "…")
        elif isinstance(node, ast.Subscript) and (string(node.slice) or "").isidentifier():
            return constant(f"{self.ref(node, scope)}.{string(node.slice)}")
        return "".join(self.text(part, scope, depth - 1) for part in parts) if parts and depth else UNKNOWN

    def _sides(self, node: ast.expr, scope: str) -> list[Ref]:
        if not isinstance(node, ast.BinOp):
            return [self.ref(node, scope)]
        left, right = self._sides(node.left, scope), self._sides(node.right, scope)
        return [left[0] + EITHER + right[0]] if isinstance(node.op, ast.BitOr) else left + right

    def _local(self, name: str, scope: str) -> str:
        while scope and scope + name not in self._locals:
            outer = scope[:-1].rpartition(".")[0]
            scope = outer and f"{outer}."
        return self._locals.get(scope + name, "") if scope else ""

    def _rounds(self, iterated: ast.expr, scope: str) -> list[ast.expr]:
        """What a loop goes through, if that is a list or a dictionary that is written out."""
        match iterated:
            case ast.Call(ast.Attribute(owner, "items" | "values" as view)):
                if isinstance(table := self.value(owner, scope), ast.Dict):
                    pairs = zip(table.keys, table.values, strict=True)
                    return [ast.Tuple([key, value]) if view == "items" else value for key, value in pairs if key]
        return self.items(iterated, scope)

    def _collect(self, body: list[ast.stmt], scope: str, *, is_conditional: bool) -> None:
        for node in body:
            self.statements.append(Statement(scope, node, is_conditional))
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._imported |= imported_names(node)
            elif isinstance(node, Function | ast.ClassDef):
                inner = f"{scope}{node.name}."
                self._locals[scope + node.name] = scope + node.name
                if isinstance(node, Function):
                    self._locals |= {inner + each.arg: f"{inner}{at}" for at, each in enumerate(node.args.args)}
                self._collect(node.body, inner, is_conditional=False)
            elif isinstance(node, ast.If | ast.For | ast.With | ast.AsyncWith | ast.Try):
                inner_body = unrolled(node, self._rounds(node.iter, scope)) if isinstance(node, ast.For) else node.body
                self._collect([*inner_body, *getattr(node, "orelse", ())], scope, is_conditional=True)
            else:
                name, value = assigned(node)
                if name and value:
                    known_as = self._locals.setdefault(scope + name, scope + name)
                    if not (is_conditional and known_as in self._values):  # what always holds is the default
                        self._values[known_as] = value


def imported_names(node: ast.Import | ast.ImportFrom) -> dict[str, Ref]:
    if isinstance(node, ast.ImportFrom):
        return {each.asname or each.name: f"{'.' * node.level}{node.module or ''}:{each.name}" for each in node.names}
    modules = ((each.asname, each.name if each.asname else each.name.partition(".")[0]) for each in node.names)
    return {name or module: f"{module}:" for name, module in modules}


def python_framework(
    name: str,
    marks: tuple[str, ...],
    read: Callable[[Module], Iterable[SystemFact]],
    wanted: str = "",
    ending: str = ".py",
) -> Framework:
    """`wanted` is a pattern that the text must also hold, where marks alone would have too many files parsed."""
    pattern = lazy(wanted)

    def read_source(source: SourceFile) -> Iterable[SystemFact]:
        if _OWN_SOURCE.match(source.path) or "/migrations/" in source.path or not pattern.search(source.text):
            return ()
        try:
            return list(read(_parsed(source)))
        except RecursionError:  # an expression of thousands of terms, which no one writes by hand
            return ()

    return Framework(name, (ending,), marks, read_source)


@lru_cache(maxsize=1)
def _parsed(source: SourceFile) -> Module:
    return Module(source)
