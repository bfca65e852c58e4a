"""The names by which other files reach this one's routers, clients and paths."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.script import Script, is_function, listed_names, script_of
from snapshot.frameworks.node.urls import host_and_path, texts
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, SystemFact

_DEFAULT = lazy(r"export default\s++(?:async\s++)?|module\.exports\s*+=")
_DECLARED = lazy(r"(?:function|class)\s++([\w$]++)")
_LIST = lazy(r'export\s*+(\{[^{}]*+\}|\*)(?:\s*+from\s*+(" *+"))?')
_PATH_CONSTANT = lazy(r"export const (\w*?(?:URL|Url|PATH|Path|PREFIX|Prefix|BASE|API|ROUTE|ENDPOINT|[eE]ndpoint)\w*+)")
# Under any other name, a constant counts if it starts as a plain path or as a table of them.
_PLAIN_PATH = lazy(
    r"""export const (?!\w*?(?i:secret|token|key|hook|password))(\w++)(?:: \w++)? = (?:\{\s*+\w++: )?"""
    r"""["'](?:/[a-z][a-z\d_-]{0,30}+|/:\w++)++/?["']"""
)
_URL = lazy(r"(?:\$?\{[^}]*\})?(?:/|https?://)")
_PASSES_ON = lazy(r"^export (?:\*|\{[^}]* as )|^module\.exports\b", re.MULTILINE)


def aliases(script: Script) -> Iterator[Alias]:
    for found in _DEFAULT.finditer(script.code):
        value = script.expression_at(found.end())
        chain = script.chain(value)
        if declared := _DECLARED.match(script.code, found.end()):
            yield Alias("default", declared[1])
        elif value and value[0].text == "{":
            named = ((name, script.ref(each)) for name, each in script.fields(value).items())
            yield from (Alias(name, ref) for name, ref in named if ref not in ("", name))
        elif len(chain) == 1 and chain[0].name == "require" and (module := script.literal(chain[0].argument(0))):
            yield from (Alias("*", f"{module}:"), Alias("default", f"{module}:default"))
        elif chain and not is_function(value):
            is_wrapped = chain[0].name in ("fp", "fastifyPlugin")
            is_instance = value[0].text == "new"
            if is_wrapped or is_instance or chain[0].arguments is None:
                ref = script.ref(chain[0].argument(0) if is_wrapped else value if is_instance else value[:1])
                yield from [Alias("default", ref)] if ref else ()
    for found in _LIST.finditer(script.code):
        module = script.text[slice(*found.span(2))][1:-1] if found[2] else ""
        if "://" in module:
            continue
        if found[1] == "*" and module:
            yield Alias("*", f"{module}:")
        for name, alias in listed_names(found[1]):
            if name != alias or name in script.imported:
                yield Alias(alias, f"{module}:{name}" if module else script.ref_of([name]))


def url_constant(name: str, urls: list[str]) -> Iterator[Constant]:
    """Of the texts that a base URL may have, a path of our own is preferred to another host."""
    places = [host_and_path(url) for url in urls if _URL.match(url) or url.startswith("${")]
    if places:
        host, path = max(places, key=lambda place: (not place[0], "/" in place[1]))
        yield Constant(name, f"//{host}" if host and len(urls) == 1 else "{}" if host else path)


def read_index(source: SourceFile) -> Iterator[SystemFact]:
    if _PASSES_ON.search(source.text):
        yield from aliases(script_of(source))


def read_constants(source: SourceFile) -> Iterator[SystemFact]:
    for name in dict.fromkeys(_PATH_CONSTANT.findall(source.text) + _PLAIN_PATH.findall(source.text)):
        script = script_of(source)
        for offset in script.bindings.get(name, ())[:1]:
            value = script.expression_at(offset)
            named = {f"{name}.{key}": each for key, each in script.fields(value).items()} or {name: value}
            for key, each in named.items():
                yield from url_constant(key, texts(script, each))
