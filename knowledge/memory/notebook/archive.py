"""The archive: every ended turn, in a note for its day in UTC. A crowded day goes on in further notes.

An entry ends in a digest of itself. While that holds, fuller evidence may replace the entry; once edited, it stays.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, groupby, takewhile

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.folder import Notebook, digest_of
from knowledge.memory.notebook.markdown import inert, link
from knowledge.memory.notebook.names import entity_note, safe_name
from knowledge.review.checks.wording import state, summary
from knowledge.store.note_evidence import ChangedFile, NoteTurn
from knowledge.store.reviews import Impact
from platforms.turns.titles import title_of

_MAX_NOTE_LENGTH = 200_000  # in characters
_FILES_LISTED = 60
_SYMBOLS_LISTED = 8
_CHECKS_LISTED = 8
_ENTRY_START = re.compile(r"^(?=## )", re.MULTILINE)
_END_MARK = re.compile(r"^<!-- topocode turn: ([0-9a-f]+) ([0-9a-f]+) -->", re.MULTILINE)


class Archive:
    """For one summarisation. It remembers which note holds each turn of the days that it has looked at."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._days: dict[str, dict[str, str]] = {}

    def add(self, turns: Iterable[NoteTurn], impacts: Mapping[int, Impact]) -> None:
        """Adding a turn twice changes nothing."""
        for day, of_day in groupby(
            sorted(turns, key=lambda turn: turn.occurred_at), lambda turn: turn.occurred_at[:10]
        ):
            places, batches = self._places(day), dict[str, dict[str, str]]()
            number = max(1, len(self._notes_of(day)))
            size = len(self._notebook.read(_note(day, number)) or "")
            for turn in of_day:
                entry = _entry(turn, impacts.get(turn.id, Impact()))
                if turn.event_id not in places:
                    if size > _MAX_NOTE_LENGTH:
                        number, size = number + 1, 0
                    places[turn.event_id], size = _note(day, number), size + len(entry)
                batches.setdefault(places[turn.event_id], {})[turn.event_id] = entry
            for note, entries in batches.items():
                self._write(note, day, entries)

    def holds(self, turn: NoteTurn) -> bool:
        return turn.event_id in self._places(turn.occurred_at[:10])

    def cite(self, event_id: str, occurred_at: str) -> str:
        """A link to a turn, labelled with its time."""
        day = occurred_at[:10]
        return link(self._places(day).get(event_id, _note(day, 1)), f"{day} {occurred_at[11:16]}", event_id)

    def _places(self, day: str) -> dict[str, str]:
        if day not in self._days:
            notes = self._notes_of(day)
            self._days[day] = {
                one[0]: note for note in notes for one in _END_MARK.findall(self._notebook.read(note) or "")
            }
        return self._days[day]

    def _notes_of(self, day: str) -> list[str]:
        return list(takewhile(lambda note: (self._notebook.folder / note).is_file(), (_note(day, n) for n in count(1))))

    def _write(self, note: str, day: str, entries: Mapping[str, str]) -> None:
        title = note.removeprefix("archive/").removesuffix(".md")
        blank = f"{markdown.front_matter({'type': 'archive', 'date': day})}# {title}\n\n"
        self._notebook.rewrite(note, lambda text: _with_entries(text or blank, entries))


def _note(day: str, number: int) -> str:
    return f"archive/{safe_name(day)}{f'_{number}' if number > 1 else ''}.md"


def _with_entries(text: str, entries: Mapping[str, str]) -> str:
    head, *sections = _ENTRY_START.split(text if text.endswith("\n") else text + "\n")
    new = dict(entries)
    for number, section in enumerate(sections):
        mark = _END_MARK.search(section)
        if mark and (entry := new.pop(mark[1], None)) and _digest(section[: mark.start()]) == mark[2]:
            sections[number] = entry + section[mark.end() :]
    for entry in new.values():
        sections.insert(bisect(sections, entry[:11], key=lambda section: section[:11]), f"{entry}\n\n")  # by the time
    return head + "".join(sections)


def _digest(entry: str) -> str:
    return digest_of(entry.encode(), 4)


def _entry(turn: NoteTurn, impact: Impact) -> str:
    facts = [f"{turn.occurred_at[:10]} {turn.occurred_at[11:16]} UTC", turn.agent, *state_of(turn)]
    lines = [
        f"## {turn.occurred_at[11:19]} {inert(title_of(turn.request), 80)}",
        f"{' · '.join(facts)} ^{turn.event_id}",
    ]
    for label, words in (("Request", turn.request), ("Reply", turn.reply)):
        lines += ["", f"{label}:", *markdown.quoted(words)] if words.strip() else []
    evidence = [_change(file, impact.symbols.get(file.path, ())) for file in turn.files[:_FILES_LISTED]]
    if len(turn.files) > _FILES_LISTED:
        evidence.append(f"- and {len(turn.files) - _FILES_LISTED} more files")
    failures_last = sorted(turn.checks, key=lambda check: check.outcome == "failed")
    evidence += [f"- {state(check)}: {inert(check.command, 200)}" for check in failures_last[-_CHECKS_LISTED:]]
    body = "\n".join([*lines, "", *evidence] if evidence else lines) + "\n\n"
    return f"{body}<!-- topocode turn: {turn.event_id} {_digest(body)} -->"


def state_of(turn: NoteTurn) -> list[str]:
    """What is worth saying of how a turn ended."""
    ending = "" if turn.outcome == "finished" else turn.outcome or "running"
    return list(filter(None, (ending, "rewound" * turn.rewound, summary(turn.checks))))


def verb_of(file: ChangedFile) -> str:
    return "changed on disk" if file.evidence == "disk" else file.status


def file_link(path: str) -> str:
    return link(entity_note("file", path), path)


def _change(file: ChangedFile, symbols: Sequence[str]) -> str:
    named = f": {inert(', '.join(symbols[:_SYMBOLS_LISTED]))}" if symbols else ""
    return f"- {verb_of(file)} {inert(file.path)}{named}"
