"""The one redactor. Text passes through it before it is cut, stored, shown or sent."""

from snapshot.redact.credential_values import MARKER, Credential
from snapshot.redact.credentials import find_credentials


def redact(text: str, *, wary: bool = False) -> str:
    """The text with each credential replaced by `[redacted]`. Every line stays on its line number.

    `wary` is for prose and commands, which are kept: a long random string goes even with no known shape or label.
    Code is full of harmless ones, and is only shown to its owner.
    """
    if not (found := find_credentials(text, wary)):
        return text
    pieces: list[str] = []
    done = 0
    for start, end in _merged_spans(found):
        lines = text[start:end].split("\n")
        pieces += (text[done:start], "\n".join(MARKER if line.strip() else line for line in lines))
        done = end
    return "".join([*pieces, text[done:]])


def real_credentials(text: str) -> set[str]:
    """Those that look real. Stricter than `redact`: examples do not count."""
    return {text[start:end] for start, end, is_real in find_credentials(text) if is_real}


def _merged_spans(found: list[Credential]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end, _ in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
