"""The requests that a hook or middleware lets pass before it asks for a login."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.python.module import Function, Module
from snapshot.frameworks.python.syntax import last_name, string
from snapshot.patterns import lazy

_OPTION = lazy(r"(?i)exclu|exempt|public|skip|allow|white|open|ignor")
_PLAIN = lazy(r"(?:/[a-z][\w.-]{0,30})*/?|[\w.]+")  # a path, or the name of a Flask endpoint


def tested_exemptions(module: Module, hook: Function, scope: str) -> tuple[str, ...]:
    """From `if path in OPEN: return ...` and from `if path not in OPEN and ...: refuse`."""
    found: list[str] = []
    for node in ast.walk(hook):
        if isinstance(node, ast.If):
            tests = _tests(module, node.test, f"{scope}{hook.name}.", holds=True)
            found += (text for text, holds in tests if holds == _lets_pass(node.body[-1]))
    return tuple(found)


def given_exemptions(module: Module, call: ast.Call, scope: str) -> tuple[str, ...]:
    """From an option such as `excluded_paths=[...]`."""
    options = (each.value for each in call.keywords if _OPTION.search(each.arg or ""))
    return tuple(text for option in options for text in _texts(module, option, scope) if text.startswith("/"))


def _lets_pass(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Return):
        return False
    value = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
    return value is None or isinstance(value, ast.Constant) or last_name(value) in ("call_next", "app")


def _tests(module: Module, test: ast.expr, scope: str, *, holds: bool) -> Iterator[tuple[str, bool]]:
    """Each path or endpoint that the request is compared with, and whether the test is for a match."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            yield from _tests(module, inner, scope, holds=not holds)
        case ast.BoolOp(_, parts):
            yield from (found for part in parts for found in _tests(module, part, scope, holds=holds))
        case ast.Compare(left, [sign], [right]) if last_name(left) in ("path", "endpoint"):
            is_match = holds != isinstance(sign, ast.NotIn | ast.NotEq)
            yield from ((text, is_match) for text in _texts(module, right, scope))
        case ast.Call(ast.Attribute(left, "startswith"), [starts]) if last_name(left) == "path":
            for start in _texts(module, starts, scope):
                yield f"{start}**" if start.endswith("/") else f"{start}*/**", holds


def _texts(module: Module, listed: ast.expr, scope: str) -> Iterator[str]:
    return (text for text in map(string, module.items(listed, scope)) if text and _PLAIN.fullmatch(text))
