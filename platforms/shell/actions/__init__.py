"""What a command did besides editing files and running checks. A new kind of action is a `Reader` in `_READERS`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from platforms.paths.spelling import absolute
from platforms.shell.actions import clouds, databases, deploys, files, frameworks, git, hooks, packages, volumes
from platforms.shell.actions.action import PATH_KINDS, Action, ActionKind, Reader
from platforms.shell.actions.deploys import ssh_parts
from platforms.shell.arguments import names
from platforms.shell.flow import LocatedCommand, follow
from platforms.shell.output import Output
from platforms.shell.parser import Command, parse
from platforms.shell.streams import text_into
from snapshot.redact.redactor import redact
from snapshot.text import well_formed

__all__ = ["PATH_KINDS", "Action", "ActionKind", "actions_of", "may_act", "stored_packages"]

_READERS = (
    clouds.READER,
    *databases.READERS,
    *deploys.READERS,
    *files.READERS,
    frameworks.READER,
    git.READER,
    *hooks.READERS,
    packages.READER,
    volumes.READER,
)
_BY_PROGRAM: dict[str, list[Reader]] = {}
for _reader in _READERS:
    for _program in _reader.programs:
        _BY_PROGRAM.setdefault(_program, []).append(_reader)

_SHELLS = names("bash sh zsh")
_NO_EFFECT = names("--help --dry-run --dryrun --dry --pretend --sql --version -WhatIf")
_MOST_ACTIONS = 40
_LONGEST_NAME = 80
_MAX_NESTING = 2


def may_act(command: Command) -> bool:
    """A cheap test that passes over nearly every command that has no action."""
    if command.program in _SHELLS and any(redirect.body for redirect in command.redirects):
        return True
    return command.program in _BY_PROGRAM and bool(_readers_of(command))


def actions_of(steps: Iterable[LocatedCommand], output: Output, exit_code: int | None) -> list[Action]:
    found = list(dict.fromkeys(_actions(steps, output, exit_code, 0)))[:_MOST_ACTIONS]
    return [_redacted(action) if action.target else action for action in found]


def stored_packages(command: str) -> list[Action]:
    """Format 1 kept no actions, so the packages that its steps added are read from their shortened commands."""
    if not packages.MAY_ADD.search(command):
        return []
    output = Output("", [])
    found = actions_of(follow(parse(command), "", 0, output), output, 0)
    return [action for action in found if action.kind == "package_added"]


def _redacted(action: Action) -> Action:
    if action.kind in PATH_KINDS:
        return Action(action.kind, absolute(action.target))
    return Action(action.kind, well_formed(redact(action.target))[:_LONGEST_NAME])


def _readers_of(command: Command) -> list[Reader]:
    texts = [word.text for word in command.words]
    readers = _BY_PROGRAM.get(command.program, ())
    found = [reader for reader in readers if reader.verbs is None or not reader.verbs.isdisjoint(texts)]
    return found if found and _NO_EFFECT.isdisjoint(texts) else []


def _actions(steps: Iterable[LocatedCommand], output: Output, exit_code: int | None, depth: int) -> Iterator[Action]:
    for step in steps:
        program = step.command.program
        if program not in _BY_PROGRAM and program not in _SHELLS:
            continue
        if program == "git" and git.is_refused_stash(step, output):
            yield Action("stash_refused")
            continue
        if program == "git" and hooks.have_refused(step, output, exit_code):
            yield Action("hook_refused")
        if step.status.ok is False or not (step.status.ran or exit_code == 0):
            continue
        if step.status.ok is None and output.lacks_program(step.command):
            continue
        for reader in _readers_of(step.command):
            yield from reader.read(step, output)
        if depth < _MAX_NESTING and (program == "ssh" or program in _SHELLS):
            inner_code = 0 if step.status.ok else exit_code
            yield from _actions(_inner_steps(step, output, inner_code), output, inner_code, depth + 1)


def _inner_steps(step: LocatedCommand, output: Output, exit_code: int | None) -> Iterator[LocatedCommand]:
    """The commands that `ssh` or a shell was given as text, which the parser leaves as one word or heredoc."""
    is_ssh = step.command.program == "ssh"
    script = ssh_parts(step.command)[1] if is_ssh else ""
    fed = text_into(step)
    reads_input = not script or script.split()[0] in _SHELLS
    chains = parse(fed if fed and reads_input else script)
    for inner in follow(chains, step.folder or "", exit_code, output):
        command = inner.command
        is_remote = is_ssh or step.command.is_remote or command.is_remote
        redirects = command.redirects if reads_input else command.redirects or step.command.redirects
        yield inner._replace(command=replace(command, redirects=redirects, is_remote=is_remote))
