"""A made-up agent for the demo. It edits a project of its own and logs that as Claude Code would, but runs no tests."""

import json
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from platforms.agents.demo.repository import start_branch
from platforms.base import Record

_BEAT_SECONDS = 1.0
_BETWEEN_TURNS = 3.0


class Actor:
    """Lays out the project and its past turns under `home`, which must be a scratch folder."""

    def __init__(self, home: Path) -> None:
        story = tomllib.loads(Path(__file__).with_name("story.toml").read_text(encoding="utf-8"))
        self.project = home / story["name"]
        self._session, self._parent = str(uuid4()), ""
        self._ago = timedelta()
        self._log = home / ".claude" / "projects" / story["name"] / f"{self._session}.jsonl"
        self._log.parent.mkdir(parents=True)
        self._live = [turn for turn in story["turns"] if "minutes_ago" not in turn]
        for path, text in story["files"].items():
            self._save(path, text)
        has_git = start_branch(self.project, story["branch"], datetime.now(UTC) - timedelta(days=1))
        self._branch = {"gitBranch": story["branch"]} if has_git else {}
        for turn in story["turns"]:
            if "minutes_ago" in turn:
                list(self._turn(turn))

    def perform(self) -> Iterator[float]:
        """Play the live turns, yielding the seconds to wait between one move and the next."""
        for turn in self._live:
            yield _BETWEEN_TURNS
            yield from self._turn(turn)

    def _turn(self, turn: Record) -> Iterator[float]:
        self._ago = timedelta(minutes=turn.get("minutes_ago", 0))
        self._record("user", {"content": turn["prompt"]})
        for step in turn["steps"]:
            yield _BEAT_SECONDS
            self._run(step) if "command" in step else self._edit(step)
        yield _BEAT_SECONDS
        if "question" in turn:
            self._ask("AskUserQuestion", {"questions": [{"question": turn["question"]}]})
        else:
            self._record("assistant", {"content": [{"type": "text", "text": turn["reply"]}], "stop_reason": "end_turn"})

    def _run(self, step: Record) -> None:
        code = step.get("exit_code")
        output = f"Exit code {code}\n{step['output']}" if code else step["output"]
        self._call("Bash", {"command": step["command"]}, output, failed=bool(code))

    def _edit(self, step: Record) -> None:
        file, new = self.project / step["path"], step["new"]
        if "old" in step:
            self._save(step["path"], file.read_text(encoding="utf-8").replace(step["old"], new))
            self._call("Edit", {"file_path": str(file), "old_string": step["old"], "new_string": new}, "Updated.")
        else:
            self._save(step["path"], new)
            self._call("Write", {"file_path": str(file), "content": new}, "File created.")

    def _save(self, path: str, text: str) -> None:
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_bytes(text.encode())

    def _call(self, tool: str, given: Record, output: str, failed: bool = False) -> None:
        result = {"type": "tool_result", "tool_use_id": self._ask(tool, given), "content": output, "is_error": failed}
        self._record("user", {"content": [result]})

    def _ask(self, tool: str, given: Record) -> str:
        """Log a call that has no result yet, and return its id."""
        call_id = uuid4().hex
        call = {"type": "tool_use", "id": call_id, "name": tool, "input": given}
        self._record("assistant", {"content": [call], "stop_reason": "tool_use"})
        return call_id

    def _record(self, role: str, message: Record) -> None:
        parent, self._parent = self._parent or None, str(uuid4())
        place = {"uuid": self._parent, "parentUuid": parent, "sessionId": self._session, "cwd": str(self.project)}
        moment = (datetime.now(UTC) - self._ago).isoformat(timespec="milliseconds")
        record = {"type": role, **place, **self._branch, "timestamp": moment, "message": {"role": role, **message}}
        with self._log.open("ab") as log:
            log.write(json.dumps(record).encode() + b"\n")
