"""JavaScript's comments and strings. Regular expressions, the text of templates and JSX text count as strings.

What `/` and `<` mean depends on the token before them, and templates and JSX nest, so this is a small stack machine.
It never backtracks, and where it has to guess, it guesses "string", which nothing deletes.
The last result is kept, since several readers ask for one file in turn; callers must not change it.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from snapshot.languages.lexer import Span
from snapshot.patterns import lazy

_COMMENT = r"//[^\r\n\u2028\u2029]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_IN_CODE = lazy(
    _COMMENT + r"""|"(?:[^"\\\n]++|\\\r\n|\\.?)*+"?|'(?:[^'\\\n]++|\\\r\n|\\.?)*+'?|/|<|`|\(|\)|\{|\}""", re.DOTALL
)
_IN_TAG = lazy(rf"""{_COMMENT}|"[^"]*+"?|'[^']*+'?|=>|/\s*+>|[<>{{}};]""")
_TEMPLATE_TEXT = lazy(r"(?:[^`\\$]++|\\.?|\$(?!\{))*+(`|\$\{)?", re.DOTALL)
_REGEX = lazy(r"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+(/)?")
_JSX_TEXT = lazy(r"[^<{]*+")
_OPENING_TAG = lazy(r"<(?:>|([^\W\d][\w$.:-]*+)(?!\s*+(?:[,=]|extends\s++[^\s=/>])))")
_CLOSING_TAG = lazy(r"<\s*+/\s*+([\w$.:-]*+)\s*+>")
_LAST_WORD = lazy(r"(?<![\w$.#])[a-z]++\Z")
_LONGEST_KEYWORD = len("instanceof")
_BEFORE_VALUE = lazy("return|typeof|instanceof|in|of|new|delete|void|throw|case|default|do|else|yield|await")
_BEFORE_CONDITION = ("if", "while", "for", "with", "await")

_Step = Callable[[int], int]  # reads on from a position, and gives the next one


@lru_cache(maxsize=1)
def javascript_spans(text: str) -> list[Span]:
    return _Scanner(text, jsx=True).scan()


@lru_cache(maxsize=1)
def typescript_spans(text: str) -> list[Span]:
    """For `.ts` files, where `<T>x` is a cast and never JSX."""
    return _Scanner(text, jsx=False).scan()


class _Scanner:
    def __init__(self, text: str, *, jsx: bool) -> None:
        self._text, self._jsx = text, jsx
        self._spans: list[Span] = []
        self._steps: list[_Step] = [self._code]
        self._braces: list[str] = []  # what each open brace interrupted: "code", "template" or "jsx"
        self._tags: list[str] = []  # the tags being read; "<" for type arguments inside one
        self._closed_tags = set(_CLOSING_TAG.findall(text)) if jsx else set()
        self._parentheses: list[int] = []  # for each open one, where the token before it ends
        self._before_last_parentheses = 0
        self._comment_end = self._before_comment = 0
        self._regex_end = -1

    def scan(self) -> list[Span]:
        position = len(self._text.partition("\n")[0]) if self._text.startswith(("#!", "\ufeff#!")) else 0
        while position < len(self._text):
            position = self._steps[-1](position)
        return self._spans

    def _code(self, position: int) -> int:
        token = _IN_CODE.search(self._text, position)
        if token is None:
            return len(self._text)
        mark, (start, end) = token[0], token.span()
        if mark == "(":
            self._parentheses.append(self._token_end_before(start))
        elif mark == ")":
            self._before_last_parentheses = self._parentheses.pop() if self._parentheses else 0
        elif mark == "{":
            self._braces.append("code")
        elif mark == "}":
            return self._close_brace(start)
        elif mark == "`":
            return self._template(start)
        elif mark == "/":
            return self._slash(start)
        elif mark == "<":
            return self._open_tag(start) if self._jsx and self._value_may_start(start) else end
        else:
            self._comment_or_string(start, end)
        return end

    def _comment_or_string(self, start: int, end: int) -> None:
        is_comment = self._text[start] == "/"
        self._spans.append(Span("comment" if is_comment else "string", start, end))
        if is_comment:
            self._before_comment, self._comment_end = self._token_end_before(start), end

    def _close_brace(self, start: int) -> int:
        interrupted = self._braces.pop() if self._braces else "code"
        if interrupted == "jsx":
            self._steps.pop()
        return self._template(start) if interrupted == "template" else start + 1

    def _template(self, start: int) -> int:
        """One stretch of a template's text, from a backtick or `}` to a backtick or `${`."""
        stretch = _TEMPLATE_TEXT.match(self._text, start + 1)
        assert stretch
        if stretch[1] == "${":
            self._braces.append("template")
        self._spans.append(Span("string", start, stretch.end()))
        return stretch.end()

    def _slash(self, start: int) -> int:
        regex = _REGEX.match(self._text, start) if self._value_may_start(start) else None
        if regex is None or (self._text.startswith("/>", start) and not regex[1]):
            return start + 1
        self._spans.append(Span("string", start, regex.end()))
        self._regex_end = regex.end()
        return regex.end()

    def _open_tag(self, start: int) -> int:
        tag = _OPENING_TAG.match(self._text, start)
        if tag is None:
            return start + 1
        self._tags.append(tag[1] or "")
        self._steps.append(self._tag)
        return start + 1

    def _tag(self, position: int) -> int:
        token = _IN_TAG.search(self._text, position)
        if token is None:
            return len(self._text)
        mark, (start, end) = token[0], token.span()
        if mark == "{":
            self._open_expression()
        elif mark == "<":
            self._tags.append("<")
            self._steps.append(self._tag)
        elif mark[0] in "'\"" or mark.startswith(("//", "/*")):
            self._comment_or_string(start, end)
        elif mark != "=>":
            self._steps.pop()
            name = self._tags.pop()
            # What is closed nowhere in the file was a type parameter, as in `<T>(x: T) => T`.
            if mark == ">" and name in self._closed_tags:
                self._steps.append(self._children)
            return start if mark == "}" else end
        return end

    def _children(self, position: int) -> int:
        words = _JSX_TEXT.match(self._text, position)
        assert words
        end = words.end()
        if words[0].strip():
            self._spans.append(Span("string", position, end))
        if closing := _CLOSING_TAG.match(self._text, end):
            self._steps.pop()
            return closing.end()
        if self._text.startswith("{", end):
            self._open_expression()
            return end + 1
        return self._open_tag(end)

    def _open_expression(self) -> None:
        self._braces.append("jsx")
        self._steps.append(self._code)

    def _token_end_before(self, position: int) -> int:
        while position > self._comment_end and self._text[position - 1].isspace():
            position -= 1
        return self._before_comment if position == self._comment_end else position

    def _word_ending_at(self, end: int) -> str:
        word = _LAST_WORD.search(self._text, max(end - _LONGEST_KEYWORD, 0), end)
        return word[0] if word else ""

    def _value_may_start(self, position: int) -> bool:
        """True where a value is expected, and False where one has just ended, so that an operator follows."""
        end = self._token_end_before(position)
        before, last = self._text[max(end - 2, 0) : end - 1], self._text[end - 1 : end]
        if end == 0:
            return True
        if last == ")":
            return self._word_ending_at(self._before_last_parentheses) in _BEFORE_CONDITION
        if _ends_word(last):
            return _BEFORE_VALUE.fullmatch(self._word_ending_at(end)) is not None
        if last == "!":  # TypeScript's `value!`
            ends_value = _ends_word(before) or before in (")", "]")
            return not ends_value or _BEFORE_VALUE.fullmatch(self._word_ending_at(end - 1)) is not None
        if last in "+-.":
            return (before == last) == (last == ".")  # true after `...` and `+`, false after `1.` and `++`
        return (last not in "]'\"`<" and end != self._regex_end) or (last == "<" and end < position)


def _ends_word(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
