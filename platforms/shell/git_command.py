"""Look past git's own options, which stand before its verb."""

from collections.abc import Sequence
from itertools import pairwise

from platforms.shell.arguments import names, skip_options
from platforms.shell.flow import LocatedCommand
from platforms.shell.lexer import Word
from platforms.shell.paths import resolve

_VALUED = names("-C -c --git-dir --work-tree")


def git_parts(step: LocatedCommand) -> tuple[str | None, Sequence[Word]]:
    """The folder that git works in, if it is known, and its words from the verb on."""
    words, folder = step.command.arguments, step.folder
    rest = skip_options(words, _VALUED)
    for option, value in pairwise(words[: len(words) - len(rest) + 1]):
        if option.text == "-C":
            folder = resolve(value, folder)
        elif option.text.startswith("--work-tree"):
            folder = None
    return folder, rest
