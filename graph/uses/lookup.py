"""The rules of scope: what one name means at a place, in a module, or on a type."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from graph.uses.model import Binding, Definition, Local, Meaning, Module
from graph.uses.parsed import CALLABLE_KINDS, NOT_TYPES, VALUE_KINDS, ParsedFile, last_part
from snapshot.languages import traits_of
from snapshot.patterns import lazy

_SEPARATOR = lazy(r"\.|::|\\")
_MAX_DEPTH = 60
_NAMESPACES = ("module", "namespace")
OUTSIDE = Module(())  # a name that is known to come from outside the project


class Lookup:
    """Made for one question and then dropped, so it remembers its answers freely."""

    def __init__(self, parsed: Callable[[str], ParsedFile | None], mentions: Callable[[str, str], bool]) -> None:
        self.parsed, self._mentions = parsed, mentions
        self._known: dict[tuple[object, ...], Meaning | None] = {}
        self._depth = 0

    def first_name(self, file: ParsedFile, name: str, offset: int) -> tuple[Meaning | Local | None, bool]:
        """What a name that follows no dot means, and whether it is only an object of that type."""
        language, line = file.language, file.line_at(offset)
        if name in language.own_object:
            return self.type_around(file, line), True
        if name in language.parent_object:
            own = self.type_around(file, line)
            return own and next(self.bases(own), None), True
        bound = [one for one in file.bindings.get(name, ()) if one.scope and one.scope[0] <= offset <= one.scope[1]]
        if bound:
            return self._first_bound(file, sorted(bound, key=lambda one: one.scope or (), reverse=True)), False
        is_called = file.source.code.startswith("(", offset + len(name))
        local = None if is_called and language.calls_ignore_locals else file.local(name, offset)
        if local and local.at not in file.declared_at:
            return local, True
        for holder in self._open_scopes(file, line):
            found = self.member(holder, name, file.path)
            # A constructor, even an inherited one, has the name of its class. A module is never called.
            skipped = ("constructor", "module") if is_called else ("constructor",)
            if isinstance(found, Definition) and found.kind not in skipped and name != last_part(holder.name):
                return found, False
        return self._top_name(file, name) or language.root_module(file.source, name, line), False

    def member(self, holder: Meaning, name: str, user: str) -> Meaning | None:
        if isinstance(holder, Module):
            return self.once((holder, name), lambda: self._in_module(holder, name))
        return self.once((holder, name, user), lambda: self._in_type(holder, name, user))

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

    def once(self, key: tuple[object, ...], find: Callable[[], Meaning | None]) -> Meaning | None:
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

    def _open_scopes(self, file: ParsedFile, line: int) -> Iterator[Definition]:
        """The types, namespaces and inline modules around a line whose members it sees bare, the innermost first."""
        owner, has_implicit_this = file.owner(line), traits_of(file.path).has_implicit_this
        scope = owner.name if owner else ""
        while scope:
            holder = file.by_name.get(scope) or (has_implicit_this and self._top_name(file, scope))
            if isinstance(holder, Definition):
                is_type = holder.kind not in (*CALLABLE_KINDS, *VALUE_KINDS)
                if holder.kind in _NAMESPACES or (has_implicit_this and is_type):
                    yield holder
            scope = scope.rpartition(".")[0]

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

        return self.once(("top", file.path, name), find)

    def _first_bound(self, file: ParsedFile, bindings: Sequence[Binding]) -> Meaning | None:
        found = [meaning for binding in bindings if (meaning := self.bound(file, binding))]
        return min(found, key=lambda meaning: meaning == OUTSIDE, default=None)

    def _declared_in(self, paths: Iterable[str], name: str) -> Definition | None:
        files = (self.parsed(path) for path in paths if self._mentions(path, last_part(name)))
        for file in filter(None, files):
            if name in file.by_name and file.language.is_exported(file.source, name, by_wildcard=False):
                return file.by_name[name]
        return None

    def _through_wildcards(self, file: ParsedFile, wildcards: Sequence[Binding], name: str) -> Meaning | None:
        for wildcard in wildcards:
            holder = self.bound(file, wildcard)
            files = filter(None, map(self.parsed, holder.files[:1])) if isinstance(holder, Module) else ()
            is_offered = all(one.language.is_exported(one.source, name, by_wildcard=True) for one in files)
            if holder and is_offered and (found := self.member(holder, name, file.path)):
                return found
        return None

    def _in_module(self, module: Module, name: str) -> Meaning | None:
        if len(module.files) != 1:
            return self._declared_in(module.files, name)
        file = self.parsed(module.files[0])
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
        file, whole = self.parsed(holder.path), f"{holder.name}.{name}"
        if file is None:
            return None
        if whole in file.by_name or holder.kind in NOT_TYPES:
            return file.by_name.get(whole)
        if imported := [one for one in file.bindings.get(name, ()) if one.class_line == holder.start]:
            return self._first_bound(file, imported)
        wildcards = [one for one in file.bindings.get("*", ()) if one.class_line == holder.start]
        if passed_on := self._through_wildcards(file, wildcards, name):
            return passed_on
        for static in file.language.static_holders:
            if found := file.by_name.get(f"{holder.name}.{static}.{name}"):
                return found
        inherited = (self.member(base, name, user) for base in self.bases(holder))
        elsewhere = self._declared_in(file.language.member_files(holder.path, user), whole)
        return elsewhere or next(filter(None, inherited), None)

    def bases(self, holder: Definition) -> Iterator[Definition]:
        if file := self.parsed(holder.path):
            for written in file.bases(holder):
                first, *rest = _SEPARATOR.split(written)
                beside = file.by_name.get(f"{holder.name.rpartition('.')[0]}.{first}")
                is_beside = beside and beside != holder and beside.kind not in (*CALLABLE_KINDS, "property")
                head = beside if is_beside else self._top_name(file, first)
                base = self._follow(head, rest, file.path)
                if isinstance(base, Definition) and base != holder and base.kind not in CALLABLE_KINDS:
                    yield base

    def type_named(self, file: ParsedFile, written: str, offset: int) -> Meaning | None:
        def find() -> Meaning | None:
            first, *rest = _SEPARATOR.split(written)
            head = self.first_name(file, first, offset)[0]
            found = None if isinstance(head, Local) else self._follow(head, rest, file.path)
            is_type = isinstance(found, Definition) and found.kind not in CALLABLE_KINDS
            return found if is_type else OUTSIDE if head == OUTSIDE else None

        return self.once(("type", file.path, written, offset), find) if written else None

    def type_around(self, file: ParsedFile, line: int) -> Definition | None:
        owner = file.owner(line)
        return self.owner_of(owner) if owner and owner.kind in (*CALLABLE_KINDS, "property") else owner

    def owner_of(self, member: Definition) -> Definition | None:
        file, scope = self.parsed(member.path), member.name.rpartition(".")[0]
        found = file and scope and (file.by_name.get(scope) or self._top_name(file, last_part(scope)))
        return found if isinstance(found, Definition) else None
