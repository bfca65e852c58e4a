"""Makes the demo's project a git repository. No other git command writes, and these stay in a scratch folder."""

import os
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

from snapshot.git.runner import TIMEOUT_SECONDS


def start_branch(project: Path, branch: str, moment: datetime) -> bool:
    """Commit the files on `main` and branch off. False where git is absent or refuses: the demo does without it."""
    git = shutil.which("git")
    if git is None or not os.path.isabs(git):
        return False
    # None of the user's settings, templates or hooks may take part.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= {"HOME": str(project.parent), "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        person = {"NAME": "Demo", "EMAIL": "demo@example.com", "DATE": moment.isoformat(timespec="seconds")}
        environment |= {f"GIT_{role}_{name}": value for name, value in person.items()}
    commands = ("init --template=", "checkout -b main", "add -A", "commit -m Start", f"checkout -b {branch}")
    try:
        for command in commands:
            words = [git, *command.split()]
            subprocess.run(
                words, cwd=project, env=environment, capture_output=True, check=True, timeout=TIMEOUT_SECONDS
            )
    except (OSError, subprocess.SubprocessError):
        return False
    return True
