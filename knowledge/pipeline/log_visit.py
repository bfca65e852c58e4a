"""One visit to one log: decide whether to read it, read a stretch, and store what it gave with the new position."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge import __version__
from knowledge.pipeline.scheduler import describe
from knowledge.store import Store, logs, silent_stores, turns
from knowledge.store.database import Connection
from knowledge.store.logs import LogState
from knowledge.store.silent_stores import SilentStore
from platforms.base import Bookmark, Stamp
from platforms.readers.formats import UnknownFormatError
from platforms.readers.mentions import Mentions
from platforms.readers.polled_log import Log
from platforms.turns.tailer import Cursor, Reading, read_on
from platforms.turns.versions import reading_version
from snapshot.errors import UserError
from snapshot.text import counted


@dataclass(slots=True)
class Visit:
    log: Log
    state: LogState
    reading: Reading | None = None
    rewritten: bool = False
    may_repeat: bool = False  # the reading may cover records that were stored before, not only appended ones
    silence: SilentStore | None = None

    @property
    def finished(self) -> bool:
        return self.reading is None or self.reading.at_end


def visit(
    log: Log,
    stamp: Stamp,
    known: LogState | None,
    mentions: Mentions,
    folders: Sequence[str] = (),
    paths_only: bool = False,
) -> Visit:
    """Does all the I/O and parsing, outside any transaction. A log that cannot be read is tried again when it changes.

    `folders` are those of the tracked projects, for agents that name a working folder only by its hash.
    """
    state = known or LogState(None, log.path, log.agent.id, skipped_for="")
    found = Visit(log, state, rewritten=_was_replaced(state.stamp, stamp))
    state.modified_at, state.problem, state.gone = log.modified_at, None, False
    try:
        if _concerns_us(found, mentions, folders):
            _read(found, folders, paths_only)
    except UnknownFormatError as error:
        state.problem = describe(error)
        cause: silent_stores.Cause = "encoding" if error.code == "unknown_encoding" else "tables"
        found.silence = SilentStore(log.path, log.agent.id, cause, state.problem, log.modified_at)
    except (OSError, UserError) as error:
        state.problem = getattr(error, "strerror", None) or describe(error)
    except Exception as error:  # noqa: BLE001 - one log must not stop the others; it is reported as ours
        state.problem = state.bug = describe(error)
        state.bug_release = __version__
    if known and found.reading:
        found.may_repeat = found.reading.from_start or state.stamp is None
    state.stamp = stamp if found.finished and not state.problem else None
    return found


def store(db: Connection, found: Visit, now: float, touched: turns.Touched) -> None:
    """Save the turns and the position that produced them together."""
    state, reading = found.state, found.reading
    logs.save(db, state, reading.unknown_types if reading else None)
    if found.silence:
        silent_stores.put(db, found.silence)
    elif not state.problem:
        silent_stores.drop(db, state.path)
    if reading is None:
        return
    if found.rewritten:
        turns.keep_as_read(db, state)
    for update in reading.turns:
        turns.apply(db, state, update, now, touched)
    if reading.at_end and found.may_repeat and not state.bug:
        turns.drop_misread(db, state)


def problems(store: Store) -> list[str]:
    """A sentence on each bug of ours that kept something in a log from being read."""
    with store.read() as db:
        return [
            f"Some evidence is missing from {counted(count, 'log')}, such as {path}: {bug} "
            "Such logs are read again after an upgrade."
            for bug, count, path in logs.bugs(db)
        ]


def _was_replaced(old: Stamp | None, new: Stamp) -> bool:
    """Appending makes a file longer. Any other change may have been anywhere in it."""
    return old is not None and old != new and (old.inode != new.inode or old.size >= new.size)


def _concerns_us(found: Visit, mentions: Mentions, folders: Sequence[str]) -> bool:
    log, state = found.log, found.state
    if state.skipped_for is None:
        return True
    searched = (
        state.cursor.bookmark.position if state.skipped_for == mentions.fingerprint and not found.rewritten else 0
    )
    started_in = log.agent.facts(log.path, folders).get("cwd", "")
    is_ours = log.wanted or (started_in and mentions.found_in(started_in.encode(errors="replace")))
    go_on_from = None if is_ours else log.agent.reader.search(log.path, searched, mentions)
    state.adapter_version = reading_version(log.agent)
    state.cursor = Cursor(Bookmark(go_on_from or 0))
    state.skipped_for = None if go_on_from is None else mentions.fingerprint
    return go_on_from is None


def _read(found: Visit, folders: Sequence[str], paths_only: bool) -> None:
    log, state = found.log, found.state
    may_be_fixed = state.bug_release not in (None, __version__)
    if (
        may_be_fixed
        or state.adapter_version != reading_version(log.agent)
        or (found.rewritten and log.agent.reader.only_grows)
    ):
        state.adapter_version, state.cursor = reading_version(log.agent), Cursor()
    resumed = state.cursor.bookmark.position > 0
    found.reading = read_on(log.agent, log.path, state.cursor, log.modified_at, folders, paths_only)
    found.rewritten |= resumed and found.reading.from_start
    state.cursor = found.reading.cursor
    if found.reading.is_silent and found.reading.at_end:
        found.silence = SilentStore(log.path, log.agent.id, "no_turns", modified_at=log.modified_at)
    if found.reading.from_start:
        state.bug = state.bug_release = None
    if found.reading.bug and not state.bug:
        state.bug, state.bug_release = describe(found.reading.bug), __version__
