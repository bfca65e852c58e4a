"""Put components in layers by the way their imports run: callers on top, what they rest on below."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set

from graph.components.architecture import Layer
from graph.components.entry_points import Start
from graph.components.survey import Survey
from graph.components.words import HELPERS, words_of

_MOST_IN_A_ROW = 4
_ROOMY_MIDDLE = 5
# Names only settle what imports leave open, as in a cycle.
_ENTRY_WORDS = {
    "api",
    "app",
    "bin",
    "cli",
    "command",
    "controller",
    "handler",
    "main",
    "page",
    "route",
    "server",
    "web",
}
# Nothing imports these either, yet they are no entry points.
_UPKEEP_WORDS = {
    "alembic",
    "fixture",
    "generator",
    "migrate",
    "migration",
    "mock",
    "seed",
    "test",
    "testing",
    "testutil",
}
_HEIGHT: dict[Layer, int] = {"entry": 2, "core": 1, "collaborator": 1, "base": 0}


class Flow:
    """The imports between groups of files. Where two import each other, the heavier direction counts."""

    def __init__(self, groups: Mapping[str, Sequence[str]], survey: Survey) -> None:
        self._groups, self._survey = groups, survey
        owner = {path: name for name, files in groups.items() for path in files}
        self._weights: Counter[tuple[str, str]] = Counter()
        self._sent: Counter[str] = Counter()
        self._received: Counter[str] = Counter()
        for path, source in owner.items():
            lines = {(owner.get(link.target, source), link.line, link.deferred) for link in survey.links.get(path, ())}
            for target, _, deferred in lines:
                if target != source:
                    weight = 1 if deferred else 3  # an import is often deferred because it runs upward
                    self._weights[source, target] += weight
                    self._sent[source] += weight
                    self._received[target] += weight
        self._uses: dict[str, set[str]] = {name: set() for name in groups}
        self._users: dict[str, set[str]] = {name: set() for name in groups}
        for (source, target), weight in self._weights.items():
            if weight > self._weights[target, source]:
                self._uses[source].add(target)
                self._users[target].add(source)
        self._most_central = max(groups, key=self._centrality, default=None)

    def layers(self) -> dict[str, Layer]:
        entry = self._entry() if len(self._groups) > 1 else []
        rest = [name for name in self._groups if name not in entry]
        if not rest:  # programs that stand side by side
            return dict.fromkeys(entry, "entry")
        core = max(rest, key=self._centrality)
        base = self._base([name for name in rest if name != core], entry)
        middle = [name for name in rest if name not in base]
        # What nothing else imports is called from outside, and moves up when the middle is crowded.
        unused = sorted((n for n in middle if n != core and self._is_on_top(n)), key=lambda n: -self._sent[n])
        entry += unused[: max(0, min(_MOST_IN_A_ROW - len(entry), len(middle) - _ROOMY_MIDDLE))]
        layers: dict[str, Layer] = dict.fromkeys(middle, "collaborator")
        layers |= {**dict.fromkeys(entry, "entry"), **dict.fromkeys(base, "base"), core: "core"}
        return layers

    def against(self, layers: Mapping[str, Layer]) -> float:
        """The share of imports that run upward in these layers."""
        upward = (weight for (a, b), weight in self._weights.items() if _HEIGHT[layers[a]] < _HEIGHT[layers[b]])
        return sum(upward) / (self._weights.total() or 1)

    def _entry(self) -> list[str]:
        """Groups with an entry point that mostly import the rest; failing those, the ones that nothing imports."""
        strengths = {name: strength for name in self._groups if (strength := self._entry_strength(name))}
        entry = [name for name in strengths if self._import_balance(name) >= 0.4 or not self._users[name]]
        if not entry:
            level = [name for name in strengths if self._may_be_entry(name) and name != self._most_central]
            entry = sorted(level, key=lambda name: len(self._groups[name]))[:1]
        entry = entry or [name for name in self._groups if self._is_on_top(name) and name != self._most_central]
        entry = entry or [name for name in self._groups if self._is_on_top(name)]
        entry = entry or self._most_importing()
        return sorted(entry, key=lambda name: (-strengths.get(name, 0), -self._sent[name]))[:_MOST_IN_A_ROW]

    def _most_importing(self) -> list[str]:
        """Where all import each other, the one that does so most, other than the most central."""
        importing = [name for name in self._groups if self._import_balance(name) > 0.2 and name != self._most_central]
        return sorted(importing, key=self._import_balance)[-1:]

    def _entry_strength(self, name: str) -> int:
        files = self._groups[name]
        start = max((self._survey.entries.get(path, 0) for path in files), default=0)
        if start == Start.SCRIPT and len(files) > 1:
            start = 0
        return start or int(_says(name, _ENTRY_WORDS))

    def _may_be_entry(self, name: str) -> bool:
        """A library's own modules often import its few public files, which are still its entry."""
        is_small = len(self._groups[name]) <= max(3, sum(map(len, self._groups.values())) / 8)
        return self._import_balance(name) >= -0.2 or (is_small and self._entry_strength(name) > Start.SCRIPT)

    def _base(self, candidates: Sequence[str], entry: Sequence[str]) -> list[str]:
        """Groups that more than the entry points rest on, and that themselves rest on little."""
        base: list[str] = []
        for name in sorted(candidates, key=lambda name: (len(self._uses[name]), self._import_balance(name))):
            rests_on_little = self._uses[name] <= set(base) or self._import_balance(name) < -0.7 or _says(name, HELPERS)
            is_rested_on = self._users[name] - set(entry) and self._import_balance(name) < -0.2
            if (is_rested_on and rests_on_little) or self._is_data(name):
                base.append(name)
        return sorted(base, key=lambda name: -self._received[name])[:_MOST_IN_A_ROW]

    def _is_on_top(self, name: str) -> bool:
        is_unused = bool(self._uses[name]) and (not self._users[name] or self._import_balance(name) > 0.8)
        return is_unused and not self._is_data(name) and not _says(name, _UPKEEP_WORDS)

    def _is_data(self, name: str) -> bool:
        """Data is loaded by name, so that nothing seems to use it."""
        return self._survey.is_data(self._groups[name])

    def _import_balance(self, name: str) -> float:
        """From 1 for a group that only imports, to -1 for one that is only imported."""
        sent, received = self._sent[name], self._received[name]
        return (sent - received) / (sent + received or 1)

    def _centrality(self, name: str) -> float:
        """High for a large group that imports flow through."""
        through = math.sqrt((self._received[name] + 1) * (self._sent[name] + 1))
        return through * self._survey.weight(self._groups[name]) / (10 if _says(name, HELPERS | {"internal"}) else 1)


def _says(name: str, words: Set[str]) -> bool:
    return any(word in words or word.removesuffix("s") in words for word in words_of(name))
