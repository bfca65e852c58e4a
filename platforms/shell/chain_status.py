"""Infer which links of an `&&` and `||` chain ran and succeeded, from its exit status and what it printed."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from platforms.shell.arguments import names
from platforms.shell.output import PATCH_PROGRAMS, Output
from platforms.shell.parser import Command

# These end at once and print an error when they fail, so their silence means success.
_DEPENDABLE = names(
    "cd pushd popd set export unset source . echo printf cat tee sed gsed perl rm unlink mv cp install ln touch mkdir"
    " rmdir chmod truncate dd head tail nl wc sort uniq cut tr ls pwd date patch sponge awk gawk"
    " set-location set-content add-content out-file get-content new-item remove-item move-item copy-item rename-item"
    " push-location pop-location"
) | {""}
_DEPENDABLE_GIT = names("add mv rm restore checkout apply status log show stash")
_CONSTANTS = {"true": True, ":": True, "false": False}


class Basis(IntEnum):
    PRESUMED = 1  # it printed no error
    PRINTED = 2
    CERTAIN = 3


class PresumedStatus(NamedTuple):
    """How a command ended if it ran, going by everything but the exit code."""

    ok: bool | None = None
    basis: Basis = Basis.PRESUMED
    was_seen: bool = False  # the output proves that it ran


class CommandStatus(NamedTuple):
    """None is unknown."""

    ran: bool | None
    ok: bool | None


class _Move(NamedTuple):
    before: bool  # the chain's status
    ran: bool
    after: bool


def presumed_status(command: Command, output: Output) -> PresumedStatus:
    if command.program in _CONSTANTS:
        return PresumedStatus(_CONSTANTS[command.program], Basis.CERTAIN)
    if command.program == "exit" and command.arguments and command.arguments[0].text.isdigit():
        return PresumedStatus(command.arguments[0].text == "0", Basis.CERTAIN)
    if (passed := output.check_passed(command)) is not None:
        # With several runs, a summary could be an earlier one's.
        is_alone = len(output.verdicts.rivals(command)) == 1 and bool(output.verdicts.reports(command))
        return PresumedStatus(passed, Basis.PRINTED, was_seen=is_alone and output.verdicts.is_distinct(command))
    if command.program == "echo" and output.named_checks and not command.redirects and output.shows_echo(command):
        return PresumedStatus(True, Basis.PRINTED, was_seen=True)
    if command.program in PATCH_PROGRAMS and output.patch_failed != bool(output.patched_paths):
        return PresumedStatus(not output.patch_failed, Basis.PRINTED)
    if output.names_failure_of(command):
        return PresumedStatus() if output.is_repeated(command) else PresumedStatus(False, Basis.PRINTED)
    if not _is_dependable(command) or hides_errors(command) or output.may_blame(command):
        return PresumedStatus()
    return PresumedStatus(True)


@lru_cache(maxsize=256)  # chains come in few shapes
def solve(
    joiners: tuple[str, ...], presumptions: tuple[PresumedStatus, ...], status: bool | None
) -> Sequence[CommandStatus]:
    """What holds in every run of the chain that fits. Where none fits, the weakest presumptions are dropped first."""
    for basis in Basis:
        held = [presumed if presumed.basis >= basis else presumed._replace(ok=None) for presumed in presumptions]
        if links := _consistent(joiners, held, status):
            return links
    certain = [
        PresumedStatus(presumed.ok) if presumed.basis is Basis.CERTAIN else PresumedStatus()
        for presumed in presumptions
    ]
    return _consistent(joiners, certain, status) or _consistent(joiners, certain, None)


def expected_status(joiners: Sequence[str], presumptions: Sequence[PresumedStatus]) -> bool | None:
    return _only({move.after for move in _moves(joiners, presumptions)[-1]})


def _consistent(
    joiners: Sequence[str], presumptions: Sequence[PresumedStatus], status: bool | None
) -> list[CommandStatus]:
    links = []
    wanted = {True, False} if status is None else {status}
    for moves in reversed(_moves(joiners, presumptions)):
        fitting = [move for move in moves if move.after in wanted]
        if not fitting:
            return []
        ran = _only({move.ran for move in fitting})
        links.append(CommandStatus(ran, _only({move.after for move in fitting}) if ran else None))
        wanted = {move.before for move in fitting}
    return links[::-1]


def _moves(joiners: Sequence[str], presumptions: Sequence[PresumedStatus]) -> list[list[_Move]]:
    """For each link, the ways it can take the chain from one status to the next."""
    links = []
    statuses = {True}
    for joiner, presumed in zip(joiners, presumptions, strict=True):
        moves = []
        for before in statuses:
            if before != (joiner == "||"):
                moves += [_Move(before, True, after) for after in (True, False) if presumed.ok in (None, after)]
            elif not presumed.was_seen:
                moves.append(_Move(before, False, before))
        links.append(moves)
        statuses = {move.after for move in moves}
    return links


def _only(values: set[bool]) -> bool | None:
    return values.pop() if len(values) == 1 else None


def _is_dependable(command: Command) -> bool:
    if command.program == "git":
        return any(word.text in _DEPENDABLE_GIT for word in command.arguments[:3])
    if command.program == "perl":
        return any(word.text[:1] == "-" and "i" in word.text for word in command.arguments)
    return command.program in _DEPENDABLE


def hides_errors(command: Command) -> bool:
    operators = [redirect.operator for redirect in command.redirects]
    if "2>&" in operators:
        return not {">", ">>", "1>"}.isdisjoint(operators[: operators.index("2>&")])
    return not {"2>", "2>>", "&>", "&>>"}.isdisjoint(operators)
