"""The command that takes a session up again. It is only ever shown, for the user to paste."""

import re
import shlex

from platforms.base import Agent

_SESSION_ID = re.compile(r"\w[\w.-]*", re.ASCII)  # so it is never an option, and needs no quotes in any shell
_WINDOWS_FOLDER = re.compile(r"[A-Za-z]:|//|\\\\")
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")


def resume_command(agent: Agent, session_id: str, folder: str) -> str | None:
    """For a POSIX shell, or for PowerShell if the folder is a Windows one. None where it cannot be given safely."""
    if not agent.resume or not _SESSION_ID.fullmatch(session_id) or not folder.isprintable():
        return None
    command = f"{agent.resume} {session_id}"
    if _WINDOWS_FOLDER.match(folder):
        return f"cd -LiteralPath {powershell_literal(folder)}; if ($?) {{ {command} }}"
    return f"cd {shlex.quote(folder)} && {command}" if folder.startswith("/") else command


def powershell_literal(text: str) -> str:
    """PowerShell takes curly single quotes for straight ones, so they are doubled too."""
    return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", text) + "'"
