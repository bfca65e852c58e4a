"""A step is what is kept of one message, or of one call with its result: cleaned text, names and counts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from platforms import shell
from platforms.digest import Digest, digest
from platforms.digest.edits import Edit, FileStatus
from platforms.digest.failed_edits import asks_for_change, wanted_lines
from platforms.paths.spelling import absolute
from platforms.shell.actions import Action, stored_packages
from platforms.shell.actions.commits import LoggedCommit
from platforms.shell.branches import BranchNote, branches_shown
from platforms.shell.checks.run import CheckRun
from platforms.turns.faults import Faults, is_well_typed
from platforms.turns.signals import Call, Prompt, Reply, Result, Steering
from snapshot.redact.prose import clean_prose
from snapshot.redact.redactor import redact
from snapshot.text import well_formed

StepKind = Literal["prompt", "reply", "write", "command", "read", "tool"]
# "during_command": the agent saw the file change while a command ran, which another process may have done.
Proof = Literal["tool", "shell", "during_command"]
Digester = Callable[[Edit], Digest]

NOTICE_ANSWER = "answer:"  # begins the key of a reply to a notice

_MAX_READS = 20
_MAX_BRANCH = 250


@dataclass(slots=True)
class Change:
    """A write that the log proves."""

    path: str  # absolute
    status: FileStatus
    proof: Proof
    digest: Digest
    moved_from: str | None = None
    is_folder: bool = False


@dataclass(slots=True)
class Evidence:
    changes: list[Change] = field(default_factory=list)
    failed_writes: list[str] = field(default_factory=list)  # a refusal by the user is not among them
    reads: list[str] = field(default_factory=list)
    exit_code: int | None = None
    tests: str | None = None  # "passed", "failed" or "unknown" when the step ran tests
    wrote_after_tests: bool = False
    checks: list[CheckRun] = field(default_factory=list)  # in the order they ran
    checks_go_on: bool = False  # it started one in the background, and the log does not show how that ended
    actions: list[Action] = field(default_factory=list)
    failed_lines: dict[str, list[str]] = field(default_factory=dict)  # hashes of what `failed_writes` meant to add
    commits: list[LoggedCommit] = field(default_factory=list)
    pull_request: str | None = None  # its address
    attempted: list[str] = field(default_factory=list)  # files that it may or may not have changed
    ran_in: str | None = None  # the folder of a command that adds a worktree

    def to_json(self) -> dict[str, Any]:
        """Leaves out the fields that have their default."""
        fields: dict[str, Any] = {}
        if self.changes:
            fields["changes"] = [
                [c.path, c.status, c.proof, c.digest.to_json(), c.moved_from, c.is_folder] for c in self.changes
            ]
        if self.failed_writes:
            fields["failed_writes"] = self.failed_writes
        if self.failed_lines:
            fields["failed_lines"] = self.failed_lines
        if self.attempted:
            fields["attempted"] = self.attempted
        if self.reads:
            fields["reads"] = self.reads
        if self.exit_code is not None:
            fields["exit_code"] = self.exit_code
        if self.tests:
            fields["tests"] = self.tests
        if self.wrote_after_tests:
            fields["wrote_after_tests"] = True
        if self.checks:
            fields["checks"] = [check.to_json() for check in self.checks]
        if self.checks_go_on:
            fields["checks_go_on"] = True
        if self.actions:
            fields["actions"] = self.actions
        if self.commits:
            fields["commits"] = self.commits
        if self.pull_request:
            fields["pull_request"] = self.pull_request
        if self.ran_in:
            fields["ran_in"] = self.ran_in
        return fields

    @classmethod
    def from_json(cls, fields: dict[str, Any], command: str = "") -> "Evidence":
        """Format 1 kept only the outcome of tests, so their scope is read from the step's `command`."""
        changes = [Change(c[0], c[1], c[2], Digest.from_json(c[3]), c[4], c[5]) for c in fields.get("changes", ())]
        actions = [Action(*action) for action in fields.get("actions", ())]
        if not actions and fields.get("exit_code") == 0:
            actions = stored_packages(command)
        checks = [CheckRun.from_json(check) for check in fields.get("checks", ())]
        if not checks and fields.get("tests"):
            checks = [shell.stored_test_run(command, fields["tests"], fields.get("wrote_after_tests", False))]
        commits = [LoggedCommit(*commit) for commit in fields.get("commits", ())]
        return cls(**{**fields, "checks": checks, "actions": actions, "changes": changes, "commits": commits})


@dataclass(slots=True)
class Step:
    key: str  # the same wherever the log is replayed
    number: int  # its order within the turn
    kind: StepKind
    at: str
    text: str  # a message, a command without its bodies, or a tool's name
    place: int  # of its record in the log
    status: str = "ok"  # for a call, "pending" or the status of its result
    result_place: int | None = None
    evidence: Evidence | None = None
    tag: int = 0  # given by the store, and never reused
    log: int = 0  # given by the store
    branches: tuple[BranchNote, ...] = ()  # what the log first showed at this step


class StepContents:
    """Works out the text and the evidence of steps. Where our own code fails, it keeps the rest and notes the fault."""

    def __init__(self, faults: Faults, paths_only: bool = False) -> None:
        """With `paths_only` there is no text and no digest, which is enough to tell where a turn worked."""
        self._faults, self._paths_only = faults, paths_only

    def message(self, message: Prompt | Steering | Reply, limit: int) -> str:
        try:
            return "" if self._paths_only else clean_prose(message.text, limit)
        except Exception as error:  # noqa: BLE001 - the turn is kept without this text
            self._faults.note(error, message)
            return ""

    def describe(self, call: Call) -> tuple[StepKind, str]:
        if call.command is None:
            return "write" if call.edits else "read" if call.reads else "tool", tool_name(call.tool)
        try:
            return "command", "" if self._paths_only else well_formed(shell.shown(call.command))
        except Exception as error:
            if not is_well_typed(call):
                raise
            self._faults.note(error)
            return "command", ""

    def evidence(self, call: Call, result: Result) -> Evidence | None:
        try:
            return _evidence_of(call, result, self._digest)
        except Exception as error:  # noqa: BLE001 - the call is still settled
            self._faults.note(error, call, result)
            return None

    def branches(self, call: Call, result: Result) -> list[BranchNote]:
        if call.command is None or self._paths_only or result.status not in ("ok", "failed"):
            return []
        try:
            shown = branches_shown(call.command, absolute(call.cwd), result.exit_code, result.output)
        except Exception as error:  # noqa: BLE001 - the call is still settled
            self._faults.note(error, call, result)
            return []
        return [BranchNote(absolute(folder), branch_name(name), basis) for folder, name, basis in shown]

    def _digest(self, edit: Edit) -> Digest:
        try:
            return Digest() if self._paths_only else digest(edit)
        except Exception as error:  # noqa: BLE001 - the file is still listed as changed
            self._faults.note(error, edit)
            return Digest()


@lru_cache(maxsize=256)
def tool_name(logged: str) -> str:
    return clean_prose(logged, 80)


def branch_name(logged: object) -> str:
    """Empty for a detached head."""
    return redact(well_formed(logged))[:_MAX_BRANCH] if isinstance(logged, str) and logged != "HEAD" else ""


def _evidence_of(call: Call, result: Result, digest_of: Digester) -> Evidence | None:
    """What a finished call proves. An attempt is not a change: only its own success makes it one."""
    if result.status in ("refused", "void"):
        return None
    if result.status == "attempted":
        paths = [absolute(edit.path, call.cwd) for edit in _tool_edits(call, result) if edit.path]
        return Evidence(attempted=paths) if paths else None
    if call.command is not None:
        never_ran = result.status == "failed" and result.exit_code is None
        return None if never_ran else _command_evidence(call, result, digest_of)
    edits = _tool_edits(call, result) if call.edits or result.edits else []
    if result.status == "failed" and edits:
        wanted = {absolute(edit.path, call.cwd): wanted_lines(edit) for edit in edits if asks_for_change(edit)}
        return Evidence(failed_writes=list(wanted), failed_lines=wanted)
    if result.status == "ok" and (edits or call.reads):
        reads = [absolute(path, call.cwd) for path in call.reads[:_MAX_READS]]
        return Evidence(_changes(edits, "tool", call.cwd, digest_of) if edits else [], [], reads)
    return None


def edits_of(call: Call, result: Result) -> list[Edit]:
    """The patches behind a call's changes, with their paths as they are stored. For showing a diff."""
    if call.command is None:
        edits = _tool_edits(call, result)
    else:
        found = _examine(call, result)
        edits = [edit for proven in _command_edits(found, call, result).values() for edit in proven]
    for edit in edits:
        edit.path = absolute(edit.path, call.cwd)
    return edits


def _tool_edits(call: Call, result: Result) -> list[Edit]:
    edits = list(call.edits if result.edits is None else result.edits)
    if result.hunks and len(edits) == 1:
        edits[0].hunks = result.hunks
    for edit in edits:
        if edit.hunks is None and result.edits:  # the result names the file, and only the call says what changed
            path = absolute(edit.path, call.cwd)
            edit.hunks = next((asked.hunks for asked in call.edits if absolute(asked.path, call.cwd) == path), None)
        if edit.status == "written" and result.created is not None:
            edit.status = "added" if result.created else "modified"
    return edits


def _examine(call: Call, result: Result) -> shell.ShellEvidence:
    """Nothing shows that the end of a stopped command was reached, so it proves what a failed one would."""
    exit_code = 1 if result.status == "stopped" else result.exit_code
    return shell.examine(call.command or "", absolute(call.cwd), exit_code, result.output)


def _command_edits(found: shell.ShellEvidence, call: Call, result: Result) -> dict[Proof, list[Edit]]:
    """Where the log has its own patch for a file that the command names, that patch is the exact one."""
    if not result.seen_edits:
        return {"tool": found.patched, "shell": found.edits}
    seen = {absolute(edit.path, call.cwd): edit for edit in result.seen_edits}
    exact = {path for path, edit in seen.items() if edit.hunks}
    exact -= {absolute(path) for edit in found.edits if edit.moved_from for path in (edit.path, edit.moved_from)}
    named = [edit for edit in found.edits if absolute(edit.path) not in exact]
    named += [seen[path] for path in sorted(exact & {absolute(edit.path) for edit in found.edits})]
    known = {absolute(edit.path) for edit in found.patched + found.edits}
    others = [edit for path, edit in seen.items() if path not in known]
    return {"tool": found.patched, "shell": named, "during_command": others}


def _command_evidence(call: Call, result: Result, digest_of: Digester) -> Evidence:
    found = _examine(call, result)
    proven = _command_edits(found, call, result).items()
    return Evidence(
        changes=[change for proof, edits in proven if edits for change in _changes(edits, proof, call.cwd, digest_of)],
        failed_writes=list(map(absolute, found.failed_patches)),
        reads=list(map(absolute, found.reads[:_MAX_READS])),
        exit_code=result.exit_code if type(result.exit_code) is int else None,
        tests=None if result.status == "stopped" else found.tests,
        wrote_after_tests=found.wrote_after_tests,
        checks=[] if result.status == "stopped" else found.checks,
        checks_go_on=result.goes_on and bool(found.checks),
        actions=found.actions,
        commits=found.commits,
        pull_request=found.pull_request,
        ran_in=absolute(call.cwd) if "worktree add" in (call.command or "") else None,
    )


def _changes(edits: Iterable[Edit], proof: Proof, cwd: str, digest_of: Digester) -> list[Change]:
    return [
        Change(
            absolute(edit.path, cwd),
            edit.status,
            proof,
            digest_of(edit),
            edit.moved_from and absolute(edit.moved_from, cwd),
            edit.is_folder,
        )
        for edit in edits
        if edit.path
    ]
