"""The names in a file's code, and how calls join them into expressions such as `open(path).lines().count()`."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from graph.uses.base import LanguageNames
from graph.uses.declarations import GENERIC, Brackets
from snapshot.patterns import lazy

_CALL = lazy(rf"(?:(?:::)?{GENERIC})?\(")
_LITERAL = lazy(rf"(?:{GENERIC})?\s*+\{{")
# What may stand before a value without changing its type, or only awaits it.
_LEAD = r"\s*+(?:try[?!]?\s++)?(?P<await>await\s++)?(?:(?:new|const)\s++|&(?:mut )?)?"
_ASSIGNMENT = lazy(rf"(?:(?:, *+\w++)*+ *+:| *+)=(?![=>]){_LEAD}")
# As in `(await open()).lines()`.
_IN_PARENTHESES = lazy(rf"(?<![\w>)\]])\((?=await\s|new\s){_LEAD}")
_VALUE_END = lazy(r"[ \t]*+(?:[;{)]|else\b|\Z|\n(?!\s*+[-+*/|&?:<>=]))")


class Chain(NamedTuple):
    """A name with its dots, such as `shop.cart.total`."""

    words: tuple[tuple[int, str], ...]  # each with its offset
    is_member: bool  # it follows a dot, after something that is no name
    end: int

    @property
    def start(self) -> int:
        return self.words[0][0]


class Expression(NamedTuple):
    """Known by its last chain, since that decides its type."""

    chain: Chain
    arguments: int | None  # the offset of the parenthesis, if it is called
    is_unwrapped: bool  # it is awaited, or in Rust taken out of its `Result`
    end: int


class Chains:
    """Every name outside import statements, in order. Few of them are ever asked for, so only their ends are kept."""

    def __init__(self, code: str, language: LanguageNames) -> None:
        self._code, self._language = code, language
        word, link = language.word, rf"(?<!\.)(?:{language.separator})"
        self._searched = language.import_statement.sub(lambda match: " " * len(match[0]), code)
        self._chain = re.compile(rf"({link}\s*+)?(?<![\w$])({word})((?:(?:[ \t]*+\n\s*+)?{link}\s*+{word})*+)")
        self._word, self._link = re.compile(word), re.compile(rf"[?!]*\s*+{link}\s*+")
        self._ends = array("I", map(re.Match.end, self._chain.finditer(self._searched)))

    def __iter__(self) -> Iterator[Chain]:
        return self._from(0)

    @cached_property
    def brackets(self) -> Brackets:
        return Brackets(self._code)

    def between(self, start: int, end: int) -> Iterator[Chain]:
        return takewhile(lambda chain: chain.start < end, self._from(bisect_right(self._ends, start)))

    def holding(self, names: Collection[str]) -> Iterator[Chain]:
        """Those that have one of these words."""
        offsets = (found.start() for name in names for found in re.finditer(re.escape(name), self._searched))
        for index in sorted({bisect_right(self._ends, offset) for offset in offsets}):
            chain = next(self._from(index), None)
            if chain and any(word in names for _, word in chain.words):
                yield chain

    def arguments_at(self, name_end: int) -> int | None:
        """The offset of the parenthesis that calls a name."""
        call = _CALL.match(self._code, name_end)
        return call.end() - 1 if call else None

    def receiver(self, chain: Chain) -> Expression | None:
        """What stands before the chain's first dot."""
        return self._receivers.get(chain.start)

    def assigned(self, name_end: int) -> Expression | None:
        """The value that a name is given, if it is one expression with no operator in it."""
        assignment = _ASSIGNMENT.match(self._code, name_end)
        value = assignment and self._expression_after(assignment)
        return value if value and _VALUE_END.match(self._code, value.end) else None

    def _from(self, index: int) -> Iterator[Chain]:
        for match in self._chain.finditer(self._searched, self._ends[index - 1] if index else 0):
            start, end = match.start(2), match.end()
            parts = self._word.finditer(self._searched, start, end) if match[3] else ()
            yield Chain(tuple((part.start(), part[0]) for part in parts) or ((start, match[2]),), bool(match[1]), end)

    def _expression_after(self, lead: re.Match[str]) -> Expression | None:
        found, at = None, lead.end()
        while chain := next(self.between(at, at + 1), None):
            found = self._with_call(chain)
            if not (link := self._link.match(self._code, found.end)):
                return found._replace(is_unwrapped=True) if lead["await"] else found
            at = link.end()
        return None

    def _with_call(self, chain: Chain) -> Expression:
        opening = self.arguments_at(chain.end)
        if opening is not None:
            end = self.brackets.end_of(opening) + 1
            unwrap = self._language.unwrap.match(self._code, end)
            return Expression(chain, opening, bool(unwrap), unwrap.end() if unwrap else end)
        may_be_type = chain.words[-1][1][0].isupper() or self._code.startswith("{", chain.end)
        literal = _LITERAL.match(self._code, chain.end) if may_be_type else None
        return Expression(chain, None, False, self.brackets.end_of(literal.end() - 1) + 1 if literal else chain.end)

    @cached_property
    def _receivers(self) -> dict[int, Expression]:
        """By the offset of the name that follows each."""
        code, found = self._code, dict[int, Expression]()
        called = (index for index, end in enumerate(self._ends) if code[end : end + 1] in "(<:?!")
        expressions = [self._with_call(next(self._from(index))) for index in called]
        for lead in _IN_PARENTHESES.finditer(code):
            if (inner := self._expression_after(lead)) and inner.end == self.brackets.end_of(lead.start()):
                expressions.append(inner._replace(end=inner.end + 1))
        for expression in expressions:
            if link := self._link.match(code, expression.end):
                found.setdefault(link.end(), expression)  # `open().unwrap()` comes before its own `unwrap()`
        return found
