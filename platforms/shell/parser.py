"""Arrange a command line's tokens as the shell does: commands in pipelines, pipelines in `&&` and `||` chains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from platforms.shell.arguments import names, program_name, shell_script, unwrap
from platforms.shell.lexer import MAX_DEPTH, Redirect, Token, Word, as_typed, tokenize
from platforms.shell.powershell_blocks import with_posix_blocks
from platforms.shell.variables import with_variables

GroupKind = Literal["braces", "subshell", "remote", "branches", "function"]

_CLOSERS = {"if": "fi", "case": "esac", "for": "done", "select": "done", "while": "done", "until": "done"}
_OPENERS = frozenset({"(", "{", "[[", "function", *_CLOSERS})
_CONNECTIVES = names("then else elif do")
_MAX_NESTED_SHELLS = 3
_MAX_REMEMBERED = 10_000  # characters of a command


@dataclass(slots=True, eq=False)
class Command:
    program: str  # "" for a bare assignment or redirection
    words: Sequence[Word]  # from the program on, without wrappers such as `timeout 5`
    redirects: list[Redirect]
    is_remote: bool = False
    typed: Sequence[Word] = ()  # with its wrappers and its assignments, such as `RAILS_ENV=test`

    @property
    def arguments(self) -> Sequence[Word]:
        return self.words[1:]

    @property
    def argv(self) -> tuple[str, ...]:
        return tuple([word.text for word in self.words])


@dataclass(slots=True, eq=False)
class Group:
    kind: GroupKind
    body: "list[Chain]"
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Pipeline:
    joiner: str  # the "&&" or "||" before it; "" for the first of a chain
    members: list[Command | Group]
    is_negated: bool = False


@dataclass(slots=True)
class Chain:
    pipelines: list[Pipeline]
    in_background: bool = False


class _UnreadableError(Exception):
    """The text is not a whole script, so nothing can be said about what ran."""


def parse(command: str) -> list[Chain]:
    """No chains when the command cannot be read. Several readers share them, so callers must not change them."""
    return _remembered(command) if len(command) <= _MAX_REMEMBERED else _chains_of(command)


def _chains_of(command: str) -> list[Chain]:
    try:
        return _parse(command, 0, 0)
    except _UnreadableError:
        return []


_remembered = lru_cache(maxsize=16)(_chains_of)


def commands_in(chains: list[Chain]) -> Iterator[Command]:
    """In the order they are written, without those in the definition of a function."""
    for chain in chains:
        for pipeline in chain.pipelines:
            for member in pipeline.members:
                if isinstance(member, Command):
                    yield member
                elif member.kind != "function":
                    yield from commands_in(member.body)


def redirects_in(chains: list[Chain]) -> Iterator[Redirect]:
    """Those of commands and of groups."""
    for chain in chains:
        for pipeline in chain.pipelines:
            for member in pipeline.members:
                yield from member.redirects
                if isinstance(member, Group):
                    yield from redirects_in(member.body)


def _parse(command: str, depth: int, shells: int) -> list[Chain]:
    tokens, is_whole = tokenize(command)
    if not is_whole:
        raise _UnreadableError
    if "$" in command and "=" in command:
        tokens = with_variables(tokens)
    try:
        return _Parser(tokens, shells).chains("", depth)
    except _UnreadableError:
        return _Parser(with_posix_blocks(tokens), shells).chains("", depth)


class _Parser:
    def __init__(self, tokens: list[Token], shells: int) -> None:
        self.pending = tokens[::-1]
        self.shells = shells

    def chains(self, closer: str, depth: int) -> list[Chain]:
        if depth > MAX_DEPTH:
            raise _UnreadableError
        chains: list[Chain] = []
        while self.pending:
            ahead = self._ahead()
            if closer and self._accept(closer):
                return chains
            if ahead == ")" and closer == "esac":
                self.pending.pop()
                del chains[-1:]  # that was a pattern
            elif ahead in _CONNECTIVES or (isinstance(self.pending[-1], str) and ahead != "("):
                self.pending.pop()
            else:
                chains.append(self._chain(depth))
        if closer:
            raise _UnreadableError
        return chains

    def _ahead(self) -> str:
        return as_typed(self.pending[-1]) if self.pending else ""

    def _accept(self, *expected: str) -> str:
        ahead = self._ahead()
        if ahead not in expected:
            return ""
        self.pending.pop()
        return ahead

    def _skip_line_ends(self) -> None:
        while self._ahead() == "\n":
            self.pending.pop()

    def _chain(self, depth: int) -> Chain:
        pipelines = [self._pipeline("", depth)]
        while joiner := self._accept("&&", "||"):
            self._skip_line_ends()
            pipelines.append(self._pipeline(joiner, depth))
        return Chain(pipelines, bool(self._accept("&")))

    def _pipeline(self, joiner: str, depth: int) -> Pipeline:
        is_negated = bool(self._accept("!"))
        if self._ahead() == "time" and self.pending[-2:-1] == ["("]:
            self.pending.pop()
        members = [self._member(depth)]
        while self._accept("|", "|&"):
            self._skip_line_ends()
            members.append(self._member(depth))
        return Pipeline(joiner, members, is_negated)

    def _member(self, depth: int) -> Command | Group:
        opener = self._ahead()
        if opener not in _OPENERS:
            return self._command(depth)
        self.pending.pop()
        if opener == "[[":
            self._skip_past("]]")
            return Command("[[", (), self._simple()[1])
        if opener == "function":
            return self._function(depth)
        if opener in ("for", "select", "case"):
            self._skip_past("in" if opener == "case" else "do")
        if opener == "(":
            group = Group("subshell", self.chains(")", depth + 1))
        elif opener == "{":
            group = Group("braces", self.chains("}", depth + 1))
        else:
            group = Group("branches", self.chains(_CLOSERS[opener], depth + 1))
        if self._ahead() not in ("}", *_CLOSERS.values()):
            group.redirects = self._simple()[1]
        return group

    def _skip_past(self, keyword: str) -> None:
        while not self._accept(keyword):
            if not self.pending:
                raise _UnreadableError
            self.pending.pop()

    def _function(self, depth: int) -> Group:
        self._skip_past("{")
        return Group("function", self.chains("}", depth + 1))

    def _simple(self) -> tuple[list[Word], list[Redirect]]:
        words, redirects = [], []
        while self.pending and not isinstance(token := self.pending[-1], str):
            self.pending.pop()
            if isinstance(token, Word):
                words.append(token)
            else:
                redirects.append(token)
        return words, redirects

    def _command(self, depth: int) -> Command | Group:
        typed, redirects = self._simple()
        if len(typed) == 1 and self.pending[-2:] == [")", "("]:
            return self._function(depth)
        words, is_remote = unwrap(typed)
        argv = [word.text for word in words]
        if self.shells < _MAX_NESTED_SHELLS and (script := shell_script(argv)) is not None:
            return Group("remote" if is_remote else "subshell", _parse(script, depth + 1, self.shells + 1), redirects)
        return Command(program_name(argv[0]) if argv else "", words, redirects, is_remote, typed)
