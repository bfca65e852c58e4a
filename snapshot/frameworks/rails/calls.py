"""Reads a Ruby file as the calls in which Rails is configured: `name :first, key: "value" do … end`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from snapshot.frameworks.base import SourceFile
from snapshot.languages.ruby import RubyFile
from snapshot.patterns import lazy

UNKNOWN = "${?}"  # stands for what only running the code would tell

_START = lazy(r"[^\s;]")
_HEAD = lazy(r"(?:::)?(?:(\w++(?:(?:\.|::)\w++(?=\.|::))*+)(?:\.|::))?(\w++[?!]?)")
_MARK = lazy(r"[()\[\]{},;\n]|(?<![\w.:@])(?:do|if|unless)\b(?!:)")
_KEY = lazy(r"""(\w++):(?!:)\s*+|(:\w++|"[^"]*+"|'[^']*+')\s*+=>\s*+""")
_LITERAL = lazy(r""":(\w++[?!]?)|:?"([^"]*+)"|:?'([^']*+)'|(true|false|nil)""")
_WORDS = lazy(r"(?s)%[wiWI].(.*).")
_INTERPOLATION = lazy(r"#\{[^{}]*+\}")
_PARAMETERS = lazy(r"[ \t]*+\|[^|\n]*+\|")
_DEEPEST = 30


@dataclass(slots=True)
class Call:
    """A block that a keyword opens is a call too: `def up` has the name "def" and the argument "up"."""

    name: str
    line: int
    receiver: str = ""
    arguments: list[str] = field(default_factory=list)  # as written
    options: dict[str, str] = field(default_factory=dict)  # values as written
    body: list["Call"] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return [text for argument in self.arguments for text in texts_of(argument)]

    def option(self, key: str, default: str = "") -> str:
        return next(iter(self.listed(key)), default)

    def listed(self, key: str) -> list[str]:
        return texts_of(self.options[key]) if key in self.options else []


def texts_of(written: str) -> list[str]:
    """What a string, a symbol or a list of them says."""
    if words := _WORDS.fullmatch(written):
        return words[1].split()
    if written.startswith("[") and written.endswith("]"):
        return [match[match.lastindex or 0] for match in _LITERAL.finditer(written)]
    literal = _LITERAL.fullmatch(_INTERPOLATION.sub(UNKNOWN, written))
    return [UNKNOWN if literal is None else "" if literal[0] == "nil" else literal[literal.lastindex or 0]]


@lru_cache(maxsize=1)
def parsed(source: SourceFile) -> RubyFile:
    return RubyFile(source.text)


@lru_cache(maxsize=1)
def calls_in(source: SourceFile) -> list[Call]:
    return list(_Reader(parsed(source)).calls(0, len(source.text), 0))


def all_calls(calls: list[Call]) -> Iterator[Call]:
    for call in calls:
        yield call
        yield from all_calls(call.body)


class _Reader:
    def __init__(self, file: RubyFile) -> None:
        self._file = file
        self._blocks = {block.start: block for block in file.blocks}

    def calls(self, at: int, limit: int, depth: int) -> Iterator[Call]:
        code = self._file.code
        parameters = _PARAMETERS.match(code, at)
        at = parameters.end() if parameters else at
        while depth < _DEEPEST and (first := _START.search(code, at, limit)):
            start = first.start()
            call = Call("", self._file.line_at(start))
            if block := self._blocks.get(start):
                at = block.end or limit
                call.name, call.arguments = block.keyword, [block.name]
                call.body = list(self.calls(block.body, at, depth + 1))
            else:
                head = _HEAD.match(code, start, limit)
                call.receiver, call.name = (head[1] or "", head[2]) if head else ("", "")
                at = max(self._rest(call, head.end() if head else start, limit, depth), start + 1)
            yield call

    def _rest(self, call: Call, at: int, limit: int, depth: int) -> int:
        """Reads a call's arguments and block, and says where it ends."""
        code = self._file.code
        own = int(code.startswith("(", at))  # how deep in brackets its arguments lie
        start, brackets, brace = at + own, 0, 0
        while match := _MARK.search(code, at, limit):
            mark, at = match[0], match.end()
            if block := self._blocks.get(match.start()):
                at = block.end or limit
                if mark == "do" and not brackets:
                    self._argument(call, start, match.start())
                    call.body = list(self.calls(block.body, at, depth + 1))
                    return at
            elif mark in "([{":
                if mark == "{" and not brackets and not code[start : at - 1].strip():
                    brace = at
                brackets += 1
            elif mark in ")]}":
                brackets = max(brackets - 1, 0)
                if brace and not brackets and (own or not call.arguments):
                    call.body = list(self.calls(brace, at - 1, depth + 1))
                    return at
                if own and not brackets:
                    self._argument(call, start, at - 1)
                    start = at
            elif mark == "," and brackets == own:
                self._argument(call, start, at - 1)
                start = at
            elif not brackets and mark != ",":
                last = code[start : match.start()].strip()
                goes_on = last.endswith(("\\", "=>", ":")) or (not last and code[start - 1] == ",")
                if mark != "\n" or not goes_on:
                    self._argument(call, start, match.start())
                    return at
        self._argument(call, start, limit)
        return limit

    def _argument(self, call: Call, start: int, end: int) -> None:
        code = self._file.code[start:end]
        written = self._file.text[end - len(code.lstrip()) : start + len(code.rstrip())]
        if key := _KEY.match(written):
            if key[2] and key[2][0] != ":":  # `"path" => "controller#action"`
                call.arguments.append(key[2])
                call.options["to"] = written[key.end() :]
            else:
                call.options[key[1] or key[2][1:]] = written[key.end() :]
        elif written:
            call.arguments.append(written)
