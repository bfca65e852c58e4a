"""A made-up session of Cline, with the verbs of `AgentLog`."""

import json

from tests.support.agent_logs import AgentLog, new_id, next_ms, text_parts


class ClineLog(AgentLog):
    WRITE, EDIT = ("editor", "path", "new_text"), ("editor", "path", "old_text", "new_text")

    def __init__(self, home, cwd, lead=None, **metadata):
        self.session, self.messages, self._tools = new_id(), [], {}
        folder = home / ".cline/data/sessions" / (lead or self.session)
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.session}.messages.json"
        if not lead:
            (folder / f"{self.session}.json").write_text(json.dumps({"cwd": str(cwd), "metadata": metadata}))

    def message(self, role, content, **fields):
        self.messages.append({"id": new_id(), "role": role, "content": content, "ts": next_ms(), **fields})
        self.path.write_text(json.dumps({"version": 1, "messages": self.messages}))

    def prompt(self, text):
        self.message("user", text_parts(f'<user_input mode="act">{text}</user_input>'))

    def reply(self, text="Done.", **fields):
        self.message("assistant", text_parts(text), **fields)

    def ask(self, tool, **given):
        self._tools[call := new_id()] = tool
        self.message("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
        return call

    def content(self, call, content):
        answer = {"type": "tool_result", "tool_use_id": call, "name": self._tools[call], "content": content}
        self.message("user", [answer])

    def answer(self, call, output="ok", error=False):
        self.content(call, json.dumps({"error" if error else "result": output, "success": not error}))

    def run(self, command, output="", exit_code=0):
        self.content(self.ask("run_commands", commands=[command]), [self.verdict(output, exit_code)])

    @staticmethod
    def verdict(output="", code=0):
        return {"result": output, "success": not code} | ({"error": f"Command exited with code {code}"} if code else {})
