"""The registry of languages: which one a file is written in, and the facts that its text gives."""

from dataclasses import replace
from functools import lru_cache

from snapshot.facts import FileFacts
from snapshot.languages import c, go, java, javascript, kotlin, other, python, rust
from snapshot.languages.base import Language
from snapshot.languages.lexer import Span
from snapshot.languages.manifests import manifest_reader
from snapshot.redact.redactor import redact

LANGUAGES: list[Language] = [
    python.PYTHON,
    javascript.JAVASCRIPT,
    javascript.TYPESCRIPT,
    javascript.TSX,
    javascript.VUE,
    javascript.SVELTE,
    *other.OTHERS,
    go.GO,
    rust.RUST,
    java.JAVA,
    kotlin.KOTLIN,
    c.C,
    c.CPP,
]

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}


@lru_cache(maxsize=1024)
def language_of(path: str) -> str:
    """The lower-case name of the file's language, or "" when it is not code."""
    language = _language(path)
    return language.name if language else ""


def has_facts(path: str) -> bool:
    """Whether the file is worth opening: code, a manifest or a README."""
    return _language(path) is not None or manifest_reader(path) is not None


def read_facts(path: str, text: str) -> FileFacts:
    """The facts of a file, which may be half-edited or only a fragment of a patch."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    language = _language(path)
    read = manifest_reader(path) or (language.read if language else None)
    lines = text.count("\n") + (text[-1:] not in ("", "\n"))
    facts = read(text) if read else FileFacts()
    imports = (one._replace(module=redact(one.module)) if "://" in one.module else one for one in facts.imports)
    return replace(facts, lines=lines, imports=tuple(imports))


def spans_of(path: str, text: str) -> list[Span] | None:
    """The comments and strings of the text, in order, or None where they cannot be told from code for sure."""
    language = _language(path)
    return list(language.spans(text)) if language and language.exact_spans else None


def likely_spans_of(path: str, text: str) -> list[Span]:
    """As `spans_of`, with a guess where that gives None. Fit to class a line by, never to delete by."""
    language = _language(path)
    return list(language.spans(text)) if language else []


def _language(path: str) -> Language | None:
    name = path.rpartition("/")[2]
    return _BY_FILE_NAME.get(name) or _BY_SUFFIX.get(name[name.rfind(".") :].lower())
