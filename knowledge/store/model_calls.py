"""What was asked of models: calls and tokens for each local day, and the last request."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime

from knowledge.store.database import Connection

EMBEDDING = "embedding"  # the one purpose that the daily cap leaves out


@dataclass(frozen=True)
class Used:
    """Tokens are the provider's figures, and None while it has given none."""

    purpose: str
    calls: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cached_tokens: int | None


@dataclass(frozen=True)
class SentRequest:
    sent_at: str
    purpose: str
    url: str
    headers: dict[str, str]  # all but the key
    body: str


def count(
    db: Connection,
    purpose: str,
    calls: int,
    prompt_tokens: int | None = None,
    completion_tokens: int | None = None,
    cached_tokens: int | None = None,
) -> None:
    db.execute(
        """
        INSERT INTO model_usage (day, purpose, calls, prompt_tokens, completion_tokens, cached_tokens)
        VALUES (?1, ?2, max(?3, 0), ?4, ?5, ?6)
        ON CONFLICT DO UPDATE SET calls = max(calls + ?3, 0),
            prompt_tokens = coalesce(prompt_tokens + ?4, prompt_tokens, ?4),
            completion_tokens = coalesce(completion_tokens + ?5, completion_tokens, ?5),
            cached_tokens = coalesce(cached_tokens + ?6, cached_tokens, ?6)
        """,
        (date.today().isoformat(), purpose, calls, prompt_tokens, completion_tokens, cached_tokens),
    )


def capped_today(db: Connection) -> int:
    return sum(row.calls for row in used(db, date.today()) if row.purpose != EMBEDDING)


def used(db: Connection, since: date = date.min) -> list[Used]:
    rows = db.execute(
        """
        SELECT purpose, sum(calls), sum(prompt_tokens), sum(completion_tokens), sum(cached_tokens)
        FROM model_usage WHERE day >= ? GROUP BY purpose HAVING sum(calls) > 0 ORDER BY purpose
        """,
        (since.isoformat(),),
    )
    return [Used(*row) for row in rows]


def remember(db: Connection, purpose: str, url: str, headers: Mapping[str, str], body: str) -> None:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    db.execute(
        """REPLACE INTO last_model_request (only_row, sent_at, purpose, url, headers, body)
        VALUES (1, ?, ?, ?, ?, ?)""",
        (now, purpose, url, json.dumps(headers), body),
    )


def last_request(db: Connection) -> SentRequest | None:
    row = db.execute("SELECT * FROM last_model_request").fetchone()
    return (
        SentRequest(row["sent_at"], row["purpose"], row["url"], json.loads(row["headers"]), row["body"])
        if row
        else None
    )
