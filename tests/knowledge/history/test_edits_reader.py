from contextlib import closing

from knowledge.history.change import logged_edits
from knowledge.store import Store
from platforms.turns.attribution import Projects
from tests.support.logs import ClaudeLog
from tests.support.product import observe


def test_the_edits_of_a_huge_file_are_left_unread(home, project, monkeypatch):
    monkeypatch.setattr(logged_edits, "_MOST_REPLAYED_LINES", 2)
    with ClaudeLog(home, project).turn("Generate") as log:
        log.write("small.py", "a = 1\nb = 2\n")
        log.write("huge.py", "a = 1\nb = 2\nc = 3\n")
    [event], name = observe(project), str(project)
    with closing(Store()) as store, store.read() as db:
        edits_of = logged_edits.edits_reader(db, Projects({name: name}), name, event.event_id)
        assert (len(edits_of("small.py")), edits_of("huge.py")) == (1, [])
