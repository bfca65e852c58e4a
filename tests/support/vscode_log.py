"""A made-up chat of VS Code, as a log of operations."""

import json
from pathlib import Path

from tests.support.agent_logs import AgentLog, new_id, next_ms
from tests.support.logs import append


class VsCodeLog(AgentLog):
    WRITE = ("create_file", "filePath", "content")
    EDIT = ("replace_string_in_file", "filePath", "oldString", "newString")
    SHELL = "run_in_terminal"

    def __init__(self, home, cwd):
        self.cwd, self.session, self.request = cwd, new_id(), -1
        workspace = home / ".config/Code/User/workspaceStorage" / new_id()
        self.path = workspace / "chatSessions" / f"{self.session}.jsonl"
        append(workspace / "workspace.json", {"folder": f"file://{cwd}"})
        append(self.path, {"kind": 0, "v": {"sessionId": self.session, "requests": []}})

    def set(self, *way, value):
        append(self.path, {"kind": 1, "k": ["requests", self.request, *way], "v": value})

    def push(self, *parts):
        append(self.path, {"kind": 2, "k": ["requests", self.request, "response"], "v": parts, "i": len(self.parts)})
        self.parts += parts

    def prompt(self, text, **fields):
        self.request, self.parts, self.calls, self.results = self.request + 1, [], [], {}
        request = {"requestId": new_id(), "timestamp": next_ms(), "message": {"text": text}, "modelState": {"value": 0}}
        append(self.path, {"kind": 2, "k": ["requests"], "v": [request | fields], "i": self.request})

    def reply(self, text="Done.", state=1):
        self.push({"value": text})
        metadata = {"toolCallRounds": [{"toolCalls": self.calls}], "toolCallResults": self.results}
        self.set("result", value={"metadata": metadata})
        self.set("modelState", value={"value": state, "completedAt": next_ms()})

    def ask(self, tool, **given):
        self.calls.append({"id": new_id(), "name": tool, "arguments": json.dumps(given)})
        self.push({"kind": "toolInvocationSerialized", "toolId": tool, "toolCallId": new_id(), "isComplete": True})
        return self.calls[-1]

    def answer(self, call, output="ok", error=False):
        self.results[call["id"]] = {"content": [{"value": "String replacement failed." if error else output}]}
        if not error:
            name = json.loads(call["arguments"])["filePath"]
            uri = {"scheme": "file", "path": "/" + Path(self.cwd, name).as_posix().lstrip("/")}
            group = {"kind": "textEditGroup", "uri": uri, "edits": [[{"text": "x"}], []], "done": True}
            self.push({"value": "\n```\n"}, group, {"value": "\n```\n"})

    def exit(self, call, output, code):
        self.results[call["id"]] = {"content": [{"value": output}]}
        self.push(
            self.parts.pop() | {"toolSpecificData": {"kind": "terminal", "terminalCommandState": {"exitCode": code}}}
        )
