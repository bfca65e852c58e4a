"""Containers' volumes that were made or removed."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, Reader
from platforms.shell.actions.databases import has_failed, is_for_tests
from platforms.shell.actions.disposable import is_throwaway
from platforms.shell.arguments import names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output
from snapshot.patterns import lazy

_REMOVED = lazy(r"Volume (\S++) ++Removed|Removing volume (\S++)")


def _read(step: LocatedCommand, output: Output) -> Iterator[Action]:
    arguments = split_arguments(step.command.arguments, names("--filter --driver --label"))
    words = [word.text for word in arguments.operands]
    named = [word.text if word.literal else "" for word in arguments.operands[2:]]
    if words[:2] == ["volume", "create"]:
        yield from (Action("created", name) for name in named)
        return
    if words[:2] in (["volume", "rm"], ["volume", "remove"]):
        removed = named
    elif is_for_tests(step):
        return
    elif "down" in words and arguments.has("-v", "--volumes"):
        removed = [new or old for new, old in _REMOVED.findall(output.text)] or [""]
    else:
        prunes = words[:2] == ["volume", "prune"] or ("prune" in words and arguments.has("--volumes"))
        removed = [""] if prunes and "reclaimed space: 0B" not in output.text else []
    if not has_failed(step, output):
        yield from (Action("volumes_removed", name) for name in removed if not is_throwaway(name))


READER = Reader(names("docker podman docker-compose podman-compose"), _read, names("down volume prune"))
