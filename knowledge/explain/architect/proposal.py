"""Check a model's proposed architecture and keep the valid parts. Every source file ends in exactly one component."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from graph.components import Group, Plan, Survey
from graph.components.architecture import derive_edges
from graph.components.grouping import FEWEST, MOST
from graph.components.identity import new_id
from graph.components.layers import Flow
from graph.components.merging import LARGEST_SHARE
from graph.components.naming import unique_name
from graph.components.new_plan import RESERVED_IDS, with_alongside
from knowledge.explain.architect.briefing import MOST_TERMS
from knowledge.map.project_map import ProjectMap
from knowledge.model import ModelError, objects_in, prose, texts_in
from knowledge.store.inferences import Term
from snapshot.redact.pasted_code import OMITTED

_LONGEST_NAME = 40
_LONGEST_SENTENCE = 240
_MOST_INFERRED = 6
_SEPARATORS = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    terms: Sequence[Term] = ()


@dataclass(frozen=True)
class _Entry:
    """One component of the answer."""

    id: str
    name: str
    summary: str
    paths: list[str]
    uses: list[str]


def checked(said: Mapping[str, Any], draft: ProjectMap, changed: Collection[str] | None) -> Proposal:
    """Raises ModelError when nothing of the answer can be used."""
    plan, survey = draft.plan, draft.survey
    entries = _entries(said.get("components"), plan)
    before = Plan(tuple(plan.main)).owners()
    owner = before | _moves(entries, before, before if changed is None else changed)
    if not _is_balanced(owner, before):
        # A name given to a regrouped component would be wrong for the one that stays.
        movers = {owner[path] for path in owner if owner[path] != before[path]}
        entries, owner = [entry for entry in entries if entry.id not in movers], before
    old_ids = _old_ids(owner, before, {entry.id for entry in entries})
    owner = {path: old_ids.get(component, component) for path, component in owner.items()}
    alive = set(owner.values())
    named = {old_ids.get(entry.id, entry.id): entry for entry in entries if old_ids.get(entry.id, entry.id) in alive}
    if not named and (changed is None or not isinstance(said.get("components"), list)):
        raise ModelError("model_bad_answer", "The model's answer described none of this project's components.")
    groups = _groups(plan, owner, named)
    if owner != before:
        layers = Flow({group.id: group.files for group in groups}, survey).layers()
        groups = [replace(group, layer=layers[group.id]) for group in groups]
    wanted = [(source, old_ids.get(target, target)) for source, entry in named.items() for target in entry.uses]
    inferred = _inferred([*(() if changed is None else plan.inferred), *wanted], owner, survey)
    revised = replace(plan, groups=with_alongside(groups, survey), inferred=inferred)
    return Proposal(revised, _terms(said.get("glossary"), survey))


def _entries(said: object, plan: Plan) -> list[_Entry]:
    """The answer's components that have a usable, unique name. Of several with one id, the first is kept."""
    known = {_plain(group.name): group.id for group in plan.main}
    known |= {_plain(group.id): group.id for group in plan.main}
    entries: dict[str, _Entry] = {}
    for item in objects_in(said):
        name, given = _sentence(item.get("name")), _sentence(item.get("id"))
        component = known.get(_plain(given or name)) or new_id(given or name, ())
        is_taken = any(_plain(name) == _plain(other.name) for other in entries.values())
        if 0 < len(name) <= _LONGEST_NAME and not is_taken and component not in {*RESERVED_IDS, *entries}:
            paths = [path.removeprefix("./").rstrip("/*") for path in texts_in(item.get("files"))]
            uses = [known.get(_plain(other), other) for other in texts_in(item.get("depends_on"))]
            entries[component] = _Entry(component, name, _sentence(item.get("summary")), paths, uses)
    return list(entries.values())


def _moves(entries: Sequence[_Entry], before: Mapping[str, str], movable: Collection[str]) -> dict[str, str]:
    """Assign each file by the longest path that covers it. A file that several components claim does not move."""
    claims: dict[str, set[str]] = {}
    for entry in entries:
        for path in entry.paths:
            claims.setdefault(path, set()).add(entry.id)
    claimed = {path: next((claims[part] for part in _upward(path) if part in claims), ()) for path in movable}
    return {path: min(ids) for path, ids in claimed.items() if len(ids) == 1 and path in before}


def _upward(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def _is_balanced(owner: Mapping[str, str], before: Mapping[str, str]) -> bool:
    """Whether the components' sizes are within the rules' limits, or no worse than the rules' own grouping."""
    sizes, old = Counter(owner.values()), Counter(before.values())
    largest = max(LARGEST_SHARE * len(owner), *old.values())
    return min(FEWEST, len(old)) <= len(sizes) <= max(MOST, len(old)) and max(sizes.values()) <= largest


def _old_ids(owner: Mapping[str, str], before: Mapping[str, str], listed: Collection[str]) -> dict[str, str]:
    """Map each new id to the dropped component that it took most files from, since models rename ids."""
    sizes, old_ids = Counter(before.values()), dict[str, str]()
    for (new, old), count in Counter((owner[path], before[path]) for path in owner).most_common():
        if new not in sizes and new not in old_ids and old not in listed and 2 * count > sizes[old]:
            old_ids[new] = old
    return old_ids


def _groups(plan: Plan, owner: Mapping[str, str], named: Mapping[str, _Entry]) -> list[Group]:
    old = {group.id: group for group in plan.main}
    files: dict[str, list[str]] = {}
    for path in sorted(owner):
        files.setdefault(owner[path], []).append(path)
    names = [old[component].name for component in files if component not in named]
    summaries = Counter(entry.summary for entry in named.values())
    groups = []
    for component, paths in files.items():
        group = replace(old.get(component) or Group(component, "", "core", ()), files=tuple(paths))
        if entry := named.get(component):
            is_same = entry.name == group.name.lower()  # a weak model only repeats the id
            names.append(unique_name(group.name if is_same else entry.name, names))
            summary = entry.summary if summaries[entry.summary] == 1 else ""  # said of several, it says nothing
            group = replace(group, name=names[-1], authored=True, summary=summary or group.summary)
        groups.append(group)
    return groups


def _inferred(
    wanted: Sequence[tuple[str, str]], owner: Mapping[str, str], survey: Survey
) -> tuple[tuple[str, str], ...]:
    """The model's dependencies, kept only between components that have no import in either direction."""
    alive = set(owner.values())
    joined = {frozenset((edge.source, edge.target)) for edge in derive_edges(owner, survey.links)}
    sound = [ends for ends in wanted if len(alive.intersection(ends)) == 2 and frozenset(ends) not in joined]
    return tuple(dict.fromkeys(sound))[:_MOST_INFERRED]


def _terms(said: object, survey: Survey) -> list[Term]:
    """The model's glossary terms that occur in one of the project's paths, symbols or first sentences."""
    used = "\n".join(
        _plain(text)
        for file in survey.files.values()
        for text in (file.path, file.facts.summary, " ".join(symbol.name for symbol in file.facts.symbols))
    )
    terms: dict[str, Term] = {}
    for item in objects_in(said):
        term, meaning = _sentence(item.get("term")), _sentence(item.get("meaning"))
        is_term = 1 < len(_plain(term)) <= _LONGEST_NAME and term not in survey.files and _plain(term) in used
        if is_term and len(_plain(meaning)) > len(_plain(term)) and all(t.meaning != meaning for t in terms.values()):
            terms.setdefault(_plain(term), Term(term, meaning))
    return list(terms.values())[:MOST_TERMS]


def _sentence(value: object) -> str:
    """One line of words. Empty if it held code, or no letter."""
    text = " ".join(prose(value, _LONGEST_SENTENCE).split())
    return text if OMITTED not in text and any(map(str.isalpha, text)) else ""


def _plain(text: str) -> str:
    return _SEPARATORS.sub("", text).casefold()
