import pytest

from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, observe


class Agent(ClaudeLog):
    """Logs its edits as Claude Code does, and makes them on disk too."""

    def __init__(self, home, project):
        super().__init__(home, project)
        self.project = project

    def create(self, name, content):
        lay_files(self.project, {name: content})
        self.write(name, content)

    def replace(self, name, old, new):
        text = (self.project / name).read_text()
        assert old in text
        lay_files(self.project, {name: text.replace(old, new, 1)})
        self.edit(name, old, new)

    def overwrite(self, name, content):
        lay_files(self.project, {name: content})
        self.run(f"cat > {name} <<'END'\n{content}END")

    def remove(self, name):
        (self.project / name).unlink()
        self.run(f"rm {name}")

    def passes(self, command="pytest -q"):
        self.run(command, "4 passed in 0.1s")

    def fails(self, command="pytest -q"):
        self.run(command, "1 failed, 3 passed in 0.1s", 1)

    def events(self):
        return observe(self.project)

    def findings(self):
        """For each prompt with findings: their kinds, with the prompt of the turn that resolved each."""
        events = self.events()
        prompts = {event.event_id: event.request_text for event in events}
        told = {
            event.request_text: [
                f"{found.kind} < {prompts[found.resolved_by]}" if found.resolved_by else found.kind
                for found in event.findings
            ]
            for event in events
        }
        return {prompt: kinds for prompt, kinds in told.items() if kinds}


@pytest.fixture
def agent(home, project):
    return Agent(home, project)
