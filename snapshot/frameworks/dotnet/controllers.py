"""ASP.NET controllers: attribute routes, the default conventional route, and `[Authorize]`.

"[controller]" and "[action]" stay in a path, since a base class may hold the template; `graph.system` fills them in.
"""

from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, constant
from snapshot.frameworks.chains import Tokens
from snapshot.frameworks.dotnet.classes import (
    Attributes,
    Class,
    attributes_in,
    first_argument,
    first_string,
    parsed,
    path_of,
)
from snapshot.languages.braces import Source, position_of
from snapshot.languages.csharp_members import Member
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, Handler, Route, SystemFact, UrlPath

CONTROLLERS = "@aspnet_controllers"  # the router that holds them all

_VERBS = {f"Http{method.title()}": method for method in HTTP_METHODS}
_PATH = lazy(r"[\w/{}.$\[\]-]*")
_NAMES_A_PATH = lazy(r"(?i)route|path|prefix|endpoint")
_NAMES_A_SECRET = lazy(r"(?i)key$|secret|token$|password$")
_MAY_GUARD = lazy(r"Auth|Permission|Require|Admin|Role")


def guards_among(attributes: Attributes) -> tuple[str, ...]:
    return tuple(name for name, _, _ in attributes if _MAY_GUARD.search(name))


def allows_anyone(attributes: Attributes) -> bool:
    return any(name == "AllowAnonymous" for name, _, _ in attributes)


def _read(file: SourceFile) -> Iterator[SystemFact]:
    source, classes = parsed(file)
    for owner in classes:
        marks = attributes_in(source, owner.declared.attributes)
        names = {name for name, _, _ in marks}
        if "NonController" not in names and _is_controller(source, owner, names):
            yield from _controller(source, owner, marks)


def _is_controller(source: Source, owner: Class, marks: set[str]) -> bool:
    """Its name is not enough, since games and windows have controllers too."""
    on_members = {name for each in owner.members for name, _, _ in attributes_in(source, each.attributes)}
    if on_members & _VERBS.keys() or "ApiController" in marks or "ControllerBase" in owner.bases:
        return True
    if "Controller" in owner.bases and "Microsoft.AspNetCore" in source.code:
        return True
    types = (token.text for member in owner.members for token in member.tokens)
    is_served = bool(marks & {"Route", "Authorize"}) or not {"IActionResult", "ActionResult"}.isdisjoint(types)
    return "Controller" in owner.name and is_served


def _controller(source: Source, owner: Class, marks: Attributes) -> Iterator[SystemFact]:
    area = next((first_string(source, first_argument(given)) for name, _, given in marks if name == "Area"), "")
    prefixes = [path_of(source, first_argument(given), owner) for name, _, given in marks if name == "Route"]
    bases, main_part = owner.bases[:1], f"@partial_{owner.name}"
    if "partial" in owner.declared.modifiers and (marks or bases):
        yield from (Alias(main_part, owner.name), Alias(f"{main_part}.[route]", f"{owner.name}.[route]"))
    elif "partial" in owner.declared.modifiers:
        bases = (main_part,)  # the attributes of one part hold for them all
    yield Handler(owner.name, owner.line, guards_among(marks), bases=bases)
    if prefixes:
        yield Constant(f"{owner.name}.[route]", prefixes[0])
    elif bases:
        yield Alias(f"{owner.name}.[route]", f"{bases[0]}.[route]")
    for member in owner.members if "abstract" not in owner.declared.modifiers else ():
        own = attributes_in(source, member.attributes)
        if not _is_action(member, own):
            continue
        handler, line = f"{owner.name}.{member.name.text}", source.line_at(member.name.start)
        if allows_anyone(own) or allows_anyone(marks):
            yield Handler(handler, line, replaces_guards=True, is_public=True)
        else:
            yield Handler(handler, line, guards_among(own))
        renamed = [first_string(source, first_argument(given)) for name, _, given in own if name == "ActionName"]
        for method, template, at in _templates(source, member, own):
            for path in _paths(owner, prefixes, path_of(source, template, owner) if template else None):
                filled = path.replace("[area]", area).replace("[action]", next(filter(None, renamed), "[action]"))
                yield Route(method, filled, at, CONTROLLERS, handler)


def _is_action(member: Member, own: Attributes) -> bool:
    names = {name for name, _, _ in own}
    is_open = member.kind == "method" and "public" in member.modifiers and "static" not in member.modifiers
    is_hook = "override" in member.modifiers or member.name.text == "Dispose"
    return is_open and "NonAction" not in names and not (is_hook and names.isdisjoint((*_VERBS, "Route")))


def _templates(source: Source, member: Member, own: Attributes) -> Iterator[tuple[str, Tokens, int]]:
    """A verb with no template of its own takes those of `[Route]`."""
    verbs = [(_VERBS[name], first_argument(given), at) for name, at, given in own if name in _VERBS]
    routes = [(first_argument(given), at) for name, at, given in own if name == "Route"]
    yield from ((method, template, source.line_at(at.start)) for method, template, at in verbs if template)
    bare = [(method, at) for method, template, at in verbs if not template]
    if not bare and (routes or not verbs):
        bare = [("ANY", routes[0][1] if routes else member.name)]
    for method, at in bare:
        yield from ((method, template, source.line_at(at.start)) for template, _ in routes or [((), at)])


def _paths(owner: Class, prefixes: list[UrlPath], template: UrlPath | None) -> list[UrlPath]:
    if template and template.startswith(("/", "~/")):
        return [template.removeprefix("~")]
    inherited = constant(f"{owner.name}.[route]", "[area]/[controller]/[action]" if template is None else "")
    return [f"{prefix.removeprefix('~')}/{template or ''}" for prefix in prefixes or [inherited]]


def _read_constants(file: SourceFile) -> Iterator[Constant]:
    """Only those whose names say that they are paths, so that no other value is kept."""
    if not _NAMES_A_PATH.search(file.text):
        return
    source, classes = parsed(file)
    for owner in classes:
        for member in owner.members:
            name = f"{owner.name}.{member.name.text}"
            if "const" in member.modifiers and _NAMES_A_PATH.search(name):
                path = path_of(source, member.tokens[position_of(member.tokens, "=") + 1 : -1], owner)
                if _PATH.fullmatch(path) and not _NAMES_A_SECRET.search(name):
                    yield Constant(name, path)


ASPNET_CONTROLLERS = Framework("ASP.NET", (".cs",), ("Controller", "[Http"), _read)
ASPNET_CONSTANTS = Framework("ASP.NET", (".cs",), ("const string",), _read_constants)
