"""Split a command line into words, operators and redirections in one linear pass.

It follows POSIX shells and lets through the little of PowerShell that does not clash with them: here-strings and
backslashes in paths. Nothing is expanded; a word that a shell would expand is marked as not literal.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from snapshot.patterns import lazy

MAX_DEPTH = 16
MAX_TOKENS = 20_000
_MAX_REMEMBERED = 50_000  # characters of a command

_TOKEN = lazy(
    r"""(?:[ \t\r]|\\\r?\n)*+(?:
        (?P<comment>\#[^\n]*+)
      | (?P<redirect>(?:\d{1,2}|\*)?(?:<<<|<<-|<<|>>|>\||>&|<&|<>|[<>](?!\())|&>>?)
      | (?P<arithmetic>\(\()
      | (?P<operator>&&|\|\||\|&|;;&?|[;&|()\n])
      | (?P<bare>[^\s;&|()<>'"\\$`*?\[{]++(?=[ \t\r\n;&|)<>]|\Z))
      | (?P<quoted>(?:'[^']*+'|"[^"\\$`]*+")(?=[ \t\r\n;&|)]|\Z))
      | (?P<end>\Z)
      | (?P<word>))""",
    re.VERBOSE,
)
_UNQUOTED = lazy(r"""[^ \t\r\n;&|()<>'"\\$`]*+""")
_DOUBLE_QUOTED = lazy(r"""[^"\\$`]*+""")
_ANSI_QUOTED = lazy(r"(?:[^'\\]++|\\.)*+'", re.DOTALL)
_ESCAPE = lazy(r"\\(.)", re.DOTALL)
_PATTERN = lazy(r"[*?\[{]")
_ROUTE_SEGMENT = lazy(r"/\[(?:\.\.\.)?[A-Za-z_]{2,40}\](?=[/.])")  # `app/[id]/page.tsx` is a name, not a pattern
_BRACKETS = {"(": lazy(r"[()]"), "{": lazy(r"[{}]")}
_STARTS_EXPANSION = lazy(r"[\w@*#?$!-]")
_ESCAPED = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}


@dataclass(slots=True)
class Word:
    text: str  # without its quotes; expansions stay as they were typed
    raw: str
    literal: bool = True  # it holds no variable, substitution or pattern
    quoted: bool = False


@dataclass(slots=True)
class Redirect:
    operator: str  # as typed, with its file descriptor
    target: Word
    body: str | None = None  # of a heredoc
    is_arrow: bool = False  # a shell would write a file, but whoever typed `->` or `=>` meant no such thing


Token = Word | Redirect | str  # a string is an operator


def as_typed(token: Token) -> str:
    """An operator, or a word with its quotes, so that a quoted keyword is not one. Empty for a redirection."""
    return token if isinstance(token, str) else token.raw if isinstance(token, Word) else ""


def tokenize(command: str) -> tuple[list[Token], bool]:
    """The tokens, and whether they are whole: an open quote or too great a size cuts them short.

    A command is read for display and again for evidence, so recent tokens are shared. Callers must not change them.
    """
    return _remembered(command) if len(command) <= _MAX_REMEMBERED else _tokenize(command)


def _tokenize(command: str) -> tuple[list[Token], bool]:
    lexer = _Lexer(command)
    return lexer.tokens(0), not lexer.broken


_remembered = lru_cache(maxsize=16)(_tokenize)


def unescape(text: str) -> str:
    """Read the common backslash escapes of `$'…'`, `printf` and `echo -e`."""
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), text)


class _Lexer:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.broken = False
        self.budget = MAX_TOKENS

    def tokens(self, depth: int) -> list[Token]:
        """Read to the end or, within a substitution, to its closing bracket."""
        tokens: list[Token] = []
        heredocs: list[Redirect] = []
        brackets = 0
        while depth <= MAX_DEPTH and self.budget > 0 and (found := _TOKEN.match(self.source, self.at)):
            self.budget -= 1
            self.at = found.end()
            kind = found.lastgroup or ""
            text = found[kind]
            if kind == "bare":
                tokens.append(Word(text, text))
            elif kind == "quoted":
                tokens.append(Word(text[1:-1], text, quoted=True))
            elif kind == "end":
                self.broken |= depth > 0
                return tokens
            elif kind == "word":
                tokens.append(self._word(depth))
            elif kind == "redirect":
                tokens.append(self._redirect(text, heredocs, depth))
            elif kind == "arithmetic":
                self._skip_brackets("(", 2)
                tokens.append(Word("((…))", "((…))", literal=False))
            elif kind == "operator":
                brackets += (text == "(") - (text == ")")
                if depth and brackets < 0:
                    return tokens
                if text == "\n":
                    self._read_bodies(heredocs)
                tokens.append(text)
        self._give_up()
        return tokens

    def _give_up(self) -> None:
        self.broken = True
        self.at = len(self.source)

    def _redirect(self, operator: str, heredocs: list[Redirect], depth: int) -> Redirect:
        is_arrow = self.source.endswith(("->", "=>"), 0, self.at)
        while self.source.startswith((" ", "\t"), self.at):
            self.at += 1
        redirect = Redirect(operator, self._word(depth), is_arrow=is_arrow)
        if operator.lstrip("0123456789") in ("<<", "<<-"):
            heredocs.append(redirect)
        return redirect

    def _read_bodies(self, heredocs: list[Redirect]) -> None:
        for heredoc in heredocs:
            lines = []
            while self.at < len(self.source):
                end = self.source.find("\n", self.at)
                end = len(self.source) if end < 0 else end
                line = self.source[self.at : end].removesuffix("\r")
                self.at = min(end + 1, len(self.source))
                if heredoc.operator.endswith("-"):
                    line = line.lstrip("\t")
                if line == heredoc.target.text:
                    break
                lines.append(line)
            heredoc.body = "\n".join([*lines, ""])
        heredocs.clear()

    def _word(self, depth: int) -> Word:
        start, word = self.at, Word("", "")
        parts = []
        if self.source.startswith(("@'\n", '@"\n', "@'\r\n", '@"\r\n'), start):
            parts.append(self._here_string(word))
        while self.budget > 0:
            run = self._take(_UNQUOTED)
            if run and _PATTERN.search(run) and _PATTERN.search(_ROUTE_SEGMENT.sub("", run)):
                word.literal = False
            parts.append(run)
            part = self._special(word, depth, self.at == start)
            if part is None:
                break
            self.budget -= 1
            parts.append(part)
        word.text, word.raw = "".join(parts), self.source[start : self.at]
        return word

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.source, self.at)
        if found is None:
            self._give_up()
            return ""
        self.at = found.end()
        return found[0]

    def _special(self, word: Word, depth: int, is_first: bool) -> str | None:
        """The text of the quoted, escaped or expanded part that comes next, or None at the end of the word."""
        start = self.at
        pair = self.source[start : start + 2]
        mark = pair[:1]
        if mark in ("'", '"') or pair == "$'":
            word.quoted = True
            self.at += 2 if mark == "$" else 1
            if mark == "$":
                return unescape(self._take(_ANSI_QUOTED)[:-1])
            return self._until("'") if mark == "'" else self._double_quoted(word, depth)
        if mark == "\\":
            self.at += len(pair)
            is_windows_path = not is_first and (pair[1:].isalnum() or pair[1:] in (".", "_"))
            return pair if is_windows_path else pair[1:].strip("\n")
        if mark in ("$", "`"):
            return self._expansion(word, depth)
        if pair in ("<(", ">(") or (mark == "(" and not is_first and pair != "()"):
            # A process substitution, an array or an extended pattern.
            word.literal = False
            self.at += 1 if mark == "(" else 2
            self.tokens(depth + 1)
            return self.source[start : self.at]
        return None

    def _until(self, closer: str) -> str:
        start, end = self.at, self.source.find(closer, self.at)
        if end < 0:
            self._give_up()
            return self.source[start:]
        self.at = end + len(closer)
        return self.source[start:end]

    def _here_string(self, word: Word) -> str:
        word.quoted = True
        self.at += 2
        return self._until("\n" + self.source[self.at - 1] + "@").partition("\n")[2].removesuffix("\r")

    def _double_quoted(self, word: Word, depth: int) -> str:
        parts = []
        while True:
            parts.append(self._take(_DOUBLE_QUOTED))
            pair = self.source[self.at : self.at + 2]
            if not pair:
                self._give_up()
                return "".join(parts)
            if pair[0] == '"':
                self.at += 1
                return "".join(parts)
            if pair[0] == "\\":
                self.at += len(pair)
                parts.append(pair[1:].strip("\n") if pair[1:] in '"\\$`\n' else pair)
            else:
                parts.append(self._expansion(word, depth))

    def _expansion(self, word: Word, depth: int) -> str:
        start = self.at
        ahead = self.source[start : start + 3]
        self.at += 1
        if ahead[0] == "`":
            # With no closer it is PowerShell's escape character.
            self.at = self.source.find("`", self.at) + 1 or self.at
        elif ahead == "$((":
            self.at += 2
            self._skip_brackets("(", 2)
        elif ahead[:2] == "$(":
            self.at += 1
            self.tokens(depth + 1)
        elif ahead[:2] == "${":
            self.at += 1
            self._skip_brackets("{", 1)
        elif not _STARTS_EXPANSION.match(ahead, 1):
            return "$"
        word.literal = False
        return self.source[start : self.at]

    def _skip_brackets(self, opener: str, still_open: int) -> None:
        for bracket in _BRACKETS[opener].finditer(self.source, self.at):
            still_open += 1 if bracket[0] == opener else -1
            if not still_open:
                self.at = bracket.end()
                return
        self._give_up()
