"""The context engine with the user's settings applied, and its metrics. No model is ever given what it returns."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path

from knowledge.store import Store, context_metrics, facts, projects
from knowledge.store.context_metrics import Total
from knowledge.store.settings import Settings
from snapshot.context import Answer, Limits, Request, fold
from snapshot.context.request import ResolvedName
from snapshot.errors import UserError
from snapshot.redact.redactor import redact

_AGENT_NAME = re.compile(r"\w[\w.-]{0,39}")
_DAYS_SHOWN = 7


@dataclass(frozen=True, slots=True)
class Stats:
    text: str
    recording: bool
    strategy: str = "stats"
    original_tokens: int = 0
    optimized_tokens: int = 0
    saved_today: int = 0
    days: list[Total] = field(default_factory=list)
    operations: list[Total] = field(default_factory=list)
    agents: list[Total] = field(default_factory=list)


class ContextEngine:
    def __init__(self, settings: Settings, store: Store | None) -> None:
        """With no store, as in a sandbox that may not write the data folder, nothing is counted."""
        self._settings, self._store = settings, store

    def projects(self) -> list[str]:
        """The tracked projects, one of which may be the root of a request."""
        if self._store is None:
            return []
        with self._store.read() as db:
            return projects.tracked(db)

    def run(self, request: Request, mode: str | None = None, max_tokens: int | None = None) -> Answer:
        """`mode` and `max_tokens` default to their settings."""
        settings, data_folder = self._settings, self._settings.path.parent
        if not settings["context.enabled"]:
            raise UserError("context_disabled", f"The context engine is off. {self._switch('context.enabled')}", 409)
        if request.path and request.path.real.is_relative_to(data_folder):
            raise UserError("sensitive_file", "TopoCode's data folder holds private state, so it is never read.", 403)
        limits = Limits(
            max_tokens=settings["context.max_tokens"] if max_tokens is None else max_tokens,
            max_results=settings["context.max_results"],
            skip_folders=(data_folder,),
        )
        if request.operation == "refs":
            request = replace(request, resolve=partial(self._resolve, request.place.root, limits))
        answer = fold(replace(request, mode=mode or settings["context.mode"]), limits)
        if self._store and settings["context.persist_metrics"]:
            self._count(self._store, request, answer)
        return answer

    def stats(self) -> Stats:
        if not self._settings["context.persist_metrics"]:
            return Stats(f"[stats: metrics are off]\n{self._switch('context.persist_metrics')}", recording=False)
        if self._store is None:
            raise UserError("data_folder", "Metrics cannot be read, since the data folder cannot be opened.", 500)
        with self._store.read() as db:
            days = context_metrics.totals(db, "day")
            operations, agents = context_metrics.totals(db, "operation"), context_metrics.totals(db, "agent")
        before, after = sum(day.original_tokens for day in days), sum(day.optimized_tokens for day in days)
        today = sum(_saved(day) for day in days if day.name == date.today().isoformat())
        lines = [f"[stats: {before} -> {after} tokens; not capped; {today} saved today]"]
        for title, totals in (("day", days[-_DAYS_SHOWN:]), ("operation", operations), ("agent", agents)):
            lines.append(f"\n{title:<24}{'calls':>8}{'before':>12}{'after':>12}{'saved':>12}")
            lines += (
                f"{t.name:<24}{t.calls:>8}{t.original_tokens:>12}{t.optimized_tokens:>12}{_saved(t):>12}"
                for t in totals
            )
        return Stats("\n".join(lines), True, "stats", before, after, today, days, operations, agents)

    def _resolve(self, root: Path, limits: Limits, name: str) -> ResolvedName:
        from knowledge.explain.resolved_name import resolve_name  # loaded here, to keep the other operations quick

        if self._store is None:
            return resolve_name(name, root, {}, limits)
        with self._store.read() as db:
            known = facts.load(db, str(root))
        return resolve_name(name, root, known, limits)

    def _count(self, store: Store, request: Request, answer: Answer) -> None:
        name = "-".join(request.origin.lower().split())
        is_a_name = _AGENT_NAME.fullmatch(name) and redact(request.origin) == request.origin
        agent = name if is_a_name else context_metrics.OTHER
        with store.write() as db:
            tokens = (answer.original_tokens, answer.optimized_tokens)
            context_metrics.count(db, date.today(), request.operation, agent, *tokens)

    def _switch(self, name: str) -> str:
        return f"Set {name} to true, under Settings on the page or in {self._settings.path}."


def _saved(total: Total) -> int:
    return max(total.original_tokens - total.optimized_tokens, 0)
