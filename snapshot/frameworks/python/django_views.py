"""Django's views and those of Django REST framework: what guards them, and which methods and actions they have."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.python.django_urls import DEFAULT_PERMISSIONS, detail_path, path_of_regex
from snapshot.frameworks.python.drf_permissions import chosen_permissions, like_built_in
from snapshot.frameworks.python.handlers import decorators, guarding_decorators, own_methods, refuses_strangers
from snapshot.frameworks.python.module import Function, Module, python_framework
from snapshot.frameworks.python.syntax import argument, attributes, is_true, last_name, string
from snapshot.patterns import lazy
from snapshot.system_facts import Command, Constant, Handler, Mount, Ref, Route, Router, SystemFact

# The words in the name of a generic view, viewset or mixin say what it does.
_ACTIONS = {
    "List": ("list",),
    "Create": ("create",),
    "Retrieve": ("retrieve",),
    "Update": ("update", "partial_update"),
    "Destroy": ("destroy",),
}
_METHODS = dict(list="GET", create="POST", retrieve="GET", update="PUT", partial_update="PATCH", destroy="DELETE")  # noqa: C408
_GUARDING_BASE = lazy(r"Is[A-Z]|DjangoModelPermissions|\w+(?:Required|PassesTest)Mixin")
_VIEWSETS = {"ModelViewSet": "ListCreateRetrieveUpdateDestroy", "ReadOnlyModelViewSet": "ListRetrieve"}


def _read(module: Module) -> Iterator[SystemFact]:
    if module.imports("flask", "quart", "fastapi"):
        return
    for scope, function in module.functions:
        if function.decorator_list and not scope:
            yield _function(module, function)
    for scope, node in module.classes:
        if not scope:
            yield from _class(module, node)
    yield from guarding_decorators(module)


def _function(module: Module, function: Function) -> Handler:
    calls = {last_name(each): each for each in function.decorator_list if isinstance(each, ast.Call)}
    guards = decorators(module, function.decorator_list, "")
    handler = Handler(function.name, function.lineno, guards, is_public=_is_exempt(guards))
    if "api_view" not in calls:
        return handler
    methods = tuple(module.methods(argument(calls["api_view"], "http_method_names", 0), "")) or ("GET",)
    guards = tuple(ref for ref in guards if not ref.startswith("rest_framework"))
    if "permission_classes" in calls:
        listed = module.refs(argument(calls["permission_classes"], "permission_classes", 0))
        return handler._replace(guards=(*guards, *_permissions(listed)), methods=methods)
    return handler._replace(guards=guards, methods=methods, bases=(DEFAULT_PERMISSIONS,))


def _class(module: Module, node: ast.ClassDef) -> Iterator[SystemFact]:
    own, members = attributes(node), {each.name: each for each in node.body if isinstance(each, Function)}
    from_rest = _bases_from(module, node, "rest_framework")
    from_django = _bases_from(module, node, "django.", "braces")
    bases = [module.ref(base) for base in node.bases if not module.comes_from(base, "rest_framework", "django.")]
    # A view that hands out tokens is how one logs in, so the default permissions do not hold for it.
    if any(base.endswith(("View", "ViewSet")) and not base.startswith("Token") for base in from_rest):
        bases.append(DEFAULT_PERMISSIONS)
    dispatch = members["dispatch"].decorator_list if "dispatch" in members else []
    guards = (
        *decorators(module, [*node.decorator_list, *dispatch], ""),
        *filter(_GUARDING_BASE.match, (*from_django, *from_rest)),
        *(base for base in bases if base.endswith("RequiredMixin")),
        *_permissions(module.refs(own.get("permission_classes"))),
    )
    if "BasePermission" in from_rest and "has_permission" in members:
        guards += like_built_in(members["has_permission"])
    if "dispatch" in members and refuses_strangers(members["dispatch"]):
        guards += (f"{node.name}.dispatch",)
        yield Handler(guards[-1], members["dispatch"].lineno, demands_login=True)
    actions = [action for base in from_rest for action in _actions(base)]
    allowed = module.methods(own.get("http_method_names"), "")
    methods = [*own_methods(node), *(_METHODS[action] for action in actions)]
    answered = tuple(method for method in methods if not allowed or method in allowed)
    inherits_methods = any(base.endswith("View") for base in from_django)  # those of Django's own views are not read
    yield Handler(
        node.name,
        node.lineno,
        guards,
        bases=tuple(bases),
        replaces_guards="permission_classes" in own,
        methods=("ANY",) if inherits_methods else answered,
        is_public=_is_exempt(guards),
    )
    for action in dict.fromkeys((*actions, *(name for name in members if name in _METHODS))):
        if not allowed or _METHODS[action] in allowed:
            wrappers = decorators(module, members[action].decorator_list, "") if action in members else ()
            yield Handler(f"{node.name}.{action}", members.get(action, node).lineno, wrappers)
    if lookup := string(own.get("lookup_url_kwarg") or own.get("lookup_field")):
        yield Constant(f"{node.name}.lookup", lookup)
    if node.name.endswith("ViewSet"):  # it also serves the extra actions of its bases
        yield from (Mount(node.name, base, node.lineno, guards=guards) for base in bases if base != DEFAULT_PERMISSIONS)
    for member in members.values():
        yield from _extra_action(module, node.name, member)
    if chooser := members.get("get_permissions"):
        served = {name: _METHODS[name] for name in (*actions, *members) if name in _METHODS}
        served |= {method.lower(): method for method in methods}
        served |= {name: "" for name, each in members.items() if "action" in map(last_name, each.decorator_list)}
        for name, method in served.items():
            chosen = chosen_permissions(module, chooser, name, method)
            if chosen is not None and (not allowed or method in ("", *allowed)):
                line = members.get(name, node).lineno
                yield Handler(f"{node.name}.{name}", line, _permissions(chosen), replaces_guards=True)


def _bases_from(module: Module, node: ast.ClassDef, *packages: str) -> list[str]:
    """By their own names, whatever they are imported as."""
    refs = (module.ref(base) for base in node.bases if module.comes_from(base, *packages))
    return [ref.replace(":", ".").rpartition(".")[2] for ref in refs]


def _actions(base: str) -> list[str]:
    return [action for word, named in _ACTIONS.items() if word in _VIEWSETS.get(base, base) for action in named]


def _extra_action(module: Module, viewset: str, member: Function) -> Iterator[SystemFact]:
    name = f"{viewset}.{member.name}"
    call = next((each for each in member.decorator_list if last_name(each) == "action"), None)
    if not isinstance(call, ast.Call) or argument(call, "detail") is None:
        if member.name not in _METHODS and (guards := decorators(module, member.decorator_list, "")):
            yield Handler(name, member.lineno, guards)
        return
    listed = argument(call, "permission_classes")
    yield Router(viewset, 1, needs_mount=True)
    yield Handler(name, member.lineno, _permissions(module.refs(listed)), replaces_guards=listed is not None)
    path = path_of_regex(module.text(argument(call, "url_path"))) or member.name
    if is_true(argument(call, "detail")):
        path = f"{detail_path(viewset)}/{path}"
    for method in module.methods(argument(call, "methods", 0), "") or ["GET"]:
        yield Route(method, path, call.lineno, viewset, name, is_public=listed is not None)


def _permissions(listed: tuple[Ref, ...]) -> tuple[Ref, ...]:
    return () if any(ref.endswith("AllowAny") for ref in listed) else listed


def _is_exempt(guards: tuple[Ref, ...]) -> bool:
    return any(ref.endswith("login_not_required") for ref in guards)


def _read_command(module: Module) -> Iterator[Command]:
    folder, _, file = module.path.rpartition("/")
    if folder.endswith("management/commands"):
        yield from (
            Command(file.removesuffix(".py"), node.lineno) for _, node in module.classes if node.name == "Command"
        )


DJANGO_VIEWS = python_framework(
    "Django views",
    ("rest_framework", "View", "_required", "auth.decorators", "auth.mixins"),
    _read,
    r"(?m)^from rest_framework(?:\.(?:views|viewsets|generics|mixins|decorators|permissions)\b"
    r"| import .*(?:views|generics|mixins|permissions|\())"
    r"|^from django\.(?:views|contrib\.(?:auth\.(?:decorators|mixins)|admin\.views))|^class \w+\(.*View(?:Set)?\b"
    r"|^@\w+_required.*\n(?:@.*\n)*(?:async )?def \w+\(\s*request",
)
DJANGO_COMMANDS = python_framework("Django commands", ("class Command(",), _read_command)
