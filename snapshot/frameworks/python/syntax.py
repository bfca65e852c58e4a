"""Parse Python that may be half-edited or newer than our own, and pick calls apart."""

import ast
import copy
import warnings

from snapshot.patterns import lazy

_FILE_NAME = "<observed file>"
_TYPE_PARAMETERS = lazy(r"(?m)^([ \t]*(?:async def|def|class) \w+)\[[^\n]*?\](?=[(:])")
_TYPE_ALIAS = lazy(r"(?m)^type (?=\w+ = )")
_TOP_STATEMENT = lazy(r"(?m)^(?=@|(?:async def|def|class|from|import) |[A-Za-z_][\w.]*(?:\(| [+]?= ))")
_HOLE = lazy(r"%[sd]|\{\d?\}")
_MOST_REPAIRS = 4
_MOST_ROUNDS = 100

# What the parser thinks of a project's escapes is no news for our own terminal.
warnings.filterwarnings("ignore", module=_FILE_NAME)


def parse(text: str) -> list[ast.stmt]:
    """A statement that cannot be parsed is left out, so that one mistake does not remove a file's other routes."""
    if "\ntype " in text:  # as a plain assignment, it reads the same on every Python
        text = _TYPE_ALIAS.sub("", text)
    if (whole := _parse(text, 0)) is not None:
        return whole
    found: list[ast.stmt] = []
    held, line = "", 0
    for piece in _TOP_STATEMENT.split(_TYPE_PARAMETERS.sub(r"\1", text)):
        held += piece
        if not piece.startswith("@"):
            found += (ast.increment_lineno(each, line) for each in _parse(held, _MOST_REPAIRS) or ())
            held, line = "", line + held.count("\n")
    return found


def _parse(text: str, repairs: int) -> list[ast.stmt] | None:
    try:
        return ast.parse(text, _FILE_NAME).body
    except (ValueError, RecursionError, MemoryError):
        return None
    except SyntaxError as error:
        lines, at = text.split("\n"), (error.lineno or 0) - 1
        if not repairs or not 0 <= at < len(lines):
            return None
        indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
        lines[at] = indent + ("if 1:" if lines[at].endswith(":") else "pass")
        return _parse("\n".join(lines), repairs - 1)


def last_name(node: ast.AST | None) -> str:
    """`Column` for `sa.Column`, `Column(...)` and `Column[int]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def argument(call: ast.Call, keyword: str, position: int | None = None) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((each.value for each in call.keywords if each.arg == keyword), None)


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_true(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


def is_false(node: ast.AST | None) -> bool:
    """`None` and 0 count too."""
    return isinstance(node, ast.Constant) and not node.value


def assigned(statement: ast.stmt) -> tuple[str, ast.expr | None]:
    """The plain name that a statement sets, or "", and its value."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        if isinstance(target, ast.Name):
            return target.id, statement.value
    return "", None


def attributes(node: ast.ClassDef) -> dict[str, ast.expr]:
    return {name: value for name, value in map(assigned, node.body) if name and value}


def joined_parts(node: ast.expr) -> list[ast.expr]:
    """What a text is made of, by `+`, an f-string, `%` or `format`. For an environment variable, its default."""
    match node:
        case ast.JoinedStr(values):
            return [part.value if isinstance(part, ast.FormattedValue) else part for part in values]
        case ast.BinOp(left, ast.Add(), right):
            return [left, right]
        case ast.BinOp(ast.Constant(str(form)), ast.Mod(), given):
            return _filled(form, given.elts if isinstance(given, ast.Tuple) else [given])
        case ast.Call(ast.Attribute(ast.Constant(str(form)), "format"), arguments, []):
            return _filled(form, arguments)
        case ast.Call(function, [_, default]) if ast.unparse(function).endswith(("getenv", "environ.get")):
            return [default]
        case ast.Call(ast.Name("_" | "gettext_lazy"), [untranslated]):
            return [untranslated]
    return []


def _filled(form: str, values: list[ast.expr]) -> list[ast.expr]:
    first, *rest = (ast.Constant(piece) for piece in _HOLE.split(form))
    if len(rest) != len(values):
        return []
    return [first, *(part for pair in zip(values, rest, strict=True) for part in pair)]


def unrolled(loop: ast.For, items: list[ast.expr]) -> list[ast.stmt]:
    """The body once for each item that is written out, with the item in place of the loop's variables."""
    is_nested = any(isinstance(node, ast.For) for statement in loop.body for node in ast.walk(statement))
    if items == [loop.iter] or is_nested:
        return loop.body
    statements = []
    for item in items[:_MOST_ROUNDS]:
        is_unpacked = isinstance(loop.target, ast.Tuple) and isinstance(item, ast.Tuple)
        names, values = (getattr(side, "elts", []) if is_unpacked else [side] for side in (loop.target, item))
        substitution = _Substitution(dict(zip(map(last_name, names), values, strict=False)))
        statements += [substitution.visit(copy.deepcopy(statement)) for statement in loop.body]
    return statements


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node) if isinstance(node.ctx, ast.Load) else node
