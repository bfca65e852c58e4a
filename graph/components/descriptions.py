"""What a group says about itself: a summary in its own words, and the features inside it."""

import re
from collections.abc import Iterator, Sequence

from graph.components.architecture import Block
from graph.components.definitions import what_it_defines
from graph.components.entry_points import is_library_face
from graph.components.plan import Group
from graph.components.survey import Survey
from graph.components.units import Unit, modules_of, open_folder
from graph.components.words import FACADES, SILENT, capitalised, common_folder, stem_of
from snapshot.paths import folder_of

MOST_BLOCKS = 6
_SPEAKS_FOR_THE_REST = 0.4  # of a group's code; a smaller part's words would mislead

_MARKUP = re.compile(
    r"\[([^][]++)](?:\([^()]*+\)|\[[^][]*+])|(?::\w++:)?`++([^`]*+)`++|\*\*([^*]++)\*\*|\[`?([\w.:]++)`?]"
)
_PREAMBLE = re.compile(
    r"(?:Package \w++|(?i:this (?:module|package|directory|folder|file|crate))) (?:is |contains |(?=[a-z]+s ))"
)


def summary_of(group: Group, survey: Survey) -> str:
    """From a manifest, a docstring or a README; where the project says nothing, the chief names that it defines."""
    if group.summary or group.home is None:
        return group.summary
    words = _own_words(group, group.home, survey) or what_it_defines(group.files, survey)
    return words or _project_words(group, survey)


def _project_words(group: Group, survey: Survey) -> str:
    """A library's face that only passes names on stands for the whole."""
    is_face = any(path in survey.entries and is_library_face(path) for path in group.files)
    return _sentence_about("", survey.sources, survey) if is_face else ""


def _own_words(group: Group, home: str, survey: Survey) -> str:
    """Words that speak for a part only begin with that part's name."""
    own = [
        path for path in group.files if not home or path.startswith(f"{home}/") or _heads(path, home) or path == home
    ]
    if words := _sentence_about(home, own, survey):
        is_part = survey.weight(own) < 0.6 * survey.weight(group.files) and not _is_family(home, group.files)
        label = stem_of(home).strip("_") or survey.project_name
        needs_label = is_part and stem_of(home) not in FACADES and label.lower() != group.name.lower()
        return f"{label}: {words}" if needs_label else words
    for part in _prominent_features(group, survey):
        is_large = survey.weight(part.files) >= _SPEAKS_FOR_THE_REST * survey.weight(group.files)
        if is_large and (words := _sentence_about(part.home, part.files, survey)):
            return f"{part.label.strip('_')}: {words}"
    return ""


def _sentence_about(home: str, files: Sequence[str], survey: Survey) -> str:
    """As a caption: with no markup, and no "This module" or "Package x" to begin it."""
    words = next(filter(_is_sentence, _words_about(home, files, survey)), "") if files else ""
    words = _MARKUP.sub(lambda found: found[found.lastindex or 0], words).rstrip(":")
    if preamble := _PREAMBLE.match(words):
        return capitalised(words[preamble.end() :])
    return words


def _words_about(home: str, files: Sequence[str], survey: Survey) -> Iterator[str]:
    if len(files) == 1:
        if stem_of(files[0]) in FACADES:
            yield from (note.facts.summary for note in survey.notes.get(folder_of(files[0]), ()))
        yield survey.files[files[0]].facts.summary
    if home in survey.files:
        return
    # From the folder down through those that hold all of it, such as `pkg`, `pkg/src` and `pkg/src/name`.
    chain = [common_folder(files)]
    while len(chain[-1]) > len(home):
        chain.append(folder_of(chain[-1]))
    for folder in [home, *reversed(chain[:-1])]:
        yield from (note.facts.summary for note in survey.notes.get(folder, ()))
    yield from (survey.files[path].facts.summary for path in files if _heads(path, home))


def _is_sentence(text: str) -> bool:
    """Some docstrings only repeat the module's name."""
    return " " in text or not text.isascii()


def _is_family(head: str, files: Sequence[str]) -> bool:
    return all(stem_of(path).startswith(stem_of(head)) for path in files)


def _heads(path: str, folder: str) -> bool:
    """Whether a module is named after the folder: `store.rs` beside it, or `store/store.go` in it."""
    return stem_of(path) == folder.rpartition("/")[2] and folder_of(path) in (folder, folder_of(folder))


def blocks_of(group: Group, survey: Survey) -> tuple[Block, ...]:
    """The most significant folders and modules in the group. A lone module has none."""
    units = _prominent_features(group, survey)
    blocks: dict[str, tuple[str, ...]] = {}
    for unit in units:
        name = unit.label.strip("_") or unit.label
        if name in blocks or len(blocks) < MOST_BLOCKS:
            blocks[name] = blocks.get(name, ()) + unit.files
    return tuple(Block(name, paths) for name, paths in blocks.items()) if len(units) > 1 else ()


def _prominent_features(group: Group, survey: Survey) -> list[Unit]:
    units = _features(group.files, group.home)
    real = [unit for unit in units if unit.label not in FACADES and survey.weight(unit.files)]
    return sorted(real, key=lambda unit: -survey.prominence(unit.files))


def _features(files: Sequence[str], home: str | None) -> list[Unit]:
    units = open_folder(files)
    features = [part for unit in units for part in (modules_of(unit) if unit.kind == "loose" else [unit])]
    largest = max(features, key=lambda unit: len(unit.files))
    says_little = (
        largest.label in SILENT or largest.home == home or (len(features) < 3 and len(largest.files) > 0.7 * len(files))
    )
    if largest.kind == "folder" and len(largest.files) < len(files) and says_little:
        features.remove(largest)
        features += _features(largest.files, home)
    return features
