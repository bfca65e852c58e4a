"""Faults that cut across the packages. Those of one module are tested beside it."""

import random
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from urllib.parse import urlencode

import pytest

from knowledge.store import Store
from tests.support.logs import ClaudeLog
from tests.support.process import Launched
from tests.support.product import observe, outline, run_command, wait_for


def add_turns(log, names):
    for name in names:
        with log.turn(name, "All tests pass."):
            log.write(f"library/{name}.py")
            log.run("pytest", "1 failed in 0.1s", exit_code=1)


def test_kills_at_random_moments_lose_and_double_nothing(home, project):
    chance, names = random.Random(1), []
    logs = [ClaudeLog(home, project) for _ in range(4)]
    for life in range(6):
        with Launched("--project", project):
            for number in range(chance.randrange(10, 40)):
                names.append(f"turn_{life}_{number}")
                add_turns(chance.choice(logs), names[-1:])
                time.sleep(chance.random() / 100)
    events = observe(project)
    assert outline(events) == [(name, [f"library/{name}.py"]) for name in names]
    assert {tuple(finding.kind for finding in event.findings) for event in events} == {("claim_contradicted",)}
    assert {len(event.commands) for event in events} == {1}
    with closing(Store()) as store, store.read() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_a_client_that_stops_reading_holds_up_nothing(home, project, start):
    product, log = start(project), ClaudeLog(home, project)
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", product.port))
        route = "/api/events/stream?" + urlencode({"project": product.project})
        stalled.sendall(f"GET {route} HTTP/1.1\r\nHost: localhost:{product.port}\r\n\r\n".encode())
        assert stalled.recv(12) == b"HTTP/1.1 200"
        for number in range(20_000):  # far more than the sockets' buffers hold
            product.observer.hub.publish(None, "status", f"{number:01000}")
        add_turns(log, ["later"])
        assert wait_for(product.events)[0]["request_text"] == "later"


@pytest.mark.parametrize("command", ["report", "brief"])
def test_damage_inside_the_database_is_named_then_set_aside_and_the_logs_are_read_again(home, project, command):
    add_turns(ClaudeLog(home, project), ["first", "second"])
    observe(project)
    database = home / ".TopoCode/topocode.db"
    with closing(sqlite3.connect(database)) as db, database.open("r+b") as file:
        (size,), (page,) = (
            db.execute("PRAGMA page_size").fetchone(),
            db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'events'").fetchone(),
        )
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    failed = run_command(command, "--project", project)
    assert (failed.returncode, "is damaged" in failed.stderr) == (2, True)
    assert "second" in run_command(command, "--project", project).stdout
    assert len(list(database.parent.glob("damaged-*-topocode.db"))) == 1


def test_history_stays_readable_while_the_project_is_gone(home, project, start):
    add_turns(ClaudeLog(home, project), ["first"])
    product = start(project)
    shutil.rmtree(project)
    assert product.settle().get("/api/status")["problems"] == [f"The project folder {project} is missing."]
    assert [problem["code"] for problem in product.get("/api/status")["coded_problems"]] == ["folder"]
    assert [event["request_text"] for event in product.events()] == ["first"]
    for route in ("/api/map", "/api/file_tree", "/api/catch_up", "/api/brief"):
        assert product.try_get(route)[0] in (200, 404)
