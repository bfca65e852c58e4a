"""One step of a transcript: what the store knows of it, with its words from the log."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from knowledge.history.transcript import output, sensitive
from knowledge.store.logs import LogState
from platforms.agents.registry import agent_named
from platforms.turns.recall import Recalled, recall
from platforms.turns.steps import Evidence, Step
from snapshot.errors import UserError
from snapshot.redact.pasted_code import OMITTED
from snapshot.redact.prose import clean_prose
from snapshot.redact.redactor import redact
from snapshot.text import well_formed

_TEXT_CHARS, _FULL_TEXT_CHARS = 20_000, 400_000
_MOST_FILES = 50
_FENCED = re.compile(r"^ *(`{3,}+|~{3,}+).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class ShownCheck:
    kind: str
    outcome: str
    failed_names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ShownFile:
    path: str
    edit: int | None = None  # the `edit` of its hunks in the turn's diff, if it is in that


@dataclass(slots=True)
class ShownStep:
    index: int
    kind: str
    at: str
    text: str  # a message, a command or a tool's name
    status: str
    by_sub_agent: bool
    exit_code: int | None
    checks: list[ShownCheck]
    files: list[ShownFile] = field(default_factory=list)
    output: str = ""
    is_report: bool = False  # the output is a sub-agent's answer
    has_more: bool = False  # its text was cut or its output folded
    holds_code: bool = False  # a message has code that no fence sets apart, so none of it may go to a model
    gap: str | None = None  # "sensitive", "log_gone", "log_rewritten" or "log_unreadable"


class StepReader:
    def __init__(
        self,
        steps: list[Step],
        sources: dict[int, LogState],
        delegated: set[int],
        changed: set[str],
        relative: Callable[[str], str | None],
    ) -> None:
        """`changed` are the files of the turn's diff, and `relative` places a logged path in the project."""
        self._steps, self._sources, self._delegated, self._relative = steps, sources, delegated, relative
        self._edits: dict[int, list[ShownFile]] = {}
        counts = Counter[str]()
        for index, step in enumerate(steps):
            for change in step.evidence.changes if step.evidence else ():
                if path := relative(change.path):
                    counts[path] += 1
                    self._edits.setdefault(index, []).append(ShownFile(path, counts[path] if path in changed else None))

    def last_edit(self, path: str) -> int | None:
        return max((index for index, files in self._edits.items() if any(f.path == path for f in files)), default=None)

    def read(self, index: int, in_full: bool = False) -> ShownStep:
        step = self._steps[index]
        found = step.evidence or Evidence()
        checks = [ShownCheck(check.kind, check.outcome, check.failed_names) for check in found.checks]
        is_delegated = step.tag in self._delegated
        shown = ShownStep(index, step.kind, step.at, step.text, step.status, is_delegated, found.exit_code, checks)
        others = (
            []
            if step.kind == "command"
            else map(self._relative, [*found.reads, *found.failed_writes, *found.attempted])
        )
        shown.files = [*self._edits.get(index, ()), *(ShownFile(path) for path in others if path)][:_MOST_FILES]
        if step.kind in ("read", "write") and step.status != "failed":
            return shown
        if isinstance(logged := self._recall(step), str):
            shown.gap = logged
        elif step.kind in ("prompt", "reply"):
            _add_text(shown, logged.text, in_full)
            unfenced = _FENCED.sub("", shown.text) if step.kind == "reply" else shown.text
            shown.holds_code = OMITTED in clean_prose(unfenced, _FULL_TEXT_CHARS)
        else:
            _add_call(shown, step, logged, in_full)
        return shown

    def _recall(self, step: Step) -> Recalled | str:
        """The step's words, or the gap that stands in their place."""
        log = self._sources.get(step.log)
        if log is None:
            return "log_gone"
        try:
            return recall(agent_named(log.agent), log.path, log.cursor.state, step) or "log_rewritten"
        except FileNotFoundError:
            return "log_gone"
        except (OSError, UserError):
            return "log_unreadable"


def _add_call(shown: ShownStep, step: Step, logged: Recalled, in_full: bool) -> None:
    """What another tool returned is left out, errors and reports apart: nothing tells which files it came from."""
    is_command = step.kind == "command"
    if is_command and sensitive.is_written(step, logged.text):
        shown.gap = "sensitive"
        return
    if is_command:
        _add_text(shown, logged.text, in_full)
    if not logged.output.strip() or not (is_command or logged.is_report or step.status == "failed"):
        return
    if sensitive.may_be_printed(step, logged.text, logged.output):
        shown.gap = "sensitive"
        return
    shown.is_report = logged.is_report
    shown.output, is_folded = output.shown(sensitive.without_matches(logged.output), in_full or logged.is_report)
    shown.has_more |= is_folded


def _add_text(shown: ShownStep, text: str, in_full: bool) -> None:
    whole, limit = redact(well_formed(text), wary=True).strip(), _FULL_TEXT_CHARS if in_full else _TEXT_CHARS
    shown.has_more = len(whole) > limit
    shown.text = whole[:limit] + "…" * shown.has_more
