"""Django's URL configuration, with the routers of Django REST framework."""

import ast
import re
from collections.abc import Iterator

from snapshot.frameworks.base import constant, in_braces
from snapshot.frameworks.python.handlers import made_with, unwrapped
from snapshot.frameworks.python.module import UNKNOWN, Module, python_framework
from snapshot.frameworks.python.syntax import argument, assigned, last_name, string
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, Middleware, Mount, Route, Router, SystemFact, UrlPath

DEFAULT_PERMISSIONS = "@default_permissions"

_PATTERNS = ("path", "re_path", "url")
_VIEWSET_ROUTES = (
    ("GET", False, "list"),
    ("POST", False, "create"),
    ("GET", True, "retrieve"),
    ("PUT", True, "update"),
    ("PATCH", True, "partial_update"),
    ("DELETE", True, "destroy"),
)
_GROUP = lazy(r"\((?:\?P<(\w+)>|(?!\?))(?:\\.|\[[^\]]*\]|[^()\\]|\((?:[^()]|\([^()]*\))*\))*+\)\??")
_REGEX_MARKS = lazy(r"^\^|\$$|\\Z|\(\?:|\)\??|(?<=/)\?|\\")


def path_of_regex(pattern: str) -> UrlPath:
    return _REGEX_MARKS.sub("", _GROUP.sub(lambda group: f"{{{group[1] or 'value'}}}", pattern))


def detail_path(viewset: str) -> UrlPath:
    return f"{{{constant(f'{viewset}.lookup', 'pk')}}}"


def _read_urls(module: Module) -> Iterator[SystemFact]:
    facts: list[SystemFact] = []
    for scope, node, is_conditional in module.statements:
        name, value = _added_patterns(node)
        if scope or value is None or not _holds_patterns(module, name, value):
            continue
        target = name
        if assigned(node)[0] and any(last_name(each) == name for each in _included(value)):
            if is_conditional:  # an optional prefix for the whole site
                continue
            target = f"{name} before line {node.lineno}"
            facts = [_moved(fact, name, target) for fact in facts]
        facts += (_moved_child(fact, name, target) for fact in _patterns(module, value, name, ""))
        facts.append(Router(name, 1, needs_mount=True))
    yield from facts
    yield from _viewset_routers(module)


def _viewset_routers(module: Module) -> Iterator[SystemFact]:
    prefixes: dict[str, UrlPath] = {}
    for _, name, call in made_with(module, ("DefaultRouter", "SimpleRouter")):
        prefixes[name] = ""
        if last_name(call).startswith("Nested"):
            above = prefixes.get(module.ref(argument(call, "parent_router", 0)), UNKNOWN)
            lookup = string(argument(call, "lookup")) or "nested"
            prefixes[name] = f"{above}/{module.text(argument(call, 'parent_prefix', 1))}/{{{lookup}_pk}}"
        yield Router(name, call.lineno, prefixes[name], needs_mount=True)
    for scope, registry, call in module.method_calls("extend"):
        if registry.endswith(".registry") and call.args:
            other = module.ref(call.args[0], scope).removesuffix(".registry")
            yield Mount(registry.removesuffix(".registry"), other, call.lineno)
    for scope, router, call in module.method_calls("register"):
        written, viewset = argument(call, "prefix", 0), module.ref(argument(call, "viewset", 1), scope)
        if string(written) is not None and viewset and (router in prefixes or "router" in router.lower()):
            prefix = path_of_regex(module.text(written, scope))
            yield Mount(router, viewset, call.lineno, prefix)
            for method, is_detail, action in _VIEWSET_ROUTES:
                path = f"{prefix}/{detail_path(viewset)}" if is_detail else prefix
                yield Route(method, path, call.lineno, router, viewset, action=action)


def _added_patterns(node: ast.stmt) -> tuple[str, ast.expr | None]:
    if isinstance(node, ast.AugAssign):
        return last_name(node.target), node.value
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.args:
        return last_name(call.func.value), call.args[-1] if call.func.attr in ("append", "extend", "insert") else None
    return assigned(node)


def _holds_patterns(module: Module, name: str, value: ast.expr) -> bool:
    return name == "urlpatterns" or any(
        isinstance(item, ast.Call) and last_name(item) in _PATTERNS and module.comes_from(item, "django")
        for item in module.items(value)
    )


def _included(value: ast.expr) -> Iterator[ast.AST]:
    for call in ast.walk(value):
        if isinstance(call, ast.Call) and last_name(call) == "include" and call.args:
            yield call.args[0].elts[0] if isinstance(call.args[0], ast.Tuple) and call.args[0].elts else call.args[0]


def _moved(fact: SystemFact, old: str, new: str) -> SystemFact:
    """A list that is wrapped under its own name goes by a new one."""
    if isinstance(fact, Route) and fact.router == old:
        return fact._replace(router=new)
    return fact._replace(parent=new) if isinstance(fact, Mount) and fact.parent == old else fact


def _moved_child(fact: SystemFact, old: str, new: str) -> SystemFact:
    return fact._replace(child=new) if isinstance(fact, Mount) and fact.child == old else fact


def _patterns(module: Module, node: ast.expr, router: str, prefix: UrlPath) -> Iterator[SystemFact]:
    if isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            yield from _patterns(module, item, router, prefix)
    elif isinstance(node, ast.BinOp):
        yield from _patterns(module, node.left, router, prefix)
        yield from _patterns(module, node.right, router, prefix)
    elif isinstance(node, ast.Starred):
        yield from _patterns(module, node.value, router, prefix)
    elif isinstance(node, ast.Call) and last_name(node) in _PATTERNS:
        written = module.text(argument(node, "route", 0))
        path = in_braces(written) if last_name(node) == "path" else path_of_regex(written)
        if view := argument(node, "view", 1):
            yield from _view(module, view, router, f"{prefix}/{path}", node.lineno)
    elif isinstance(node, ast.Call) and last_name(node) in ("i18n_patterns", "format_suffix_patterns"):
        for item in node.args:
            yield from _patterns(module, item, router, prefix + "/{language}" * _names_language(node))
    elif (name := string(node)) is not None:
        yield Mount(router, f"{name}:urlpatterns", node.lineno, prefix)
    elif isinstance(node, ast.Name | ast.Attribute):
        ref = module.ref(node)
        for child in dict.fromkeys(
            (ref.removesuffix(".urls"), f"{ref}.urlpatterns") if ":" in ref else (ref.removesuffix(".urls"),)
        ):
            yield Mount(router, child, node.lineno, prefix)


def _names_language(call: ast.Call) -> bool:
    return last_name(call) == "i18n_patterns" and argument(call, "prefix_default_language") is None


def _view(module: Module, view: ast.expr, router: str, path: UrlPath, line: int) -> Iterator[SystemFact]:
    if last_name(view) == "include":
        if isinstance(included := next(_included(view), None), ast.expr):
            yield from _patterns(module, included, router, path)
        return
    if last_name(view) == "urls":
        yield from _patterns(module, view, router, path)
        if re.search(r"(?i)admin|site", module.ref(view)):
            yield Route("ANY", path, line, router, guards=("staff_member_required",))
        return
    view, wrappers = unwrapped(module, view)
    handler = module.ref(view).removesuffix(".as_view")
    if isinstance(view, ast.Call) and (given := argument(view, "permission_classes")):
        base, handler = handler, f"{last_name(view.func)} on line {line}"  # in effect a subclass
        yield Handler(handler, line, module.refs(given), bases=(base,), replaces_guards=True)
    actions = view.args[0] if isinstance(view, ast.Call) and view.args else None
    if isinstance(actions, ast.Dict):
        for method, action in zip(map(string, actions.keys), map(string, actions.values), strict=True):
            if method and action:
                yield Route(method.upper(), path, line, router, handler, wrappers, action=action)
    else:
        is_public = handler.startswith("django.contrib.auth") and "PasswordChange" not in handler
        guards = (*wrappers, *(["login_required"] if "PasswordChange" in handler else ()))
        yield Route("ANY", path, line, router, handler, guards, is_public=is_public)


def _read_settings(module: Module) -> Iterator[SystemFact]:
    for _, name, value in module.assignments():
        name = name.rpartition(".")[2]
        if name == "ROOT_URLCONF" and (urls := string(value)):
            yield Mount("", f"{urls}:urlpatterns", value.lineno)
        elif name == "MIDDLEWARE":
            for item in module.items(value):
                if (string(item) or "").endswith(".LoginRequiredMiddleware"):
                    yield Middleware("", ("LoginRequiredMiddleware",), item.lineno)
        elif name == "REST_FRAMEWORK" and isinstance(value, ast.Dict):
            listed = dict(zip(map(string, value.keys), value.values, strict=True)).get("DEFAULT_PERMISSION_CLASSES")
            if classes := tuple(":".join(text.rsplit(".", 1)) for text in map(string, module.items(listed)) if text):
                yield Handler(DEFAULT_PERMISSIONS, value.lineno, classes)


DJANGO_URLS = python_framework(
    "Django URLs",
    ("urlpatterns", "outer.register(", "django.urls"),
    _read_urls,
    r"urlpatterns|outer\.register\(|from django\.urls import .*path",
)
DJANGO_SETTINGS = python_framework(
    "Django settings", ("ROOT_URLCONF =", "REST_FRAMEWORK =", "LoginRequiredMiddleware"), _read_settings
)
