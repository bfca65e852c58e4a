"""Counts each of Codex's responses once. It restates its running totals at will, and a fork replays them."""

from collections.abc import Iterator
from dataclasses import dataclass

from platforms.agents.usage import fields, of_codex
from platforms.base import Adapter, Record
from platforms.turns.signals import Usage


@dataclass
class CodexUsage(Adapter):
    model: object = None
    totals: str = ""  # the running totals, as last seen
    is_recorded: bool = False  # this task has a record for each response, so the totals add nothing
    totals_are_inherited: bool = False  # a fork or a sub-agent whose own model has not answered yet

    def usage_record(self, logged: Record, task: str, at: object) -> Iterator[Usage]:
        self.is_recorded = True
        key = f"{logged.get('turn_id') or task}:{logged.get('response_id') or at}"
        yield of_codex(key, logged.get("model") or self.model, at, fields(logged.get("usage")))

    def token_count(self, info: Record, task: str, at: object) -> Iterator[Usage]:
        """A replay gets new times, so a response is known by its task and the totals that it led to."""
        if not (total := fields(info.get("total_token_usage"))):
            return
        before, self.totals = self.totals, f"{total.get('input_tokens')}:{total.get('output_tokens')}"
        if self.totals != before and not self.is_recorded and not self.totals_are_inherited:
            yield of_codex(f"{task}:{self.totals}", self.model, at, fields(info.get("last_token_usage")))
