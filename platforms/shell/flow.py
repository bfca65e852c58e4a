"""Follow a parsed command line to find whether each command ran and succeeded, and in which folder."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from platforms.shell.arguments import split_arguments
from platforms.shell.chain_status import CommandStatus, PresumedStatus, expected_status, presumed_status, solve
from platforms.shell.output import Output
from platforms.shell.parser import Chain, Command, Group, Pipeline, commands_in
from platforms.shell.paths import resolve

_GO_BACK = ("popd", "pop-location")
_CHANGE_FOLDER = ("cd", "pushd", "set-location", "push-location", *_GO_BACK)


class LocatedCommand(NamedTuple):
    """A command that ran, or may have. A group's redirections count as a command with no program."""

    command: Command
    status: CommandStatus
    folder: str | None  # None when unknown
    feeder: Command | None = None  # the command piped into it
    in_background: bool = False


@dataclass(slots=True)
class _Shell:
    """The state that a subshell copies."""

    folder: str | None
    earlier_folders: tuple[str | None, ...] = ()  # the last is where `cd -` and `popd` lead
    is_running: bool | None = True  # False after `exit`
    stops_on_error: bool = False
    pipefail: bool = False
    is_remote: bool = False
    in_background: bool = False


def follow(chains: list[Chain], folder: str, exit_code: int | None, output: Output) -> list[LocatedCommand]:
    walk = _Walk(output, exit_code)
    walk.script(chains, CommandStatus(True, None if exit_code is None else exit_code == 0), _Shell(folder))
    return walk.steps


def _both(first: bool | None, second: bool | None) -> bool | None:
    return False if first is False or second is False else first and second


def _within(outer: bool | None, status: CommandStatus) -> CommandStatus:
    """The status of a part, given whether the whole was reached."""
    return status if outer else CommandStatus(_both(outer, status.ran), None)


@dataclass(slots=True)
class _Walk:
    output: Output
    exit_code: int | None
    steps: list[LocatedCommand] = field(default_factory=list)
    is_alive: bool | None = True  # with no exit code, it may have been killed in any slow command

    def script(self, chains: list[Chain], status: CommandStatus, shell: _Shell) -> None:
        for at, chain in enumerate(chains):
            if shell.stops_on_error:
                self._until_error(chains[at:], status, shell)
                return
            is_last = at == len(chains) - 1 and shell.is_running
            self._chain(chain, CommandStatus(status.ran, status.ok if is_last else None), shell)

    def _until_error(self, chains: list[Chain], status: CommandStatus, shell: _Shell) -> None:
        """Under `set -e` lines act as if joined by `&&`, except that a line which has its own `&&` may fail."""
        may_fail = [chain.pipelines[-1].joiner == "&&" and chain is not chains[-1] for chain in chains]
        presumptions = [self._presume_chain(chain, shell) for chain in chains]
        presumptions = [
            PresumedStatus(was_seen=presumed.was_seen) if lax and not presumed.ok else presumed
            for presumed, lax in zip(presumptions, may_fail, strict=True)
        ]
        statuses = solve(("&&",) * len(chains), tuple(presumptions), status.ok)
        for at, (chain, line, lax) in enumerate(zip(chains, statuses, may_fail, strict=True)):
            if not shell.stops_on_error:  # `set +e`
                for later in chains[at:]:
                    self._chain(later, CommandStatus(status.ran, status.ok if later is chains[-1] else None), shell)
                return
            self._chain(chain, _within(status.ran, CommandStatus(line.ran, None) if lax and line.ok else line), shell)

    def _chain(self, chain: Chain, status: CommandStatus, shell: _Shell) -> None:
        if chain.in_background:
            status, shell = CommandStatus(status.ran, None), replace(shell, in_background=True)
        presumptions = [self._presume_pipeline(pipeline, shell) for pipeline in chain.pipelines]
        statuses = solve(tuple(pipeline.joiner for pipeline in chain.pipelines), tuple(presumptions), status.ok)
        for pipeline, presumed, link in zip(chain.pipelines, presumptions, statuses, strict=True):
            if presumed.was_seen:
                self.is_alive = True
            reached = _both(_both(status.ran, shell.is_running), self.is_alive)
            if _both(reached, link.ran) is not False:
                self._pipeline(pipeline, _within(reached, link), shell)
                if self.exit_code is None and presumed.ok is None and not chain.in_background:
                    self.is_alive = None

    def _pipeline(self, pipeline: Pipeline, status: CommandStatus, shell: _Shell) -> None:
        members = pipeline.members
        ok = status.ok if status.ok is None else status.ok != pipeline.is_negated
        if len(members) == 1:
            self._member(members[0], CommandStatus(status.ran, ok), shell, None)
            return
        member_oks = [self._presume(member, shell).ok for member in members]
        suspects = [at for at, member_ok in enumerate(member_oks) if not member_ok]
        if not shell.pipefail:
            member_oks[-1] = ok
        elif ok:
            member_oks = [True] * len(members)
        elif ok is False and len(suspects) == 1:
            member_oks[suspects[0]] = False
        for feeder, member, member_ok in zip([None, *members], members, member_oks, strict=False):
            source = feeder if isinstance(feeder, Command) else None
            self._member(member, _within(status.ran, CommandStatus(True, member_ok)), replace(shell), source)

    def _member(self, member: Command | Group, status: CommandStatus, shell: _Shell, feeder: Command | None) -> None:
        if isinstance(member, Command):
            command = replace(member, is_remote=True, redirects=[]) if shell.is_remote else member
            self.steps.append(LocatedCommand(command, status, shell.folder, feeder, shell.in_background))
            self._change_shell(member, status, shell)
            return
        if member.redirects and not shell.is_remote:
            self.steps.append(LocatedCommand(Command("", (), member.redirects), status, shell.folder))
        if member.kind == "braces":
            self.script(member.body, status, shell)
        elif member.kind == "branches":
            self.script(member.body, CommandStatus(None, None), shell)
        elif member.kind != "function":
            self.script(member.body, status, replace(shell, is_remote=shell.is_remote or member.kind == "remote"))

    def _change_shell(self, command: Command, status: CommandStatus, shell: _Shell) -> None:
        if command.program in _CHANGE_FOLDER and status.ok is not False:
            _change_folder(command, status, shell)
        elif command.program == "set":
            _set_options(command, shell)
        elif command.program == "exit":
            code = command.arguments[0].text if command.arguments else ""
            is_ruled_out = code.isdigit() and self.exit_code is not None and code != str(self.exit_code)
            shell.is_running = False if status.ran else shell.is_running if is_ruled_out else None

    def _presume(self, member: Command | Group, shell: _Shell) -> PresumedStatus:
        if isinstance(member, Command):
            return presumed_status(member, self.output)
        if member.kind == "function" or not member.body:
            return PresumedStatus(True)
        presumptions = [self._presume_chain(chain, shell) for chain in member.body]
        was_seen = any(presumed.was_seen for presumed in presumptions)
        if member.kind == "branches" or any(command.program == "exit" for command in commands_in(member.body)):
            return PresumedStatus(was_seen=was_seen)
        return presumptions[-1]._replace(was_seen=was_seen)

    def _presume_pipeline(self, pipeline: Pipeline, shell: _Shell) -> PresumedStatus:
        presumptions = [self._presume(member, shell) for member in pipeline.members]
        last = presumptions[-1]
        if shell.pipefail:
            last = next((presumed for presumed in presumptions if not presumed.ok), last)
        ok = last.ok if last.ok is None else last.ok != pipeline.is_negated
        return PresumedStatus(ok, last.basis, any(presumed.was_seen for presumed in presumptions))

    def _presume_chain(self, chain: Chain, shell: _Shell) -> PresumedStatus:
        presumptions = [self._presume_pipeline(pipeline, shell) for pipeline in chain.pipelines]
        ok = chain.in_background or expected_status([pipeline.joiner for pipeline in chain.pipelines], presumptions)
        return PresumedStatus(
            ok, min(presumed.basis for presumed in presumptions), any(presumed.was_seen for presumed in presumptions)
        )


def _change_folder(command: Command, status: CommandStatus, shell: _Shell) -> None:
    operands = split_arguments(command.arguments).operands
    if len(operands) > 1 and operands[0].text.lower() == "/d":  # cmd's switch for changing the drive too
        del operands[0]
    earlier = shell.earlier_folders
    if command.program in _GO_BACK or (operands and operands[0].text == "-"):
        folder, shell.earlier_folders = (earlier[-1] if earlier else None), earlier[:-1]
    else:
        folder = resolve(operands[0], shell.folder) if operands else "~"
        shell.earlier_folders = (*earlier[-8:], shell.folder)
    shell.folder = folder if status.ok else None


def _set_options(command: Command, shell: _Shell) -> None:
    turns_on = True
    for word in command.arguments:
        if word.text[:1] in ("-", "+"):
            turns_on = word.text[0] == "-"
            if "e" in word.text:
                shell.stops_on_error = turns_on
        elif word.text == "errexit":
            shell.stops_on_error = turns_on
        elif word.text == "pipefail":
            shell.pipefail = turns_on
