"""Where comments may be removed without changing what a file means.

A finder gives the comments, and as strings whatever must stay as it is. It gives None when it is unsure of the file.
"""

import re
from collections.abc import Callable

from snapshot.context.comments.formats import css_spans, html_spans, json_spans, scss_spans, sql_spans, toml_spans
from snapshot.context.comments.shell import shell_spans
from snapshot.context.comments.yaml import yaml_spans
from snapshot.languages import language_of, spans_of, traits_of
from snapshot.languages.lexer import Span

_FINDERS: dict[str, Callable[[str], list[Span] | None]] = {
    ".sh": shell_spans,
    ".bash": shell_spans,
    ".css": css_spans,
    ".scss": scss_spans,
    ".less": scss_spans,
    ".html": html_spans,
    ".htm": html_spans,
    ".sql": sql_spans,
    ".toml": toml_spans,
    ".yaml": yaml_spans,
    ".yml": yaml_spans,
    ".json": json_spans,
    ".jsonc": json_spans,
}
_INTERPRETER = re.compile(r"#![^\n]{0,100}?[/ ](?:(?P<sh>(?:ba|da)?sh)|(?P<py>python[\d.]*)|(?P<js>node))(?!\S)")
_KEEPS_BLANK_LINES = re.compile(r"<(?:pre|textarea|i18n|docs)\b")

# Comments that a tool obeys, in the formats that are scanned here. Other languages have `Language.directive`.
_TEMPLATE_CODE = r"\{[{%]|<[?%]"
_DIRECTIVES = {
    "shell": r"^#!|^#(?:SBATCH|PBS)\b",
    "sql": rf"^/\*M?[!+]|^-- *(?:\+\w|(?:name|migrate):|liquibase|changeset|rollback )|{_TEMPLATE_CODE}",
    "html": rf"^<!--(?:\[|#|<!| */?(?:ko\b|wp:))|{_TEMPLATE_CODE}",
    **dict.fromkeys((".yaml", ".yml"), r"^#cloud-config|^#@"),
}


def suffix_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return name[name.rfind(".") :].lower() if "." in name else ""


def name_for_language(path: str, text: str) -> str:
    """The path, with the suffix that its `#!` line stands for if it has none."""
    interpreter = None if suffix_of(path) else _INTERPRETER.match(text)
    return f"{path}.{interpreter.lastgroup}" if interpreter else path


def removable_spans(path: str, text: str) -> list[Span] | None:
    """The comments that may go and the strings that must stay, in order; None to leave the whole text alone."""
    finder, language = _FINDERS.get(suffix_of(path)), language_of(path) or suffix_of(path)
    spans = finder(text) if finder else spans_of(path, text)
    if spans is None or text.startswith("<?xml"):  # Qt keeps translations in .ts files
        return None
    if traits_of(path).is_component and _KEEPS_BLANK_LINES.search(text):  # their markup is not scanned
        return None
    if not (pattern := _DIRECTIVES.get(language) or traits_of(path).directive):
        return spans
    directive = re.compile(pattern)
    return [
        span._replace(kind="string")
        if span.kind == "comment" and directive.search(text[span.start : span.end])
        else span
        for span in spans
    ]
