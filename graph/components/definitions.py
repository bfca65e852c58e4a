"""Something true to say about code that has no words of its own: the chief names that it defines."""

import heapq
import math
from collections.abc import Iterator, Sequence

from graph.components.survey import Survey
from graph.components.words import FACADES, stem_of
from snapshot.facts import ProjectFile
from snapshot.languages import traits_of
from snapshot.paths import folder_of

_MOST_NAMED = 3
_FILES_COMPARED = 12
_TYPE_WORTH = 4  # a type says more about a design than a function as long


def what_it_defines(files: Sequence[str], survey: Survey) -> str:
    """The largest public definitions of the most prominent files, spread over those files."""
    scores: dict[str, float] = {}
    for path in heapq.nlargest(_FILES_COMPARED, files, key=lambda path: survey.prominence([path])):
        for place, (size, name) in enumerate(heapq.nlargest(_MOST_NAMED + 1, _definitions(survey.files[path]))):
            score = math.sqrt(size) * math.log(survey.importers[path] + 3) / (1 + place)
            scores[name] = max(score, scores.get(name, 0))
    names = heapq.nlargest(_MOST_NAMED, scores, key=scores.__getitem__)
    if not names:
        return ""
    *others, last = [*names, "more"] if len(scores) > len(names) else names
    return f"Defines {', '.join(others)} and {last}." if others else f"Defines {last}."


def _definitions(file: ProjectFile) -> Iterator[tuple[int, str]]:
    """The size and name of each thing that others may use."""
    language = traits_of(file.path)
    if language.is_component:
        stem = stem_of(file.path)
        yield file.facts.lines, stem_of(folder_of(file.path)) or stem if stem in FACADES else stem
        return
    names = {symbol.name for symbol in file.facts.symbols}
    for name, kind, start, end in file.facts.symbols:
        owner, _, own = name.rpartition(".")
        is_private = (
            own.startswith("_") or own in ("main", "default") or (language.exports_by_capital and own[:1].islower())
        )
        is_member = owner in names or (owner and not language.assigns_functions)
        if own.isidentifier() and not is_private and not is_member and kind != "module":
            lines = (end or start) - start + 1
            yield lines if kind in ("function", "method", "macro") else _TYPE_WORTH * lines, name
