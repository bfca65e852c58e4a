"""Made-up databases of Cursor's editor and of its command line."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing

from tests.support.agent_logs import AgentLog, new_id, text_parts
from tests.support.logs import next_time


class _Database(AgentLog):
    SCHEMA = ""

    def create(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;" + self.SCHEMA)

    def execute(self, statement, *values):
        with closing(sqlite3.connect(self.path, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute(statement, values)


class CursorLog(_Database):
    SCHEMA = """
        CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
        CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
        CREATE TABLE IF NOT EXISTS composerHeaders (composerId TEXT PRIMARY KEY, isSubagent, value TEXT);
        INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'SIGN-IN-TOKEN');
    """
    WRITE, EDIT = ("edit_file_v2", "path", "after"), ("edit_file_v2", "path", "before", "after")
    SHELL = "run_terminal_command_v2"

    def __init__(self, home, cwd, **fields):
        self.path, self.session = home / ".config/Cursor/User/globalStorage/state.vscdb", new_id()
        self.chat, self._asked = {"fullConversationHeadersOnly": [], **fields}, {}
        self.header = {"composerId": self.session, "workspaceIdentifier": {"uri": {"fsPath": str(cwd)}}}
        self.create()
        self.execute("INSERT INTO composerHeaders VALUES (?, 0, ?)", self.session, json.dumps(self.header))

    def put(self, key, value):
        self.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", key, value.encode(errors="replace"))
        return key

    def save_chat(self, **fields):
        self.chat |= fields
        self.put(f"composerData:{self.session}", json.dumps(self.chat))

    def save(self, bubble):
        self.put(f"bubbleId:{self.session}:{bubble['bubbleId']}", json.dumps(bubble))

    def bubble(self, kind, **fields):
        bubble = {"type": kind, "bubbleId": new_id(), "createdAt": next_time(), **fields}
        self.chat["fullConversationHeadersOnly"].append({"bubbleId": bubble["bubbleId"], "type": kind})
        self.save_chat(status="generating")
        self.save(bubble)
        return bubble

    def prompt(self, text):
        self.bubble(1, text=text)

    def reply(self, text="Done."):
        self.save(self.bubble(2, text=text[:2]) | {"text": text})
        self.save_chat(status="completed")

    def ask(self, tool, before="", after=None, **given):
        bubble = self.bubble(2, toolFormerData={"name": tool, "status": "loading", "params": json.dumps(given)})
        self._asked[bubble["bubbleId"]] = bubble, before, after
        return bubble["bubbleId"]

    def answer(self, call, output="ok", error=False, **result):
        bubble, before, after = self._asked[call]
        if after is not None and not error:
            for name, text in (("beforeContentId", before), ("afterContentId", after)):
                result[name] = self.put(f"composer.content.{new_id()}", text)
        bubble["toolFormerData"] |= {"status": "error" if error else "completed"}
        bubble["toolFormerData"]["result"] = json.dumps({"output": output, **result})
        self.save(bubble)

    def exit(self, call, output, code):
        self.answer(call, output, notInterrupted=True, **({"exitCode": code} if code else {}))


class CursorCliLog(_Database):
    SCHEMA = "CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value);"
    WRITE, EDIT = ("Write", "path", "contents"), ("StrReplace", "path", "old_string", "new_string")
    SHELL = "Shell"

    def __init__(self, home, cwd):
        self.session, self.order, self._asked = new_id(), [], {}
        self.path = home / ".cursor/chats" / hashlib.md5(os.fsencode(cwd)).hexdigest() / self.session / "store.db"
        self.create()
        self.message("user", f"<user_info>\nWorkspace Path: {cwd}\n</user_info>")

    def blob(self, data):
        self.execute("REPLACE INTO blobs VALUES (?, ?)", (name := hashlib.sha256(data)).hexdigest(), data)
        return name.digest()

    def message(self, role, content, **options):
        message = {"role": role, "content": content, "providerOptions": {"cursor": options}}
        self.order.append(self.blob(json.dumps(message).encode()))
        root = self.blob(b"".join(b"\n " + name for name in self.order) + b"\x10\x96\x01\x42\x02ab")
        meta = {"name": "Shelf work", "latestRootBlobId": root.hex()}
        self.execute("REPLACE INTO meta VALUES ('0', ?)", json.dumps(meta).encode().hex())

    def prompt(self, text, at=None):
        told = f"<timestamp>{at}</timestamp>\n" if at else ""
        self.message("user", text_parts(f"{told}<user_query>\n{text}\n</user_query>"), requestId=new_id())

    def reply(self, text="Done."):
        self.message("assistant", text_parts(text))

    def ask(self, tool, **given):
        self._asked[call := f"call-{new_id()}\nfc_0"] = tool
        self.message("assistant", [{"type": "tool-call", "toolCallId": call, "toolName": tool, "args": given}])
        return call

    def answer(self, call, output="ok", error=False, **outcome):
        part = {"type": "tool-result", "toolCallId": call, "toolName": self._asked[call], "result": output}
        outcome = outcome or {"error" if error else "success": {}}
        self.message("tool", [part], highLevelToolCallResult={"output": outcome, "isError": error})

    def exit(self, call, output, code):
        details = {"interleavedOutput": output}
        outcome = {"failure": details | {"exitCode": code}} if code else {"success": details}
        self.answer(call, f"Exit code: {code}", **outcome)
