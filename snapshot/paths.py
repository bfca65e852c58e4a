"""The one path check. A name from outside becomes a `SafePath` here, or is refused."""

import os
import re
import stat
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from snapshot.errors import UserError
from snapshot.patterns import lazy

DATA_FOLDER = ".TopoCode"

_SENSITIVE_FOLDER = lazy(r"(?:^|/)\.(?:git|hg|svn|ssh|gnupg|aws|azure|kube|password-store|topocode)(?:/|$)")
_SENSITIVE_PATH = lazy(r"(?:^|/)\.(?:docker/config\.json|config/(?:gcloud/|gh/hosts\.yml)|m2/settings\.xml)")
_SENSITIVE_NAME = lazy(
    r"""\.env(?:[._-].*|rc|~)?|.*\.env|\.dev\.vars|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|boto)
    |\.(?:git-credentials|dockercfg|vault-token|vault[_-]pass.*|claude\.json)|kubeconfig|\.\w+_history
    |id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?
    |.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfvars\.json|tfstate|tfstate\.backup)
    |\.?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|xml|txt|csv|properties|conf|cfg)
    |\.?credentials|\.secrets?|(?:auth|token|oauth_creds)\.json|(?:client_secret|service[-_]?account).*\.json""",
    re.VERBOSE | re.DOTALL,
)
_EXAMPLE_NAME = lazy(r"(?:^|[._-])(?:example|sample|template|tmpl|dist)(?:\.|$)")
_DRIVE = lazy(r"[A-Za-z]:(?:/|$)")
# Windows opens another file than the one named for streams, devices, short names and trailing dots or spaces.
_WINDOWS_ALIAS = lazy(r":|[. ]$|~[0-9]|^(?:con|prn|aux|nul|com[0-9]|lpt[0-9]|conin\$|conout\$) *(?:\.|$)", re.I)
_LONGEST_NAME = 4096


@dataclass(frozen=True, slots=True)
class SafePath:
    """A file or folder of a project that may be read. Only `safe_path` makes one."""

    root: Path
    relative: str  # with "/", and "" for the project itself
    real: Path


def safe_path(root: Path, name: str) -> SafePath:
    """Checks a name relative to the project, both as it is written and where its links lead."""
    relative = _normalise(name)
    _refuse_sensitive(relative, relative)
    try:
        real_root = Path(os.path.realpath(root))
        real = Path(os.path.realpath(real_root / relative))
        if not real.is_relative_to(real_root):
            raise UserError("outside_project", f"{relative} leads out of the project.", 403)
        _refuse_sensitive(real.relative_to(real_root).as_posix(), relative)
        mode = real.stat().st_mode
    except PermissionError as error:
        raise UserError("unreadable_file", f"No permission to read {relative}.", 403) from error
    except (OSError, ValueError) as error:
        raise UserError("file_not_found", f"{relative or root} does not exist in the project.", 404) from error
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise UserError("not_a_file", f"{relative} is a pipe, socket or device, not a file.")
    return SafePath(root, relative, real)


def safe_path_from(root: Path, name: str, start: Path | None = None) -> SafePath:
    """As `safe_path`, for a name as typed in a terminal: absolute, or from `start`, or else from the root."""
    _refuse_malformed(name)
    location = os.path.abspath(os.path.join(start or root, name))
    real_root = real_path(root)
    outside = UserError("outside_project", f"{name} is outside the project {root}.", 403)
    if Path(location).drive.lower() not in (root.drive.lower(), real_root.drive.lower()):
        raise outside  # unlooked at, since on Windows even a look at another machine's share is a connection
    if not os.path.lexists(location) and os.path.lexists(os.path.join(root, name)):
        location = os.path.abspath(os.path.join(root, name))
    given = Path(location)
    # The project may be reached through a link. Links below it are left for `safe_path` to judge.
    for top in reversed((given, *given.parents)):
        if real_path(top) == real_root:
            return safe_path(root, given.relative_to(top).as_posix())
    raise outside


def real_path(path: str | Path) -> Path:
    """With links followed, and spelled as on disk. On macOS, `realpath` leaves `shop` as typed for `Shop`."""
    top, *names = Path(os.path.realpath(path)).parts
    real = Path(top)
    for name in names:
        real /= _listed_name(real, name)
    return real


def folded(name: str) -> str:
    """What two names share if they differ only in case, or in whether accents and syllables are composed."""
    return unicodedata.normalize("NFC", name.casefold())


def composed(name: str) -> str:
    """On macOS, `é` as one character or as two names the same file. Git gives the first, so that is its name here."""
    return unicodedata.normalize("NFC", name) if sys.platform == "darwin" else name


def folder_prefix(top: Path, folder: Path) -> str:
    """What the paths in a folder begin with, seen from `top`. It ends in "/", or is "" for `top` itself."""
    return composed("".join(f"{part}/" for part in folder.relative_to(top).parts))


def _listed_name(folder: Path, name: str) -> str:
    try:
        listed = os.listdir(folder)
    except OSError:
        return name
    if name in listed or not os.path.lexists(folder / name):
        return name
    return next((each for each in listed if folded(each) == folded(name)), name)


def is_sensitive(relative: str) -> bool:
    """Whether a path is of a kind that holds credentials or private state. Such files are never listed or read."""
    path = relative.lower()
    if (path.startswith(".") or "/." in path) and (_SENSITIVE_FOLDER.search(path) or _SENSITIVE_PATH.search(path)):
        return True
    name = path.rpartition("/")[2]
    return _SENSITIVE_NAME.fullmatch(name) is not None and not _EXAMPLE_NAME.search(name)


def _refuse_malformed(name: str) -> None:
    if len(name) > _LONGEST_NAME or any(char == "\0" or "\ud800" <= char <= "\udfff" for char in name):
        raise UserError("bad_path", "The path is too long or holds a character that no file name can.")


def _normalise(name: str) -> str:
    _refuse_malformed(name)
    slashed = name.replace("\\", "/")
    if slashed.startswith("/") or _DRIVE.match(slashed):
        raise UserError("bad_path", f"{name} is absolute; give a path relative to the project.")
    parts = [part for part in slashed.split("/") if part not in ("", ".")]
    if ".." in parts:
        raise UserError("outside_project", f"{name} may not hold '..'.", 403)
    if os.name == "nt" and any(map(_WINDOWS_ALIAS.search, parts)):
        raise UserError("bad_path", f"{name} is a device, a stream or another spelling of a file's name.")
    return composed("/".join(parts))


def _refuse_sensitive(path: str, shown: str) -> None:
    if is_sensitive(path):
        raise UserError("sensitive_file", f"{shown} may hold credentials or private state, so it is never shown.", 403)


def folder_of(path: str) -> str:
    """The folder that holds a project's path; "" is its root."""
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    """The file's name up to its first dot, so that `a.h`, `a.c` and `a.module.css` are one module."""
    return path.rpartition("/")[2].lstrip(".").partition(".")[0]


def is_secret(project: str, path: str) -> bool:
    """By its name, or by where it links to. A file that is gone is judged by its name alone."""
    try:
        safe_path(Path(project), path)
    except UserError as refusal:
        return refusal.code == "sensitive_file" or is_sensitive(path)
    return False
