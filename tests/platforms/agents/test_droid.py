import json

import pytest

from platforms.agents.droid import AGENT, Droid
from platforms.turns.tailer import Cursor, read_on
from tests.support.droid_log import DroidLog
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return DroidLog(home, project)


def test_tokens_go_to_a_turn_only_if_the_total_was_seen_on_both_sides_of_it(log):
    cursor, shares = Cursor(), []
    for turn_count, total in ((1, 10), (1, 25), (2, 70), (1, 72)):
        for _ in range(turn_count):
            with log.turn("Go"):
                log.total(outputTokens=total)
        reading = read_on(AGENT, str(log.path), cursor, 0)
        cursor = reading.cursor
        shares.append([used.output for turn in reading.turns for used in turn.responses.values()])
    assert shares == [[10], [15], [], [2]]


def test_a_diff_is_split_where_its_line_numbers_jump():
    rows = [("unchanged", {"old": 3, "new": 3}), ("added", {"new": 4}), ("removed", {"old": 20})]
    lines = [{"type": kind, "content": "x", "lineNumber": numbers} for kind, numbers in rows]
    answer = {"type": "tool_result", "tool_use_id": "c", "content": json.dumps({"success": True, "diffLines": lines})}
    [result] = Droid().read({"type": "message", "message": {"role": "user", "content": [answer]}})
    found = [(hunk.lines, hunk.old_start, hunk.new_start) for hunk in result.hunks]
    assert found == [([" x", "+x"], 3, 3), (["-x"], 20, 21)]


def test_a_cancelled_turn_with_a_failure_reported_as_success_changes_nothing(log, project):
    log.prompt("Go")
    log.answer(log.ask_edit("a.py"), '{"success": false}')
    log.reply("", reason="cancelled")
    assert [(event.outcome, event.files) for event in observe(project)] == [("interrupted", [])]


def test_a_sub_agents_work_belongs_to_the_calling_turn(home, log, project):
    with log.turn("Go"), DroidLog(home, project, callingSessionId=log.session).turn("Write it") as helper:
        helper.write("a.py")
    assert outline(observe(project)) == [("Go", ["a.py"])]
