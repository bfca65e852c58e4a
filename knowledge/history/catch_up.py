"""Sum up what the agents did since the user last looked, or since a given time."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from knowledge.review.checks.standing import standing_among
from knowledge.store import Store, periods, review_marks, reviews
from knowledge.store.checks import ShownCheck
from knowledge.store.periods import Period, PeriodFile, PeriodTurn
from knowledge.store.reviews import Finding
from snapshot.errors import UserError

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
    files: list[PeriodFile]
    components: list[TouchedComponent]
    findings: list[Finding]  # the open ones, newest first
    need_a_look: int  # turns with an open finding, of any time
    checks: list[ShownCheck]  # those of the period that stand
    marks: dict[str, int]  # for each kind, how many turns have it
    silenced: list[str]  # kinds of finding


def catch_up(store: Store, project: str, component_names: Mapping[str, str], since: datetime | None = None) -> CatchUp:
    with store.read() as db:
        period = Period(_stored(since - timedelta(milliseconds=1))) if since else periods.unseen(db, project)
        ids = periods.event_ids(db, project, period)
        in_period = set(ids)
        findings = [finding for finding in reviews.open_findings(db, project) if finding.event_id in in_period]
        listed = ids[:MOST_LISTED] + [finding.event_id for finding in findings[:MOST_LISTED]]
        turns, files = periods.turns(db, project, listed), periods.files(db, project, ids)
        start, serial = _stored(since) if since else periods.last_looked(db, project), periods.latest_serial(db)
        need_a_look = periods.count_with_open_findings(db, project)
        rows = periods.row_ids(db, project, ids)
        checks = [ShownCheck.of(result) for result in standing_among(db, project, rows)]
        marks = Counter(mark.kind for each in review_marks.marks_of(db, rows).values() for mark in each)
        silenced = sorted(review_marks.chosen_kinds(db, project, "silenced"))
    touched = Counter(file.component for file in files if file.component).most_common()
    components = [TouchedComponent(key, component_names.get(key, key), count) for key, count in touched]
    totals = Totals(len(ids), len(files), len(components), len(findings), len({one.event_id for one in findings}))
    files, findings, by_kind = files[:MOST_LISTED], findings[:MOST_LISTED], dict(marks.most_common())
    return CatchUp(start, serial, totals, turns, files, components, findings, need_a_look, checks, by_kind, silenced)


def mark_seen(store: Store, project: str, serial: int) -> list[str]:
    """The turns up to `serial`, and their findings. Returns the ids of the turns whose findings changed."""
    with store.write() as db:
        seen = periods.mark_seen(db, project, serial, _stored(datetime.now(UTC)))
        findings = {finding.id for finding in reviews.open_findings(db, project) if finding.event_id in seen}
        return reviews.mark_seen(db, project, findings)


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


def _stored(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
