"""The imports that the user forbade in a project."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from knowledge.store import named_values
from knowledge.store.database import Connection


class ImportRule(NamedTuple):
    source: str  # lines in .gitignore syntax, as is the target
    target: str
    after: str  # the sort key of the last turn that had ended when it was made


def load(db: Connection, project: str) -> list[ImportRule]:
    return list(map(ImportRule._make, json.loads(named_values.get(db, "import_rules", "[]", project))))


def last_ended_turn(db: Connection, project: str) -> str:
    query = "SELECT coalesce(max(sort_key), '') FROM events WHERE project = ? AND outcome NOT NULL"
    return str(db.execute(query, (project,)).fetchone()[0])


def save(db: Connection, project: str, rules: Sequence[ImportRule]) -> None:
    """The turns that broke a rule are reviewed again, since that rule may be gone."""
    named_values.put(db, "import_rules", json.dumps(rules), project)
    db.execute(
        """UPDATE reviews SET due = due + 1 WHERE event IN (
               SELECT event FROM findings CROSS JOIN events e ON e.id = event
               WHERE kind = 'rule_broken' AND project = ?)""",
        (project,),
    )
