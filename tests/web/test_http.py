import http.client
import json
import os
import socket
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import pytest

from snapshot.errors import UserError
from tests.support.logs import ClaudeLog
from web.api import guard, peers, routes

JSON = {"Content-Type": "application/json"}


def test_the_guard_refuses_with_a_code(project, start):
    product = start(project)

    def answer(method, route, body=None, **headers):
        status, reply = product.request(method, route, body, {k.replace("_", "-"): v for k, v in headers.items()})
        return status, json.loads(reply)["error"]["code"]

    assert answer("GET", "/api/status", Host="localhost.example.com") == (403, "host_not_allowed")
    assert answer("GET", "/api/status", Sec_Fetch_Site="same-site") == (403, "cross_site")
    assert answer("POST", "/api/settings", "{}", Origin="http://localhost:1", **JSON) == (403, "cross_site")
    assert answer("POST", "/api/settings", "{}", Content_Type="text/plain") == (415, "not_json")
    assert answer("POST", "/api/settings", "", Content_Length="2000000", **JSON) == (413, "body_too_large")
    assert answer("POST", "/api/settings", "[]", **JSON) == (400, "bad_json")
    assert answer("POST", "/api/status", "{}", **JSON) == (405, "wrong_method")
    assert answer("GET", "/api/nothing") == (404, "not_found")
    assert answer("GET", "/api/events?project=/etc") == (404, "unknown_project")
    assert answer("GET", "/api/events?limit=many") == (400, "bad_parameter")
    assert answer("GET", "/static/../index.html")[0] in (400, 403)


def test_a_refused_requests_body_is_thrown_away(project, start):
    product = start(project)
    assert product.request("POST", "/api/settings", bytes(20_000_000), JSON)[0] == 413
    body = b"GET /api/status HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    with socket.create_connection(("127.0.0.1", product.port), timeout=30) as link, link.makefile("rb") as answers:
        link.sendall(b"GET / HTTP/1.1\r\nHost: other\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        assert answers.read().count(b"HTTP/1.1 ") == 1


def test_the_guard_lets_scripts_links_forwarded_ports_and_allowed_names_in(project, start):
    product = start(project)
    assert product.post("/api/settings", allowed_hosts=["DevBox"])[0] == 200
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in ({}, link, {"Host": "localhost:9"}, {"Host": "[::1]"}, {"Host": "devbox:80"}):
        assert product.request("GET", "/", None, headers)[0] == 200


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who owns a socket")
def test_another_users_connection_is_refused(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        ends = client.getsockname(), server.getsockname()[1]
        assert peers.socket_owner(*ends) == peers.listed_owner(*ends, Path("/proc/net")) == os.getuid()
        guard.check_user(*ends)
        client.close()
        assert peers.socket_owner(*ends) in (peers.NOBODY, None)
    for owner in (os.getuid() + 1, peers.NOBODY):
        monkeypatch.setattr(guard, "socket_owner", lambda *_, owner=owner: owner)
        with pytest.raises(UserError, match="another user"):
            guard.check_user(*ends)


def test_every_route_has_its_handler():
    assert all(callable(routes.handler_for(method, path)) for method, path in routes.ROUTES)


def test_events_page_from_the_newest(home, project, start):
    log = ClaudeLog(home, project)
    for prompt in "abc":
        with log.turn(prompt):
            pass
    product = start(project)
    first = product.get("/api/events", limit=2)
    second = product.get("/api/events", limit=2, before=first["next"])
    assert [[event["request_text"] for event in page["events"]] for page in (first, second)] == [["c", "b"], ["a"]]
    assert second["next"] is None


def test_a_session_is_titled_by_its_first_prompt_and_can_be_hidden_and_restored(home, project, start):
    log = ClaudeLog(home, project)
    for prompt in ("First", "Second"):
        with log.turn(prompt):
            pass
    product = start(project)
    for hidden, visible in ((True, 0), (False, 2)):
        product.post("/api/sessions/hide", session_id=log.session, hidden=hidden)
        [session] = product.get("/api/sessions")["sessions"]
        assert (session["title"], session["turns"], session["hidden"]) == ("First", 2, hidden)
        assert len(product.events(visible=1)) == visible


def test_sessions_come_in_pages_by_their_last_turn(home, project, start):
    logs = {name: ClaudeLog(home, project) for name in "abc"}
    for name in "abca":
        with logs[name].turn(name):
            pass
    product = start(project)
    first = product.get("/api/sessions", limit=2)
    second = product.get("/api/sessions", limit=2, before=first["next"])
    shown = [[(one["title"], one["turns"]) for one in page["sessions"]] for page in (first, second)]
    assert shown == [[("a", 2), ("c", 1)], [("b", 1)]]
    assert (second["next"], second["agents"]) == (None, [second["sessions"][0]["agent_id"]])
    without_usage = [one | {"usage": None} for one in first["sessions"] + second["sessions"]]
    assert product.get("/api/sessions")["sessions"] == without_usage


def test_the_stream_opens_with_resync_and_carries_whole_turns(home, project, start):
    product = start(project)
    with closing(http.client.HTTPConnection("127.0.0.1", product.port, timeout=30)) as link:
        link.request("GET", "/api/events/stream?" + urlencode({"project": product.project}))
        reply = link.getresponse()
        assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
        assert [reply.readline(), reply.readline()] == [b"retry: 1000\n", b"event: resync\n"]
        with ClaudeLog(home, project).turn("Live") as log:
            log.write("a.py")
        turns = (json.loads(reply.readline()[5:]) for line in reply if line == b"event: turn\n")
        finished = next(turn for turn in turns if turn["is_completed"])
        reply.close()
    assert [file["path"] for file in finished["files"]] == ["a.py"]
