from contextlib import closing

from knowledge.store import Store, commits
from tests.support.logs import ClaudeLog
from tests.support.product import observe


def test_a_commit_tied_by_its_lines_before_its_log_was_read_is_listed_once(home, project):
    with ClaudeLog(home, project).turn("Limit loans") as log:
        log.write("limits.py")
    [event], sha = observe(project), "1a2b3c4" + "0" * 33
    with closing(Store()) as store, store.write() as db:
        [row] = db.execute("SELECT id FROM events").fetchone()
        commits.tie(db, str(project), commits.Ties(sha, "Limits", 1, "", {event.event_id: "lines"}))
        commits.put_logged(db, row, [(sha[:7], "Limits")])
        assert commits.commits_of(db, [row]) == {row: [commits.TurnCommit(sha, "Limits", "log")]}
