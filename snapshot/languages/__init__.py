"""The registry of languages: which one a file is written in, and the facts that its text gives."""

from dataclasses import replace
from functools import lru_cache

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.lexer import Span
from snapshot.languages.manifests import manifest_reader
from snapshot.languages.other import OTHERS
from snapshot.loading import load
from snapshot.redact.redactor import redact

# Each language with a reader of its own, and its suffixes and file names. It is loaded when such a file is met.
LANGUAGES = {
    "python.PYTHON": ".py .pyi .pyw",
    "javascript.JAVASCRIPT": ".js .jsx .mjs .cjs",
    "javascript.TYPESCRIPT": ".ts .mts .cts",
    "javascript.TSX": ".tsx",
    "javascript.VUE": ".vue",
    "javascript.SVELTE": ".svelte",
    "go.GO": ".go",
    "rust.RUST": ".rs",
    "java.JAVA": ".java",
    "kotlin.KOTLIN": ".kt .kts",
    "c.C": ".c .h",
    "c.CPP": ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc .cu .cuh",
    "php.PHP": ".php .phtml",
    "swift.SWIFT": ".swift",
    "dart.DART": ".dart",
    "csharp.CSHARP": ".cs",
    "ruby.RUBY": ".rb .rake .gemspec .ru .jbuilder Rakefile",
}

_PLAIN_TEXT = Language("", lambda text: (), lambda text: FileFacts(), exact_spans=False, definition=None)
_OWN_READERS = {key: name for name, keys in LANGUAGES.items() for key in keys.split()}
_OTHERS = {suffix: language for suffixes, language in OTHERS.items() for suffix in suffixes.split()}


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
    suffix = name[name.rfind(".") :].lower()
    own = _OWN_READERS.get(name) or _OWN_READERS.get(suffix)
    return load(f"snapshot.languages.{own}") if own else _OTHERS.get(suffix)


def traits_of(path: str) -> Language:
    """The file's language or, when it is not code, one with no special cases."""
    return language_for(path) or _PLAIN_TEXT


def normalized(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _redacted(found: Import) -> Import:
    return found._replace(module=redact(found.module)) if "://" in found.module else found
