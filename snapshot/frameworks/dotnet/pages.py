"""Razor Pages, whose paths are those of their files, and Blazor's pages."""

from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.dotnet.classes import attributes_in, parsed, plain_parameters
from snapshot.frameworks.dotnet.controllers import allows_anyone, guards_among
from snapshot.patterns import lazy
from snapshot.system_facts import Mount, Route, Router, SystemFact

PAGES = "@razor_pages"  # the router that holds them all

_PAGE = lazy(r'(?m)^@page\b[ \t]*+(?:"([^"\n]*+)")?')
_PLACE = lazy(r"(?:^|/)(?:Areas/(\w++)/)?Pages/(.+)\.cshtml")
_AUTHORIZE = lazy(r"(?m)^@attribute \[(?:[\w.]+\.)?Authorize")
_HAS_MODEL = lazy(r"(?m)^[ \t]*+@model [\w.]+Model\b")
_HANDLER = lazy(rf"On({'|'.join(method.title() for method in HTTP_METHODS)})(?![a-z])")


def _read_markup(file: SourceFile) -> Iterator[SystemFact]:
    guards = ("Authorize",) if _AUTHORIZE.search(file.text) else ()
    place = _PLACE.search(file.path)
    for found in _PAGE.finditer(file.text):
        template, line = plain_parameters(found[1] or ""), file.text.count("\n", 0, found.start()) + 1
        if file.path.endswith(".razor") and template:
            yield Route("GET", template, line, guards=guards, kind="page")
        elif place:
            folder = f"{place[1] or ''}/{place[2]}".removesuffix("/Index")
            path = template.removeprefix("~") if template.startswith(("/", "~/")) else f"{folder}/{template}"
            # Markup that names no model does not run the one beside it.
            router = _router(file.path) if "@model" in file.text else f"{_router(file.path)}_markup"
            yield Mount(PAGES, router, line, path, guards)
            if not _HAS_MODEL.search(file.text):
                yield Route("GET", "", line, router, kind="page")


def _read_model(file: SourceFile) -> Iterator[SystemFact]:
    source, classes = parsed(file)
    owner = next((each for each in classes if each.bases and each.name.endswith("Model")), None)
    if owner is None or not _PLACE.search(file.path):
        return
    router, marks = _router(file.path), attributes_in(source, owner.declared.attributes)
    yield Router(router, owner.line, needs_mount=True)
    handlers = {"GET": (owner.name, owner.line)}
    for member in reversed(owner.members):
        if member.kind == "method" and (found := _HANDLER.match(member.name.text)):
            handlers[found[1].upper()] = f"{owner.name}.{member.name.text}", source.line_at(member.name.start)
    for method, (handler, line) in handlers.items():
        route = Route(method, "", line, router, handler, guards_among(marks), is_public=allows_anyone(marks))
        yield route._replace(kind="page") if method == "GET" else route


def _router(path: str) -> str:
    """The name that a page's markup and its model share."""
    return "@" + path.partition(".cshtml")[0].replace(".", "_")


RAZOR_MARKUP = Framework("Razor", (".cshtml", ".razor"), ("@page",), _read_markup)
RAZOR_MODELS = Framework("Razor", (".cshtml.cs",), (), _read_model)
