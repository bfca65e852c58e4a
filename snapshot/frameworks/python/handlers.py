"""What Python's web frameworks have in common: decorated views, view classes, and routers that are passed around."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS
from snapshot.frameworks.python.module import Function, Module
from snapshot.frameworks.python.syntax import argument, is_false, last_name
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Handler, Mount, Ref, SystemFact

VERBS = tuple(method.lower() for method in HTTP_METHODS)

_REFUSAL = lazy(
    r"(?i)(?:HTTP_401_)?unauthori[sz]ed\w*|NotAuthenticated|AuthenticationFailed|redirect_to_login|handle_no_permission"
)


def decorators(module: Module, nodes: list[ast.expr], scope: str) -> tuple[Ref, ...]:
    """Those that could be guards. One that is told to be optional is none."""
    found: list[Ref] = []
    for node in nodes:
        if isinstance(node, ast.Call) and last_name(node) == "method_decorator":
            found += module.refs(argument(node, "decorator", 0), scope)
        elif not (isinstance(node, ast.Call) and _is_optional(node)):
            found.append(module.ref(node, scope))
    return tuple(ref for ref in found if ref and ref.rpartition(".")[2] not in (*VERBS, "route"))


def _is_optional(call: ast.Call) -> bool:
    optional = argument(call, "optional")
    return (optional is not None and not is_false(optional)) or is_false(argument(call, "required"))


def own_methods(node: ast.ClassDef) -> tuple[str, ...]:
    return tuple(each.name.upper() for each in node.body if isinstance(each, Function) and each.name in VERBS)


def refuses_strangers(function: Function) -> bool:
    """Whether it answers 401, or sends the visitor to a login page."""
    if "optional" in function.name.lower():
        return False
    for node in ast.walk(function):
        if isinstance(node, ast.Constant) and node.value == 401:
            return True
        if isinstance(node, ast.Name | ast.Attribute) and _REFUSAL.fullmatch(last_name(node)):
            return True
        if (
            isinstance(node, ast.Call)
            and last_name(node) in ("redirect", "RedirectResponse")
            and "login" in ast.unparse(node).lower()
        ):
            return True
    return False


def guarding_decorators(module: Module) -> Iterator[Handler]:
    """A project's own decorator is a guard if the wrapper inside it is guarded, or turns strangers away."""
    for scope, function in module.functions:
        if scope and any(last_name(each) == "wraps" for each in function.decorator_list):
            name, guards = scope.partition(".")[0], decorators(module, function.decorator_list, scope)
            yield Handler(name, function.lineno, guards, refuses_strangers(function) or None)


def unwrapped(module: Module, view: ast.expr, scope: str = "") -> tuple[ast.expr, tuple[Ref, ...]]:
    """The view inside `login_required(Home.as_view())`, and what is wrapped around it."""
    view, wrappers = module.value(view, scope) or view, []
    while isinstance(view, ast.Call) and last_name(view) != "as_view" and view.args:
        wrappers.append(module.ref(view, scope))
        view = view.args[0]
    return view, tuple(wrappers)


def made_with(module: Module, kinds: tuple[str, ...]) -> Iterator[tuple[str, str, ast.Call]]:
    """The scope, name and call of each assignment such as `app = Flask(...)`."""
    for scope, name, value in module.assignments():
        if isinstance(value, ast.Call) and module.ref(value).endswith(kinds):
            yield scope, name, value


def passed_routers(module: Module, routers: set[str]) -> Iterator[SystemFact]:
    """A factory stands for the router that it returns, and a parameter for the router that it is given."""
    for scope, node, _ in module.statements:
        if isinstance(node, ast.Return):
            returned = module.ref(node.value, scope)
            is_imported = isinstance(node.value, ast.Name) and ":" in returned and returned.endswith("router")
            if returned in routers or is_imported:
                yield Alias(scope[:-1], returned)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            if module.ref(node.value, scope).rpartition(".")[0] in routers:
                continue
            for position, given in enumerate(node.value.args):
                if isinstance(given, ast.Name) and (router := module.ref(given, scope)) in routers:
                    yield Mount(router, f"{module.ref(node.value, scope)}.{position}", node.lineno)
