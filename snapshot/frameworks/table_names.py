"""How ORMs turn the name of a class or a field into that of a table or a column."""

from snapshot.patterns import lazy

_WORD_START = lazy(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?!Ds\b)")
_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "index": "indices"}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()} | {"news": "news", "series": "series"}
_UNCOUNTABLE = ("data", "metadata", "media", "information", "equipment", "money")


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def plural(name: str) -> str:
    """Of a name in snake case, whose last word changes."""
    head, mark, word = name.rpartition("_")
    if word in _IRREGULAR:
        return head + mark + _IRREGULAR[word]
    if word.endswith(("ss", "us", "alias", "x", "ch", "sh")):
        return f"{name}es"
    if word.endswith("s") or word in _UNCOUNTABLE:
        return name
    return f"{name[:-1]}ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else f"{name}s"


def singular(name: str) -> str:
    head, mark, word = name.rpartition("_")
    if word in _SINGULARS:
        return head + mark + _SINGULARS[word]
    if word.endswith(("sses", "statuses", "aliases", "xes", "ches", "shes")):
        return name[:-2]
    return f"{name[:-3]}y" if word.endswith("ies") else name if word.endswith("ss") else name.removesuffix("s")
