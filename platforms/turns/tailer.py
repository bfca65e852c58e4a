"""Reads a log on from a saved position: through its reader, its adapter and the assembler."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from platforms.base import Adapter, Agent, Bookmark, Record
from platforms.digest.edits import Edit
from platforms.turns.assembler import Assembler, Memory, TurnUpdate
from platforms.turns.call_keys import is_key_of
from platforms.turns.faults import Faults, is_well_typed
from platforms.turns.signals import Call, Reply, Result, Signal
from platforms.turns.silence import Silence
from platforms.turns.steps import Step, StepContents, edits_of
from snapshot.errors import UserError

# What an adapter may raise for a record of an unexpected shape.
_WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)
_BATCHES_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Cursor:
    """All that is needed to go on reading a log."""

    bookmark: Bookmark = field(default_factory=Bookmark)
    state: str = "{}"
    skipped_lines: int = 0


@dataclass(slots=True)
class Reading:
    cursor: Cursor
    turns: list[TurnUpdate]
    unknown_types: dict[str, int]
    at_end: bool
    from_start: bool
    bug: Exception | None = None  # the first error of our own code, which cost some evidence
    is_silent: bool = False  # the log has grown by what may be turns, and gave none


def read_on(
    agent: Agent,
    path: str,
    cursor: Cursor,
    modified_at: float,
    known_folders: Sequence[str] = (),
    paths_only: bool = False,
) -> Reading:
    """Read a bounded stretch after the cursor. A bad record is skipped and counted, and the rest is kept.

    `paths_only` leaves out text and digests.
    """
    saved, faults = json.loads(cursor.state), Faults()
    facts = saved.get("facts", {})
    # The file that names the working folder may be written after the log. All is then read again in its light.
    if not facts.get("cwd") and (found := agent.facts(path, known_folders)) != facts:
        facts, saved, cursor = found, {}, Cursor()

    def resume(state: dict[str, Any]) -> tuple[Adapter, Assembler]:
        memory = Memory(**state.get("assembler", {}))
        assembler = Assembler(memory, StepContents(faults, paths_only), recall, modified_at)
        return agent.adapter(**state.get("adapter", facts)), assembler

    def recall(place: int, call_id: str) -> Call | None:
        signals = replay(agent, path, cursor.state, [place])
        return next((signal for signal in signals if isinstance(signal, Call) and signal.id == call_id), None)

    adapter, assembler = resume(saved)
    bookmark, skipped, at_end, from_start = cursor.bookmark, Counter[str](saved.get("skipped")), True, False
    turns: list[TurnUpdate] = []
    silence = Silence(**saved.get("silence", {}))
    for count, batch in enumerate(agent.reader.batches(path, bookmark), 1):
        if batch.from_start:
            turns += assembler.take()
            (adapter, assembler), skipped, from_start = resume({}), Counter(), True
            silence = Silence()
        bookmark = batch.bookmark
        silence.records += len(batch.records) + batch.skipped
        if batch.skipped:
            skipped += Counter(damaged=batch.skipped - batch.too_long, too_long=batch.too_long)
        _assemble(assembler, _signals_of(adapter, batch.records, faults), faults, silence)
        if faults.misshapen:
            skipped["misshapen"] += faults.misshapen
            faults.misshapen = 0
        if count == _BATCHES_AT_ONCE:
            at_end = False
            break
    turns += assembler.take()
    is_silent = silence.judge(assembler.memory, skipped.total(), any(turn.steps for turn in turns))
    remembered = {"facts": facts, "adapter": vars(adapter), "assembler": vars(assembler.memory), "skipped": skipped}
    remembered["silence"] = vars(silence)
    reached = Cursor(bookmark, json.dumps(remembered, separators=(",", ":")), skipped.total())
    return Reading(reached, turns, assembler.memory.unknown, at_end, from_start, faults.bug, is_silent)


def _signals_of(adapter: Adapter, records: Iterable[tuple[int, Record]], faults: Faults) -> list[tuple[int, Signal]]:
    """Each with its place. Giving a whole batch to one stage at a time is a tenth faster than going by record."""
    signals = []
    for place, record in records:
        try:
            for signal in adapter.read(record):
                signals.append((place, signal))
        except _WRONG_SHAPE:
            faults.misshapen += 1
        except Exception as error:  # noqa: BLE001 - one record must not cost the rest of the log
            faults.note(error)
    return signals


def _assemble(assembler: Assembler, signals: Iterable[tuple[int, Signal]], faults: Faults, silence: Silence) -> None:
    failed_at = None
    for place, signal in signals:
        if place == failed_at:
            continue
        try:
            assembler.feed(signal, place)
        except (OSError, UserError):
            raise  # an earlier record could not be fetched again, which is a problem of the whole log
        except Exception as error:  # noqa: BLE001 - one record must not cost the rest of the log
            faults.note(error, signal)
            failed_at = place
        if assembler.memory.turn is None and isinstance(signal, Call | Reply):
            silence.orphans += 1


def causes_of_skips(state: str) -> dict[str, int]:
    """How many of the lines before a cursor were "damaged", "too_long", or records but "misshapen"."""
    return dict(json.loads(state).get("skipped", {}))


def finds_a_prompt(agent: Agent, path: str) -> bool:
    """Whether the start of a file reads as this agent's log."""
    try:
        readings = (read_on(agent, log, Cursor(), 0) for log in agent.reader.logs_in(path))
        return any(turn.opening for reading in readings for turn in reading.turns)
    except (OSError, UserError):
        return False


def fetch_edits(agent: Agent, path: str, state: str, step: Step, cwd: str) -> list[Edit] | None:
    """The patches of a stored step, from its log. None if the log no longer holds them; OSError if it is gone."""
    call = None
    for signal in replay(agent, path, state, sorted({step.place, step.result_place or step.place})):
        if isinstance(signal, Call) and is_key_of(step.key, signal.id):
            call = signal
        elif isinstance(signal, Result) and is_key_of(step.key, signal.id) and call:
            return edits_of(replace(call, cwd=call.cwd or cwd), signal)
    return edits_of(call, Result(call.id, "ok", 0)) if call else None


def replay(agent: Agent, path: str, state: str, places: list[int]) -> Iterator[Signal]:
    """The signals of the records at these places, which were read before."""
    adapter = agent.adapter(**json.loads(state).get("adapter", {})).for_replay()
    for place in places:
        record = agent.reader.record_at(path, place)
        try:
            yield from filter(is_well_typed, adapter.read(record) if record else ())
        except _WRONG_SHAPE:
            return  # the log was rewritten, and something else stands at this place
