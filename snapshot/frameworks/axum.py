"""axum: routers as they are nested, merged and layered, and the extractors of handlers."""

from collections.abc import Iterator, Sequence

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, constant, in_braces
from snapshot.frameworks.chains import MAX_DEPTH, Link, Tokens, chain_at, chains_in, split, string_of
from snapshot.languages import rust
from snapshot.languages.braces import Source, Token, position_of, statements, text_at
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, Handler, Mount, Ref, Route, Router, SystemFact

_METHODS = {method.lower(): method for method in HTTP_METHODS} | {"any": "ANY"}
_LAYERS = ("layer", "route_layer")
_BUILDS = ("route", "api_route", "nest", "nest_service", "merge")
_NOT_GUARDS = ("State", "Path", "Query", "Json", "Form", "Option", "Result", "AuthSession", "AuthManagerLayerBuilder")
_CONSTANT = lazy(r'\b(?:const|static) (\w+): &(?:\'static )?str = "(/[\w/{}:*.-]*)"')
_REFUSES = lazy(
    r"UNAUTHORIZED|Unauthorized|Unauthenticated|Authorization<(?:Bearer|Basic)>>>\(\)\s*+\.await\s*+(?:\?|\.map_err)"
)


def _read(file: SourceFile) -> Iterator[SystemFact]:
    reader = _Reader(file)
    reader.items(reader.source.tokens(), "", 0)
    yield from reader.facts
    yield from (Constant(name, in_braces(path)) for name, path in _CONSTANT.findall(file.text))


class _Reader:
    def __init__(self, file: SourceFile) -> None:
        self.source = Source(file.text, rust.spans(file.text))
        self.facts: list[SystemFact] = []
        self._used = {found.module.rpartition("::")[2]: found.module for found in file.facts.imports if not found.form}
        self._function = ""
        self._routers = 0

    def items(self, tokens: Tokens, owner: str, depth: int) -> None:
        for item in statements(tokens):
            if item[-1].text != "{" or "cfg(test)" in self.source.code[item[0].start : item[-1].start]:
                continue
            if (at := position_of(item, "fn")) < len(item) - 2:
                self._read_function(owner + item[at + 1].text, item[at + 1 :])
            elif position_of(item, "impl", "mod") < len(item) and depth < MAX_DEPTH:
                head = item[: position_of(item, "where", "{")]
                named = head[position_of(head, "for") + 1 :] or head[-1:]
                if any(token.text.startswith("FromRequest") for token in head):
                    self._add_if_refusing(named[0].text, item[-1])
                is_impl = position_of(item, "impl") < len(item)
                self.items(self.source.inside(item[-1]), f"{named[0].text}." if is_impl else owner, depth + 1)

    def _read_function(self, name: str, item: Tokens) -> None:
        opened = position_of(item, "(")
        parameters = split(self.source.inside(item[opened])) if opened < len(item) else []
        types = [part[position_of(part, ":") + 1 :] for part in parameters]
        if any(token.text == "Next" for kind in types for token in kind):
            self._add_if_refusing(name, item[-1])
        elif guards := tuple(filter(None, map(self._extractor, types))):
            self.facts.append(Handler(name, self._line(item[0]), guards))
        if "Router" in self.source.code[item[0].start : item[-1].end]:
            self._function, self._routers = name, 0
            given = {
                part[position_of(part, ":") - 1].text: f"{name}.{at}"
                for at, part in enumerate(parameters)
                if any(token.text == "Router" for token in types[at])
            }
            self.facts += (Router(parameter, self._line(item[0])) for parameter in given.values())
            if returned := self._block(item[-1], given, 0):
                self.facts.append(Alias(name, returned))

    def _add_if_refusing(self, name: str, body: Token) -> None:
        is_optional = name.lower().startswith(("maybe", "optional"))
        if _REFUSES.search(self.source.code, body.start, body.end) and not is_optional:
            self.facts.append(Handler(name, self._line(body), demands_login=True))

    def _extractor(self, kind: Tokens) -> Ref:
        links, end = chain_at(self.source, kind)
        if links and links[-1].name == "Extension":
            links, _ = chain_at(self.source, kind, end + 1)
        is_candidate = links and links[-1].name[0].isupper() and links[-1].name not in _NOT_GUARDS
        return self._ref(links) if is_candidate else ""

    def _block(self, brace: Token, scope: dict[str, Ref], depth: int) -> Ref:
        """What its last expression gives."""
        last = ""
        for statement in statements(self.source.inside(brace)) if depth < MAX_DEPTH else ():
            tokens = [token for token in statement if token.text not in ("let", "mut", "return", ";")]
            assigns = text_at(tokens, 1) in ("=", ":")
            last = self._router(tokens[position_of(tokens, "=") + 1 :] if assigns else tokens, scope, depth + 1)
            if assigns:
                scope[tokens[0].text], last = last, ""
        return last

    def _router(self, tokens: Tokens, scope: dict[str, Ref], depth: int) -> Ref:
        links, _ = chain_at(self.source, tokens)
        if not links or depth > MAX_DEPTH:
            return ""
        if links[0].name in ("if", "else", "match", "for"):
            branches = [self._block(token, scope, depth) for token in tokens if token.text == "{"]
            return branches[-1] if tokens[-1].text == "{" else ""
        first_call = next((at for at, link in enumerate(links, 1) if link.is_call), len(links))
        size = 1 if links[0].name in scope else first_call  # how many links name the router that is built on
        current = scope.get(links[0].name) or self._ref(links[:size])
        given = [self._router(argument, scope, depth + 1) for argument in links[size - 1].arguments]
        if links[0].name in ("Ok", "Some") and given:
            return given[0]
        for at, argument in enumerate(links[size - 1].arguments):  # the function builds on the router that it is given
            if given[at] and ("#" in given[at] or (len(argument) == 1 and argument[0].text in scope)):
                self.facts.append(Mount(f"{current}.{at}", given[at], self._line(links[0].token)))
        is_open = False  # whether routes may be added to `current` itself
        for link in links[size:]:
            if link.name in _LAYERS and link.arguments:
                current, is_open = self._around(current, link, self._layer(link.arguments[0])), True
            elif link.name in _BUILDS and link.arguments:
                current, is_open = current if is_open else self._around(current, link, ()), True
                self._add(current, link, scope, depth)
        return current

    def _around(self, inner: Ref, link: Link, guards: tuple[Ref, ...]) -> Ref:
        """A layer covers only what the router holds so far, so each makes a new router around the last."""
        self._routers += 1
        name, line = f"{self._function}#{self._routers}", self._line(link.token)
        self.facts.append(Router(name, line))
        if inner and not inner.endswith((":new", ".new")):
            self.facts.append(Mount(name, inner, line, guards=guards))
        return name

    def _add(self, router: Ref, link: Link, scope: dict[str, Ref], depth: int) -> None:
        line = self._line(link.token)
        path = self._path(link.arguments[0]) if len(link.arguments) > 1 else ""
        if not link.name.endswith("route"):
            if child := self._router(link.arguments[-1], scope, depth + 1):
                # A prefix in a variable is where the app is deployed, and no part of its paths.
                is_base = link.arguments[0][-1].is_word and link.arguments[0][-1].text.islower()
                self.facts.append(Mount(router, child, line, "" if is_base else path))
            return
        routes: list[Route] = []
        for part in chain_at(self.source, link.arguments[-1])[0]:
            method = _METHODS.get(part.name.removesuffix("_service").removesuffix("_with"))
            if method and part.arguments:
                handler = chain_at(self.source, part.arguments[0])[0]
                named = [each for each in handler if not each.is_call and each.name not in ("move", "async")]
                layers = (each.arguments[0] for each in handler if each.name in _LAYERS and each.arguments)
                guards = tuple(guard for layer in layers for guard in self._layer(layer))
                routes.append(Route(method, path, self._line(part.token), router, self._ref(named), guards))
            elif part.name in _LAYERS and part.arguments:
                routes = [route._replace(guards=self._layer(part.arguments[0]) + route.guards) for route in routes]
        self.facts += routes

    def _path(self, tokens: Tokens) -> str:
        if tokens[0].is_string:
            return in_braces(string_of(self.source, tokens[0]))
        return constant(self._ref(chain_at(self.source, tokens)[0]) or "?")

    def _layer(self, tokens: Tokens) -> tuple[Ref, ...]:
        """The names in it that may be middleware: `auth` of `from_fn(auth)`, or the type of `RequireAuth::new()`."""
        found = []
        for links in chains_in(self.source, tokens):
            if links[-1].name.startswith("from_fn") and links[-1].arguments:
                found.append(self._ref(chain_at(self.source, links[-1].arguments[-1])[0]))
            elif links[-1].name in ("bearer", "basic"):
                found.append(f"{links[-1].name}_auth")
            elif links[0].token == tokens[0] and not links[0].name.startswith(("auth_layer", *_NOT_GUARDS)):
                found.append(links[0].name)
        return tuple(found)

    def _ref(self, links: Sequence[Link]) -> Ref:
        names = [link.name for link in links if link.name]
        if not names:
            return ""
        if names[0] == "Self":
            return ".".join([self._function.partition(".")[0], *names[1:]])
        names[:1] = self._used.get(names[0], names[0]).split("::")
        size = 2 if len(names) > 1 and names[-2][:1].isupper() else 1  # `Type::function` is one name
        module, name = "::".join(names[:-size]), ".".join(names[-size:])
        return f"{module}:{name}" if module else name

    def _line(self, token: Token) -> int:
        return self.source.line_at(token.start)


FRAMEWORKS = [Framework("axum", (".rs",), ("axum", "Router", 'str = "/'), _read)]
