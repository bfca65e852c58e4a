"""The middleware that is given to a router: which of it may be a guard, and which paths it lets pass."""

from collections.abc import Iterator

from snapshot.frameworks.node.logins import login_check, login_option
from snapshot.frameworks.node.script import Expression, Script, is_function
from snapshot.frameworks.node.tested_paths import tested_paths
from snapshot.frameworks.node.urls import route_paths
from snapshot.patterns import lazy
from snapshot.system_facts import Ref

NAMES_MIDDLEWARE = lazy(r"(?i)middleware|guard|require|ensure|authenticate|verify|protect|check|passport|jwt|is[A-Z]")
_SIGNS_IN = lazy(r"""passport\.auth(?:enticate|orize)\(\s*+["'](?!.*?(?:jwt|bearer|basic|token|key))""")
_CATCHES_ERRORS = lazy(r"(?i)async|^(?:wrap|catchErrors)$")
HOOKS = ("onRequest", "preHandler", "preValidation", "middleware", "beforeHandle")


def guards_among(script: Script, arguments: list[Expression]) -> tuple[Ref, ...]:
    found = []
    for argument in arguments:
        options = script.fields(argument)
        for listed in [options[hook] for hook in HOOKS if hook in options] if options else [argument]:
            spread = listed[3:] if listed and listed[0].text == "." else listed
            for each in (_unwrapped(script, element) for element in script.elements(spread)):
                if is_function(each):
                    found.append(login_check(script, each[0].start, each[-1].end))
                elif is_function(named := script.value(each)) and each[0].text in HOOKS:  # `{ preHandler }`
                    found.append(login_check(script, named[0].start, named[-1].end))
                elif not (_SIGNS_IN.match(script.written(each)) or _is_optional(script, each)):
                    found.append(script.ref(each, as_written=":default" in script.ref(each)))
    return tuple(filter(None, found))


def _is_optional(script: Script, middleware: Expression) -> bool:
    return any(login_option(script, step) is False for step in script.chain(script.value(middleware))[:2])


def _unwrapped(script: Script, middleware: Expression) -> Expression:
    chain = [] if is_function(middleware) else script.chain(middleware)
    return chain[0].argument(0) if len(chain) == 1 and _CATCHES_ERRORS.search(chain[0].name) else middleware


def exempted_paths(script: Script, middleware: list[Expression]) -> Iterator[str]:
    """Each after a "!". A path that a function tests may start with the router's prefix, so all its tails count."""
    for step in (step for each in middleware for step in script.chain(each) if step.name == "unless"):
        listed = script.elements(script.fields(step.argument(0)).get("path", []))
        yield from (f"!{route_paths(script, script.fields(each).get('url', each))[0]}" for each in listed)
    for function in filter(is_function, middleware):
        for pattern in tested_paths(script, function[0].start, function[-1].end):
            segments = pattern.split("/")[1:] if pattern.startswith("!") else []
            yield from ("!/" + "/".join(segments[at:]) for at, first in enumerate(segments) if first != "**")
