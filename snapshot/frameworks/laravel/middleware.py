"""Laravel's middleware as guards, and the middleware that a controller sets for its own actions."""

from collections.abc import Iterable, Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.chains import Link, Tokens, split
from snapshot.frameworks.laravel.script import Script, argument, class_ref, named_arguments, script_of
from snapshot.languages.braces import position_of
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, Ref

# These turn a guest away, though their names alone do not say so.
_DEMANDS_LOGIN = lazy(r"(?:auth|jwt)\.(?:basic|session|verify)|can|role|permission|verified|password\.confirm")
_DECLARED = lazy(r"function\s++middleware\s*+\([^{};]*+\{\s*+return\s*+\[")
_PARENT = lazy(r"\bclass\s++\w++\s++extends\s++([\w\\]++)")


def guards_in(script: Script, values: Iterable[Tokens]) -> tuple[Ref, ...]:
    """An alias loses its parameters, so `auth:sanctum` is `auth`."""
    refs = []
    for value in values:
        if name := script.class_in(value[: position_of(value, ".")]):
            refs.append("" if name.endswith("RedirectIfAuthenticated") else class_ref(name))
        elif value[0].is_string:
            refs.append(script.unquote(value[0]).partition(":")[0])
    return tuple(filter(None, refs))


def known_guards(guards: Iterable[Ref]) -> Iterator[Handler]:
    return (Handler(guard, 0, demands_login=True) for guard in guards if _DEMANDS_LOGIN.fullmatch(guard))


def applies_to(script: Script, action: str, options: Iterable[Link]) -> bool:
    """Whether `only` and `except` leave the action in."""
    limits = (option for option in options if option.name in ("only", "except"))
    return all((action in script.strings(limit)) == (limit.name == "only") for limit in limits)


def _read_controller(file: SourceFile) -> Iterator[Handler]:
    script = script_of(file)
    rules = list(_rules(script))
    parent = _PARENT.search(script.code)
    for guards, _ in rules:
        yield from known_guards(guards)
    for name, kind, line, _ in file.facts.symbols:
        if kind == "class":
            for_all = tuple(guard for guards, limits in rules if not limits for guard in guards)
            bases = (class_ref(script.namespace.whole_name(parent[1])),) if parent else ()
            yield Handler(name, line, for_all, bases=bases)
        elif kind == "method":
            action = name.rpartition(".")[2]
            chosen = (guards for guards, limits in rules if limits and applies_to(script, action, limits))
            if own := tuple(guard for guards in chosen for guard in guards):
                yield Handler(name, line, own)


def _rules(script: Script) -> Iterator[tuple[tuple[Ref, ...], list[Link]]]:
    """The guards of each `$this->middleware(…)` and each item of a static `middleware()`, with their limits."""
    if "$this->middleware(" in script.code:
        for first, *rest in script.chains_on(("$this",), script.tokens()):
            if first.name == "middleware":
                yield guards_in(script, script.items(argument(first, 0))), rest + script.options(argument(first, 1))
    if declared := _DECLARED.search(script.code):
        for item in script.items(script.tokens(declared.end() - 1)[:1]):
            call = Link("", item[0], split(script.inside(item[-1])) if item[0].text == "new" else [item])
            limits = [Link(name, item[0], [value]) for name, value in named_arguments(call).items()]
            yield guards_in(script, script.items(argument(call, 0))), limits


LARAVEL_CONTROLLERS = Framework("Laravel", ("Controller.php",), ("middleware(", " extends "), _read_controller)
