"""Names that a file uses with no import line, as C#, PHP, Ruby and Swift allow. `graph.imports.declared` finds them."""

from collections.abc import Iterable

from snapshot.facts import Import

REFERENCE = "reference"  # the `form` of such an import


def references(scope: str, names: Iterable[str], line: int = 1) -> tuple[Import, ...]:
    """One import for all the names used in a namespace or module, which keeps the facts small.

    It is deferred: types that name one another load nothing, so they make no import cycle.
    """
    used = tuple(sorted(set(names)))
    return (Import(scope, used, line, REFERENCE, deferred=True),) if used else ()
