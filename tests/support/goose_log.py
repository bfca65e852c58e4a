"""A made-up session in Goose's database, with the verbs of `AgentLog`."""

import json
import sqlite3
from contextlib import closing

from tests.support.agent_logs import AgentLog, new_id, next_ms, text_parts

TABLES = (
    "sessions (id TEXT PRIMARY KEY, working_dir, session_type, name, user_set_name, updated_at)",
    "messages (id INTEGER PRIMARY KEY AUTOINCREMENT, message_id, session_id, role, content_json, created_timestamp,"
    " metadata_json)",
)


class GooseLog(AgentLog):
    EDIT, SHELL = ("edit", "path", "before", "after"), "shell"

    def __init__(self, home, cwd, kind="user"):
        self.session, self.path = new_id(), home / ".local/share/goose/sessions/sessions.db"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for table in TABLES:
            self.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        self.execute("INSERT INTO sessions VALUES (?, ?, ?, '', 0, NULL)", self.session, str(cwd), kind)

    def execute(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute(statement, values)

    def message(self, role, content, visible=True):
        at, metadata = next_ms() // 1000, json.dumps({"userVisible": visible})
        row = new_id(), self.session, role, json.dumps(content), at, metadata
        self.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)
        self.execute("UPDATE sessions SET updated_at = datetime(?, 'unixepoch') WHERE id = ?", at, self.session)

    def prompt(self, text):
        self.message("user", text_parts(text))

    def reply(self, text="Done."):
        self.message("assistant", text_parts(text))

    def ask(self, tool, **given):
        asked = {"status": "success", "value": {"name": tool, "arguments": given}}
        self.message("assistant", [{"type": "toolRequest", "id": (call := new_id()), "toolCall": asked}])
        return call

    def answer(self, call, output="ok", error=False, **fields):
        result = {"status": "success", "value": {"content": text_parts(output), "isError": error, **fields}}
        self.message("user", [{"type": "toolResponse", "id": call, "toolResult": result}])

    def exit(self, call, output, code):
        self.answer(call, output, bool(code), structuredContent={"exit_code": code})
