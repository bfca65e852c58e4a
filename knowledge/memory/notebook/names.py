"""Names of notes: made safe on every file system from any text, and checked when they come from outside."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from knowledge.memory.notebook.markdown import folded
from snapshot.errors import UserError

CONTEXT, TASK, PINNED, DECISIONS = "context.md", "task.md", "pinned.md", "decisions.md"
PROGRESS = ".topocode.json"  # how far summarising has come; no note, but part of every snapshot

_PLAIN = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,58}[a-z0-9])?")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(?:\.|$)", re.IGNORECASE)
_UNSAFE_RUN = re.compile(r"[^\w.]+")
_REFUSED = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"|?*\\]|^\.|[. ]$|^$')
_LONGEST_PART = 200  # bytes; the name of a draft adds some


def safe_name(text: str) -> str:
    """A plain lower-case name stays. Any other gets a digest, so that names differ even where case does not count."""
    if _PLAIN.fullmatch(text) and not _DEVICE.match(text):
        return text
    words = _UNSAFE_RUN.sub("-", text)[-40:].strip("-.")
    digest = blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
    return f"{'_' if _DEVICE.match(words) else ''}{words or 'note'}~{digest}"


def entity_note(kind: str, name: str) -> str:
    """The note of a "file", "component", "package" or "topic"."""
    return f"{kind}s/{safe_name(name)}.md"


def note_path(name: str) -> str:
    """The path of a note that the user named, with or without its ending. It cannot leave the notebook."""
    path = name if name.lower().endswith(".md") else f"{name}.md"
    for part in path.split("/"):
        if _REFUSED.search(part) or _DEVICE.match(part) or len(part.encode()) > _LONGEST_PART:
            raise UserError(
                "bad_note_name", f"{name!a} cannot name a note. Use a name such as ideas or topics/billing."
            )
    return path


def names_of(note: str) -> list[str]:
    """What a link may call a note: its path, or as in Obsidian any end of it, down to the bare name."""
    parts = folded(note).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def by_name(notes: Iterable[str]) -> dict[str, str]:
    """The note that each name means. Where several share one, the nearest to the top has it."""
    return {name: note for note in sorted(notes, key=lambda note: -note.count("/")) for name in names_of(note)}
