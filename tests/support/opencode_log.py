"""A made-up OpenCode database, whose rows are updated in place as a running agent's are."""

import json
import sqlite3
from contextlib import closing

from tests.support.agent_logs import AgentLog, next_ms

SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, time_updated);
    CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data);
    CREATE TABLE IF NOT EXISTS credential (secret);
"""


class OpenCodeLog(AgentLog):
    WRITE, EDIT = ("write", "filePath", "content"), ("edit", "filePath", "oldString", "newString")

    def __init__(self, home, cwd, parent=None, program="opencode"):
        self.path = home / f".local/share/{program}/{program}.db"
        self.session, self.statements, self._asked, self._prompt = f"ses_{next_ms()}", [], {}, None
        self.create()
        self.execute("INSERT INTO session VALUES (?, ?, ?, ?)", self.session, parent, str(cwd), next_ms())

    def create(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript("PRAGMA synchronous = OFF;" + SCHEMA)

    def execute(self, statement, *values):
        self.statements.append((statement, *values))
        with closing(sqlite3.connect(self.path, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute(statement, values)

    def message(self, role, **fields):
        message = {"role": role, "time": {"created": next_ms()}, **fields}
        self.save(message)
        return message

    def save(self, message):
        row = (_id(message), self.session, message["time"]["created"], next_ms(), json.dumps(message))
        self.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", *row)

    def part(self, message, kind, key=None, **fields):
        row = (key or f"prt_{next_ms()}", _id(message), self.session, next_ms(), json.dumps({"type": kind, **fields}))
        self.execute("REPLACE INTO part VALUES (?, ?, ?, ?, ?)", *row)

    def complete(self, message, **fields):
        self.save({**message, "time": {**message["time"], "completed": next_ms()}, **fields})

    def prompt(self, text, **fields):
        message = self.message("user")
        self.part(message, "text", text=text, **fields)
        self.execute("UPDATE session SET time_updated = ? WHERE id = ?", next_ms(), self.session)
        self._prompt = _id(message)
        return message

    def reply(self, text="Done.", **fields):
        message, key = self.message("assistant", parentID=self._prompt, **fields), f"prt_{next_ms()}"
        self.part(message, "text", key, text=text[:2], time={"start": next_ms()})
        self.part(message, "text", key, text=text, time={"start": next_ms(), "end": next_ms()})
        self.complete(message, finish="stop")

    def ask(self, tool, **given):
        message, call = self.message("assistant", parentID=self._prompt), f"prt_{next_ms()}"
        self._asked[call] = message, tool, {"input": given, "time": {"start": next_ms()}}
        self._state(call, status="pending", input={})
        self._state(call, status="running")
        return call

    def answer(self, call, output="ok", error=False, **metadata):
        told = {"status": "error", "error": output} if error else {"status": "completed", "output": output}
        self._state(call, **told, metadata=metadata)
        self.complete(self._asked[call][0], finish="tool-calls")

    def exit(self, call, output, code):
        self.answer(call, output, exit=code)

    def _state(self, call, **state):
        message, tool, asked = self._asked[call]
        self.part(message, "tool", call, tool=tool, callID=f"call_{call}", state=asked | state)


def _id(message):
    return f"msg_{message['time']['created']}"
