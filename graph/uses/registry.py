"""The rules for names, by language. Languages that share a class can use each other's symbols."""

from graph.uses.base import LanguageNames
from graph.uses.python import PythonNames

NAMES: dict[str, type[LanguageNames]] = {
    "python": PythonNames,
}


def names_for(language: str) -> type[LanguageNames]:
    return NAMES.get(language, LanguageNames)
