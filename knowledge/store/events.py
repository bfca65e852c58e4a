"""Write events: a turn as each of its projects sees it. They derive from steps, and are rebuilt when those change."""

import json
import sqlite3
from dataclasses import dataclass, field

from knowledge.store import check_writes, checks, commits, named_values, review_queue, turns
from knowledge.store.database import Connection
from knowledge.store.event_content import ContentBuilder, EventContent
from knowledge.store.seen import EVENT_SERIAL, latest_serial
from knowledge.store.turns import Turn
from platforms.turns.trace import Trace

_PUT_FILE = "REPLACE INTO event_files (event, path, status, evidence, additions, deletions) VALUES (?, ?, ?, ?, ?, ?)"


@dataclass
class Rebuilt:
    """Events are named by project and event id, and turns by row id."""

    changed: list[tuple[str, str]] = field(default_factory=list)  # also those that went
    only_calls_changed: list[tuple[str, str]] = field(default_factory=list)  # their files and reviews still hold
    faults: dict[int, Exception] = field(default_factory=dict)  # these turns keep the events that they had


def rebuild(db: Connection, touched: turns.Touched, builder: ContentBuilder, *, is_news: bool) -> Rebuilt:
    """Bring these turns' events up to date.

    `is_news` says that the turns went on. Otherwise they are only derived again, so they keep their analyses and do
    not count as unseen.
    """
    writer = _Writer(db, is_news)
    for turn in turns.load(db, touched):
        try:
            contents = builder.contents(db, turn, touched[turn.id])
        except sqlite3.Error:
            raise
        except Exception as error:  # noqa: BLE001 - the caller reports it, and the other turns go on
            writer.rebuilt.faults[turn.id] = error
            continue
        if touched[turn.id] is None:
            writer.write(turn, contents, builder.projects.names)
        else:  # it was first stored just now, so it has no events yet
            for content in contents:
                writer.insert(turn, content)
    return writer.finish()


def next_serial(db: Connection) -> int:
    serial = latest_serial(db) + 1
    named_values.put(db, EVENT_SERIAL, serial)
    return serial


class _Writer:
    def __init__(self, db: Connection, is_news: bool) -> None:
        self._db, self._is_news = db, is_news
        self._serial = self._first_serial = latest_serial(db)
        self.rebuilt = Rebuilt()

    def write(self, turn: Turn, contents: list[EventContent], tracked: frozenset[str]) -> None:
        rows = self._db.execute(
            "SELECT id, project, fingerprint, session_id, sort_key, occurred_at, rewound FROM events WHERE turn = ?",
            (turn.id,),
        )
        stored = {row["project"]: row for row in rows}
        for content in contents:
            if old := stored.pop(content.project, None):
                self._update(turn, content, old)
            else:
                self.insert(turn, content)
        for project in stored.keys() & tracked:
            self._db.execute("DELETE FROM events WHERE id = ?", (stored[project]["id"],))
            self.rebuilt.changed.append((project, turn.event_id))

    def finish(self) -> Rebuilt:
        if self._serial != self._first_serial:
            named_values.put(self._db, EVENT_SERIAL, self._serial)
        return self.rebuilt

    def insert(self, turn: Turn, content: EventContent) -> None:
        self._serial += 1
        added = self._db.execute(
            """
            INSERT INTO events (project, event_id, turn, agent, session_id, sort_key, occurred_at, rewound,
                                outcome, request_text, result_text, tests, commands, checkout, branch, head_branch,
                                pull_request, fingerprint, analysis_key, serial, news_serial)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """,
            (
                *(content.project, turn.event_id, turn.id, turn.agent, *_position(turn), *_shown(turn, content)),
                *(content.fingerprint, content.shown_hash, self._serial, self._serial),
            ),
        )
        event = added.lastrowid or 0
        if content.files:
            self._db.executemany(_PUT_FILE, [(event, *file) for file in content.files])
        self._submit(event, turn, content)

    def _update(self, turn: Turn, content: EventContent, old: sqlite3.Row) -> None:
        db, event = self._db, old["id"]
        has_moved = _position(turn) != (old["session_id"], old["sort_key"], old["occurred_at"], old["rewound"])
        if has_moved:
            move = "UPDATE events SET session_id = ?, sort_key = ?, occurred_at = ?, rewound = ? WHERE id = ?"
            db.execute(move, (*_position(turn), event))
        shown_hash, _, review_hash = old["fingerprint"].partition(":")
        looks_different = content.shown_hash != shown_hash
        needs_review = content.review_hash != review_hash
        if needs_review and not looks_different and _stored_trace(db, event) == content.trace:
            needs_review = False  # only the hash differs; format 1 had none for the review
            db.execute("UPDATE events SET fingerprint = ? WHERE id = ?", (content.fingerprint, event))
        if looks_different or needs_review:
            self._rewrite(event, turn, content, went_on=self._is_news and looks_different)
        if needs_review:
            _update_files(db, event, content)
        if needs_review or has_moved:
            check_writes.clear(db, event)
            commits.put_logged(db, event, ())
            self._submit(event, turn, content)
        elif looks_different or (self._is_news and not turn.outcome):  # its activity or to-dos may differ
            listed = self.rebuilt.only_calls_changed if self._is_news and not turn.outcome else self.rebuilt.changed
            listed.append((content.project, turn.event_id))

    def _rewrite(self, event: int, turn: Turn, content: EventContent, went_on: bool) -> None:
        self._serial += 1
        self._db.execute(
            """
            UPDATE events SET outcome = ?1, request_text = ?2, result_text = ?3, tests = ?4, commands = ?5,
                checkout = ?6, branch = ?7, head_branch = ?8, pull_request = ?9, fingerprint = ?10, serial = ?11,
                analysis_key = iif(?12, ?13, analysis_key), news_serial = iif(?12, ?11, news_serial)
            WHERE id = ?14
            """,
            (*_shown(turn, content), content.fingerprint, self._serial, went_on, content.shown_hash, event),
        )

    def _submit(self, event: int, turn: Turn, content: EventContent) -> None:
        review_queue.enqueue(self._db, event, content.trace, is_running=turn.outcome is None)
        if content.is_live:
            self._note_ended_failures(content)
        if content.trace.commits:
            commits.put_logged(self._db, event, content.trace.commits)
        check_writes.add(self._db, event, content.project, turn.sort_key, content.trace)
        self.rebuilt.changed.append((content.project, turn.event_id))

    def _note_ended_failures(self, content: EventContent) -> None:
        """An earlier turn's card changes when this turn's pass covers its failure."""
        passes = [result.check for result in content.trace.results if result.check.run.outcome == "passed"]
        if passes := [*passes, *content.trace.formatted]:
            ended = checks.turns_failing_within(self._db, content.project, passes)
            self.rebuilt.changed += [(content.project, event_id) for event_id in ended]


def _update_files(db: Connection, event: int, content: EventContent) -> None:
    """Write only the rows that differ. No log can give `disk` evidence back, so it stays until a log explains it."""
    rows = db.execute("SELECT path, status, evidence, additions, deletions FROM event_files WHERE event = ?", (event,))
    stored = {row[0]: tuple(row) for row in rows}
    db.executemany(_PUT_FILE, [(event, *file) for file in content.files if stored.pop(file[0], None) != file])
    discarded = set(content.trace.discarded)  # a scan may have seen these in passing
    gone = [(event, path) for path, file in stored.items() if file[2] != "disk" or path in discarded]
    db.executemany("DELETE FROM event_files WHERE event = ? AND path = ?", gone)


def _stored_trace(db: Connection, event: int) -> Trace:
    return Trace.from_json(json.loads(db.execute("SELECT trace FROM reviews WHERE event = ?", (event,)).fetchone()[0]))


def _position(turn: Turn) -> tuple[str, str, str, bool]:
    return turn.session_id, turn.sort_key, turn.occurred_at, turn.rewound


def _shown(turn: Turn, content: EventContent) -> tuple[str | None, ...]:
    place = content.trace.checkout, content.trace.branch, content.head_branch, content.trace.pull_request
    return turn.outcome, content.request, content.result, content.tests, content.commands, *place
