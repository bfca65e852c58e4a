"""The names that routes in other files depend on: path constants, settings objects and renamed imports."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.python.module import Module, imported_names, python_framework
from snapshot.frameworks.python.syntax import argument, last_name, string
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, SystemFact

_SECRET_NAME = lazy(r"(?i)secret|token|key|hook|password")
_PATH_NAME = lazy(r"(?i).*(?:prefix|api|route|url|endpoint|base_path)|v\d")
_PLAIN_PATH = lazy(r"(?:/[a-z][a-z\d_-]{0,30}|/\{\w+\})+/?")  # which counts under any name
_PATH = lazy(r"(?:/|\$\{|api\b|v\d+$|[\w-]+/$)(?:[\w/{}-]|\$\{[^}]*\})*")
_DEFAULTS = {"Field": 0, "getenv": 1, "get": 1}  # where each takes its default


def _constants(module: Module) -> Iterator[SystemFact]:
    classes = {node.name for _, node in module.classes}
    for scope, name, value in module.assignments():
        if scope and scope[:-1] not in classes:
            continue
        if isinstance(value, ast.Call) and not scope and last_name(value).lower().endswith(("settings", "config")):
            yield Alias(name, module.ref(value))
        elif _SECRET_NAME.search(own := name.rpartition(".")[2]):
            continue
        elif _PATH_NAME.match(own) or _PLAIN_PATH.fullmatch(string(value) or ""):
            if isinstance(value, ast.Call) and last_name(value) in _DEFAULTS:
                value = argument(value, "default", _DEFAULTS[last_name(value)]) or value
            is_empty_prefix = string(value) == "" and own.lower().endswith("prefix")
            if _PATH.fullmatch(text := module.url(value, scope)) or is_empty_prefix:
                yield Constant(name, text)
    for scope, node, _ in module.statements:
        if isinstance(node, ast.Return) and last_name(node.value).endswith(("Settings", "Config")):
            yield Alias(scope[:-1], module.ref(node.value, scope))


def _renamed_imports(module: Module) -> Iterator[SystemFact]:
    for scope, node, _ in module.statements:
        if isinstance(node, ast.ImportFrom) and not scope:
            renamed = {each.asname for each in node.names if each.asname != each.name}
            yield from (Alias(name, ref) for name, ref in imported_names(node).items() if name in renamed)


CONSTANTS = python_framework(
    "Python constants",
    ("API", "PREFIX", "_prefix", "settings = ", '= "/', "= '/"),
    _constants,
    r"""(?m)^(?: {4})?(?:\w*(?:API|PREFIX|_prefix)\w*(?:: \w+)?"""
    r""" = .*["'](?:/|api|v\d|\{|\w+/["']|["'])"""
    r"""|[A-Z_]+(?:: \w+)? = ["']/[a-z][\w/{}-]*["']"""
    r"|settings = \w+\(\))",
)
RENAMED_IMPORTS = python_framework(
    "Python packages", (" as ",), _renamed_imports, r"(?m)^(?:from .*| +\w+) as \w+", "__init__.py"
)
