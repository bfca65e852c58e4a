"""What has been sent to models: the calls and tokens used, and the last request."""

from dataclasses import dataclass
from datetime import date

from knowledge.store import Store, model_calls
from knowledge.store.model_calls import SentRequest, Used


@dataclass(frozen=True, slots=True)
class Spending:
    today: list[Used]
    total: list[Used]
    capped_calls: int  # today's calls that count towards the daily cap


def spending(store: Store) -> Spending:
    with store.read() as db:
        return Spending(model_calls.used(db, date.today()), model_calls.used(db), model_calls.capped_today(db))


def last_sent(store: Store) -> SentRequest | None:
    with store.read() as db:
        return model_calls.last_request(db)
