"""What a finished command shows of the branch that a checkout is on."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from platforms.shell.flow import LocatedCommand, follow
from platforms.shell.git_command import git_parts
from platforms.shell.output import Output
from platforms.shell.parser import commands_in, parse
from platforms.shell.paths import resolve
from snapshot.patterns import lazy

# "created" takes the uncommitted work along. "presumed" was true earlier in the session, and nothing follows it.
Basis = Literal["switched", "created", "seen", "presumed"]

_WORTH_PARSING = lazy(
    r"g(?<!\wg)(?:it (?:-C \S++ )?(?:switch|checkout|commit|status(?! -)|worktree add)|h pr checkout)\b"
)
_MAY_SWITCH = lazy(r"switch|checkout|worktree")
_SWITCHED = lazy(
    r"\n(?:(?:Switched to(?: a new| and reset)? branch|Already on) '([^'\s]++)'|HEAD is now at [0-9a-f]{7})"
)
_SEEN = {
    "commit": lazy(r"\n\[([^\s\]]++) (?:\(root-commit\) )?[0-9a-f]{7,40}\] "),
    "status": lazy(r"\nOn branch (\S++)"),
}
_CREATES = lazy(r"-[qft]*[bBcC]|--create|--orphan")


class BranchNote(NamedTuple):
    folder: str  # somewhere in the checkout
    name: str  # empty for a detached head
    basis: Basis


def branches_shown(command: str, cwd: str, exit_code: int | None, output: str) -> list[BranchNote]:
    """In the order of the command's parts."""
    if ("git " not in command and "gh pr" not in command) or not _WORTH_PARSING.search(command):
        return []
    lines, may_switch = "\n" + output, _MAY_SWITCH.search(command)
    printed = {action: pattern.findall(lines) for action, pattern in _SEEN.items()}
    chains = parse(command) if may_switch or any(printed.values()) else []
    if not chains:
        return []
    printed["switch"] = _SWITCHED.findall(lines)
    parts = follow(chains, cwd, exit_code, Output(output, list(commands_in(chains))))
    return [note for part in parts for note in _notes(part, printed)]


def _notes(part: LocatedCommand, printed: dict[str, list[str]]) -> Iterator[BranchNote]:
    """Takes from `printed` the line that this part accounts for."""
    command = part.command
    if command.program not in ("git", "gh") or command.is_remote or part.status.ran is False:
        return
    folder, arguments = git_parts(part)
    words = [word.text if word.literal else "" for word in arguments]
    if command.program == "gh":
        words = ["checkout"] if words[:2] == ["pr", "checkout"] else []
    if not words or not folder:
        return
    action, is_ok = words[0], bool(part.status.ok)
    created = next((name for flag, name in pairwise(words) if _CREATES.fullmatch(flag)), None)
    operands = [word for word in arguments[1:] if not word.text.startswith("-") and word.text != created]
    if action in _SEEN and printed[action]:
        yield BranchNote(folder, printed[action].pop(0), "seen")
    elif action in ("switch", "checkout") and "--" not in words and part.status.ok is not False:
        if printed["switch"]:
            yield BranchNote(folder, printed["switch"].pop(0), "switched" if created is None else "created")
        elif is_ok and created is not None:
            yield BranchNote(folder, created, "created")
        elif is_ok and action == "switch":  # a quiet `checkout` may have named a file
            is_named = len(operands) == 1 and operands[0].literal and {"-d", "--detach"}.isdisjoint(words)
            yield BranchNote(folder, operands[0].text if is_named else "", "switched")
    elif words[:2] == ["worktree", "add"] and is_ok and created and len(operands) > 1:
        worktree = resolve(operands[1], folder)
        if worktree:
            yield BranchNote(worktree, created, "seen")
