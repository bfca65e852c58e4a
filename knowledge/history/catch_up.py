"""Sum up what the agents did in the turns that pass a filter: by default, those that are new."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graph.system.changes import SystemChange
from knowledge.history.net_files import NetFile, net_files
from knowledge.review.checks.standing import standing_among
from knowledge.store import Store, periods, review_marks, reviews, seen
from knowledge.store.checks import ShownCheck
from knowledge.store.periods import PeriodTurn
from knowledge.store.reviews import Finding
from knowledge.store.timeline import Filter
from snapshot.errors import UserError

NEW_TURNS = Filter(only_new=True, visible_only=True)
MOST_LISTED = 200  # of turns, of files and of findings; the totals count them all

_AGO = re.compile(r"([0-9]{1,6}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_DAYS_BACK = {"today": 0, "yesterday": 1}


@dataclass(frozen=True, slots=True)
class Totals:
    turns: int
    files: int
    components: int
    findings: int
    need_a_look: int  # turns with an open finding


@dataclass(frozen=True, slots=True)
class TouchedComponent:
    id: str
    name: str
    files: int


@dataclass(frozen=True, slots=True)
class CatchUp:
    since: str | None  # None when the user has never looked, so that everything counts
    serial: int  # names this state of the store, for `mark_seen`
    totals: Totals
    turns: list[PeriodTurn]  # the latest, and those of the findings; oldest first
    files: list[NetFile]
    components: list[TouchedComponent]
    findings: list[Finding]  # the open ones, newest first
    need_a_look: int  # turns with an open finding, of any time
    checks: list[ShownCheck]  # those of the period that stand
    marks: dict[str, int]  # for each kind, how many turns have it
    silenced: list[str]  # kinds of finding
    folders: list[NetFile]  # moved or removed whole
    system: list[SystemChange]  # routes, tables and the like, less what came and went
    last_looked: str | None
    filtered: bool  # by more than where it starts


@dataclass(frozen=True, slots=True)
class Count:
    """The part of a `CatchUp` that the page keeps live, which is quick however long the history is."""

    turns: int
    serial: int
    need_a_look: int
    last_looked: str | None


@dataclass(frozen=True, slots=True)
class Walk:
    turns: list[str]  # all that changed a file or have an open finding, oldest first
    flagged: list[str]


def active_since(moment: datetime | None) -> Filter:
    """The turns that were at work after this, or without it the new ones."""
    return Filter(active_since=stored_time(moment), visible_only=True) if moment else NEW_TURNS


def catch_up(store: Store, project: str, component_names: Mapping[str, str], wanted: Filter = NEW_TURNS) -> CatchUp:
    with store.read() as db:
        matches = periods.matching(db, project, wanted)
        ids, rows = [match.event_id for match in matches], [match.row for match in matches]
        included = set(ids)
        findings = [finding for finding in reviews.open_findings(db, project) if finding.event_id in included]
        listed = ids[:MOST_LISTED] + [finding.event_id for finding in findings[:MOST_LISTED]]
        files, folders = net_files(
            periods.file_changes(db, rows),
            lambda path: periods.holds_files(db, project, path) or os.path.isdir(Path(project, path)),
        )
        left = {file.path for file in files}
        turns = [
            replace(turn, files=[path for path in turn.files if path in left])
            for turn in periods.turns(db, project, listed)
        ]
        touched = Counter(file.component for file in files if file.component).most_common()
        marks = Counter(mark.kind for each in review_marks.marks_of(db, rows).values() for mark in each)
        last_looked = seen.last_look(db, project).at or None
        return CatchUp(
            since=wanted.active_since or wanted.since or (last_looked if wanted.only_new else None),
            serial=seen.latest_serial(db),
            totals=Totals(len(ids), len(files), len(touched), len(findings), len({one.event_id for one in findings})),
            turns=turns,
            files=files[:MOST_LISTED],
            components=[TouchedComponent(key, component_names.get(key, key), count) for key, count in touched],
            findings=findings[:MOST_LISTED],
            need_a_look=periods.count_with_open_findings(db, project),
            checks=[ShownCheck.of(result) for result in standing_among(db, project, rows)],
            marks=dict(marks.most_common()),
            silenced=sorted(review_marks.chosen_kinds(db, project, "silenced")),
            folders=folders[:MOST_LISTED],
            system=_net_of(reviews.system_changes(db, rows)),
            last_looked=last_looked,
            filtered=replace(wanted, since="", active_since="", only_new=False, visible_only=False) != Filter(),
        )


def _net_of(changes: Iterable[SystemChange]) -> list[SystemChange]:
    """Of several turns' changes, given the oldest first. What came and went is left out."""
    net: dict[tuple[str, str], SystemChange] = {}
    for change in changes:
        first = net.pop((change.kind, change.name), None)
        if first is None or {first.change, change.change} != {"added", "removed"}:
            is_new = first is not None and first.change == "added"
            net[change.kind, change.name] = replace(change, change="added") if is_new else change
    return list(net.values())


def count(store: Store, project: str, wanted: Filter) -> Count:
    with store.read() as db:
        return Count(
            turns=periods.count(db, project, wanted),
            serial=seen.latest_serial(db),
            need_a_look=periods.count_with_open_findings(db, project),
            last_looked=seen.last_look(db, project).at or None,
        )


def walk(store: Store, project: str, wanted: Filter) -> Walk:
    with store.read() as db:
        matches = periods.matching(db, project, wanted)
        flagged = {finding.event_id for finding in reviews.open_findings(db, project)}
    turns = [match.event_id for match in reversed(matches) if match.has_files or match.event_id in flagged]
    return Walk(turns, [turn for turn in turns if turn in flagged])


def mark_seen(store: Store, project: str, serial: int) -> list[str]:
    """The turns up to `serial`, and their findings. Returns the ids of the turns whose findings changed."""
    with store.write() as db:
        before = seen.last_look(db, project)
        turns = seen.mark(db, project, serial, stored_time(datetime.now(UTC)))
        findings = [one.id for one in reviews.open_findings(db, project) if one.event_id in turns and not one.seen]
        seen.keep_for_undo(db, project, before, findings)
        return reviews.mark_seen(db, project, set(findings))


def undo_mark_seen(store: Store, project: str) -> list[str]:
    """Returns the ids of the turns whose findings changed."""
    with store.write() as db:
        findings = set(seen.undo(db, project))
        return list({finding.event_id for finding in reviews.open_findings(db, project) if finding.id in findings})


def parse_since(text: str, now: datetime | None = None) -> datetime:
    """Days, and times without a zone, are local."""
    now, words = now or datetime.now(), text.strip().lower()
    try:
        if words in _DAYS_BACK:
            moment = datetime.combine(now.date() - timedelta(days=_DAYS_BACK[words]), datetime.min.time(), now.tzinfo)
        elif ago := _AGO.fullmatch(words):
            moment = now.astimezone(UTC) - int(ago[1]) * _UNITS[ago[2][0]]
        else:
            moment = datetime.fromisoformat(words.upper())
        # Windows knows no local time before 1970, and no log is that old.
        return moment.astimezone(UTC) if moment.year > 1970 else datetime.fromtimestamp(0, UTC)
    except (ValueError, OverflowError, OSError) as error:
        forms = "a date (2026-01-31), a time (2026-01-31T14:00), a span (30m, 2h, 3d, 1w), today or yesterday"
        raise UserError("bad_time", f"'{text[:80]}' is no time to start from. Give {forms}.") from error


def stored_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
