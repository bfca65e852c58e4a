"""How ORMs derive a name in the database from a name in code."""

from snapshot.patterns import lazy

_WORD_START = lazy(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def plural(name: str) -> str:
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    if name.endswith(("ss", "us", "x", "ch", "sh")):
        return f"{name}es"
    return name if name.endswith("s") else f"{name}s"
