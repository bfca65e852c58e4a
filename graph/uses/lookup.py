"""The rules of scope: what one name means at a place, in a module, or on a type."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from graph.uses.declarations import constructed
from graph.uses.model import Binding, Definition, Meaning, Module
from graph.uses.parsed import CALLABLE_KINDS, VALUE_KINDS, ParsedFile, last_part
from snapshot.languages import traits_of
from snapshot.patterns import lazy

_SEPARATOR = lazy(r"\.|::|\\")
_MAX_DEPTH = 60
OUTSIDE = Module(())  # a name that is known to come from outside the project


class Lookup:
    """Made for one question and then dropped, so it remembers its answers freely."""

    def __init__(self, parsed: Callable[[str], ParsedFile | None], mentions: Callable[[str, str], bool]) -> None:
        self._parsed, self._mentions = parsed, mentions
        self._known: dict[tuple[object, ...], Meaning | None] = {}
        self._depth = 0

    def first_name(self, file: ParsedFile, name: str, offset: int) -> tuple[Meaning | None, bool]:
        """What a name that follows no dot means, and whether it is only an object of that type."""
        language, line = file.language, file.line_at(offset)
        if name in language.own_object:
            return self._type_around(file, line), True
        if name in language.parent_object:
            own = self._type_around(file, line)
            return own and next(self._bases(own), None), True
        bound = [one for one in file.bindings.get(name, ()) if one.scope and one.scope[0] <= offset <= one.scope[1]]
        if bound:
            return self._first_bound(file, sorted(bound, key=lambda one: one.scope or (), reverse=True)), False
        is_method = language.calls_ignore_locals and file.source.code.startswith("(", offset + len(name))
        local = None if is_method else file.local(name, offset)
        if local and local.at not in file.declared_at:
            # Just past its own name, so that in `cart := cart.New()` the second is still the package.
            return self._type_named(file, local.type, local.at + 1), True
        owner, has_implicit_this = file.owner(line), traits_of(file.path).has_implicit_this
        scope = owner.name if owner else ""
        if owner and not has_implicit_this:
            scope = self._open_scope(file, owner)
        while scope:
            holder = file.by_name.get(scope) or self._top_name(file, scope)
            if isinstance(holder, Definition) and holder.kind not in CALLABLE_KINDS:
                found = self.member(holder, name, file.path)
                if isinstance(found, Definition) and name != last_part(scope):  # else it is the constructor
                    return found, False
            scope = scope.rpartition(".")[0] if has_implicit_this else ""
        return self._top_name(file, name) or language.root_module(file.source, name, line), False

    def member(self, holder: Meaning, name: str, user: str) -> Meaning | None:
        if isinstance(holder, Module):
            return self._once((holder, name), lambda: self._in_module(holder, name))
        return self._once((holder, name, user), lambda: self._in_type(holder, name, user))

    def field_type(self, holder: Definition, name: str) -> Meaning | None:
        """The type of a field that is no symbol."""
        return self._once(("field", holder, name), lambda: self._field_type(holder, name))

    def bound(self, file: ParsedFile, binding: Binding) -> Meaning | None:
        if binding.source is None and not binding.steps:
            return None
        if binding.source is None:
            found, steps = self._top_name(file, binding.steps[0]), binding.steps[1:]
        elif binding.source == OUTSIDE:
            return OUTSIDE
        else:
            found, steps = binding.source, binding.steps
        return self._follow(found, steps, file.path)

    def _once(self, key: tuple[object, ...], find: Callable[[], Meaning | None]) -> Meaning | None:
        """A question that leads back to itself, as circular imports do, has no answer the second time."""
        if key not in self._known and self._depth < _MAX_DEPTH:
            self._known[key] = None
            self._depth += 1
            found = self._known[key] = find()
            self._depth -= 1
            return found
        return self._known.get(key)

    def _follow(self, found: Meaning | None, steps: Iterable[str], user: str) -> Meaning | None:
        for step in steps:
            found = found and self.member(found, step, user)
        return found

    def _open_scope(self, file: ParsedFile, owner: Definition) -> str:
        """The namespace or inline module around a symbol, whose names it sees bare."""
        parts = owner.name.split(".")
        scopes = (file.by_name.get(".".join(parts[:size])) for size in range(len(parts), 0, -1))
        return next((one.name for one in scopes if one and one.kind in ("module", "namespace")), "")

    def _top_name(self, file: ParsedFile, name: str) -> Meaning | None:
        def find() -> Meaning | None:
            inside = [one for one in file.bindings.get(name, ()) if one.inside and not one.scope]
            wildcards = [one for one in file.bindings.get("*", ()) if one.inside]
            return (
                file.by_name.get(name)
                or self._first_bound(file, inside)
                or self._declared_in(file.language.neighbours(file.path), name)
                or self._through_wildcards(file, wildcards, name)
            )

        return self._once(("top", file.path, name), find)

    def _first_bound(self, file: ParsedFile, bindings: Sequence[Binding]) -> Meaning | None:
        found = [meaning for binding in bindings if (meaning := self.bound(file, binding))]
        return min(found, key=lambda meaning: meaning == OUTSIDE, default=None)

    def _declared_in(self, paths: Iterable[str], name: str) -> Definition | None:
        files = (self._parsed(path) for path in paths if self._mentions(path, last_part(name)))
        for file in filter(None, files):
            if name in file.by_name and file.language.is_exported(file.source, name, by_wildcard=False):
                return file.by_name[name]
        return None

    def _through_wildcards(self, file: ParsedFile, wildcards: Sequence[Binding], name: str) -> Meaning | None:
        for wildcard in wildcards:
            holder = self.bound(file, wildcard)
            files = filter(None, map(self._parsed, holder.files[:1])) if isinstance(holder, Module) else ()
            is_offered = all(one.language.is_exported(one.source, name, by_wildcard=True) for one in files)
            if holder and is_offered and (found := self.member(holder, name, file.path)):
                return found
        return None

    def _in_module(self, module: Module, name: str) -> Meaning | None:
        if len(module.files) != 1:
            return self._declared_in(module.files, name)
        file = self._parsed(module.files[0])
        if file is None:
            return None
        if name in file.by_name and file.language.is_exported(file.source, name, by_wildcard=False):
            return file.by_name[name]
        return (
            self._first_bound(file, [one for one in file.bindings.get(name, ()) if one.exported])
            or file.language.inner_module(module, name)
            or self._through_wildcards(file, [one for one in file.bindings.get("*", ()) if one.exported], name)
        )

    def _in_type(self, holder: Definition, name: str, user: str) -> Meaning | None:
        file, whole = self._parsed(holder.path), f"{holder.name}.{name}"
        if file is None:
            return None
        if whole in file.by_name or holder.kind in CALLABLE_KINDS:
            return file.by_name.get(whole)
        if holder.kind in VALUE_KINDS:
            at = file.name_end(holder)
            made = self._type_named(file, constructed(file.source.code, at), at)
            return made and self.member(made, name, user)
        if imported := [one for one in file.bindings.get(name, ()) if one.class_line == holder.start]:
            return self._first_bound(file, imported)
        for static in file.language.static_holders:
            if found := file.by_name.get(f"{holder.name}.{static}.{name}"):
                return found
        inherited = (self.member(base, name, user) for base in self._bases(holder))
        elsewhere = self._declared_in(file.language.member_files(holder.path, user), whole)
        return elsewhere or next(filter(None, inherited), None)

    def _bases(self, holder: Definition) -> Iterator[Definition]:
        if file := self._parsed(holder.path):
            for written in file.bases(holder):
                first, *rest = _SEPARATOR.split(written)
                base = self._follow(self._top_name(file, first), rest, file.path)
                if isinstance(base, Definition) and base != holder and base.kind not in CALLABLE_KINDS:
                    yield base

    def _field_type(self, holder: Definition, name: str) -> Meaning | None:
        if file := self._parsed(holder.path):
            last = file.offset_of((holder.end or holder.start) + 1) - 1
            inside = file.source.code.rfind("}", file.offset_of(holder.start), last)
            local = file.local(f".{name}", file.name_end(holder)) or file.local(name, inside)
            if local:
                return self._type_named(file, local.type, local.at)
        return next(filter(None, (self.field_type(base, name) for base in self._bases(holder))), None)

    def _type_named(self, file: ParsedFile, written: str, offset: int) -> Meaning | None:
        def find() -> Meaning | None:
            first, *rest = _SEPARATOR.split(written)
            head = self.first_name(file, first, offset)[0]
            found = self._follow(head, rest, file.path)
            is_type = isinstance(found, Definition) and found.kind not in CALLABLE_KINDS
            return found if is_type else OUTSIDE if head == OUTSIDE else None

        return self._once(("type", file.path, written, offset), find) if written else None

    def _type_around(self, file: ParsedFile, line: int) -> Definition | None:
        owner = file.owner(line)
        if owner is None or owner.kind not in CALLABLE_KINDS:
            return owner
        scope = owner.name.rpartition(".")[0]
        found = scope and (file.by_name.get(scope) or self._top_name(file, last_part(scope)))
        return found if isinstance(found, Definition) else None
