from contextlib import closing

import pytest

from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from tests.support.logs import ClaudeLog


class Desk:
    """A project, an agent that works on it, and its notebook, with no threads."""

    def __init__(self, home, project, store):
        self.log, self.observer = ClaudeLog(home, project), Observer(store)
        self.project = self.observer.track(str(project))
        self.memory = self.observer.notes_job.memory(self.project)
        self.folder = self.memory.notebook.folder

    def turn(self, prompt, reply="Done.", edits=()):
        with self.log.turn(prompt, reply):
            for path in edits:
                self.log.edit(path)

    def read_logs(self):
        self.observer.projects_changed()
        self.observer.catch_up()

    def summarise(self):
        self.read_logs()
        self.memory.folder()

    def run_job(self):
        self.read_logs()
        self.observer.scheduler.drain("map", "review")
        return self.observer.notes_job.step()

    def text(self, note):
        return self.memory.notebook.read(note)

    def files(self):
        return {note: (self.folder / note).read_bytes() for note in self.memory.notebook.stamps()}

    def archive(self):
        return "".join(self.text(note) for note in sorted(self.files()) if note.startswith("archive/"))

    def found(self, query):
        return [(result.path, result.via) for result in self.memory.search(query).results]


@pytest.fixture
def desk(home, project, monkeypatch):
    monkeypatch.setattr("knowledge.pipeline.jobs.notes._LONGEST_WAIT", -1)  # no other job is running
    with closing(Store()) as store:
        yield Desk(home, project, store)
