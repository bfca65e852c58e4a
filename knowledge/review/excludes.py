"""The user's own list of files for git to ignore, found without running git."""

import os
import re
from pathlib import Path

from snapshot.git.ignore import Patterns, enclosing_repository
from snapshot.source import read_start

_MAX_BYTES = 256 * 1024
_SETTING = re.compile(
    r'^[ \t]*+(?:\[(?P<section>[^\]\n]*+)\]|excludesfile *+= *+(?:"(?P<quoted>[^"\n]*+)"|(?P<bare>[^#;\n]*+)))',
    re.IGNORECASE | re.MULTILINE,
)


def personal_excludes(root: Path) -> Patterns:
    """The file that `core.excludesFile` names, or git's default. The repository's setting outranks the user's."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    top = enclosing_repository(root) or root
    configs = (top / ".git/config", Path.home() / ".gitconfig", folder / "config")
    named = next(filter(None, map(_named_in, configs)), None)
    return Patterns(_read(top / os.path.expanduser(named) if named else folder / "ignore").splitlines())


def _named_in(config: Path) -> str:
    section = named = ""
    for found in _SETTING.finditer(_read(config)):
        if found["section"] is not None:
            section = found["section"].strip().lower()
        elif section == "core":
            named = (found["quoted"] or found["bare"] or "").strip().replace("\\\\", "\\")
    return named


def _read(file: Path) -> str:
    """These files are often links into a folder of dotfiles."""
    try:
        return read_start(os.path.realpath(file), _MAX_BYTES).decode(errors="replace") if os.path.isfile(file) else ""
    except OSError:  # git passes over one that it cannot read too
        return ""
