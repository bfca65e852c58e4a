"""The rules for names, by language. Languages that share a class can use each other's symbols."""

from functools import cache
from importlib import import_module

from graph.uses.base import LanguageNames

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


@cache
def names_for(language: str) -> type[LanguageNames]:
    """Loaded on first use, since a project has few of the languages."""
    if language not in _NAMES:
        return LanguageNames
    module, name = _NAMES[language].split(".")
    names: type[LanguageNames] = getattr(import_module(f"graph.uses.{module}"), name)
    return names
