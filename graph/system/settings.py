"""The settings that a project reads, each with every place that names it."""

from collections import defaultdict

from graph.system.index import FactIndex
from graph.system.model import Place, Setting
from snapshot import system_facts as facts

# The operating system and the bundler set these, so they say nothing of the project.
_AMBIENT = frozenset({"HOME", "PATH", "PWD", "USER", "TMPDIR", "APPDATA", "USERPROFILE", "DEV", "PROD", "SSR", "MODE"})


def find_settings(index: FactIndex) -> tuple[Setting, ...]:
    """A setting's own place is in the file that names the most settings, which is where they are declared."""
    places: dict[str, list[Place]] = defaultdict(list)
    named: dict[str, set[str]] = defaultdict(set)
    for path, fact in index.all(facts.Setting):
        if fact.name not in _AMBIENT and index.snapshot.files[path].role in ("source", "asset"):
            places[fact.name].append(Place(path, fact.line))
            named[path].add(fact.name)
    homes = {name: min(all_, key=lambda place: (-len(named[place.file]), place.line)) for name, all_ in places.items()}
    return tuple(Setting(name, home.file, home.line, tuple(places[name])) for name, home in sorted(homes.items()))
