"""What a group says about itself: a sentence in its own words, and the features inside it."""

import re
from collections.abc import Iterator

from graph.components.architecture import Block
from graph.components.grouping import divide_inside
from graph.components.plan import Group
from graph.components.survey import Survey
from graph.components.words import FACADES, capitalised
from snapshot.paths import folder_of, stem_of

MOST_BLOCKS = 6

_MARKUP = re.compile(
    r"\[([^][]++)](?:\([^()]*+\)|\[[^][]*+])|(?::\w++:)?`++([^`]*+)`++|\*\*([^*]++)\*\*|\[`?([\w.:]++)`?]"
)
_PREAMBLE = re.compile(
    r"(?:Package \w++|(?i:this (?:module|package|directory|folder|file|crate))) (?:is |contains |(?=[a-z]+s ))"
)
_ABOUT_CODE = re.compile(r"(?i)\b(?:package|module|library|crate|folder|directory|contains|implements|provides)\b")
_ABOUT_SOMETHING_ELSE = re.compile(
    r"(?i)\b(?:your?|please|document|sponsors?|donat\w+|licen[cs]ed?|copyright|bootstrapped)\b"
)


def own_words(group: Group, survey: Survey) -> str:
    """From a manifest, a docstring or a README, as a caption: with no markup, and no "This module" to begin it."""
    words = next(filter(_is_sentence, _words_about(group, survey)), "")
    words = _MARKUP.sub(lambda found: found[found.lastindex or 0], words).rstrip(":")
    if preamble := _PREAMBLE.match(words):
        return capitalised(words[preamble.end() :])
    return words


def _words_about(group: Group, survey: Survey) -> Iterator[str]:
    if group.home is None:
        return
    if group.kind == "file":
        yield from (survey.files[path].facts.summary for path in group.files)
        return
    folders = [group.home]
    if group.kind == "folder" and group.home.endswith("/src"):  # a package's manifest lies above its `src`
        folders.append(folder_of(group.home))
    for folder in filter(None, folders):
        for note in survey.notes.get(folder, ()):
            is_own = note.path in group.files or (group.kind == "folder" and note.role != "source")
            if is_own and (note.role != "docs" or _describes_code(note.facts.summary, folder)):
                yield note.facts.summary
    name = group.home.rpartition("/")[2]
    for path in group.files:  # `store.rs` beside the folder, or `store/store.go` in it
        if stem_of(path) == name and folder_of(path) in (group.home, folder_of(group.home)):
            yield survey.files[path].facts.summary


def _describes_code(sentence: str, folder: str) -> bool:
    """A README often opens with news, thanks or instructions."""
    is_on_topic = folder.rpartition("/")[2].lower() in sentence.lower() or _ABOUT_CODE.search(sentence)
    return bool(is_on_topic) and not _ABOUT_SOMETHING_ELSE.search(sentence)


def _is_sentence(text: str) -> bool:
    """Some docstrings only repeat the module's name."""
    return " " in text or not text.isascii()


def blocks_of(group: Group, survey: Survey) -> tuple[Block, ...]:
    """The most prominent folders and modules in the group. A lone module has none."""
    parts = [part for part in divide_inside(group.files) if survey.weight(part.files)]
    blocks: dict[str, tuple[str, ...]] = {}
    for part in sorted(parts, key=lambda part: -survey.prominence(part.files)):
        name = stem_of(part.home) or part.home
        if name not in FACADES and (name in blocks or len(blocks) < MOST_BLOCKS):
            blocks[name] = blocks.get(name, ()) + part.files
    return tuple(Block(name.strip("_") or name, paths) for name, paths in blocks.items()) if len(blocks) > 1 else ()
