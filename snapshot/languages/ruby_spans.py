"""Ruby's comments and literals. What `#{…}` holds is code, so a literal with one is several spans."""

import re

from snapshot.languages.lexer import Span
from snapshot.patterns import lazy

_SIGN = lazy(r"""[#"'`/%?${}\n]|<<""")
_HEREDOC = lazy(r"""<<([~-]?)(?:([A-Za-z_]\w*+)|(["'`])([^\n]*?)\3)""")
_PERCENT = lazy(r"%([qQwWiIrsx]?)([^\w\s])")
_CHARACTER = lazy(r"\?(?:\\\S|[^\s\w])(?!\w)")
_DOCUMENT = lazy(r"=begin\b.*?(?:\n=end\b[^\r\n]*|\Z)", re.DOTALL)
_DATA = lazy(r"__END__\r?(?:\n|\Z)")
_LAST_WORD = lazy(r"[.@$:]?\w++[?!]?\Z")
_IN_HEREDOC = lazy(r"\\.|#\{", re.DOTALL)
_REST_OF_LINE = lazy(r"[^\r\n]*+")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BEFORE_VALUE = ("if", "elsif", "unless", "when", "while", "until", "and", "or", "not", "return", "then", "else", "in")
_DEEPEST = 30  # literals within literals
_LOOK_BACK = 80


def spans(text: str) -> list[Span]:
    scanner = _Scanner(text)
    scanner.code(scanner.line_start(0), len(text), 0)
    return scanner.found


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[Span] = []

    def code(self, at: int, limit: int, depth: int) -> int:
        """Reads to the limit or, inside a literal, past the brace that closes the interpolation."""
        text, braces = self.text, 0
        heredocs: list[re.Match[str]] = []
        while match := _SIGN.search(text, at, limit):
            sign, start, at = match[0], match.start(), match.end()
            if sign == "\n":
                for opener in heredocs:
                    at = self._heredoc(opener, at, limit, depth)
                heredocs = []
                at = self.line_start(at)
            elif sign == "#":
                rest = _REST_OF_LINE.match(text, at, limit)
                at = self._add(Span("comment", start, rest.end() if rest else at))
            elif sign in "{}":
                braces += 1 if sign == "{" else -1
                if depth and braces < 0:
                    return at
            elif sign == "$":
                at += text[at : at + 1] != "\n"  # `$'` and `$/` are variables
            elif sign != "<<":
                at = self._after_sign(start, limit, depth)
            elif (heredoc := _HEREDOC.match(text, start)) and self._opens_heredoc(heredoc):
                heredocs.append(heredoc)
                at = self._add(Span("string", start, heredoc.end()))
        return max(at, limit)

    def line_start(self, at: int) -> int:
        if self.text.startswith(("=begin", "__END__"), at):
            if document := _DOCUMENT.match(self.text, at):
                return self._add(Span("comment", at, document.end()))
            if _DATA.match(self.text, at):
                return self._add(Span("string", at, len(self.text)))
        return at

    def _after_sign(self, start: int, limit: int, depth: int) -> int:
        text, sign = self.text, self.text[start]
        if sign in "\"'" or (sign == "`" and not text.endswith(("def ", ".", "(:", " :"), 0, start)):
            return self._literal(start, start + 1, limit, depth, interpolates=sign != "'")
        if sign == "/" and self._expects_value(start):
            return self._literal(start, start + 1, limit, depth, interpolates=True)
        if sign == "%" and (percent := _PERCENT.match(text, start)) and self._expects_value(start):
            return self._literal(start, percent.end(), limit, depth, interpolates=percent[1] in "QWIrx")
        if sign == "?" and (character := _CHARACTER.match(text, start)) and self._expects_value(start):
            return self._add(Span("string", start, character.end()))
        return start + 1

    def _opens_heredoc(self, opener: re.Match[str]) -> bool:
        is_plain = bool(opener[1] and (opener[2] or "").isupper())
        return is_plain or self._expects_value(opener.start())

    def _expects_value(self, at: int) -> bool:
        """Whether a sign here opens a literal. After a name, Ruby goes by the spaces around it: `split /,/`."""
        text = self.text
        before = text[max(at - _LOOK_BACK, 0) : at]
        code = before.rstrip(" \t")
        spaces = len(before) - len(code)
        if not code or code[-1] == "\n":
            return True
        if code[-1] in ")]}\"'`" or (self.found and self.found[-1].end == at - spaces):
            return False
        if word := _LAST_WORD.search(code):
            if word[0] in _BEFORE_VALUE:
                return bool(spaces) or text[at] != "?"
            is_call = word[0][0] not in "@$:0123456789" and word[0] not in ("def", "class", "end", "self", "alias")
            return is_call and spaces > 0 and text[at + 1 : at + 2] not in " =\r\n"
        if code[-1] == ":" and not spaces:  # a label, or else a symbol such as `:/`
            return code[-2:-1].isalnum()
        return code[-1] != "." or code.endswith("..")

    def _literal(self, start: int, at: int, limit: int, depth: int, *, interpolates: bool) -> int:
        opener = self.text[at - 1]
        closer, open_pairs = _PAIRS.get(opener, opener), 1
        marks = re.compile(rf"\\.|#\{{|[{re.escape(opener)}{re.escape(closer)}]", re.DOTALL)
        while match := marks.search(self.text, at, limit):
            at = match.end()
            if match[0] == "#{" and interpolates and depth < _DEEPEST:
                start = at = self._interpolation(start, at, limit, depth)
            elif match[0][0] != "\\":
                open_pairs += -1 if match[0][0] == closer else match[0][-1] == opener
                if not open_pairs:
                    return self._add(Span("string", start, at))
        return self._add(Span("string", start, max(at, limit)))

    def _heredoc(self, opener: re.Match[str], start: int, limit: int, depth: int) -> int:
        indent = r"[ \t]*" if opener[1] else ""
        last_line = re.compile(rf"^{indent}{re.escape(opener[2] or opener[4])}(?=\r?$)", re.MULTILINE)
        closer = last_line.search(self.text, start, limit)
        at, end = start, closer.end() if closer else limit
        while opener[3] != "'" and depth < _DEEPEST and (match := _IN_HEREDOC.search(self.text, at, end)):
            at = match.end()
            if match[0] == "#{":
                start = at = self._interpolation(start, at, end, depth)
        return self._add(Span("string", start, max(at, end)))

    def _interpolation(self, start: int, inside: int, limit: int, depth: int) -> int:
        """The braces count as code, so that they part it from the text around it."""
        self._add(Span("string", start, inside - 1))
        return self.code(inside, limit, depth + 1)

    def _add(self, span: Span) -> int:
        if span.end > span.start:
            self.found.append(span)
        return span.end
