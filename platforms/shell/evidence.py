"""What a finished command proves: the files it changed and read, and how its checks went."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from platforms.digest.edits import Edit
from platforms.digest.patches import apply_patch
from platforms.shell.actions import Action, actions_of, may_act
from platforms.shell.actions.commits import LoggedCommit, commits_of, may_commit_or_open, pull_request_of
from platforms.shell.arguments import names, split_arguments
from platforms.shell.chain_status import CommandStatus
from platforms.shell.checks.recognise import checks_of
from platforms.shell.checks.run import CheckRun
from platforms.shell.checks.verdicts import may_check
from platforms.shell.cmdlets import CMDLETS, cmdlet_arguments
from platforms.shell.flow import LocatedCommand, follow
from platforms.shell.lexer import Redirect, Word
from platforms.shell.output import PATCH_PROGRAMS, Output
from platforms.shell.parser import Chain, Command, commands_in, parse, redirects_in
from platforms.shell.paths import join, resolve
from platforms.shell.streams import saved, text_into, text_through, writes_file
from platforms.shell.writers import KEEPS_GOING, SPARE_SUFFIXES, WRITERS, Invocation, may_write, sed_arguments

TestOutcome = Literal["passed", "failed", "unknown"]

_RULES = WRITERS | CMDLETS
# Programs that show the files they name, each with its options that take a value.
_READERS = {
    "cat": names(""),
    "less": names(""),
    "more": names(""),
    "head": names("-n -c --lines --bytes"),
    "tail": names("-n -c --lines --bytes"),
    "nl": names("-b -w -s -v -n -i"),
    "bat": names("-r -l --line-range --language --style"),
}
_KILLED = frozenset({124, 130, 137, 143})  # by `timeout`, SIGINT, SIGKILL and SIGTERM
_REFUSAL = re.compile(r"(?:aborted|rejected) by (?:the )?user")
# What a test run leaves behind and what is noted about it afterwards cannot make its result stale.
_NOT_CODE = re.compile(r"(?:\.(?:log|out|bak|orig|tmp|pyc|md|rst|txt|coverage)|cache_*+|/(?:htmlcov|coverage))\Z")
_TEMPORARY = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/")
_MAX_REMEMBERED = 200  # characters of a command


@dataclass(slots=True)
class ShellEvidence:
    edits: list[Edit] = field(default_factory=list)  # in the order they were made
    patched: list[Edit] = field(default_factory=list)  # by an `apply_patch` whose output proves it
    failed_patches: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    checks: list[CheckRun] = field(default_factory=list)  # in the order they ran
    actions: list[Action] = field(default_factory=list)
    tests: TestOutcome | None = None  # of the last run; None when no tests ran
    wrote_after_tests: bool = False  # it then changed something other than logs, notes, caches or temporary files
    commits: list[LoggedCommit] = field(default_factory=list)
    pull_request: str | None = None


def examine(command: str, cwd: str, exit_code: int | None, output: str) -> ShellEvidence:
    """`exit_code` is None when it is unknown or the command was killed."""
    evidence = ShellEvidence()
    chains, commands = _remembered(command) if len(command) <= _MAX_REMEMBERED else _notable(command)
    if not chains:
        return evidence
    printed = Output(output, commands)
    was_killed = exit_code is not None and (exit_code < 0 or exit_code in _KILLED)
    steps = _steps(chains, cwd, None if was_killed else exit_code, printed)
    evidence.actions = actions_of(steps, printed, exit_code)
    if "git" in command or "gh " in command or "glab " in command:
        evidence.commits, evidence.pull_request = commits_of(steps, printed, cwd), pull_request_of(steps, printed)
    checks = checks_of(steps, printed, exit_code)
    made_folders: set[str] = set()
    written: set[str] = set()
    for step in steps:
        if step.command in checks:
            _note_checks(checks[step.command], evidence)
        edits = list(_as_replacements(_edits(step, printed, made_folders), written)) if step.status.ran else []
        evidence.edits += edits
        if step.command.program in PATCH_PROGRAMS:
            edits = _note_patch(step, printed, evidence)
        if evidence.checks and step.command not in checks and any(_may_be_code(edit.path, cwd) for edit in edits):
            evidence.wrote_after_tests = evidence.tests is not None
            evidence.checks = [replace(run, wrote_after=True) for run in evidence.checks]
        if step.status.ran and step.status.ok is not False and not step.command.is_remote:
            evidence.reads += [path for word in _read(step.command) if (path := resolve(word, step.folder))]
    if len(evidence.edits) > 1:
        evidence.edits = list(_with_scratch_files(evidence.edits))
    return evidence


def _note_checks(runs: list[CheckRun], evidence: ShellEvidence) -> None:
    evidence.checks += runs
    if outcomes := [run.outcome for run in runs if run.kind == "tests"]:
        evidence.tests = "failed" if "failed" in outcomes else outcomes[-1]
        evidence.wrote_after_tests = False


def _notable(command: str) -> tuple[list[Chain], list[Command]]:
    """The parsed command, or nothing when no part of it could be evidence."""
    chains = parse(command)
    commands = list(commands_in(chains))
    if any(map(_may_be_evidence, commands)) or (">" in command and any(map(_saves_output, redirects_in(chains)))):
        return chains, commands
    return [], []


def _may_be_evidence(command: Command) -> bool:
    if may_check(command) or command.program in CMDLETS or command.program in PATCH_PROGRAMS:
        return True
    if may_write(command.program, command.arguments) or _read(command):
        return True
    return may_act(command) or may_commit_or_open(command)


def _saves_output(redirect: Redirect) -> bool:
    return writes_file(redirect) and redirect.target.text != "/dev/null"


# Agents repeat short commands all the time, and nothing changes a parsed one.
_remembered = lru_cache(maxsize=512)(_notable)


def _steps(chains: list[Chain], cwd: str, exit_code: int | None, output: Output) -> list[LocatedCommand]:
    pipelines = chains[0].pipelines
    first = pipelines[0].members[0]
    is_alone = len(chains) == len(pipelines) == len(pipelines[0].members) == 1
    is_plain = is_alone and not pipelines[0].is_negated and not chains[0].in_background
    if is_plain and exit_code is not None and isinstance(first, Command):
        return [LocatedCommand(first, CommandStatus(True, exit_code == 0), cwd)]
    return follow(chains, cwd, exit_code, output)


def _edits(step: LocatedCommand, output: Output, made_folders: set[str]) -> Iterator[Edit]:
    command = step.command
    rule = None if command.is_remote else _RULES.get(command.program)
    if rule and (step.status.ok or (command.program in KEEPS_GOING and _failed_in_part(command, output))):
        yield from rule(Invocation(step, command.arguments, step.folder, output, made_folders))
    if step.status.ok is False:
        return
    for redirect in command.redirects:
        path = resolve(redirect.target, step.folder) if writes_file(redirect) and not redirect.is_arrow else None
        if path and not output.shell_blames(redirect.target.text):
            yield saved(path, text_through(redirect, step), redirect.operator.endswith(">>"))


def _as_replacements(edits: Iterator[Edit], written: set[str]) -> Iterator[Edit]:
    """Moving a backup, or a file that the same command wrote, is how a file is replaced. It is no rename."""
    for edit in edits:
        if edit.status == "written":
            written.add(edit.path)
        source = edit.moved_from or ""
        is_replacement = source in written or source.endswith(SPARE_SUFFIXES)
        yield Edit(edit.path, "written", is_folder=edit.is_folder) if is_replacement else edit


def _with_scratch_files(edits: list[Edit]) -> Iterator[Edit]:
    """A file that one command makes and removes was never the project's, nor was the backup of `sed -i.bak`."""
    last_removal = {edit.path: at for at, edit in enumerate(edits) if edit.status == "deleted"}
    changed: set[str] = set()
    for at, edit in enumerate(edits):
        is_first = edit.path not in changed
        if is_first and edit.status == "written" and last_removal.get(edit.path, 0) > at:
            yield replace(edit, status="added")
        elif not (is_first and edit.status == "deleted" and _original(edit.path) in changed):
            yield edit
        changed.add(edit.path)


def _original(path: str) -> str | None:
    return path.rpartition(".")[0] if path.endswith(SPARE_SUFFIXES) else None


def _failed_in_part(command: Command, output: Output) -> bool:
    """Whether its errors name some of its files, which leaves the others done."""
    words = sed_arguments(command.arguments).operands if command.program.endswith("sed") else command.arguments
    if command.program in ("mv", "cp") and words and output.blames(command.program, words[-1].text):
        return False
    return any(output.blames(command.program, word.text) for word in words if not word.text.startswith("-"))


def _note_patch(step: LocatedCommand, output: Output, evidence: ShellEvidence) -> list[Edit]:
    """Record an `apply_patch` as applied or failed, and return what it applied."""
    arguments = step.command.arguments
    edits = apply_patch(arguments[0].text if arguments else text_into(step) or "")
    placed = [
        replace(edit, path=path, moved_from=join(step.folder, edit.moved_from or ""))
        for edit in edits
        if (path := join(step.folder, edit.path))
    ]
    listed = output.patched_paths
    if step.status.ok is not False and any(edit.path in listed for edit in (*edits, *placed)):
        evidence.patched += placed
        return placed
    if step.status.ran and (step.status.ok is False or output.patch_failed) and not _REFUSAL.search(output.text):
        evidence.failed_patches += [edit.path for edit in placed if not edit.moved_from]
    return []


def _read(command: Command) -> Sequence[Word]:
    if command.program in _READERS:
        return split_arguments(command.arguments, _READERS[command.program]).operands
    if command.program == "sed":
        arguments = sed_arguments(command.arguments)
        return () if arguments.has("-i", "--in-place") else arguments.operands
    return cmdlet_arguments(command.arguments).operands[:1] if command.program == "get-content" else ()


def _may_be_code(path: str, cwd: str) -> bool:
    is_temporary = path.startswith(_TEMPORARY) and not path.startswith(cwd.rstrip("/") + "/")
    return not is_temporary and not _NOT_CODE.search(path)
