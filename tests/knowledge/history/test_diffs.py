import json

import pytest

from tests.support.logs import ClaudeLog


@pytest.mark.parametrize("wrong", [{"lines": [7]}, {"lines": [None, "+b"]}, {"originalFile": 7}])
def test_a_record_with_a_wrong_type_is_no_server_error(wrong, home, project, start):
    log = ClaudeLog(home, project)
    hunk = {"oldStart": 1, "newStart": 1, "lines": ["-a", "+b"]}
    details = {"filePath": f"{project}/a.py", "originalFile": "a\n", "structuredPatch": [hunk]}
    with log.turn("Edit"):
        log.answer(log.ask("Edit", file_path=f"{project}/a.py", old_string="a", new_string="b"), details=details)
    product = start(project)
    [event] = product.events()
    product.observer.stop(10)
    (hunk if "lines" in wrong else details).update(wrong)
    log.path.write_text("".join(json.dumps(record) + "\n" for record in log.records))
    [diff] = product.get("/api/diff", event_id=event["event_id"])["files"]
    assert diff["gap"] in ("log_unreadable", "log_rewritten") or diff["hunks"][0]["lines"] == ["-a", "+b"]
