"""A PHP file as Laravel's readers need it: chains of calls, and the strings, arrays and classes in their arguments."""

from collections.abc import Iterator
from functools import lru_cache

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.chains import MAX_DEPTH, Link, Tokens, split
from snapshot.languages.braces import Source, Token, position_of, text_at
from snapshot.languages.php_imports import NAME, namespaces
from snapshot.languages.php_spans import spans
from snapshot.patterns import lazy
from snapshot.system_facts import Ref

_CLASS_CONSTANT = lazy(rf"({NAME})::class\b")


class Script(Source):
    def __init__(self, text: str) -> None:
        super().__init__(text, spans(text))
        self.namespace = namespaces(self)[-1]

    def chain_at(self, tokens: Tokens, at: int) -> list[Link]:
        """The calls that follow the class or variable at `at`, as in `Route::get(…)->name(…)`."""
        links = []
        while text_at(tokens, at + 1) in ("::", "->") and text_at(tokens, at + 3) == "(":
            links.append(Link(tokens[at + 2].text, tokens[at + 2], split(self.inside(tokens[at + 3])), True))
            at += 3
        return links

    def chains_on(self, receivers: tuple[str, ...], tokens: Tokens, depth: int = 0) -> Iterator[list[Link]]:
        """The chains that start at one of these names, at any depth, but not those in one another's arguments."""
        done = 0
        for at, token in enumerate(tokens):
            if at < done:
                continue
            if token.text in receivers and (links := self.chain_at(tokens, at)):
                done = at + 3 * len(links) + 1
                yield links
            elif token.text in ("(", "{", "[") and depth < MAX_DEPTH:
                yield from self.chains_on(receivers, self.inside(token), depth + 1)

    def string(self, tokens: Tokens) -> str | None:
        """What a literal holds; None for anything that is known only when the program runs."""
        tokens = unnamed(tokens)
        if len(tokens) != 1 or not tokens[0].is_string:
            return None
        text = self.unquote(tokens[0])
        return None if "$" in text or "\n" in text else text

    def items(self, tokens: Tokens) -> list[Tokens]:
        """Those of an array, or a lone value as a list."""
        tokens = unnamed(tokens)
        if [token.text for token in tokens] in (["["], ["array", "("]):
            return split(self.inside(tokens[-1]))
        return [tokens] if tokens else []

    def values(self, link: Link) -> list[Tokens]:
        """Laravel takes a list as one array or as several arguments."""
        return [item for argument in link.arguments for item in self.items(argument)]

    def strings(self, link: Link) -> list[str]:
        return list(filter(None, map(self.string, self.values(link))))

    def options(self, tokens: Tokens) -> list[Link]:
        """An array's `'key' => value` pairs, as if each were the call `key(value)`."""
        pairs = (item for item in self.items(tokens) if len(item) > 3 and item[0].is_string and item[2].text == ">")
        return [Link(self.unquote(pair[0]), pair[0], [pair[3:]]) for pair in pairs]

    def class_in(self, tokens: Tokens) -> str:
        """The whole name of `Name::class`, or ""."""
        tokens = unnamed(tokens)
        found = _CLASS_CONSTANT.fullmatch(self.code, tokens[0].start, tokens[-1].end) if tokens else None
        return self.namespace.whole_name(found[1]) if found else ""

    def line_of(self, link: Link) -> int:
        return self.line_at(link.token.start)


@lru_cache(maxsize=1)
def script_of(file: SourceFile) -> Script:
    return Script(file.text)


def argument(link: Link, at: int) -> Tokens:
    return link.arguments[at] if at < len(link.arguments) else ()


def named_arguments(link: Link) -> dict[str, Tokens]:
    return {given[0].text: given[2:] for given in link.arguments if text_at(given, 1) == ":"}


def unnamed(tokens: Tokens) -> Tokens:
    """A named argument's value."""
    return tokens[2:] if text_at(tokens, 1) == ":" else tokens


def first_parameter(script: Script, closure: Tokens) -> str:
    at = position_of(closure, "(")
    parameters: list[Token] = script.inside(closure[at]) if at < len(closure) else []
    return next((token.text for token in parameters if token.text[0] == "$"), "")


def class_ref(whole_name: str, member: str = "") -> Ref:
    return f"{whole_name}:{whole_name.rpartition('.')[2]}{'.' if member else ''}{member}"
