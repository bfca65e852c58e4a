"""Which symbols and files a turn removed or renamed, from its files' texts before and after."""

import re

from graph.uses import Definition, Uses
from graph.uses.parsed import last_part
from knowledge.history.turn_system import TurnSystems
from knowledge.map.project_map import ProjectMap
from knowledge.review.context import ReviewContext
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.checkouts import OWN
from snapshot.languages import language_of, traits_of
from snapshot.roles import role_of

# Patches are read from the log again, so only recent turns are looked into.
_LATEST_TURNS = 20
_ALWAYS_READ = 3  # the trace lists no constants, so these turns are read even when it shows nothing gone
_MOST_FILES = 100
_LONGEST_LINE = 240
_WORD = re.compile(r"[\w$]+")


def removals_of(
    turn: ReviewedTurn, context: ReviewContext, texts: TurnSystems, current: ProjectMap
) -> dict[str, list[Definition]]:
    """By file. A deleted file is listed even when what it held is unknown."""
    age = texts.age_of(turn)
    if age is None or age >= _LATEST_TURNS:
        return {}
    found = {}
    paths = [path for path in turn.files if language_of(path) and role_of(path) in ("source", "test")]
    for path in paths[:_MOST_FILES]:
        is_deleted = turn.files[path] == "deleted"
        if not context.is_as_left(turn, path, is_deleted):
            continue
        if is_deleted or (turn.files[path] != "added" and (age < _ALWAYS_READ or _may_have_lost(turn, path, current))):
            old, new = texts.texts_of(turn, path) or (None, None)
            names = _defined_names(path, old or "", new or "")
            if not is_deleted and turn.trace.checkout == OWN:  # the map shows who may use it
                names = {name for name in names if current.uses.may_be_used(path, name)}
            gone = _lost(path, old, new or "", current) if old and names else []
            if gone or is_deleted:
                found[path] = gone
    return found


def _may_have_lost(turn: ReviewedTurn, path: str, current: ProjectMap) -> bool:
    file = current.snapshot.files.get(path)
    if turn.trace.checkout != OWN or path in turn.trace.overwritten:
        return True
    if file is None:
        return False
    missing = set(turn.trace.symbols.get(path, ())) - {symbol.name for symbol in file.facts.symbols}
    return any(current.uses.may_be_used(path, last_part(name)) for name in missing)


def _defined_names(path: str, old: str, new: str) -> set[str]:
    """The names that the removed lines may have defined. This is far quicker than parsing the file."""
    pattern, names = traits_of(path).definition, set[str]()
    for line in set(old.split("\n")) - set(new.split("\n")):
        if pattern and (definition := pattern.match(line.lstrip()[:_LONGEST_LINE])):
            names.update(filter(None, definition.groupdict().values()))
        elif _WORD.match(line):  # it may be a constant or a variable at the top level
            names.update(_WORD.findall(line[:_LONGEST_LINE].partition("=")[0]))
    return names


def _lost(path: str, old: str, new: str, current: ProjectMap) -> list[Definition]:
    """Members of a type that went are not listed beside it."""
    before, after = (_definitions(path, text, current) for text in (old, new))
    gone = {name: one for name, one in before.items() if name not in after}
    return [one for name, one in gone.items() if name.rpartition(".")[0] not in gone]


def _definitions(path: str, text: str, current: ProjectMap) -> dict[str, Definition]:
    uses = Uses(current.snapshot, current.graph, current.resolver, lambda _: text)
    found = {one.name: one for one in uses.definitions(path)}
    uses.parsed.cache_clear()  # the cache refers back to `uses`, so it would wait for a search for cycles
    return found
