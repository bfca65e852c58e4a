"""What the reader selected and where, with code and credentials already gone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from knowledge.bank.terms import normalise
from snapshot.errors import UserError
from snapshot.facts import ProjectFile, Snapshot
from snapshot.paths import safe_path
from snapshot.redact.pasted_code import OMITTED
from snapshot.redact.prose import clean_prose
from snapshot.source import read_unredacted
from snapshot.take import MAX_PARSED_BYTES

LONGEST_TEXT = 2000
LONGEST_QUESTION = 500

_FILES_READ = 40
_MORE_THAN_A_NAME = re.compile(r"[=;{}\[]|\((?!\)$)")


@dataclass(frozen=True)
class Origin:
    """Where the text was shown. Any of these may be empty."""

    event_id: str = ""
    file: str = ""
    component: str = ""


@dataclass(frozen=True)
class Selection:
    project: str
    text: str
    question: str
    language: str
    origin: Origin

    @classmethod
    def of(cls, project: str, text: str, question: str, language: str, origin: Origin) -> "Selection":
        if not normalise(text):
            raise UserError("no_selection", "Select or type a word or a passage to explain.")
        asked = " ".join(clean_prose(question, LONGEST_QUESTION).split())
        return cls(project, clean_prose(text, LONGEST_TEXT).strip(), asked, language, origin)

    @property
    def is_only_code(self) -> bool:
        return not normalise(self.text.replace(OMITTED, ""))


def quotes_source(text: str, snapshot: Snapshot, paths: Iterable[str]) -> bool:
    """Whether the text is a piece of these files' code. It catches short lines that the prose filter misses."""
    words = " ".join(text.split())
    if not _MORE_THAN_A_NAME.search(words):
        return False
    files = [file for path in sorted(paths) if (file := snapshot.files.get(path)) and file.language]
    return any(words not in file.facts.summary and words in _code_of(snapshot, file) for file in files[:_FILES_READ])


def _code_of(snapshot: Snapshot, file: ProjectFile) -> str:
    try:
        return " ".join(read_unredacted(safe_path(snapshot.root, file.path), MAX_PARSED_BYTES).split())
    except UserError:
        return ""  # it is too large to be shown, or has gone since the scan
