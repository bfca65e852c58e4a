"""Decorated classes and their decorated members, as NestJS and some ORMs write them."""

from collections.abc import Iterator
from typing import NamedTuple

from snapshot.frameworks.node.script import Expression, Script, Step
from snapshot.languages.javascript_statements import MODIFIERS


class Decorated(NamedTuple):
    name: str
    line: int
    decorators: dict[str, Step]
    base: Expression  # what a class extends
    members: list["Decorated"]


def classes(script: Script) -> Iterator[Decorated]:
    tokens = script.statements.tokens()
    decorators = dict(_decorators(script, tokens))
    for index, token in enumerate(tokens[:-2]):
        if token.text != "class":
            continue
        body = next((each for each in tokens[index:] if each.text == "{"), None)
        inside = script.statements.tokens(body) if body else []
        members = [
            Decorated(inside[at].text, script.line(min(step.start for step in found.values())), found, [], [])
            for at, found in _decorators(script, inside)
        ]
        base = tokens[index + 3 : index + 4] if tokens[index + 2].text == "extends" else []
        yield Decorated(tokens[index + 1].text, script.line(token.start), decorators.get(index, {}), base, members)


def _decorators(script: Script, tokens: Expression) -> Iterator[tuple[int, dict[str, Step]]]:
    """Each run of decorators, with the index of the word that it decorates."""
    found: dict[str, Step] = {}
    index = 0
    while index + 1 < len(tokens):
        token, following = tokens[index : index + 2]
        if token.text == "@":
            is_called = index + 2 < len(tokens) and tokens[index + 2].text == "("
            arguments = script.items(tokens[index + 2]) if is_called else []
            earlier = found[following.text].arguments if following.text in found else None
            found[following.text] = Step(following.text, [*(earlier or ()), *arguments], token.start)
            index += 1 + is_called
        elif found and (token.text not in MODIFIERS or following.text in ("(", ":", "?", "!")):
            yield index, found
            found = {}
        index += 1
