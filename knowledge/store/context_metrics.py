"""What the context engine saved: totals by local day, operation and agent, within fixed bounds."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from knowledge.store.database import Connection

MAX_DAYS = 400
MAX_AGENTS = 32
OTHER = "other"  # one of the 32, for every name that finds no room


@dataclass(frozen=True, slots=True)
class Total:
    name: str  # the day, operation or agent
    calls: int
    original_tokens: int
    optimized_tokens: int


def count(db: Connection, day: date, operation: str, agent: str, original: int, optimized: int) -> None:
    first_day = day - timedelta(days=MAX_DAYS - 1)
    db.execute("DELETE FROM context_metrics WHERE day < ?", (first_day.isoformat(),))
    named = {row[0] for row in db.execute("SELECT DISTINCT agent FROM context_metrics WHERE agent != ?", (OTHER,))}
    if agent not in named and len(named) >= MAX_AGENTS - 1:
        agent = OTHER
    db.execute(
        """
        INSERT INTO context_metrics (day, operation, agent, calls, original_tokens, optimized_tokens)
        VALUES (?1, ?2, ?3, 1, ?4, ?5)
        ON CONFLICT DO UPDATE SET
            calls = calls + 1, original_tokens = original_tokens + ?4, optimized_tokens = optimized_tokens + ?5
        """,
        (day.isoformat(), operation, agent, original, optimized),
    )


def totals(db: Connection, by: Literal["day", "operation", "agent"]) -> list[Total]:
    sums = "sum(calls), sum(original_tokens), sum(optimized_tokens)"
    return [Total(*row) for row in db.execute(f"SELECT {by}, {sums} FROM context_metrics GROUP BY 1 ORDER BY 1")]
