"""Whether an edit changes only white space and comments, so that no check's result can depend on it."""

import re

from platforms.digest.edit_lines import EditLines
from snapshot.languages.base import Language
from snapshot.patterns import lazy

_COMMENT_STARTS = ("#", "//", "/*")
_FIRST_CODE = lazy(r"(?m)^[ \t]*+(?!#|//|/\*|\*)(\w++|\S)")
_TOKEN = lazy(r"\w++|[-+*/<>=!&|]++|\S")
_INDENTED_TOKEN = lazy(r"\n[ \t]*+(?=\S)|\w++|[-+*/<>=!&|]++|\S")
_REST_OF_COMMENT = lazy(r"\A(?:[ \t]*+\*(?:[ /].*+)?\n)++")


def is_cosmetic(change: EditLines, language: Language) -> bool:
    if change.edit.status != "modified" or not language.name or not _may_be_cosmetic(change):
        return False
    return all(_tokens(view.old, language) == _tokens(view.new, language) for view in change.local_views(language))


def _may_be_cosmetic(change: EditLines) -> bool:
    """The lines that are plainly code must start alike and be about as long on both sides."""
    old, new = _FIRST_CODE.search(change.removed_text), _FIRST_CODE.search(change.added_text)
    if not (old and new):
        return not old and not new and bool(change.additions or change.deletions)
    return old[1] == new[1] and _plain_code(change.removed_text) == _plain_code(change.added_text)


def _plain_code(text: str) -> str:
    lines = (line.partition("//")[0].partition("#")[0].partition("/*")[0].strip() for line in text.split("\n"))
    return "".join("".join(line for line in lines if line[:1] != "*").split())


def _tokens(text: str, language: Language) -> list[str]:
    """Strings are kept whole, and so are the comments that a tool obeys."""
    text = "\n" + _REST_OF_COMMENT.sub("", text)
    token = _INDENTED_TOKEN if language.indents_blocks else _TOKEN
    tokens: list[str] = []
    done = 0
    for _, start, end in language.spans(text):
        span = text[start:end]
        is_comment = span.startswith(_COMMENT_STARTS) and not _is_directive(span, language)
        tokens += token.findall(text[done:start] + ("" if is_comment else '"'))
        if not is_comment:
            tokens.append(span)
        done = end - span.endswith("\n")
    tokens += token.findall(text, done)
    return _without_wrapping(tokens) if language.indents_blocks else tokens


def _is_directive(comment: str, language: Language) -> bool:
    return bool(language.directive and re.search(language.directive, comment))


def _without_wrapping(tokens: list[str]) -> list[str]:
    """A line break inside brackets means nothing."""
    kept, depth = [], 0
    for token in tokens:
        depth = max(0, depth + (token in "([{") - (token in ")]}"))
        if not (depth and token[0] == "\n"):
            kept.append(token)
    return kept
