"""Folders that were removed whole, and those that were made or copied, whose removal loses nothing."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from platforms.shell.actions.action import Action, ActionKind, Reader
from platforms.shell.actions.disposable import holds_data, is_database_file, is_env_file, is_regenerated
from platforms.shell.arguments import names, split_arguments
from platforms.shell.cmdlets import cmdlet_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from platforms.shell.paths import join
from snapshot.patterns import lazy

_HOME = lazy(r"^\$(?:HOME\b|\{HOME\})")
_EXPANDS = lazy(r"[$`*?\[{]")
_FINDS_EVERYTHING = names("-type -depth -mindepth -maxdepth -delete -exec -print -f -r -rf")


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
        kind = _loss_of(word.text)
        if (kind == "files_removed" and not is_recursive) or output.blames(command.program, word.text):
            continue
        if command.is_remote:  # deploys clear folders all the time, so only data counts
            if (kind != "files_removed" or holds_data(word.text)) and not is_regenerated(word.text):
                yield Action("remote_files_removed", word.text)
        elif path := path_of(word, step.folder):
            yield Action(kind, path)


def _loss_of(path: str) -> ActionKind:
    if is_database_file(path):
        return "database_file_removed"
    return "env_file_removed" if is_env_file(path) else "files_removed"


def _found_and_removed(step: LocatedCommand, output: Output) -> Iterator[Action]:
    """A `find` that picks files shows a loss only where they are databases, or lie in a folder of data."""
    texts = step.command.argv
    if step.command.is_remote or "-empty" in texts or not ("-delete" in texts or ("-exec", "rm") in pairwise(texts)):
        return
    patterns = [text for option, text in pairwise(texts) if option in ("-name", "-iname")]
    takes_all = _FINDS_EVERYTHING.issuperset(text for text in texts if text.startswith("-"))
    for word in takewhile(lambda word: not word.text.startswith(("-", "(", "!")), step.command.arguments):
        path = path_of(word, step.folder)
        if not path or output.blames("find", word.text) or any(map(is_regenerated, patterns)):
            continue
        if databases := list(filter(is_database_file, patterns)):
            yield Action("database_file_removed", f"{path}/{databases[0]}")
        elif takes_all or holds_data(word.text):
            yield Action("files_removed", path)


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
    Reader(names("find"), _found_and_removed, names("-delete rm")),
    Reader(names("mkdir"), _made),
    Reader(names("cp rsync"), _made, names("-r -R -a -rf -Rf -rp -av -avz --recursive")),
)
