"""Start TopoCode: `python3 server.py --project DIR`. Old Pythons must be able to run this file."""

import os
import signal
import sys

OLDEST_PYTHON = (3, 11)
# An app that was started from the Dock has none of these on its PATH.
USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "~/.local/bin"]
HOW_TO_GET_PYTHON = {
    "darwin": "Run `brew install python`, or get it from https://www.python.org/downloads/",
    "win32": "Run `winget install Python.Python.3.13`, or get it from https://www.python.org/downloads/",
}


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        return hand_over()
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from web.cli import run

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that a running git is ended too
    return run(sys.argv[1:])


def hand_over() -> int:
    """Run the same command in a Python that is new enough, or say how to get one."""
    import subprocess

    python = next(filter(is_new_enough, installed_pythons()), None)
    if python is None:
        advice = HOW_TO_GET_PYTHON.get(sys.platform, "Install it with your package manager, or `uv python install`.")
        sys.stderr.write(
            "TopoCode needs Python 3.11 or newer; this is " + sys.version.split()[0] + ". " + advice + "\n"
        )
        return 2
    command = [python, os.path.abspath(__file__), *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no real exec, and Ctrl+C is for the child to answer
    return subprocess.call(command)


def installed_pythons() -> "list[str]":
    """A relative folder on the PATH is passed over, because it could hold the observed project's own programs."""
    from glob import escape, glob

    folders = [os.path.expanduser(folder) for folder in os.get_exec_path() + USUAL_FOLDERS]
    names = ["py.exe", "python.exe"] if sys.platform == "win32" else ["python3.[1-9][0-9]", "python3"]
    patterns = [os.path.join(escape(folder), name) for name in names for folder in folders if os.path.isabs(folder)]
    return [path for pattern in patterns for path in sorted(glob(pattern), reverse=True)]


def is_new_enough(python: str) -> bool:
    """A name proves nothing: it may be a version manager's stand-in for a Python that is not there."""
    import subprocess

    question = [python, "-I", "-c", "import sys; sys.exit(sys.version_info < " + repr(OLDEST_PYTHON) + ")"]
    nowhere = subprocess.DEVNULL
    try:
        return subprocess.call(question, stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=20) == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


if __name__ == "__main__":
    sys.exit(main())
