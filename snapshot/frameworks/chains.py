"""Expressions of brace languages, as far as frameworks need them: chains of calls, arguments and built strings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from snapshot.languages.braces import Source, Token, text_at
from snapshot.patterns import lazy

MAX_DEPTH = 24  # of brackets and calls that are followed
UNKNOWN = "\0"  # stands for a part of a string that is only known when the program runs

_QUOTED = lazy(r'(?s)\$*"""(.*)"""|r#*"(.*)"#*|["`](.*)["`]')
_PLACEHOLDER = lazy(r"%[-+#\d.\[\]]*[a-z]")
_MAX_LENGTH = 500  # constants that are built from each other could otherwise double at every step

Tokens = Sequence[Token]


class Link(NamedTuple):
    """One name of `a.b(c).d`. The second call of `f(x)(y)` has no name."""

    name: str
    token: Token
    arguments: Sequence[Tokens] = ()
    is_call: bool = False


def split(tokens: Tokens, sign: str = ",") -> list[Tokens]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == sign:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def chain_at(source: Source, tokens: Tokens, at: int = 0) -> tuple[list[Link], int]:
    """The chain that starts there, which is empty unless a word does, and the position after it."""
    links: list[Link] = []
    while at < len(tokens) and tokens[at].is_word:
        links.append(Link(tokens[at].text, tokens[at]))
        at = _past_type_arguments(tokens, at + 1)
        while text_at(tokens, at) == "(":
            named = Link("", tokens[at]) if links[-1].is_call else links.pop()
            links.append(named._replace(arguments=split(source.inside(tokens[at])), is_call=True))
            at += 1
        at += text_at(tokens, at) == "?"
        if text_at(tokens, at) not in (".", "::"):
            break
        at += 1
    return links, at


def chains_in(source: Source, tokens: Tokens, depth: int = 0) -> Iterator[list[Link]]:
    """Every chain, at any depth, the outer before the inner."""
    done = 0
    for at, token in enumerate(tokens):
        if token.is_word and at >= done:
            links, done = chain_at(source, tokens, at)
            yield links
        elif token.text in ("(", "{", "[") and depth < MAX_DEPTH:
            yield from chains_in(source, source.inside(token), depth + 1)


def dotted(links: Sequence[Link]) -> str:
    return ".".join(link.name for link in links if link.name)


def string_of(source: Source, token: Token) -> str:
    """What a string holds, however it is quoted."""
    match = _QUOTED.fullmatch(source.text, token.start, token.end)
    return match[match.lastindex or 0] if match else ""


def strings_in(source: Source, tokens: Tokens) -> list[str]:
    """The strings among the tokens and directly inside their brackets."""
    flat = (inner for token in tokens for inner in (source.inside(token) if token.text in "({[" else [token]))
    return [string_of(source, token) for token in flat if token.is_string]


def built_string(source: Source, tokens: Tokens, constants: Mapping[str, str], depth: int = 0) -> str:
    """The string that literals, constants, `+` and `Sprintf` make, with `UNKNOWN` for every other part."""
    parts = []
    for part in split(tokens, "+"):
        links, _ = chain_at(source, part)
        if part[0].is_string:
            parts.append(string_of(source, part[0]))
        elif links and links[-1].name == "Sprintf" and links[-1].arguments and depth < MAX_DEPTH:
            form, *values = (built_string(source, given, constants, depth + 1) for given in links[-1].arguments)
            first, *rest = _PLACEHOLDER.split(form)
            values += [UNKNOWN] * len(rest)
            parts.append(first + "".join(value + after for value, after in zip(values, rest, strict=False)))
        else:
            parts.append(constants.get(dotted(links), UNKNOWN))
    return "".join(parts)[:_MAX_LENGTH]


def _past_type_arguments(tokens: Tokens, at: int) -> int:
    """Steps over Rust's `::<T>`."""
    if (text_at(tokens, at), text_at(tokens, at + 1)) != ("::", "<"):
        return at
    depth = 0
    for end in range(at + 1, len(tokens)):
        depth += (tokens[end].text == "<") - (tokens[end].text == ">")
        if not depth:
            return end + 1
    return at
