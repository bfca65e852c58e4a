"""Folders that were removed whole, and those that were made or copied, whose removal loses nothing."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, Reader
from platforms.shell.actions.disposable import holds_data, is_database_file, is_regenerated, is_throwaway
from platforms.shell.arguments import names, split_arguments
from platforms.shell.cmdlets import cmdlet_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from platforms.shell.paths import join
from snapshot.patterns import lazy

_HOME = lazy(r"^\$(?:HOME\b|\{HOME\})")
_EXPANDS = lazy(r"[$`*?\[{]")


def path_of(word: Word, folder: str | None) -> str | None:
    """`data/*` counts as `data`. None for any other pattern, and for a variable."""
    if word.literal:
        return join(folder, word.text)
    text = "." if word.text == "*" else _HOME.sub("~", word.text).removesuffix("/*")
    return None if _EXPANDS.search(text) else join(folder, text)


def _removed(step: LocatedCommand, output: Output) -> Iterator[Action]:
    command = step.command
    arguments = (cmdlet_arguments if command.program == "remove-item" else split_arguments)(command.arguments)
    is_recursive = command.program == "rimraf" or arguments.has("-r", "-R", "--recursive", "-recurse")
    for word in arguments.operands:
        is_database = is_database_file(word.text) and not is_throwaway(word.text.rpartition("/")[2])
        if not (is_recursive or is_database) or output.blames(command.program, word.text):
            continue
        if command.is_remote:  # deploys clear folders all the time, so only data counts
            if (is_database or holds_data(word.text)) and not is_regenerated(word.text):
                yield Action("remote_files_removed", word.text)
        elif path := path_of(word, step.folder):
            yield Action("database_file_removed" if is_database else "files_removed", path)


def _made(step: LocatedCommand, output: Output) -> Iterator[Action]:
    if step.command.is_remote:
        return
    operands = split_arguments(step.command.arguments, names("-m")).operands
    for word in operands:
        if path := path_of(word, step.folder):
            is_source = step.command.program != "mkdir" and word is not operands[-1]
            yield Action("copied" if is_source else "folder_made", path)


READERS = (
    Reader(names("rm remove-item rimraf"), _removed),
    Reader(names("mkdir"), _made),
    Reader(names("cp rsync"), _made, names("-r -R -a -rf -Rf -rp -av -avz --recursive")),
)
