"""Follows a chain of names from left to right, through the types of variables, fields and results."""

from collections.abc import Iterator
from typing import NamedTuple

from graph.uses.chains import Chain, Expression
from graph.uses.lookup import OUTSIDE, Lookup
from graph.uses.model import Definition, Local, Meaning
from graph.uses.parsed import NOT_TYPES, VALUE_KINDS, ParsedFile, last_part
from graph.uses.signatures import is_property, listed, result_of, takes
from snapshot.languages import traits_of

_MAKES_ONE = ("new", "default")  # when no such method is declared, as in Ruby or under Rust's `derive`


class Step(NamedTuple):
    """One word of a chain."""

    offset: int
    word: str
    symbol: Definition | None  # the one that it names
    holder: Meaning | None  # where the next word is looked for
    is_open: bool = False  # it is a member of something whose type is not plain


class Values:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def steps(self, file: ParsedFile, chain: Chain) -> Iterator[Step]:
        if chain.is_member:
            holder = self._type_of(file, file.chains.receiver(chain))
        else:
            yield (first := self._first(file, *chain.words[0]))
            holder = first.holder
        for offset, word in chain.words if chain.is_member else chain.words[1:]:
            yield (step := self._member(file, holder, offset, word))
            holder = step.holder

    def _first(self, file: ParsedFile, offset: int, word: str) -> Step:
        found, is_object = self._lookup.first_name(file, word, offset)
        if isinstance(found, Local):
            return Step(offset, word, None, self._local_type(file, found))
        if is_object:
            return Step(offset, word, None, found)
        if found and not self._is_field(file, found, offset, word):
            return self._naming(file, found, offset, word)
        own = traits_of(file.path).has_implicit_this and self._lookup.type_around(file, file.line_at(offset))
        return Step(offset, word, None, self._field_type(own, word) if own else None)

    def _member(self, file: ParsedFile, holder: Meaning | None, offset: int, word: str) -> Step:
        found = holder and self._lookup.member(holder, word, file.path)
        if not found and isinstance(holder, Definition) and holder.kind in NOT_TYPES:
            holder = self._value_type(holder)
            found = holder and self._lookup.member(holder, word, file.path)
        if found and not self._is_field(file, found, offset, word):
            return self._naming(file, found, offset, word)
        extension = file.language.extension(file.source, word)
        if extension and (found := self._lookup.bound(file, extension)):
            return self._naming(file, found, offset, word)
        if isinstance(holder, Definition):
            return Step(offset, word, None, self._field_type(holder, word) or (holder if word in _MAKES_ONE else None))
        return Step(offset, word, None, OUTSIDE if holder == OUTSIDE else None, is_open=holder is None)

    def _naming(self, file: ParsedFile, found: Meaning, offset: int, word: str) -> Step:
        if not isinstance(found, Definition):
            return Step(offset, word, None, found)
        if found.kind == "method" and (count := _argument_count(file, offset + len(word))) is not None:
            found = self._taking(found, count, file.path) or found
        return Step(offset, word, found, found)

    def _taking(self, method: Definition, count: int, user: str) -> Definition | None:
        """The overload for so many arguments, which may be an inherited one."""

        def find() -> Definition | None:
            file = self._lookup.parsed(method.path)
            owner = file and file.by_name.get(method.name.rpartition(".")[0])
            if not file or not owner or any(takes(file, one, count) for one in file.overloads(method)):
                return method
            inherited = (self._lookup.member(base, last_part(method.name), user) for base in self._lookup.bases(owner))
            fitting = (self._taking(one, count, user) for one in inherited if isinstance(one, Definition))
            return next(filter(None, fitting), None)

        found = self._lookup.once(("overload", method, count), find)
        return found if isinstance(found, Definition) else None

    def _is_field(self, file: ParsedFile, found: Meaning, offset: int, word: str) -> bool:
        """Whether the word means a field, although a method has the same name."""
        return (
            isinstance(found, Definition)
            and found.kind == "method"
            and file.language.names_fields_apart(file.path)
            and file.chains.arguments_at(offset + len(word)) is None
            and not file.source.code.endswith("::", 0, offset)
        )

    def _type_of(self, file: ParsedFile, expression: Expression | None) -> Meaning | None:
        if expression is None:
            return None

        def find() -> Meaning | None:
            *_, last = self.steps(file, expression.chain)
            symbol, is_called = last.symbol, expression.arguments is not None
            if symbol is None:
                # The result of what is no symbol is unknown: a package from outside may hand back our own objects.
                makes_one = last.word in (*_MAKES_ONE, *file.language.own_object, *file.language.parent_object)
                is_known = makes_one or not is_called
                return last.holder if is_known and isinstance(last.holder, Definition) else None
            if symbol.kind not in NOT_TYPES:
                return symbol if expression.end > expression.chain.end else None
            if not is_called:
                return self._value_type(symbol)
            if symbol.kind == "constructor":
                return self._lookup.owner_of(symbol)
            count = _argument_count(file, expression.chain.end)
            return self._result(symbol, count, is_unwrapped=expression.is_unwrapped)

        return self._lookup.once(("value", file.path, expression), find)

    def _result(self, function: Definition, count: int | None = None, *, is_unwrapped: bool = False) -> Meaning | None:
        """The declared type, if all the overloads that fit agree on it."""

        def find() -> Meaning | None:
            file = self._lookup.parsed(function.path)
            if file is None:
                return None
            overloads = [function] if is_property(file, function) else file.overloads(function)  # not its setter
            fitting = (one for one in overloads if count is None or takes(file, one, count))
            results = {result_of(file, one, is_unwrapped=is_unwrapped) for one in fitting}
            return self._lookup.type_named(file, results.pop(), file.name_end(function)) if len(results) == 1 else None

        return self._lookup.once(("result", function, count, is_unwrapped), find)

    def _value_type(self, symbol: Definition) -> Meaning | None:
        """That of a constant, variable or property."""
        file = self._lookup.parsed(symbol.path)
        if file is None or (symbol.kind not in VALUE_KINDS and not is_property(file, symbol)):
            return None
        return self._result(symbol) or self._type_of(file, file.chains.assigned(file.name_end(symbol)))

    def _local_type(self, file: ParsedFile, local: Local) -> Meaning | None:
        if local.type:
            # Just past its own name, so that in `cart cart.Cart` the second is still the package.
            return self._lookup.type_named(file, local.type, local.at + 1)
        name_end = local.at + len(local.name.removeprefix("."))
        return self._type_of(file, file.chains.assigned(name_end)) if local.at >= 0 else None

    def _field_type(self, holder: Definition, name: str) -> Meaning | None:
        """The type of a field that is no symbol."""

        def find() -> Meaning | None:
            file = self._lookup.parsed(holder.path)
            if file and (fields := file.fields(holder, name)):
                return next(filter(None, (self._local_type(file, field) for field in fields)), None)
            return next(filter(None, (self._field_type(base, name) for base in self._lookup.bases(holder))), None)

        return self._lookup.once(("field", holder, name), find)


def _argument_count(file: ParsedFile, name_end: int) -> int | None:
    """None where it does not decide which method is called."""
    opening = file.chains.arguments_at(name_end) if file.language.overloads_by_count(file.path) else None
    return None if opening is None else len(listed(file, opening))
