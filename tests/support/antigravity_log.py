"""A made-up transcript of Antigravity's CLI."""

from tests.support.agent_logs import AgentLog, new_id
from tests.support.logs import append, next_time


class AntigravityLog(AgentLog):
    WRITE = ("write_to_file", "TargetFile", "CodeContent")
    EDIT = ("replace_file_content", "TargetFile", "TargetContent", "ReplacementContent")

    def __init__(self, home, cwd):
        self.session, app = new_id(), home / ".gemini/antigravity-cli"
        self.path = app / "brain" / self.session / ".system_generated/logs/transcript_full.jsonl"
        append(app / "history.jsonl", {"workspace": str(cwd), "conversationId": self.session})
        self.step("CONVERSATION_HISTORY", source="SYSTEM")

    def step(self, kind, content="", **fields):
        common = {"step_index": 1, "source": "MODEL", "status": "DONE", "created_at": next_time()}
        append(self.path, {"type": kind, "content": content, **common, **fields})

    def prompt(self, text):
        self.step("USER_INPUT", f"<USER_REQUEST>\n{text}\n</USER_REQUEST>", source="USER_EXPLICIT")

    def reply(self, text="Done."):
        self.step("PLANNER_RESPONSE", text)

    def ask(self, tool, **given):
        self.step("PLANNER_RESPONSE", tool_calls=[{"name": tool, "args": given}])
        return tool

    def answer(self, call, output="ok", error=False):
        said = "Created file a" if call == "write_to_file" else "The following changes were made by the tool."
        self.step("ERROR_MESSAGE" if error else "GENERIC", f"Created At: now\n{output if error else said}")

    def run(self, command, output="", exit_code=0):
        self.ask("run_command", CommandLine=command)
        self.step("GENERIC", f"Created At: now\n\nThe command exited with code {exit_code}.\nOutput:\n{output}")
