"""Warns of stores that may hold turns which cannot be read, so that a changed format never looks like a quiet day."""

from knowledge.pipeline.hub import Hub
from knowledge.pipeline.problem import Problem
from knowledge.store import Store, silent_stores
from knowledge.store.silent_stores import Cause, SilentStore
from platforms.agents.registry import agent_named
from platforms.readers.database_poller import DatabasePoller

_SENTENCES: dict[Cause, str] = {
    "no_turns": "{path} has grown, but no turn could be read from what was added.",
    "encoding": "{path} has an unknown encoding or layout. {detail}",
    "tables": "{path} has tables that TopoCode does not know. {detail}",
}


class SilenceWatch:
    def __init__(self, store: Store, hub: Hub) -> None:
        self._store, self._hub = store, hub
        self._databases: list[SilentStore] | None = None
        self._announced: list[Problem] = []

    def look(self, poller: DatabasePoller, logs_went_on: bool) -> None:
        """Store what the poller has found in databases, and tell the page if the warnings have changed."""
        databases = [SilentStore(path, agent.id, "tables", why) for path, (agent, why) in poller.unknown_tables.items()]
        if has_changed := databases != self._databases:
            with self._store.write() as db:
                silent_stores.replace_databases(db, databases)
            self._databases = databases
        if (has_changed or logs_went_on) and (found := self.warnings()) != self._announced:
            self._announced = found
            self._hub.publish(None, "status")

    def warnings(self) -> list[Problem]:
        with self._store.read() as db:
            return list(map(_warning, silent_stores.current(db)))


def _warning(store: SilentStore) -> Problem:
    cause = _SENTENCES[store.cause].format(path=store.path, detail=store.detail)
    message = f"Turns of {agent_named(store.agent).name} may be missing: {cause} A newer TopoCode may read it."
    return Problem(store.cause, message)
