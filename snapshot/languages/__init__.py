"""The registry of languages: which one a file is written in, and the facts that its text gives."""

from dataclasses import replace
from functools import lru_cache

from snapshot.facts import FileFacts, Import
from snapshot.languages import c, csharp, dart, go, java, javascript, kotlin, other, php, python, ruby, rust, swift
from snapshot.languages.base import ImportSyntax, Language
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
    php.PHP,
    swift.SWIFT,
    dart.DART,
    csharp.CSHARP,
    ruby.RUBY,
]

_PLAIN_TEXT = Language("", (), lambda text: (), lambda text: FileFacts(), exact_spans=False, definition=None)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}


def language_of(path: str) -> str:
    """The lower-case name of the file's language, or "" when it is not code."""
    language = language_for(path)
    return language.name if language else ""


def has_facts(path: str) -> bool:
    """Whether the file is worth opening: code, a manifest or a README."""
    return language_for(path) is not None or manifest_reader(path) is not None


def read_facts(path: str, text: str) -> FileFacts:
    """The facts of a file, which may be half-edited or only a fragment of a patch."""
    text = normalized(text)
    language = language_for(path)
    read = manifest_reader(path) or (language.read if language else None)
    lines = text.count("\n") + (text[-1:] not in ("", "\n"))
    facts = read(text) if read else FileFacts()
    return replace(facts, lines=lines, imports=tuple(map(_redacted, facts.imports)))


def read_imports(syntax: ImportSyntax, text: str) -> list[Import]:
    """The imports that `read_facts` would give, at a fraction of its cost."""
    return list(map(_redacted, syntax.read(normalized(text)))) if text else []


def spans_of(path: str, text: str) -> list[Span] | None:
    """The comments and strings of the text, in order, or None where they cannot be told from code for sure."""
    language = language_for(path)
    return list(language.spans(text)) if language and language.exact_spans else None


def likely_spans_of(path: str, text: str) -> list[Span]:
    """As `spans_of`, with a guess where that gives None. Fit to class a line by, never to delete by."""
    language = language_for(path)
    return list(language.spans(text)) if language else []


@lru_cache(maxsize=1024)
def language_for(path: str) -> Language | None:
    name = path.rpartition("/")[2]
    return _BY_FILE_NAME.get(name) or _BY_SUFFIX.get(name[name.rfind(".") :].lower())


def traits_of(path: str) -> Language:
    """The file's language or, when it is not code, one with no special cases."""
    return language_for(path) or _PLAIN_TEXT


def normalized(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _redacted(found: Import) -> Import:
    return found._replace(module=redact(found.module)) if "://" in found.module else found
