"""The text that flows into and out of a command, where the command line spells it out, and the files it goes to."""

import re

from platforms.digest.edits import Edit, Hunk
from platforms.digest.patches import whole_file
from platforms.shell.flow import LocatedCommand
from platforms.shell.lexer import Redirect, unescape
from platforms.shell.parser import Command

_ECHO_OPTIONS = re.compile(r"-[neE]++")
_STANDARD_OUTPUT = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")


def writes_file(redirect: Redirect) -> bool:
    if redirect.operator == ">&":  # the same as `&>`, unless a descriptor follows
        return not redirect.target.text.rstrip("-").isdigit() and redirect.target.text != "-"
    return redirect.operator.lstrip("0123456789&*") in (">", ">>", ">|")


def text_into(step: LocatedCommand) -> str | None:
    given = _given(step.command)
    return _printed(step.feeder, _given(step.feeder)) if given is None and step.feeder else given


def text_through(redirect: Redirect, step: LocatedCommand) -> str | None:
    """What the step sends to this redirection: of several, only the last gets anything."""
    outputs = [other for other in step.command.redirects[-8:] if other.operator in _STANDARD_OUTPUT]
    return _printed(step.command, text_into(step)) if outputs and outputs[-1] is redirect else None


def saved(path: str, text: str | None, appends: bool) -> Edit:
    if text is None:
        return Edit(path, "modified" if appends else "written")
    edit = whole_file(path, text)
    return Edit(path, "modified", [Hunk(hunk.lines) for hunk in edit.hunks or ()]) if appends else edit


def _given(command: Command) -> str | None:
    for redirect in command.redirects[-8:]:
        if redirect.body is not None:
            return redirect.body
        if redirect.operator == "<<<" and redirect.target.literal:
            return redirect.target.text + "\n"
    return None


def _printed(command: Command, received: str | None) -> str | None:
    if not all(word.literal for word in command.words):
        return None
    texts = [word.text for word in command.arguments]
    if command.program == "tee" or (command.program == "cat" and texts in ([], ["-"])):
        return received
    if command.program == "echo":
        options = texts.pop(0) if texts and _ECHO_OPTIONS.fullmatch(texts[0]) else ""
        text = " ".join(texts)
        return (unescape(text) if "e" in options else text) + ("" if "n" in options else "\n")
    if command.program == "printf" and texts:
        return _formatted(unescape(texts[0]), texts[1:])
    if len(command.words) == 1 and command.words[0].quoted:  # PowerShell prints a bare string
        return command.words[0].text + "\n"
    return None


def _formatted(template: str, values: list[str]) -> str | None:
    if "%" not in template:
        return template
    if template in ("%s", "%s\n"):
        return "".join(value + template[2:] for value in values)
    return None
