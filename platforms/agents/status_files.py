"""What agents say of their sessions outside the logs: that one awaits approval, or what it is called."""

from collections.abc import Sequence
from pathlib import Path

from platforms.base import SessionStatus, StatusFiles
from platforms.readers import beside


def _claude_code(files: Sequence[Path]) -> dict[str, SessionStatus]:
    """Each process keeps a file. One that crashed leaves it behind, so the latest word on a session counts."""
    processes = [found for found in map(beside.read_json, files) if isinstance(found.get("statusUpdatedAt"), int)]
    statuses = {}
    for process in sorted(processes, key=lambda found: found["statusUpdatedAt"]):
        is_asking = (process.get("status"), process.get("waitingFor")) == ("waiting", "permission prompt")
        since = process["statusUpdatedAt"] if is_asking else None
        statuses[beside.text_at(process, "sessionId")] = SessionStatus(awaits_approval_since=since)
    return statuses


def _codex(files: Sequence[Path]) -> dict[str, SessionStatus]:
    names = (entry for path in files for entry in beside.read_lines(path))
    return {beside.text_at(entry, "id"): SessionStatus(title=beside.text_at(entry, "thread_name")) for entry in names}


CLAUDE_CODE_STATUS = StatusFiles("sessions/*.json", _claude_code)
CODEX_STATUS = StatusFiles("session_index.jsonl", _codex)
