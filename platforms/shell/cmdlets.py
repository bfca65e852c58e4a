"""The PowerShell cmdlets that plainly write, move, remove or read the files they name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from platforms.digest.edits import Edit
from platforms.shell.arguments import Arguments, names
from platforms.shell.lexer import Word
from platforms.shell.streams import saved, text_into
from platforms.shell.writers import Invocation, Rule, remove, transfer

_SWITCHES = names("-force -recurse -append -nonewline -whatif -passthru -raw -verbose -noclobber")
_PATH = ("-path", "-literalpath", "-filepath")


def cmdlet_arguments(words: Sequence[Word]) -> Arguments:
    """Options are in lower case, and the path comes first among the operands even when an option gave it."""
    found = Arguments()
    rest = iter(words)
    for word in rest:
        if word.raw.startswith("-"):
            option, colon, _ = word.text.lower().partition(":")
            found.options[option] = None if colon or option in _SWITCHES else next(rest, None)
        else:
            found.operands.append(word)
    if path := found.value(*_PATH):
        found.operands.insert(0, path)
    if found.has("-whatif", "-filter", "-include", "-exclude"):
        found.operands.clear()
    return found


def _content(call: Invocation) -> Iterable[Edit]:
    arguments = cmdlet_arguments(call.words)
    value = arguments.value("-value") or next(iter(arguments.operands[1:]), None)
    text = text_into(call.step) if value is None else value.text + "\n" if value.literal else None
    appends = call.step.command.program == "add-content" or arguments.has("-append")
    return [saved(path, text, appends) for path in call.paths(arguments.operands[:1])]


def _new_item(call: Invocation) -> Iterable[Edit]:
    arguments = cmdlet_arguments(call.words)
    kind = arguments.value("-itemtype", "-type")
    is_plain_file = (kind is None or kind.text.lower() == "file") and not arguments.has("-name")
    return call.edits(arguments.operands[:1], "written") if is_plain_file else ()


def _remove_item(call: Invocation) -> Iterable[Edit]:
    arguments = cmdlet_arguments(call.words)
    listed = [replace(word, text=text) for word in arguments.operands for text in word.text.split(",")]
    return remove(call, listed, arguments.has("-recurse"))


def _transfer_item(call: Invocation) -> Iterable[Edit]:
    arguments = cmdlet_arguments(call.words)
    program = call.step.command.program
    target = arguments.value("-destination", "-newname")
    operands = [*arguments.operands, target] if target else arguments.operands
    if len(operands) != 2 or "," in operands[0].text:
        return ()
    if program == "rename-item":  # the new name is in the old one's folder
        old = operands[0].text
        operands[1] = replace(operands[1], text=old[: max(old.rfind("/"), old.rfind("\\")) + 1] + operands[1].text)
    options: dict[str, Word | None] = {"-r": None} if arguments.has("-recurse") else {}
    return transfer(call, Arguments(options, operands), moves=program != "copy-item")


CMDLETS: dict[str, Rule] = {
    "set-content": _content,
    "add-content": _content,
    "out-file": _content,
    "new-item": _new_item,
    "remove-item": _remove_item,
    "move-item": _transfer_item,
    "copy-item": _transfer_item,
    "rename-item": _transfer_item,
}
