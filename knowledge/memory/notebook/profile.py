"""What is known of the reader, kept as two global notes: a reading level, and the concepts they asked about."""

import re

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.folder import Notebook
from knowledge.store import Store
from snapshot.errors import UserError
from snapshot.redact.prose import clean_prose

PROFILE, CONCEPTS = "profile.md", "concepts.md"
DEFAULT_LEVEL = "intermediate"
# Each level, with how a model is told to write for it.
READING_LEVELS = {
    "beginner": "The reader is new to programming: use everyday words and explain each technical term.",
    "intermediate": "The reader can program but is new to this project.",
    "expert": "The reader is an expert: be brief and exact, and skip the basics.",
}

_LEVEL = re.compile(r"(reading[ _-]level[*_]{0,2}:[ \t*_\"']{0,6})(\w*)", re.IGNORECASE)
_LONGEST_CONCEPT = 60
_RECENT_CONCEPTS = 30


def reading_level(store: Store) -> str:
    """One of READING_LEVELS."""
    found = _LEVEL.search(Notebook(store, None).read(PROFILE) or "")
    return found[2].lower() if found and found[2].lower() in READING_LEVELS else DEFAULT_LEVEL


def set_reading_level(store: Store, level: str) -> None:
    if level not in READING_LEVELS:
        raise UserError("bad_setting", f"The reading level must be one of {', '.join(READING_LEVELS)}.")
    notebook = Notebook(store, None)
    with notebook.lock():
        if _LEVEL.search(notebook.read(PROFILE) or ""):
            notebook.rewrite(PROFILE, lambda text: _LEVEL.sub(rf"\g<1>{level}", text, count=1))
        else:
            notebook.add_item(PROFILE, "Profile", f"Reading level: {level}")


def asked_concepts(store: Store) -> list[str]:
    """The latest ones, newest first."""
    listed = markdown.items(Notebook(store, None).read(CONCEPTS) or "")[::-1][:_RECENT_CONCEPTS]
    return [clean_prose(markdown.plain(concept), _LONGEST_CONCEPT) for concept in listed]


def note_asked(store: Store, concept: str) -> None:
    """Remember a term. Anything longer is a passage, and is not kept."""
    words = " ".join(clean_prose(concept, _LONGEST_CONCEPT + 1).split())
    if not words or len(words) > _LONGEST_CONCEPT or words != " ".join(concept.split()):
        return
    notebook = Notebook(store, None)
    with notebook.lock():
        if words.casefold() not in (known.casefold() for known in asked_concepts(store)):
            notebook.add_item(CONCEPTS, "Concepts asked about", markdown.escape(words))
