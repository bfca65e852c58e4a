"""The user's rules about who may not import what: checking them, keeping them, and finding what breaks them today."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from knowledge.map.project_map import ProjectMap
from knowledge.store import Store, import_rules
from knowledge.store.import_rules import ImportRule
from knowledge.store.reviews import FileImport
from snapshot.errors import UserError
from snapshot.git.ignore import Patterns
from snapshot.roles import role_of
from snapshot.text import well_formed

_MOST_RULES = 100
_LONGEST_PATTERN = 1000


class Forbidden:
    """A rule, ready to be asked."""

    def __init__(self, rule: ImportRule) -> None:
        self.rule = rule
        self.is_source = cache(Patterns(rule.source.splitlines()).covers)
        self.is_target = cache(Patterns(rule.target.splitlines()).covers)
        self._is_about_tests = bool(re.search("test|spec", rule.source, re.IGNORECASE))

    def forbids(self, source: str, target: str) -> bool:
        """Files that are on both sides may import each other, and tests are free unless the rule names them."""
        return (
            self.is_source(source)
            and self.is_target(target)
            and not (self.is_target(source) and self.is_source(target))
            and (self._is_about_tests or role_of(source) != "test")
        )


class Standing(NamedTuple):
    rule: ImportRule
    breaches: list[FileImport]
    unmatched: list[str]  # its patterns that name no file, which is most likely a slip


def standing(store: Store, project: str, current: ProjectMap) -> list[Standing]:
    with store.read() as db:
        rules = list(map(Forbidden, import_rules.load(db, project)))
    return [Standing(each.rule, list(_breaches(each, current)), _unmatched(each, current)) for each in rules]


def replace_rules(store: Store, project: str, given: object) -> None:
    """`given` is the whole new list, as it was sent. A rule that stays goes on judging the same turns."""
    if not isinstance(given, list) or len(given) > _MOST_RULES:
        raise UserError("bad_parameter", f"The parameter 'rules' must be a list of at most {_MOST_RULES} rules.")
    pairs = dict.fromkeys((_pattern(each, "from", n), _pattern(each, "to", n)) for n, each in enumerate(given, 1))
    if same := [source for source, target in pairs if source == target]:
        raise UserError("bad_parameter", f"A rule has {same[0]} on both sides, and so would forbid nothing.")
    with store.write() as db:
        made = {(rule.source, rule.target): rule.after for rule in import_rules.load(db, project)}
        now = import_rules.last_ended_turn(db, project)
        import_rules.save(db, project, [ImportRule(*pair, made.get(pair, now)) for pair in pairs])


def _pattern(rule: object, side: str, number: int) -> str:
    text = rule.get(side) if isinstance(rule, dict) else None
    if not isinstance(text, str) or len(text) > _LONGEST_PATTERN or not _names_something(text.split("\n")):
        wanted = f"a pattern as in .gitignore, such as src/api/, of at most {_LONGEST_PATTERN} characters"
        raise UserError("bad_parameter", f"In rule {number}, '{side}' must be {wanted}.")
    return well_formed(text.strip())


def _names_something(lines: Sequence[str]) -> bool:
    return any(line.strip(" /\t\r") and line.strip()[0] not in "#!" for line in lines)


def _breaches(forbidden: Forbidden, current: ProjectMap) -> Iterator[FileImport]:
    """A line that links to every file of a package counts once."""
    for path, links in current.graph.links.items():
        lines = {link.line: link.target for link in links if forbidden.forbids(path, link.target)}
        for line, target in lines.items():
            yield {"from": path, "to": target, "line": line}


def _unmatched(forbidden: Forbidden, current: ProjectMap) -> list[str]:
    sides = ((forbidden.rule.source, forbidden.is_source), (forbidden.rule.target, forbidden.is_target))
    return [pattern for pattern, covers in sides if not any(map(covers, current.snapshot.files))]
