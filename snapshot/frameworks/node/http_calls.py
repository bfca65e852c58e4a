"""HTTP calls: `fetch`, axios and its like, SWR keys, generated clients, and the project's own wrappers."""

from collections.abc import Iterator
from functools import lru_cache

from snapshot.frameworks.base import HTTP_METHODS, SourceFile, in_braces
from snapshot.frameworks.node.exports import aliases, url_constant
from snapshot.frameworks.node.routers import router_of
from snapshot.frameworks.node.script import Expression, Script, Step, is_function, script_of
from snapshot.frameworks.node.urls import UNKNOWN, host_and_path, texts
from snapshot.patterns import lazy
from snapshot.system_facts import BASE_URL, Constant, HttpCall, SystemFact, Unresolved

_VERBS = {spelling: method for method in HTTP_METHODS for spelling in (method, method.lower())}
_VERBS |= {"del": "DELETE", "postForm": "POST"}
_STANDARD = r"\$?fetch|ofetch|axios|ky|got|use(?:Lazy)?Fetch|useSWR(?:Infinite|Immutable)?|EventSource|WebSocket"
_WRAPPER = (
    r"(?i)[\w$]*(?:fetch|request|api|http|client|ChatTransport|ajax)\w*|sendBeacon|(?:get|post|put|patch|delete)json"
)
_IS_STANDARD, _IS_WRAPPER = lazy(_STANDARD), lazy(_WRAPPER)
_ONLY_BUILDS_URL = lazy(r"(?!fetch|request)\w*(?:Url|URL|Uri|Path)")
_CALLED = lazy(r"(?<![\w$])([\w$]++)(?:\(|<(?=[\w\s{]))")
_RECEIVER = lazy(r"(?:[\w$]++\s*+\??\.\s*+)*+\Z")
# Each starts with a fixed text, so that a file with no call is passed over quickly.
_MARKS = (
    "fetch(",
    "Fetch(",
    "Fetch<",
    "axios",
    "useSWR",
    "baseURL",
    "prefixUrl",
    "OpenAPI.BASE",
    "ChatTransport(",
    "new WebSocket(",
)
_CUES = (
    lazy(r"""\((?:\s*+|["'][A-Z]++["'], )["'`](?:/\w|\$\{[\w.]++\}/)"""),
    lazy(r"""url: ["'`]/"""),
    lazy(r"""path: (?:`/|urlPath,)"""),
    lazy(
        r"\.(?:(?<=[aA]pi\.)|(?<=[hH]ttp\.)|(?<=lient\.)|(?<=ky\.)|(?<=equest\.)|(?<=equests\.))"
        r"(?:get|post|put|patch|delete)[(<]"
    ),
)
_BASE_OPTION = lazy(r"\b(?:baseURL|baseUrl|prefixUrl|OpenAPI\.BASE)\s*+[:=](?!=)")
_GIVEN_TO_BASE = lazy(r"""\bsuper\(\s*+["'](https://[\w.-]++)""")
_MADE = lazy(r"([\w$]++)(?:: \w++)? = [\w$. ]++(?:<[^()]*>)?\(\{[^;]*\Z")
_SERVES_OR_MOCKS = ("headers", "cookies", "searchParams", "cy", "page", "nock")
_INLINE_SCRIPT = lazy(r"(?s)<script[^<>]*+>(.*?)(?:</script>|\Z)")
_FILLED_IN = lazy(r"\{\{.{0,200}?\}\}|\{%.{0,200}?%\}|<%.{0,200}?%>")
_ENDPOINT = lazy(r"(?:(?<=\bbuild\.)|(?<=\bbuilder\.))(?:query|mutation)[(<]")
_STORES = ("redis", "cache")


def read(source: SourceFile) -> Iterator[SystemFact]:
    if not any(mark in source.text for mark in _MARKS) and not any(cue.search(source.text) for cue in _CUES):
        return
    script = script_of(source)
    found = [*_bases(script), *_inherited_base(script)]
    for call in _CALLED.finditer(script.code):
        if _may_request(call[1]):
            found += _call(script, call.start())
    yield from found
    if any(isinstance(fact, Constant) for fact in found):
        yield from aliases(script)


def read_template(source: SourceFile) -> Iterator[SystemFact]:
    """The scripts inside a page, each on its own lines, with what the template fills in as unknown."""
    code = ""
    for found in _INLINE_SCRIPT.finditer(source.text):
        code += "\n" * (source.text.count("\n", 0, found.start(1)) - code.count("\n")) + found[1] + ";"
    facts = read(SourceFile(f"{source.path}.js", _FILLED_IN.sub(UNKNOWN, code), source.facts))
    return (fact for fact in facts if isinstance(fact, HttpCall))


def read_endpoints(source: SourceFile) -> Iterator[HttpCall]:
    """RTK Query, where each endpoint's `query` gives a URL, or an object with one."""
    script = script_of(source)
    for step, *_ in script.chains(_ENDPOINT):
        query = script.fields(step.argument(0)).get("query", [])
        options = script.fields(script.statements.tokens(query[-1])) if query and query[-1].text == "(" else {}
        method = _VERBS.get(script.literal(options.get("method", [])) or "GET", "ANY")
        for _, path in map(host_and_path, texts(script, options.get("url", query))):
            if _is_path(path, is_client=True):
                yield HttpCall(method, in_braces(path), script.line(step.start), "this")


@lru_cache(maxsize=4096)
def _may_request(name: str) -> bool:
    is_wrapper = _IS_WRAPPER.fullmatch(name) and not _ONLY_BUILDS_URL.fullmatch(name)
    return bool(name in _VERBS or _IS_STANDARD.fullmatch(name) or is_wrapper)


def _bases(script: Script) -> Iterator[SystemFact]:
    has_base = "baseU" in script.code or "prefixUrl" in script.code or ".BASE" in script.code
    for option in _BASE_OPTION.finditer(script.code) if has_base else ():
        urls = texts(script, script.expression_at(option.end()))
        made = _MADE.search(script.code[max(option.start() - 300, 0) : option.start()])
        yield from url_constant(f"{made[1]}.{BASE_URL}" if made else BASE_URL, urls)


def _inherited_base(script: Script) -> Iterator[SystemFact]:
    """A client that hands its service's address to its base class."""
    if given := "super(" in script.code and _GIVEN_TO_BASE.search(script.text):
        yield from url_constant(BASE_URL, [given[1]])


def _call(script: Script, start: int) -> Iterator[SystemFact]:
    expression = script.expression_at(start)
    step = next(iter(script.chain(expression)), None)
    is_definition = script.code.endswith("function ", 0, start) or (expression[2:] and expression[2].text == "{")
    if step is None or not step.arguments or is_definition:
        return
    before = _RECEIVER.search(script.code[max(start - 100, 0) : start])
    owners = [name.strip("? \t\n") for name in before[0].split(".")[:-1]] if before else []
    if any(owner.lower().startswith(_STORES) for owner in owners):
        return
    if step.name in _VERBS and _is_no_request(script, owners, step):
        return
    is_standard = bool(_IS_STANDARD.fullmatch(owners[-1] if owners and step.name in _VERBS else step.name))
    is_bare = is_standard and step.name not in _VERBS and "axios" not in step.name and "SWR" not in step.name
    url, methods = _url_and_methods(script, step)
    client = "" if is_bare else script.ref_of(owners or [step.name]) or "this"
    line, urls = script.line(start), texts(script, url)
    is_client = (is_standard and "SWR" not in step.name) or (
        step.name in _VERBS and any(map(_IS_WRAPPER.fullmatch, owners))
    )
    if len(methods) != len(urls):
        urls, methods = [each for each in urls for _ in methods], methods * len(urls)
    calls = []
    for text, method in zip(urls, methods, strict=True):
        host, path = host_and_path(text)
        if is_standard and path.endswith(UNKNOWN) and path.count("{") - path.count("${") == 1 and path[-3:-2] != "/":
            yield from url_constant(BASE_URL, [text.removesuffix(UNKNOWN)])  # a wrapper: `fetch(BASE + path)`
            if not path.endswith("}{}") and path.rstrip("{}").rpartition("/")[2] not in ("api", "v1", "v2", ""):
                calls.append(HttpCall(method, path, line, client))
        elif host or (_is_path(path, is_client) and ("/" in path or "SWR" not in step.name)):
            calls.append(HttpCall(method, in_braces(path), line, client, host))
    yield from calls
    if is_bare and not calls:
        yield Unresolved("call", line, step.name)


def _is_path(path: str, is_client: bool) -> bool:
    known = path.replace(UNKNOWN, "")
    if not known.strip("/") or known.startswith("."):
        return False
    return known.startswith("/") or is_client or (known.startswith("${") and "}/" in known)


def _is_no_request(script: Script, owners: list[str], step: Step) -> bool:
    """Routers and maps have methods of the same names as clients."""
    if any(map(is_function, step.arguments or ())) or (owners and owners[-1] in _SERVES_OR_MOCKS):
        return True
    if not owners:
        return script.code[: step.start].rstrip().endswith(".") and not script.fields(step.argument(0))
    return bool(router_of(script, [Step(owners[-1], None, step.start), step])[0])


def _url_and_methods(script: Script, step: Step) -> tuple[Expression, list[str]]:
    arguments = step.arguments or []
    if (verb := script.literal(arguments[0])) in _VERBS and arguments[1:]:  # `request("GET", path)`
        return arguments[1], [_VERBS[verb or ""]]
    url, options = script.elements(arguments[0])[:1] or [[]], script.fields(step.argument(1))
    for given in (script.fields(arguments[0]), options if step.name not in _VERBS and "__" in step.name else {}):
        if key := next((key for key in ("url", "path", "api") if key in given), None):
            url, options = [given[key]], given
    if step.name in _VERBS:
        return url[0], [_VERBS[step.name]]
    if method := options.get("method") or (step.name == "ajax" and options.get("type")):
        return url[0], [_VERBS.get(text, "ANY") for text in texts(script, method)]
    if step.name.endswith(("ChatTransport", "sendBeacon")):
        return url[0], ["POST"]
    if (verb := script.literal(step.argument(1))) in HTTP_METHODS:  # `request(path, "POST")`
        return url[0], [verb]
    named = next((method for verb, method in _VERBS.items() if verb in step.name.lower()), None)
    is_hidden = bool(arguments[1:]) and not options and "SWR" not in step.name
    return url[0], [named or ("ANY" if is_hidden else "GET")]
