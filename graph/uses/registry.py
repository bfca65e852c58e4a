"""The rules for names, by language. Languages that share a class can use each other's symbols."""

from graph.uses.base import LanguageNames
from snapshot.loading import load

_NAMES = {
    "python": "python.PythonNames",
    "php": "php.PhpNames",
    "javascript": "javascript.JavaScriptNames",
    "typescript": "javascript.JavaScriptNames",
    "vue": "javascript.JavaScriptNames",
    "svelte": "javascript.JavaScriptNames",
    "go": "go.GoNames",
    "rust": "rust.RustNames",
    "java": "jvm.JvmNames",
    "kotlin": "jvm.JvmNames",
    "c": "c.CNames",
    "cpp": "c.CNames",
    "csharp": "csharp.CSharpNames",
    "ruby": "ruby.RubyNames",
    "swift": "swift.SwiftNames",
    "dart": "dart.DartNames",
}


def names_for(language: str) -> type[LanguageNames]:
    """Loaded on first use, since a project has few of the languages."""
    if language not in _NAMES:
        return LanguageNames
    names: type[LanguageNames] = load(f"graph.uses.{_NAMES[language]}")
    return names
