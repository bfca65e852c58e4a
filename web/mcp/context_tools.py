"""The context engine's operations and their parameters, described once for the terminal, the page and MCP."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knowledge.explain.context_engine import ContextEngine, Stats
from snapshot.context import MODES, Answer, Request
from snapshot.errors import UserError
from snapshot.paths import safe_path_from
from snapshot.text import well_formed

_LARGEST_NUMBER = 10**9


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    kind: type[str] | type[int] | type[bool]
    help: str
    required: bool = False
    choices: tuple[str, ...] = ()
    lowest: int = 1

    def complaint(self, value: object) -> str | None:
        if value is None:
            return "is missing" if self.required else None
        if self.kind is int:
            fits = type(value) is int and self.lowest <= value <= _LARGEST_NUMBER
            return None if fits else f"must be a whole number from {self.lowest} to {_LARGEST_NUMBER}"
        if self.choices:
            return None if value in self.choices else f"must be one of {', '.join(self.choices)}"
        return None if type(value) is self.kind else "must be " + ("text" if self.kind is str else "true or false")


@dataclass(frozen=True, slots=True)
class Tool:
    summary: str
    parameters: tuple[Parameter, ...] = ()

    def check(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The arguments that have a value. An unknown one is refused, since ignoring it would change the answer."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := next((name for name in given if name not in names), None):
            known = f"there are {', '.join(names)}" if names else "it takes none"
            raise UserError("bad_parameter", f"There is no parameter '{unknown}'; {known}.")
        # JSON has one kind of number, and some clients write every one with a point.
        given = {name: int(v) if isinstance(v, float) and v.is_integer() else v for name, v in given.items()}
        for parameter in self.parameters:
            if complaint := parameter.complaint(given.get(parameter.name)):
                raise UserError("bad_parameter", f"The parameter '{parameter.name}' {complaint}.")
        return {name: well_formed(v) if isinstance(v, str) else v for name, v in given.items() if v is not None}


def _window(things: str) -> tuple[Parameter, ...]:
    return (
        Parameter("offset", int, f"the first of the {things} to give, counted from 1"),
        Parameter("limit", int, f"how many {things} to give"),
        MAX_TOKENS,
    )


MAX_TOKENS = Parameter("max_tokens", int, "the cap on the answer; 0 for none", lowest=0)
_PLACE = Parameter("path", str, "a folder or file; the whole project by default")
_FILE_OR_TEXT = (Parameter("path", str, "a file in the project"), Parameter("text", str, "text in place of a file"))

CONTEXT_TOOLS = {
    "read": Tool(
        "Read a file without its comments or, if it is large, as an outline with line numbers.",
        (
            Parameter("path", str, "a file in the project", required=True),
            Parameter("mode", str, "raw keeps every line; a range is never outlined", choices=MODES),
            *_window("lines"),
        ),
    ),
    "grep": Tool(
        "Search the project's files, and give path:line:text.",
        (
            Parameter("pattern", str, "a Python regular expression, matched line by line", required=True),
            _PLACE,
            Parameter("fixed", bool, "take the pattern as plain text"),
            Parameter("ignore_case", bool, "match upper and lower case alike"),
            *_window("matches"),
        ),
    ),
    "refs": Tool(
        "Find where a name occurs, classed as definition, call, test, import, comment or mention.",
        (Parameter("name", str, "such as total or Cart.total", required=True), _PLACE, *_window("references")),
    ),
    "map": Tool("List a folder's files with their top-level symbols.", (_PLACE, MAX_TOKENS)),
    "json": Tool(
        "Minify and prune JSON, JSONC or JSON Lines.",
        (*_FILE_OR_TEXT, Parameter("pointer", str, "the part to give, such as /users/0"), *_window("items")),
    ),
    "text": Tool(
        "Fold the repeats of a log or of command output, keeping errors.", (*_FILE_OR_TEXT, *_window("lines"))
    ),
    "tokens": Tool("Estimate the tokens of a text, or of a file in each mode.", _FILE_OR_TEXT),
    "stats": Tool("Show the tokens saved, by day, operation and agent."),
}


def run_tool(
    engine: ContextEngine, name: str, given: Mapping[str, object], root: Path, origin: str, start: Path | None = None
) -> Answer | Stats:
    """A relative path is looked for from `start`, if that is given, and then from the project's root."""
    tool = CONTEXT_TOOLS[name]
    arguments = tool.check(given)
    if name == "stats":
        return engine.stats()
    if _FILE_OR_TEXT[1] in tool.parameters and ("path" in arguments) == ("text" in arguments):
        raise UserError("bad_parameter", "Give either a path or a text.")
    path, text = arguments.pop("path", ""), arguments.pop("text", None)
    mode, max_tokens = arguments.pop("mode", None), arguments.pop("max_tokens", None)
    query = arguments.pop("pattern", "") or arguments.pop("name", "")
    if text is None:
        request = Request(
            name, safe_path_from(root, path, start if path else None), query=query, origin=origin, **arguments
        )
    else:
        request = Request(name, text=text.replace("\r\n", "\n").replace("\r", "\n"), origin=origin, **arguments)
    return engine.run(request, mode, max_tokens)
