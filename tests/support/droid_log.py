"""A made-up session of Droid, with the verbs of `AgentLog`."""

import json

from tests.support.agent_logs import AgentLog, new_id, text_parts
from tests.support.logs import append, next_time


class DroidLog(AgentLog):
    WRITE, EDIT, SHELL = ("Create", "file_path", "content"), ("Edit", "file_path", "old_str", "new_str"), "Execute"

    def __init__(self, home, cwd, **start):
        self.session = new_id()
        self.path = home / f".factory/sessions/-folder/{self.session}.jsonl"
        append(self.path, {"type": "session_start", "id": self.session, "cwd": str(cwd), **start})

    def message(self, role, content, **fields):
        message, key = {"role": role, "content": content, **fields}, new_id()
        append(self.path, {"type": "message", "id": key, "timestamp": next_time(), "message": message})
        return key

    def prompt(self, text):
        self.message("user", text_parts("Today is a Friday."), visibility="llm_only")
        self._turn = self.message("user", text_parts(text))

    def reply(self, text="Done.", reason="completed"):
        self.message("assistant", text_parts(text), modelId="small-model")
        append(self.path, {"type": "agent_turn_outcome", "turnId": self._turn, "reason": reason})

    def ask(self, tool, **given):
        self.message("assistant", [{"type": "tool_use", "id": (call := new_id()), "name": tool, "input": given}])
        return call

    def answer(self, call, output="ok", error=False):
        self.message("user", [{"type": "tool_result", "tool_use_id": call, "is_error": error, "content": output}])

    def exit(self, call, output, code):
        self.answer(call, f"{output}\n\n[Process exited with code {code}]", bool(code))

    def total(self, **tokens):
        self.path.with_suffix(".settings.json").write_text(json.dumps({"tokenUsage": tokens}))
