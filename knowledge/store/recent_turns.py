"""A project's latest turns in outline. The cost is bounded, however long its history is."""

import json
from dataclasses import dataclass

from knowledge.store.database import AMONG, Connection
from knowledge.store.seen import IS_NEW, LAST_ACTIVE, NOT_HIDDEN

_MOST = 500


@dataclass(frozen=True, slots=True)
class RecentTurn:
    row: int
    event_id: str
    agent_id: str
    session_id: str
    branch: str | None
    checkout: str  # empty for the project's own
    outcome: str | None  # None while it runs
    prompt: str  # its start
    active_at: str
    is_new: bool
    has_files: bool


def since(db: Connection, project: str, moment: str) -> list[RecentTurn]:
    """Those at work after a moment, the newest first. Hidden sessions and rewound turns are left out."""
    rows = db.execute(
        f"""SELECT e.id, event_id, agent, session_id, branch, checkout, outcome, substr(request_text, 1, 2000),
                   {LAST_ACTIVE} AS active_at, {IS_NEW}, EXISTS (SELECT 1 FROM event_files WHERE event = e.id)
            FROM events e WHERE e.id IN (
                SELECT id FROM events WHERE project = :project ORDER BY sort_key DESC LIMIT {_MOST}
            ) AND NOT rewound AND active_at > :moment AND {NOT_HIDDEN}
            ORDER BY sort_key DESC""",
        {"project": project, "moment": moment},
    )
    return [RecentTurn(*row) for row in rows]


def places_with_failures(db: Connection, turns: list[RecentTurn]) -> list[tuple[str, str]]:
    """Each checkout and branch where one of these turns ended on a failed check. An unknown branch is empty."""
    rows = db.execute(
        f"""SELECT DISTINCT checkout, branch FROM checks c CROSS JOIN check_scopes s ON s.id = c.scope
           WHERE c.event {AMONG} AND +c.outcome = 'failed' AND edited_since NOT NULL""",
        (json.dumps([turn.row for turn in turns]),),
    )
    return [(checkout, branch) for checkout, branch in rows]
