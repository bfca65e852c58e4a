"""Express, Fastify and Hono, and others that declare routes as `router.get(path, ...middleware, handler)`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from snapshot.frameworks.base import HTTP_METHODS, SourceFile
from snapshot.frameworks.node.exports import aliases
from snapshot.frameworks.node.logins import login_checks
from snapshot.frameworks.node.middleware import HOOKS, NAMES_MIDDLEWARE, exempted_paths, guards_among
from snapshot.frameworks.node.script import Expression, Script, Step, is_function, script_of
from snapshot.frameworks.node.urls import route_paths, texts
from snapshot.languages.javascript_statements import Token
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Middleware, Mount, Ref, Route, Router, SystemFact

_METHODS = {method.lower(): method for method in HTTP_METHODS} | {"all": "ANY"}
_MAKERS = r"express|Router|Hono|OpenAPIHono|[fF]astify|Koa|Elysia|createRouter?|createApp"
_VERBS = rf"{'|'.join(_METHODS)}|use|route|register|addHook|basePath|openapi|on"
_START = lazy(
    rf"(?<![\w$.])(?:(?:express\.)?(?:{_MAKERS})[(<]"
    rf"|(?:this\.)?[\w$]++\s*+\.(?:{_VERBS})\s*+[(<]|[\w$.]++\((?:app|server)[,)])"
)
_MAKER = lazy(_MAKERS)
_SERVER_NAME = lazy(r"(?i)app|server|fastify|\w*router|\w*routes?")
_SERVER_MODULE = lazy(r"@?(?:express|fastify|hono|koa|elysia)\b")
_CUE = lazy(r"""\.(?:get|post|put|patch|delete|all|route|use)\(\s*+["'`]/""")
_NAMES_A_ROUTER = lazy(r"(?i)(?<![a-z])rout(?:er|es?)\b|(?-i:Rout(?:er|es)\b)|controller")
_NAMES_A_PATH = lazy(r"(?i)(?:prefix|path|url|base)\w*$")
_GIVEN_TO = lazy(
    r"(?:([\w$]++)(?:: [^=\n]{1,120}+)? ?=|(export default))\s*+(?:(?:fp|fastifyPlugin)\(\s*+)?(?:new |async )?\Z"
)
_LOOP = lazy(r"(?<![\w$])([\w$]++)\.(?:forEach|map)\(| of ([\w$]++)\)")
_REQUIRED_WITH_APP = lazy(r'require\(" *+"\)\((app|server|router)[,)]')
_DECLARED = lazy(r"\bfunction ?([\w$]*+) ?\Z")
_RETURNED_OR_HELD = lazy(r"\breturn\s++([\w$]++);?\s*+\}|\b(router)(?:: [\w.]++)? =")


def read(source: SourceFile) -> Iterator[SystemFact]:
    if not _CUE.search(source.text) and not any(_SERVER_MODULE.match(each.module) for each in source.facts.imports):
        return
    script = script_of(source)
    yield from aliases(script)
    yield from login_checks(script)
    if "/routes/" in f"/{source.path}" and "astify" in source.text:
        yield Mount("", "default.0", 1, folder_url(source.path), package="@fastify/autoload")
    yield from (
        Alias(name, script.ref_of([name])) for name, ref in script.imported.items() if ref.endswith((":", ":default"))
    )
    for chain in script.chains(_START):
        router, steps = router_of(script, chain)
        if router:
            yield from _facts(script, router, steps)
        elif chain[-1].arguments and chain[0].name not in ("if", "function"):  # `addRoutes(app)`
            given = script.chain(chain[-1].argument(0))
            if len(given) == 1 and given[0].name in ("app", "server"):
                function = script.ref_of([step.name for step in chain])
                yield Mount(_named(script, given[0])[0], f"{function}.0", script.line(chain[0].start))
    for found in _REQUIRED_WITH_APP.finditer(script.code):
        function = script.ref(script.expression_at(found.start()))
        yield Mount(_named(script, Step(found[1], None, found.start()))[0], f"{function}.0", script.line(found.start()))
    yield from _makers(script)


def _makers(script: Script) -> Iterator[Alias]:
    """A function stands for the router that it returns, and a class for the one that it holds."""
    symbols = script.source.facts.symbols
    for found in _RETURNED_OR_HELD.finditer(script.code):
        variable = found[1] or found[2]
        if not _SERVER_NAME.fullmatch(variable) and variable not in ("api", "r"):
            continue
        name, is_made = _named(script, Step(variable, None, found.end()))
        line = script.line(found.start())
        owner = next((each for each in symbols if each.start <= line <= (each.end or 0)), None)
        if is_made and found[1]:
            yield Alias(owner.name if owner else "default", name)
        elif is_made and owner and owner.kind == "class":
            yield from (Alias(owner.name, name), Alias(f"{owner.name}.{variable}", name))


def folder_url(path: str) -> str:
    """The prefix that Fastify's autoloader gives to a file: its folders below `routes`."""
    folders = f"/{path}".partition("/routes/")[2].split("/")[:-1]
    return "".join(f"/{{{name[1:]}}}" if name.startswith("_") else f"/{name}" for name in folders)


def router_of(script: Script, chain: list[Step]) -> tuple[Ref, list[Step]]:
    """The router that a chain starts with, or "", and what is called on it."""
    chain = chain[1:] if chain[0].name in ("this", "express") and chain[0].arguments is None and chain[1:] else chain
    head = chain[0]
    if head.arguments is not None:
        return _given_to(script, head.start) if _MAKER.fullmatch(head.name) else "", chain
    name, is_made = _named(script, head)
    serves = any(_serves(script, step) for step in chain[1:2])
    is_plugin = name.endswith(".0") and any(_SERVER_MODULE.match(each.module) for each in script.source.facts.imports)
    is_awaited = script.code.endswith("await ", 0, head.start) and chain[-1].name in _METHODS
    is_router = is_made or (not is_awaited and (_SERVER_NAME.fullmatch(head.name) or (is_plugin and serves)))
    return name if is_router and chain[1:] else "", chain[1:]


def _serves(script: Script, step: Step) -> bool:
    """Whether the call looks like one on a router, whatever the variable is named."""
    return step.name in ("addHook", "register", "route") or (script.literal(step.argument(0)) or "").startswith("/")


def _named(script: Script, head: Step) -> tuple[Ref, bool]:
    """What other files know the variable as, and whether it is seen to be made as a router."""
    offset = script.binding(head.name, head.start)
    made = script.chain(script.expression_at(offset)) if offset else []
    if offset and any(step.arguments is not None and _MAKER.fullmatch(step.name) for step in made[:2]):
        return _numbered(script, head.name, offset), True
    if made[1:] and made[1].name == "withTypeProvider" and made[0].start < head.start:
        return _named(script, made[0])
    return _parameter(script, head) or script.ref_of([head.name]), False


def _numbered(script: Script, name: str, offset: int) -> str:
    earlier = sum(other < offset for other in script.bindings.get(name, ()))
    return f"{name}_{earlier + 1}" if earlier else name


def _given_to(script: Script, start: int) -> Ref:
    given = _GIVEN_TO.search(script.code[max(start - 200, 0) : start].removesuffix("express."))
    if given is None:
        return f"unnamed_{start}"
    name = given[1] or "exports"
    return "default" if name == "exports" else _numbered(script, name, script.binding(name, start) or 0)


def _parameter(script: Script, head: Step) -> Ref:
    """Names the variable "setup.0" if it is the first parameter of a function `setup` around it."""
    for start, body in reversed(_functions_taking(script, head.name)):
        if body.start < head.start < body.end:
            before = script.code[max(start - 100, 0) : start]
            declared = _DECLARED.search(before)
            if declared or "=>" in script.code[start : body.start]:
                start -= len(declared[0]) if declared else 0
                return f"{(declared and declared[1]) or _given_to(script, start)}.0"
    return ""


@lru_cache(maxsize=16)
def _functions_taking(script: Script, name: str) -> list[tuple[int, Token]]:
    """Where the parameters start, and the body."""
    found = []
    for use in re.finditer(rf"{re.escape(name)}(?: => \{{|(?![\w$.])[^()]{{0,300}}+\)[^(){{}};\n]*+\{{)", script.code):
        before = script.code[max(use.start() - 20, 0) : use.start()]
        is_bare = use[0] == f"{name} => {{"
        if is_bare or before.rstrip().endswith("("):
            start = use.start() if is_bare else script.code.rfind("(", 0, use.start())
            found.append((start, next(script.statements.between(use.end() - 1, len(script.code)))))
    return found


def _facts(script: Script, router: Ref, steps: list[Step]) -> Iterator[SystemFact]:
    shared: Expression = []  # the path of `router.route(path).get(handler)`
    for_all: list[Expression] = []  # the middleware that its `.all(...)` puts before the methods that follow
    for step in steps:
        arguments, line, first = step.arguments or [], script.line(step.start), step.argument(0)
        if step.name == "Router" and not script.fields(first).get("prefix"):
            yield Router(router, line, needs_mount=True)
        if not arguments:
            continue
        if step.name == "all" and (script.literal(first) or "").endswith("*") and _names_middleware(script, arguments):
            yield from _used(script, router, arguments, line)
        elif step.name == "all" and shared and step is not steps[-1]:
            for_all += arguments
        elif step.name in _METHODS and (shared or len(arguments) > 1):
            yield from _routes(
                script, router, [_METHODS[step.name]], [shared, *for_all, *arguments] if shared else arguments, line
            )
        elif step.name == "on" and len(arguments) > 2:
            yield from _routes(script, router, _methods(script, first), arguments[1:], line)
        elif step.name == "openapi":
            yield Mount(router, _child(script, first), line)
        elif step.name == "createRoute" or (step.name == "route" and first[0].text == "{"):
            options = script.fields(first)
            given = [options.get("url") or options.get("path", []), first, options.get("handler", first)]
            yield from _routes(script, router, _methods(script, options.get("method", [])), given, line)
        elif step.name == "route" and len(arguments) == 1:
            shared = first
        elif step.name == "route":
            yield Mount(router, _child(script, arguments[1]), line, route_paths(script, first)[0])
        elif step.name == "basePath":
            yield Router(router, line, route_paths(script, first)[0])
        elif _MAKER.fullmatch(step.name) and (prefix := script.fields(first).get("prefix")):
            yield Router(router, line, route_paths(script, prefix)[0])
        elif step.name == "register":
            prefix_path = route_paths(script, script.fields(step.argument(1)).get("prefix", []))[0]
            yield Mount(router, f"{_child(script, first)}.0", line, prefix_path)
        elif step.name == "addHook" and script.literal(first) in HOOKS:
            yield Middleware(router, guards_among(script, arguments[1:]), line)
        elif step.name == "use":
            for each in _in_each_round(script, arguments):
                yield from _used(script, router, each, line)


def _names_middleware(script: Script, arguments: list[Expression]) -> bool:
    return any(NAMES_MIDDLEWARE.search(script.ref(each)) for each in arguments[1:])


def _methods(script: Script, expression: Expression) -> list[str]:
    return [method for each in script.elements(expression) if (method := _METHODS.get(texts(script, each)[0].lower()))]


def _routes(script: Script, router: Ref, methods: list[str], given: list[Expression], line: int) -> Iterator[Route]:
    wrapper = script.chain(given[-1])
    handler = script.ref(wrapper[0].argument(0) if len(wrapper) == 1 and wrapper[0].arguments else given[-1])
    guards = guards_among(script, given[1:] if given[-1][0].text in ("{", "[") else given[1:-1])
    for path in route_paths(script, given[0]):
        if not path or path.startswith(("/", "{", "${")):
            yield from (Route(method, path, line, router, handler, guards) for method in methods)


def _child(script: Script, expression: Expression) -> Ref:
    if is_function(expression):
        start = expression[expression[0].text == "async"]
        named = expression[expression.index(start) + 1].text if start.text == "function" and expression[2:] else "("
        return _given_to(script, start.start) if named == "(" else named
    chain = script.chain(expression)
    if chain and (chain[0].name not in script.imported or _MAKER.fullmatch(chain[0].name)):
        made = _named(script, chain[0])
        if made[1] or _MAKER.fullmatch(chain[0].name):
            return made[0] if made[1] else _given_to(script, chain[0].start)
        maker = script.ref(script.value(expression))  # of `const routes = createRoutes(db)`
        if ":" in maker and _NAMES_A_ROUTER.search(maker):
            return maker
    return script.ref(expression).removesuffix(".routes")


def _in_each_round(script: Script, arguments: list[Expression]) -> list[list[Expression]]:
    """The arguments, or inside a loop over a list of objects, what they are for each of those."""
    start = arguments[0][0].start
    loops = list(_LOOP.finditer(script.code, max(start - 200, 0), start))
    if not loops or arguments[0][0].text == '"':
        return [arguments]
    listed = script.statements.between(*loops[-1].span(loops[-1].lastindex or 0))
    rows = filter(None, map(script.fields, script.elements(list(listed))))
    return [[row.get(each[-1].text, each) for each in arguments] for row in rows] or [arguments]


def _used(script: Script, router: Ref, arguments: list[Expression], line: int) -> Iterator[SystemFact]:
    """`use` takes routers and middleware alike, so only their names and places tell them apart."""
    is_path = any("/" in texts(script, each)[-1].rpartition("}")[2] for each in script.elements(arguments[0]))
    is_named_so = bool(arguments[1:]) and _NAMES_A_PATH.search(script.written(arguments[0]))
    has_path = arguments[0][0].text == '"' or is_named_so or (is_path and bool(arguments[1:]))
    rest = arguments[1:] if has_path else arguments
    if not rest:
        return
    child = _child(script, rest[-1])
    for path in route_paths(script, arguments[0] if has_path else []):
        is_wild = path.endswith("{path}")
        may_guard = is_wild or not has_path or "hono" in script.text or NAMES_MIDDLEWARE.search(child)
        if child and not is_wild:
            yield Mount(router, child, line, path, guards_among(script, rest[:-1]))
        if may_guard and not _NAMES_A_ROUTER.search(child) and (guards := guards_among(script, rest)):
            below = path.removesuffix("{path}").rstrip("/")
            patterns = (*((f"{below}/**", below) if below else ()), *exempted_paths(script, rest))
            yield Middleware(router, guards, line, patterns, covers="later")
