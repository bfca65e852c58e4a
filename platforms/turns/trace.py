"""The names and outcomes that a review needs of what a turn did in one project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from platforms.digest import Digest
from platforms.shell.actions import Action
from platforms.shell.checks.run import CheckRun
from platforms.shell.possible_effects import may_edit
from platforms.turns.action_history import ActionHistory
from platforms.turns.attribution import NetChange
from platforms.turns.check_history import (
    Checked,
    CheckResult,
    Entry,
    HistoryBuilder,
    entry_from_json,
    entry_to_json,
    results_of,
)
from platforms.turns.checkouts import OWN, Checkouts
from platforms.turns.commit_history import CommitHistory
from platforms.turns.edit_notes import EditNotes, EditNotesBuilder
from platforms.turns.steps import Change, Evidence, Step
from platforms.turns.unseen_checks import may_have_checked, starts_sub_agent
from snapshot.facts import Import
from snapshot.patterns import lazy

_MOST_SYMBOLS = 30
_NO_EVIDENCE = Evidence()

_RESTORES = lazy(r"\bgit (?:checkout|restore) ")


@dataclass
class Trace:
    """Paths are relative to the project. What the turn undid again is left out."""

    checkout: str = OWN
    branch: str | None = None  # as the turn left it
    is_branch_shown: bool = False  # by the turn itself, and not only earlier in its session
    history: list[Entry] = field(default_factory=list)  # its checks and the edits between them, in order
    formatted: list[Checked] = field(default_factory=list)  # format checks that it made pass by running the formatter
    actions: list[Action] = field(default_factory=list)  # what else its commands did, in order
    commits: list[list[str]] = field(default_factory=list)  # the sha, or "" if it is unknown, and the subject
    pull_request: str | None = None
    may_have_checked_at: str = ""  # the time of the last step that may have run a check unseen
    outran_reply: bool = False  # it went on to edit or test, so its last reply is not about how things ended
    failed_edits: dict[str, int] = field(default_factory=dict)  # attempts on files that were not changed afterwards
    failed_lines: dict[str, list[str]] = field(default_factory=dict)  # hashes of what the last attempt meant to add
    reread: list[str] = field(default_factory=list)  # files that it read after an edit of them had failed
    attempted: list[str] = field(default_factory=list)  # files of edits whose outcome the log does not show
    edits: EditNotes = field(default_factory=EditNotes)
    symbols: dict[str, list[str]] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    imports_added: dict[str, list[Import]] = field(default_factory=dict)
    imports_removed: dict[str, list[Import]] = field(default_factory=dict)
    tests_added: dict[str, list[str]] = field(default_factory=dict)
    tests_removed: dict[str, list[str]] = field(default_factory=dict)
    skips: dict[str, int] = field(default_factory=dict)  # added, less those removed
    credentials: dict[str, bool] = field(default_factory=dict)  # for each file given one: was it edited again?
    overwritten: list[str] = field(default_factory=list)  # so their imports and tests may have been there before
    moves: dict[str, str] = field(default_factory=dict)  # from the new path to the old
    discarded: list[str] = field(default_factory=list)  # made and removed again

    @property
    def results(self) -> list[CheckResult]:
        """The last result of each scope that the turn ran, less those that a later pass of its own covered."""
        return results_of(self.history)

    def to_json(self) -> dict[str, Any]:
        fields = vars(self) | {"history": list(map(entry_to_json, self.history))}
        fields["formatted"] = list(map(entry_to_json, self.formatted))
        fields["edits"] = self.edits.to_json()
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Trace":
        trace = cls(**{name: fields[name] for name in fields.keys() & cls.__dataclass_fields__.keys()})
        trace.edits = EditNotes.from_json(fields.get("edits", {}))
        trace.history = list(map(entry_from_json, fields.get("history", ())))
        trace.formatted = [Checked(CheckRun.from_json(run), *where) for run, *where in fields.get("formatted", ())]
        trace.actions = [Action(*action) for action in trace.actions]
        for imports in (trace.imports_added, trace.imports_removed):
            for path, found in imports.items():
                imports[path] = [Import(each[0], tuple(each[1]), *each[2:]) for each in found]
        return trace


@dataclass
class _Draft(Trace):
    """A trace in the making. Its long lists of paths are kept as ordered sets, in which a search takes no time."""

    overwritten_set: dict[str, None] = field(default_factory=dict)
    discarded_set: dict[str, None] = field(default_factory=dict)


class Tracer:
    """Builds the trace of one turn in one project, from its steps in order."""

    def __init__(
        self, files: Sequence[NetChange], relative: Callable[[str], str | None], cwd: str, checkouts: Checkouts
    ) -> None:
        """`files` is the turn's net change to the project, and `relative` places a logged path in it."""
        self._draft, self._kept, self._relative = _Draft(), {file.path for file in files}, relative
        self._checkouts, self._history = checkouts, HistoryBuilder(cwd, checkouts, self._kept)
        self._edits = EditNotesBuilder(cwd, self._kept, relative)
        self._actions = ActionHistory(relative)
        self._commits = CommitHistory(checkouts)

    def add(self, steps: Sequence[Step]) -> Trace:
        """Returns the trace so far, which later steps alter only if they change a file."""
        draft = self._draft
        for step in steps:
            self._history.add(step)
            self._actions.add(step)
            self._edits.add(step)
            self._commits.add(step)
            if step.kind == "command" or step.kind == "write":
                _note_call(draft, step, self._kept, self._relative)
            elif draft.failed_edits and step.kind == "read" and step.evidence:
                read = draft.failed_edits.keys() & map(self._relative, step.evidence.reads)
                draft.reread = sorted({*draft.reread, *read})
            elif step.kind == "reply":
                draft.outran_reply = False
            elif draft.failed_edits and starts_sub_agent(step):
                draft.failed_edits = {}  # it may make them, and its log may be missing
            if may_have_checked(step):
                draft.may_have_checked_at = step.at
        draft.history, draft.checkout = self._history.entries, self._history.checkout
        draft.actions, draft.formatted = self._actions.actions, self._history.formatted
        draft.commits, draft.pull_request = self._commits.commits, self._commits.pull_request
        draft.edits = self._edits.notes
        draft.branch = self._checkouts.branches.get(draft.checkout)
        draft.is_branch_shown = draft.checkout in self._checkouts.confirmed
        fields: dict[str, Any] = vars(draft) | {"failed_edits": draft.failed_edits.copy()}
        fields["failed_lines"] = {path: draft.failed_lines[path] for path in draft.failed_edits}
        for name in ("overwritten", "discarded"):
            fields[name] = list(fields.pop(f"{name}_set"))
        return Trace(**fields)


def _note_call(trace: _Draft, step: Step, kept: set[str], relative: Callable[[str], str | None]) -> None:
    found = step.evidence or _NO_EVIDENCE
    if found.changes or found.checks:
        trace.outran_reply = True
    for logged in found.failed_writes:
        if path := relative(logged):
            trace.failed_edits[path] = trace.failed_edits.get(path, 0) + 1
            trace.failed_lines[path] = found.failed_lines.get(logged, [])
    if found.attempted:
        trace.attempted = list(dict.fromkeys([*trace.attempted, *filter(None, map(relative, found.attempted))]))
    if found.wrote_after_tests:
        _note_command(trace, step, found)
    for change in found.changes:
        if changed := relative(change.path):
            _note_change(trace, changed, change, changed in kept)
            if change.proof == "shell" and change.digest.additions is None and _RESTORES.search(step.text):
                _forget(trace, changed)
            if change.moved_from and (old := relative(change.moved_from)):
                trace.moves[changed] = trace.moves.pop(old, old)
    if step.kind == "command" and not found.wrote_after_tests:
        _note_command(trace, step, found)


def _note_command(trace: _Draft, step: Step, found: Evidence) -> None:
    command = step.text
    if step.status == "ok" and not found.tests and trace.failed_edits:
        trace.failed_edits = {path: n for path, n in trace.failed_edits.items() if not may_edit(command, path)}
    if added := [name for kind, name in found.actions if kind == "package_added"]:
        trace.packages = list(dict.fromkeys([*trace.packages, *added]))


def _note_change(trace: _Draft, path: str, change: Change, is_kept: bool) -> None:
    if trace.failed_edits:  # a file of the same name elsewhere shows that the attempt only had the wrong folder
        name = path.rpartition("/")[2]
        trace.failed_edits = {
            failed: count
            for failed, count in trace.failed_edits.items()
            if failed.rpartition("/")[2] != name and not failed.startswith(f"{path}/")
        }
    if change.status == "deleted" and path in trace.overwritten_set:  # most likely a scratch file, written by a command
        is_kept = False
        _forget(trace, path)
    if not is_kept:
        trace.discarded_set[path] = None
        return
    if change.status != "modified":
        _note_replacement(trace, path, change)
    elif path in trace.credentials and change.digest.deletions != 0:
        trace.credentials[path] = True
    _note_patch(trace, path, change.digest)


def _note_replacement(trace: _Draft, path: str, change: Change) -> None:
    """The file was removed or replaced, and with it all that the turn had put there."""
    for added in (trace.imports_added, trace.tests_added, trace.skips, trace.credentials):
        added.pop(path, None)
    if change.status == "written" and change.digest.additions is not None:
        trace.overwritten_set[path] = None


def _forget(trace: _Draft, path: str) -> None:
    """The file is as it was before the turn."""
    for names in (trace.imports_added, trace.imports_removed, trace.tests_added, trace.tests_removed):
        names.pop(path, None)
    for notes in (trace.symbols, trace.skips, trace.credentials):
        notes.pop(path, None)


def _note_patch(trace: _Draft, path: str, patch: Digest) -> None:
    if patch.symbols:
        trace.symbols[path] = list(dict.fromkeys([*trace.symbols.get(path, ()), *patch.symbols]))[:_MOST_SYMBOLS]
    if patch.packages_added and path not in trace.overwritten_set:
        trace.packages = list(dict.fromkeys([*trace.packages, *patch.packages_added]))
    if patch.imports_added or patch.imports_removed:
        _net(trace.imports_removed, trace.imports_added, path, patch.imports_removed, _without_line)
        _net(trace.imports_added, trace.imports_removed, path, patch.imports_added, _without_line)
    if patch.tests_added or patch.tests_removed:
        _net(trace.tests_removed, trace.tests_added, path, patch.tests_removed, str)
        _net(trace.tests_added, trace.tests_removed, path, patch.tests_added, str)
    if patch.skips_added or patch.skips_removed:
        trace.skips[path] = trace.skips.get(path, 0) + patch.skips_added - patch.skips_removed
    if patch.has_credential:
        trace.credentials[path] = False


def _net(
    these: dict[str, list[Any]],
    opposite: dict[str, list[Any]],
    path: str,
    items: Sequence[Any],
    key: Callable[..., Any],
) -> None:
    """Add the file's items to `these`, except that each cancels its like in `opposite`."""
    for item in items:
        like = next((other for other in opposite.get(path, ()) if key(other) == key(item)), None)
        if like is None:
            these.setdefault(path, []).append(item)
        else:
            opposite[path].remove(like)
            if not opposite[path]:
                del opposite[path]


def _without_line(imported: Import) -> Import:
    return imported._replace(line=0)
