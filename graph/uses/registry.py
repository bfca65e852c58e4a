"""The rules for names, by language. Languages that share a class can use each other's symbols."""

from graph.uses.base import LanguageNames
from graph.uses.c import CNames
from graph.uses.csharp import CSharpNames
from graph.uses.dart import DartNames
from graph.uses.go import GoNames
from graph.uses.javascript import JavaScriptNames
from graph.uses.jvm import JvmNames
from graph.uses.php import PhpNames
from graph.uses.python import PythonNames
from graph.uses.ruby import RubyNames
from graph.uses.rust import RustNames
from graph.uses.swift import SwiftNames

NAMES: dict[str, type[LanguageNames]] = {
    "python": PythonNames,
    "php": PhpNames,
    "javascript": JavaScriptNames,
    "typescript": JavaScriptNames,
    "vue": JavaScriptNames,
    "svelte": JavaScriptNames,
    "go": GoNames,
    "rust": RustNames,
    "java": JvmNames,
    "kotlin": JvmNames,
    "c": CNames,
    "cpp": CNames,
    "csharp": CSharpNames,
    "ruby": RubyNames,
    "swift": SwiftNames,
    "dart": DartNames,
}


def names_for(language: str) -> type[LanguageNames]:
    return NAMES.get(language, LanguageNames)
