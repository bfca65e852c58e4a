"""Follow a parsed command line to find each command's fate and the folder it ran in."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from platforms.shell.arguments import split_arguments
from platforms.shell.chain_status import CommandStatus, PresumedStatus, belief_in, expected_status, solve
from platforms.shell.output import Output
from platforms.shell.parser import Chain, Command, Group, Pipeline, commands_in
from platforms.shell.paths import resolve


class LocatedCommand(NamedTuple):
    """A command that ran, or may have. A group's redirections are a step with no program."""

    command: Command
    fate: CommandStatus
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


def _within(outer: bool | None, fate: CommandStatus) -> CommandStatus:
    """The fate of a part, given whether the whole was reached."""
    return fate if outer else CommandStatus(_both(outer, fate.ran), None)


@dataclass(slots=True)
class _Walk:
    output: Output
    exit_code: int | None
    steps: list[LocatedCommand] = field(default_factory=list)
    is_alive: bool | None = True  # with no exit code, it may have been killed in any slow command

    def script(self, chains: list[Chain], fate: CommandStatus, shell: _Shell) -> None:
        for at, chain in enumerate(chains):
            if shell.stops_on_error:
                self._until_error(chains[at:], fate, shell)
                return
            is_last = at == len(chains) - 1 and shell.is_running
            self._chain(chain, CommandStatus(fate.ran, fate.ok if is_last else None), shell)

    def _until_error(self, chains: list[Chain], fate: CommandStatus, shell: _Shell) -> None:
        """Under `set -e` lines act as if joined by `&&`, except that a line which has its own `&&` may fail."""
        may_fail = [chain.pipelines[-1].joiner == "&&" and chain is not chains[-1] for chain in chains]
        beliefs = [self._belief_in_chain(chain, shell) for chain in chains]
        beliefs = [
            PresumedStatus(was_seen=belief.was_seen) if lax and not belief.ok else belief
            for belief, lax in zip(beliefs, may_fail, strict=True)
        ]
        fates = solve(["&&"] * len(chains), beliefs, fate.ok)
        for at, (chain, line, lax) in enumerate(zip(chains, fates, may_fail, strict=True)):
            if not shell.stops_on_error:  # `set +e`
                for later in chains[at:]:
                    self._chain(later, CommandStatus(fate.ran, fate.ok if later is chains[-1] else None), shell)
                return
            self._chain(chain, _within(fate.ran, CommandStatus(line.ran, None) if lax and line.ok else line), shell)

    def _chain(self, chain: Chain, fate: CommandStatus, shell: _Shell) -> None:
        if chain.in_background:
            fate, shell = CommandStatus(fate.ran, None), replace(shell, in_background=True)
        beliefs = [self._belief_in_pipeline(pipeline, shell) for pipeline in chain.pipelines]
        fates = solve([pipeline.joiner for pipeline in chain.pipelines], beliefs, fate.ok)
        for pipeline, belief, link in zip(chain.pipelines, beliefs, fates, strict=True):
            if belief.was_seen:
                self.is_alive = True
            reached = _both(_both(fate.ran, shell.is_running), self.is_alive)
            if _both(reached, link.ran) is not False:
                self._pipeline(pipeline, _within(reached, link), shell)
                if self.exit_code is None and belief.ok is None and not chain.in_background:
                    self.is_alive = None

    def _pipeline(self, pipeline: Pipeline, fate: CommandStatus, shell: _Shell) -> None:
        members = pipeline.members
        ok = fate.ok if fate.ok is None else fate.ok != pipeline.is_negated
        if len(members) == 1:
            self._member(members[0], CommandStatus(fate.ran, ok), shell, None)
            return
        statuses = [self._belief_in(member, shell).ok for member in members]
        suspects = [at for at, status in enumerate(statuses) if not status]
        if not shell.pipefail:
            statuses[-1] = ok
        elif ok:
            statuses = [True] * len(members)
        elif ok is False and len(suspects) == 1:
            statuses[suspects[0]] = False
        for feeder, member, status in zip([None, *members], members, statuses, strict=False):
            source = feeder if isinstance(feeder, Command) else None
            self._member(member, _within(fate.ran, CommandStatus(True, status)), replace(shell), source)

    def _member(self, member: Command | Group, fate: CommandStatus, shell: _Shell, feeder: Command | None) -> None:
        if isinstance(member, Command):
            command = replace(member, is_remote=True, redirects=[]) if shell.is_remote else member
            self.steps.append(LocatedCommand(command, fate, shell.folder, feeder, shell.in_background))
            self._change_shell(member, fate, shell)
            return
        if member.redirects and not shell.is_remote:
            self.steps.append(LocatedCommand(Command("", (), member.redirects), fate, shell.folder))
        if member.kind == "braces":
            self.script(member.body, fate, shell)
        elif member.kind == "branches":
            self.script(member.body, CommandStatus(None, None), shell)
        elif member.kind != "function":
            self.script(member.body, fate, replace(shell, is_remote=shell.is_remote or member.kind == "remote"))

    def _change_shell(self, command: Command, fate: CommandStatus, shell: _Shell) -> None:
        if command.program in ("cd", "pushd", "popd", "set-location") and fate.ok is not False:
            _change_folder(command, fate, shell)
        elif command.program == "set":
            _set_options(command, shell)
        elif command.program == "exit":
            code = command.arguments[0].text if command.arguments else ""
            is_ruled_out = code.isdigit() and self.exit_code is not None and code != str(self.exit_code)
            shell.is_running = False if fate.ran else shell.is_running if is_ruled_out else None

    def _belief_in(self, member: Command | Group, shell: _Shell) -> PresumedStatus:
        if isinstance(member, Command):
            return belief_in(member, self.output)
        if member.kind == "function" or not member.body:
            return PresumedStatus(True)
        beliefs = [self._belief_in_chain(chain, shell) for chain in member.body]
        was_seen = any(belief.was_seen for belief in beliefs)
        if member.kind == "branches" or any(command.program == "exit" for command in commands_in(member.body)):
            return PresumedStatus(was_seen=was_seen)
        return beliefs[-1]._replace(was_seen=was_seen)

    def _belief_in_pipeline(self, pipeline: Pipeline, shell: _Shell) -> PresumedStatus:
        beliefs = [self._belief_in(member, shell) for member in pipeline.members]
        last = beliefs[-1]
        if shell.pipefail:
            last = next((belief for belief in beliefs if not belief.ok), last)
        ok = last.ok if last.ok is None else last.ok != pipeline.is_negated
        return PresumedStatus(ok, last.basis, any(belief.was_seen for belief in beliefs))

    def _belief_in_chain(self, chain: Chain, shell: _Shell) -> PresumedStatus:
        beliefs = [self._belief_in_pipeline(pipeline, shell) for pipeline in chain.pipelines]
        ok = chain.in_background or expected_status([pipeline.joiner for pipeline in chain.pipelines], beliefs)
        return PresumedStatus(ok, min(belief.basis for belief in beliefs), any(belief.was_seen for belief in beliefs))


def _change_folder(command: Command, fate: CommandStatus, shell: _Shell) -> None:
    operands = split_arguments(command.arguments).operands
    earlier = shell.earlier_folders
    if command.program == "popd" or (operands and operands[0].text == "-"):
        folder, shell.earlier_folders = (earlier[-1] if earlier else None), earlier[:-1]
    else:
        folder = resolve(operands[0], shell.folder) if operands else "~"
        shell.earlier_folders = (*earlier[-8:], shell.folder)
    shell.folder = folder if fate.ok else None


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
