"""Check the names and summaries that a model proposes, and keep the sound ones. It never moves a file."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from graph.components import Group, Plan, Survey
from graph.components.architecture import derive_edges
from graph.components.naming import unique_name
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
    uses: list[str]


def checked(said: Mapping[str, Any], draft: ProjectMap, changed: Collection[str] | None) -> Proposal:
    """Raises ModelError when nothing of the answer can be used."""
    plan, survey = draft.plan, draft.survey
    named = {entry.id: entry for entry in _entries(said.get("components"), plan)}
    if not named and (changed is None or not isinstance(said.get("components"), list)):
        raise ModelError("model_bad_answer", "The model's answer described none of this project's components.")
    wanted = [(source, target) for source, entry in named.items() for target in entry.uses]
    owner = Plan(tuple(plan.main)).owners()
    inferred = _inferred([*(() if changed is None else plan.inferred), *wanted], owner, survey)
    revised = replace(plan, groups=_renamed(plan, named), inferred=inferred)
    return Proposal(revised, _terms(said.get("glossary"), survey))


def _entries(said: object, plan: Plan) -> list[_Entry]:
    """The answer's components that have a usable, unique name. Of several with one id, the first is kept."""
    known = {_plain(group.name): group.id for group in plan.main}
    known |= {_plain(group.id): group.id for group in plan.main}
    entries: dict[str, _Entry] = {}
    for item in objects_in(said):
        name, given = _sentence(item.get("name")), _sentence(item.get("id"))
        component = known.get(_plain(given or name))
        is_taken = any(_plain(name) == _plain(other.name) for other in entries.values())
        if component and 0 < len(name) <= _LONGEST_NAME and not is_taken and component not in entries:
            uses = [known.get(_plain(other), other) for other in texts_in(item.get("depends_on"))]
            entries[component] = _Entry(component, name, _sentence(item.get("summary")), uses)
    return list(entries.values())


def _renamed(plan: Plan, named: Mapping[str, _Entry]) -> tuple[Group, ...]:
    names = [group.name for group in plan.groups if group.id not in named]
    names += (label.name for label in plan.labels if label.name)
    summaries = Counter(entry.summary for entry in named.values())
    groups = {group.id: group for group in plan.groups}
    for entry in named.values():
        group = groups[entry.id]
        is_same = entry.name == group.name.lower()  # a weak model only repeats the id
        names.append(unique_name(group.name if is_same else entry.name, names))
        summary = entry.summary if summaries[entry.summary] == 1 else ""  # said of several, it says nothing
        groups[entry.id] = replace(group, name=names[-1], authored=True, summary=summary or group.summary)
    return tuple(groups.values())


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
