"""Follows routers and handlers through the variables and calls of Go functions, statement by statement."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from snapshot.frameworks.base import HTTP_METHODS, constant
from snapshot.frameworks.chains import MAX_DEPTH, UNKNOWN, Link, Tokens, built_string, chain_at, dotted, split
from snapshot.frameworks.go.file import Field, Function, GoFile, assignment
from snapshot.frameworks.go.skippers import ANY_PATH, SETS_SKIPPER, is_skipper_field, skipped_paths
from snapshot.frameworks.go.values import Value, is_group_type, is_router_type, makes_router, url_path
from snapshot.languages.braces import Token, text_at
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Middleware, Mount, Route, Router, SystemFact, UrlPath

Scope = dict[str, Value]

_BRANCHES = ("if", "else", "for", "switch", "select")
_NAMES_A_ROUTER = lazy(r"(?i)(?:router|mux|engine|echo|routergroup)$")
_MAKES_A_HANDLER = lazy(r"(?i)^(?:handle.|new|make|serve)|(?<=.)handler$|^log(?:in|out)$|callback")
# The last token of an argument that is no handler: the dot of `options...`, or the name of a dependency.
_NO_HANDLER = lazy(r"(?i)\.|(?:db|pool|store|repo|queries|cfg|config|log|logger|svc|service)$")
_SAYS_NOTHING = lazy(r"(?i)(?:new|middleware|handler?|required|wrap|withconfig|add|build)(?:func)?")
# As in `Chain(handler, first, second)`.
_CHAINS = lazy(r"(?i)chain\w*|adapt|(?:apply|with|use|add|wrap|multiple)middlewares?")
_METHOD = lazy(rf'(?i)(?:"|\bMethod|\becho\.)({"|".join(HTTP_METHODS)})\b(?![ /])')
_MOST_GUARDS = 16
_MOST_CLOSURE_CALLS = 2000  # in a file, since helpers that call each other multiply


class Walk(ABC):
    def __init__(self, file: GoFile) -> None:
        self.facts: list[SystemFact] = []
        self.function = ""
        self.chain: Sequence[Link] = ()  # the one that `router_call` is asked about
        self._file = file
        self._source = file.source
        self._routers = self._depth = self._closure_calls = 0
        self._has_skipper = "Skipper" in file.source.text
        self._router_fields = {
            f"{struct.name}.{field.name}".rstrip(".")
            for struct in file.structs
            for field in struct.fields
            if is_router_type(field.type)
        }

    @abstractmethod
    def router_call(self, on: Value, links: Sequence[Link], given: list[Value], scope: Scope) -> Value | None:
        """What the first link gives, if it is a method of a router."""

    def run(self, functions: Sequence[Function]) -> None:
        shared = {name: Value(text=text) for name, text in self._file.strings.items()}
        for variable in self._file.variables:
            self.function = variable[0].text
            if variable[-1].text == "(" and (value := self._value(assignment(variable)[1], shared)).is_router:
                self.facts.append(Alias(self.function, value.ref))
                shared[self.function] = value
            elif SETS_SKIPPER.search(self._source.text, variable[0].start, variable[-1].end):
                shared[self.function] = Value(self.function, skips=ANY_PATH)
        for function in functions:
            self.function, self._routers = function.name, 0
            scope = dict(shared)
            if function.receiver:
                scope[function.receiver.name] = Value(function.receiver.type)
            for at, parameter in enumerate(function.parameters):
                scope[parameter.name] = self._parameter(parameter, f"{function.name}.{at}", function.body)
            self._block(function.body, scope, returns=True)

    def line(self, link: Link) -> int:
        return self._source.line_at(link.token.start)

    def new_router(self) -> Value:
        self._routers += 1
        return Value(f"{self.function}.router{self._routers}", is_router=True)

    def values(self, arguments: Sequence[Tokens], scope: Scope) -> list[Value]:
        return [self._value(argument, scope) for argument in arguments]

    def methods_in(self, arguments: Sequence[Tokens]) -> list[str]:
        texts = (self._source.text[argument[0].start : argument[-1].end] for argument in arguments)
        return [method.upper() for text in texts for method in _METHOD.findall(text)]

    def call_with(self, written: Tokens, function: Value, router: Value, scope: Scope) -> None:
        """Hands a router to a function, which is written in place or named."""
        if written[0].text == "func" and written[-1].text == "{" and text_at(written, 1) == "(":
            names = [parameter.name for parameter in self._file.parameters(written[1])]
            self._block(written[-1], scope | dict.fromkeys(names[:1], router))
        elif function.ref:
            self.facts.append(Mount(router.ref, f"{function.ref}.0", self._source.line_at(written[0].start)))

    def _parameter(self, parameter: Field, name: str, body: Token) -> Value:
        if not is_router_type(parameter.type):
            is_handler = parameter.type.startswith("net/http:Handler")
            return Value(parameter.type, text=UNKNOWN, is_handler=is_handler, middleware=parameter.name)
        self.facts.append(Router(name, self._source.line_at(body.start), needs_mount=is_group_type(parameter.type)))
        return Value(name, is_router=True, is_root=not is_group_type(parameter.type))

    def _block(self, brace: Token, scope: Scope, *, returns: bool = False) -> None:
        if self._depth > MAX_DEPTH:
            return
        self._depth += 1
        for statement in self._file.statements(self._source.inside(brace)):
            first = statement[0].text
            if first == "return":
                value = self._served(self._value(statement[1:], scope), statement[0])
                if returns and value.ref and (value.is_router or value.guards):
                    self.facts.append(Alias(self.function, value.ref))
            elif first in (*_BRANCHES, "{") or any(token.text == "else" for token in statement):
                self._statement([token for token in statement if token.text not in (*_BRANCHES, "{")], scope)
                for block in (token for token in statement if token.text == "{"):
                    self._block(block, scope)
            else:
                self._statement(statement[first in ("go", "defer") :], scope)
        self._depth -= 1

    def _statement(self, statement: Tokens, scope: Scope) -> None:
        target, written = assignment(statement)
        value = self._value(written, scope)
        if not target:
            return
        name = target[0].text
        is_local = name in scope or any(token.text in (":", "var", "const") for token in statement[:4])
        if text_at(target, 1) != "." and is_local:
            # A router that one branch replaces with something else is still served by the other.
            if value.is_router or ":" in (token.text for token in statement) or not scope.get(name, value).is_router:
                is_named = "auth" in name.lower() or not value.middleware
                scope[name] = replace(value, middleware=name) if is_named else value
        elif name in scope and is_skipper_field(target[-1].text, scope[name].ref):
            scope[name] = replace(scope[name], skips=self._skipped_by(written))
        elif target[-1].text == "Handler":
            self._served(value, target[0])
        elif value.is_router:
            self._store(self._value(target, scope).ref, value)

    def _store(self, name: str, router: Value) -> None:
        if name and ":" not in name and name != router.ref:
            self._router_fields.add(name)
            self.facts.append(Alias(name, router.ref))

    def _served(self, value: Value, at: Token) -> Value:
        """What is wrapped around a router that leaves the function guards all its routes."""
        if value.is_router and value.guards:
            self.facts.append(Middleware(value.ref, value.guards, self._source.line_at(at.start)))
        return value

    def _value(self, tokens: Tokens, scope: Scope) -> Value:
        tokens = tokens[text_at(tokens, 0) in ("&", "*") :]
        if not tokens or self._depth > MAX_DEPTH:
            return Value()
        if tokens[0].text == "func":
            if tokens[-1].text == "(" and text_at(tokens, len(tokens) - 2) == "{":
                self._block(tokens[-2], dict(scope))
            return Value(is_handler=True, closure=tokens if tokens[-1].text == "{" else ())
        if tokens[0].text == "[" and tokens[-1].text == "{":
            return self._slice_literal(tokens[-1], scope)
        links, end = chain_at(self._source, tokens)
        if tokens[0].is_string or text_at(tokens, end) == "+" or (links and links[-1].name == "Sprintf"):
            return Value(text=self._text(tokens, scope))
        self._depth += 1
        value = self._chain(links, scope) if links else Value()
        if text_at(tokens, end) == "{":
            value = self._literal(value, tokens[end], scope)
        for brace in (token for token in tokens[end + 1 :] if token.text == "{"):
            self._block(brace, scope)
        self._depth -= 1
        if links and text_at(tokens, end) == "{" and text_at(tokens, end + 1) == ".":
            return self._chain(chain_at(self._source, tokens, end + 2)[0], scope, value)
        return value

    def _slice_literal(self, brace: Token, scope: Scope) -> Value:
        self._depth += 1
        items = self.values(split(self._source.inside(brace)), scope)
        self._depth -= 1
        return _slice(items)

    def _text(self, tokens: Tokens, scope: Scope) -> str:
        parts = (chain_at(self._source, part)[0] for part in split(tokens, "+"))
        named = {dotted(links): self._chain(links, scope).text for links in parts if links and not links[-1].is_call}
        known = {name: value.text for name, value in scope.items()} | named
        return built_string(self._source, tokens, {name: text for name, text in known.items() if text is not None})

    def _literal(self, kind: Value, brace: Token, scope: Scope) -> Value:
        fields = split(self._source.inside(brace))
        if not all(text_at(field, 1) == ":" and text_at(field, 2) != "=" for field in fields):
            self._block(brace, scope)
            return Value(kind.ref)
        skips: tuple[UrlPath, ...] = ()
        for field in fields:
            value = self._value(field[2:], scope)
            if is_skipper_field(field[0].text, kind.ref):
                skips = self._skipped_by(field[2:])
            elif field[0].text == "Handler":
                self._served(value, field[0])
            elif value.is_router:
                self._store(f"{kind.ref}.{field[0].text}", value)
        return Value(kind.ref, skips=skips)

    def _skipped_by(self, skipper: Tokens) -> tuple[UrlPath, ...]:
        if not skipper or skipper[-1].text in ("nil", "DefaultSkipper"):
            return ()
        if skipper[0].text == "func":
            return skipped_paths(self._source.text[skipper[-1].start : skipper[-1].end])
        return skipped_paths(self._body_of(skipper[0].text)) if len(skipper) == 1 else ANY_PATH

    def _body_of(self, name: str) -> str:
        """Empty unless this file has such a function."""
        return next((self._file.body_text(each) for each in self._file.functions if each.name == name), "")

    def _chain(self, links: Sequence[Link], scope: Scope, start: Value | None = None) -> Value:
        value = start or Value()
        for at, link in enumerate(links):
            owner = value
            value = self._member(owner, link) if at or start else self._named(link.name, scope)
            if at and _SAYS_NOTHING.fullmatch(link.name):
                value = replace(value, middleware=_telling_name(links[:at]))
            if link.is_call:
                given = self.values(link.arguments, scope)
                if value.closure and any("/" in (each.text or "") for each in given):
                    self._call_closure(value.closure, link, given, scope)
                    return Value()
                self.chain = links
                routed = self.router_call(owner, links[at:], given, scope) if at and owner.ref else None
                value = routed or self._called(owner, value, link, given)
        return value

    def _call_closure(self, closure: Tokens, call: Link, given: list[Value], scope: Scope) -> None:
        """Follows a local helper such as `handle("GET /items", list)`. Its routes are placed at the call."""
        self._closure_calls += 1
        if self._closure_calls > _MOST_CLOSURE_CALLS:
            return
        names = [parameter.name for parameter in self._file.parameters(closure[1])]
        first = len(self.facts)
        self._block(closure[-1], scope | {call.name: Value()} | dict(zip(names, given, strict=False)))
        made = self.facts[first:]
        self.facts[first:] = [fact._replace(line=self.line(call)) if isinstance(fact, Route) else fact for fact in made]

    def _named(self, name: str, scope: Scope) -> Value:
        if name in scope:
            return scope[name]
        if name in self._file.modules:
            return Value(f"{self._file.modules[name]}:")
        return Value(name, bool(_NAMES_A_ROUTER.search(name)), text=constant(name), middleware=name)

    def _member(self, owner: Value, link: Link) -> Value:
        if not link.name or (link.name == "RouterGroup" and owner.is_router):
            return owner
        in_module = owner.ref.endswith(":")
        ref = f"{owner.ref}{'' if in_module else '.'}{link.name}" if owner.ref else ""
        is_router = ref in self._router_fields or (not link.is_call and bool(_NAMES_A_ROUTER.search(link.name)))
        text = constant(ref) if in_module else UNKNOWN
        if ref.startswith("net/http:Method"):
            text = link.name.removeprefix("Method").upper()
        return Value(ref, is_router, text=text, middleware=ref or link.name)

    def _called(self, owner: Value, function: Value, link: Link, given: list[Value]) -> Value:
        if makes_router(function.ref):
            return replace(self.new_router(), is_root=True)
        if link.name in ("HandlerFunc", "WrapH", "WrapF", "WrapHandler") and given:
            return replace(given[0], is_handler=True)
        if function.ref in ("path:Join", "net/url:JoinPath"):
            return Value(text="/".join(UNKNOWN if part.text is None else part.text for part in given))
        if link.name == "StripPrefix" and len(given) == 2:
            return replace(given[1], stripped=url_path(given[0].text or ""))
        if link.name.startswith(("ListenAndServe", "Serve")) and owner.ref == "net/http:" and given:
            return self._served(given[-1], link.token)
        if function.ref == "append" and any(value.listed for value in given):
            return _slice(given)
        if link.name == "Append" or function.ref.endswith("/alice:New"):
            return Value(guards=(*owner.guards, *(value.middleware for value in given))[:_MOST_GUARDS])
        if link.name in ("Then", "ThenFunc") and given:
            return replace(given[0], guards=(*owner.guards, *given[0].guards)[:_MOST_GUARDS])
        for at, value in enumerate(given):
            if value.is_router and function.ref:
                self.facts.append(Mount(value.ref, f"{function.ref}.{at}", self.line(link)))
        if link.name.endswith(("Router", "Group")) and len(given) == 1 and given[0].is_router:
            return given[0]  # wrapped in a type of the project's own
        is_chained = given[1:] and (given[-1].listed or _CHAINS.fullmatch(link.name))
        if is_chained and not any(value.is_router or value.is_handler for value in given[1:]):
            guards = (*_slice(given[1:]).listed, *given[0].guards)[:_MOST_GUARDS]
            return replace(given[0], guards=guards, text=None, is_handler=True)
        if [token.text for argument in link.arguments for token in argument] == ["false"]:
            return Value(function.ref)  # as in `Auth(false)`, which only looks whether there is a user
        if skips := self._skips_of(owner, function, given):
            handler = _wrapped(link, given) if function.skips else None  # such middleware is no sure guard of it
            return handler or Value(function.ref, middleware=function.middleware, skips=skips)
        if inner := _wrapped(link, given):
            guards = (function.middleware, *inner.guards)[:_MOST_GUARDS]
            return replace(inner, guards=guards, text=None, middleware=function.middleware, is_handler=True)
        return Value(function.ref, text=UNKNOWN, middleware=function.middleware)

    def _skips_of(self, owner: Value, function: Value, given: list[Value]) -> tuple[UrlPath, ...]:
        """What is made from a configuration with a skipper has that skipper."""
        if self._has_skipper and SETS_SKIPPER.search(self._body_of(function.ref)):
            return ANY_PATH
        return next((value.skips for value in (owner, function, *given) if value.skips), ())


def _slice(items: Sequence[Value]) -> Value:
    return Value(listed=tuple(name for item in items for name in item.as_middleware)[:_MOST_GUARDS])


def _telling_name(links: Sequence[Link]) -> str:
    """The name that says what `NewAuth(users).WithRedirect(home).Handler` does."""
    names = ["JWT" if link.name in ("echojwt", "jwtware") else link.name for link in links]
    return next((name for word in ("optional", "auth") for name in names if word in name.lower()), names[-1])


def _wrapped(link: Link, given: list[Value]) -> Value | None:
    """The handler of `requireUser(handler)`, as opposed to what `newHandler(store)` is made from."""
    if link.name.lower().startswith("new"):
        return None
    if known := next((value for value in given if value.is_router or value.is_handler), None):
        return known
    last_words = (written[-1].text for written in link.arguments)
    named = [value for value, word in zip(given, last_words, strict=True) if value.ref and not _NO_HANDLER.match(word)]
    return named[-1] if named and not _MAKES_A_HANDLER.search(link.name) else None
