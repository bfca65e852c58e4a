"""Spring Security: the rules of a filter chain, of which the first that matches a request decides."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.chains import MAX_DEPTH, Link, Tokens, chain_at, chains_in
from snapshot.frameworks.jvm.classes import Class, list_items, parsed
from snapshot.frameworks.jvm.spring import CONTROLLERS, path_of
from snapshot.languages.braces import Source, Token
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, Middleware, SystemFact

_MATCHERS = ("requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", "anyRequest", "anyExchange")
_STRING_OR_CONSTANT = lazy(r'"[^"]*+"|\b(?:\w++\.)?[A-Z][A-Z_]++\b')
_SCOPES = ("securityMatcher", "antMatcher", "mvcMatcher")
_OPEN = ("permitAll", "anonymous", "ignoring")
_CLOSED = (
    "authenticated",
    "fullyAuthenticated",
    "hasRole",
    "hasAnyRole",
    "hasAuthority",
    "hasAnyAuthority",
    "access",
    "denyAll",
)


def _read(file: SourceFile) -> Iterator[SystemFact]:
    source, classes = parsed(file)
    rules: list[tuple[str, Middleware]] = []
    for symbol in file.facts.symbols:
        owner = next((each for each in classes if symbol.name.split(".")[-2:-1] == [each.name]), None)
        if owner and symbol.kind in ("method", "function"):
            lines = range(symbol.start, (symbol.end or symbol.start) + 1)
            chains = [links for links in _chains(file) if source.line_at(links[0].token.start) in lines]
            rules += _rules(source, owner, chains)
    # Paths that the filters ignore are open wherever they are listed.
    for decision, rule in sorted(rules, key=lambda found: found[0] != "ignoring"):
        yield rule
        if rule.guards:
            yield Handler(decision, 0, demands_login=True)


@lru_cache(maxsize=1)
def _chains(file: SourceFile) -> list[list[Link]]:
    source, _ = parsed(file)
    return list(chains_in(source, source.tokens()))


def _rules(source: Source, owner: Class, chains: list[list[Link]]) -> Iterator[tuple[str, Middleware]]:
    scopes = (link for links in chains for link in links if link.name in _SCOPES and links[0].name.startswith("http"))
    scope = [pattern for link in scopes for pattern in _matched(source, owner, link.arguments)]
    for links in chains:
        for link, arguments, decision in _decisions(links):
            matched = _matched(source, owner, arguments)
            methods = tuple(item for item in matched if item in HTTP_METHODS)
            patterns = tuple(item for item in matched if item not in HTTP_METHODS)
            # A matcher that cannot be read, such as that of static files, must not pass for every path.
            if matched or link.name.startswith("any") or any(part[0].text.startswith("any") for part in arguments):
                guards = () if decision in _OPEN else (decision,)
                line = source.line_at(link.token.start)
                yield (
                    decision,
                    Middleware(CONTROLLERS, guards, line, patterns or tuple(scope), methods, first_match=True),
                )


def _decisions(links: list[Link]) -> Iterator[tuple[Link, Sequence[Tokens], str]]:
    is_ignored = any(link.name == "ignoring" for link in links)
    for link, after in pairwise([*links, links[-1]]):
        if link.name == "authorize" and link.arguments and link.arguments[-1][0].text in _OPEN + _CLOSED:  # Kotlin
            yield link, link.arguments[:-1], link.arguments[-1][0].text
        elif link.name in _MATCHERS and (is_ignored or after.name in _OPEN + _CLOSED):
            yield link, link.arguments, "ignoring" if is_ignored else after.name


def _matched(source: Source, owner: Class, arguments: Sequence[Tokens], depth: int = 0) -> list[str]:
    """Methods and patterns, also from inside `antMatcher(...)` and from the class's own arrays."""
    found = []
    values = {member.name: member.value for member in owner.members if member.value}
    for argument in arguments if depth < MAX_DEPTH // 6 else ():
        links, end = chain_at(source, argument, int(argument[0].text in ("new", "*")))
        name = links[-1].name if links and end == len(argument) else ""
        if name in HTTP_METHODS:
            found.append(name)
        elif len(links) > 1 and links[1].name in ("toArray", "toTypedArray"):
            listed = _listed_in(source, links[0].name) or [[links[0].token]]
            found += _matched(source, owner, listed, depth + 1)
        elif name and links[-1].is_call:
            found += _matched(source, owner, links[-1].arguments, depth + 1)
        elif name in values:
            found += _matched(source, owner, list_items(source, values[name]), depth + 1)
        elif not name.startswith("any"):
            found.append(path_of(source, argument, owner))
    return found


def _listed_in(source: Source, variable: str) -> list[Tokens]:
    """The strings and constants that a list is made from."""
    made = re.search(rf"\b{re.escape(variable)} = ([^;]*+)", source.text)
    parts = _STRING_OR_CONSTANT.finditer(source.text, *made.span(1)) if made else ()
    return [[Token('"' if part[0][0] == '"' else part[0], *part.span())] for part in parts]


SPRING_SECURITY = Framework("Spring Security", (".java", ".kt"), ("HttpSecurity", "WebSecurity"), _read)
