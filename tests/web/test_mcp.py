import io
import json
from contextlib import closing

import pytest

from knowledge.store import Store
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, run_command
from web.mcp.context_tools import CONTEXT_TOOLS
from web.mcp.server import McpServer

META = "io.modelcontextprotocol/"


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def exchange(*messages, call=lambda name, arguments, client: f"{name} for {client}"):
    output = io.BytesIO()
    lines = [message if isinstance(message, bytes) else json.dumps(message).encode() for message in messages]
    McpServer(CONTEXT_TOOLS, call).serve(lines, output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.mark.parametrize(("asked", "agreed"), [("2024-11-05", "2024-11-05"), ("2099-01-01", "2025-11-25")])
def test_the_handshake_agrees_on_a_revision_and_names_the_client(asked, agreed):
    hello, called = exchange(
        request("initialize", protocolVersion=asked, clientInfo={"name": "codex"}),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        request("tools/call", name="map"),
    )
    assert hello["result"]["protocolVersion"] == agreed
    assert called["result"] == {"content": [{"type": "text", "text": "map for codex"}], "isError": False}


def test_a_stateless_client_needs_no_handshake():
    meta = {f"{META}protocolVersion": "2026-07-28", f"{META}clientInfo": {"name": "pi"}}
    meta[f"{META}clientCapabilities"] = {}
    found, called = exchange(request("server/discover", _meta=meta), request("tools/call", name="map", _meta=meta))
    assert "2026-07-28" in found["result"]["supportedVersions"]
    assert (called["result"]["resultType"], called["result"]["content"][0]["text"]) == ("complete", "map for pi")


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (b"{\xff", -32700),
        ([], -32600),
        ({"id": 1, "method": "ping"}, -32600),
        (request("resources/list"), -32601),
        (request("tools/call", name="write"), -32602),
        (request("tools/call", name="map", arguments=[]), -32602),
        (request("tools/list", _meta={f"{META}protocolVersion": "2099-01-01"}), -32022),
        (request("tools/list", _meta={f"{META}protocolVersion": "2026-07-28"}), -32602),
        ({"jsonrpc": "2.0", "id": None, "method": "ping"}, -32600),
    ],
)
def test_a_bad_message_is_refused_and_the_next_is_served(message, code):
    refusal, batch = exchange(message, [request("ping")])
    assert refusal["error"]["code"] == code
    assert refusal.get("id", "left out") in (1, "left out")
    assert batch == [{"jsonrpc": "2.0", "id": 1, "result": {}}]


def test_a_fault_in_a_tool_is_logged_and_reported(caplog):
    (reply,) = exchange(request("tools/call", name="map"), call=lambda *_: 1 / 0)
    assert reply["result"]["isError"]
    assert "ZeroDivisionError" in caplog.text


def test_a_server_started_in_the_home_folder_asks_for_a_project(home):
    done = run_command("mcp", cwd=home)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Name the project with --project" in done.stderr


def test_every_tool_answers_over_standard_input(home, project):
    fines = "def fine(days):\n    return days * DAILY_RATE\n"
    log = ClaudeLog(home, project)
    with log.turn("Say hello"):
        pass
    with log.turn("Charge fines for late books", "Added fines."):
        log.write("library/fines.py", fines)
    lay_files(project, {"library/fines.py": fines})
    assert run_command("memory", "pin", "Fines are whole cents", cwd=project).returncode == 0
    with closing(Store()) as store:
        store.settings.update({"context.persist_metrics": True})
    calls = {
        "read": ({"path": str(project / "library/fines.py"), "offset": 2.0}, "\n    return days * DAILY_RATE"),
        "grep": ({"pattern": "DAILY_.ATE"}, "library/fines.py:2:"),
        "refs": ({"name": "fine"}, "library/fines.py:1:[definition]"),
        "map": ({}, " fines.py: fine"),
        "json": ({"text": '{ "书": 1 }'}, '{"书":1}'),
        "text": ({"text": "tick\r\n" * 9}, "tick [×9"),
        "tokens": ({"text": "abcd"}, "raw 1"),
        "stats": ({}, "\ncodex "),
        "architecture": ({}, "library/"),
        "recent_turns": (
            {"limit": 1},
            "fines.py\n  checks: no tests, build, lint or type check ran\n",
        ),
        "why": ({"path": "fines.py", "line": 2}, "asked: Charge fines for late books"),
        "symbol": ({"name": "lend"}, "function lend at library/loans.py:5-6"),
        "brief": ({}, "Charge fines for late books"),
        "memory_search": ({"query": "cents"}, "Fines are whole cents"),
        "remarks": ({}, "has no open remarks or findings"),
    }
    messages = [
        request("initialize", clientInfo={"name": "codex"}),
        request("tools/list"),
        request("tools/call", name="why", arguments={"file": "a"}),
        *(request("tools/call", name=name, arguments=arguments) for name, (arguments, _) in calls.items()),
    ]
    done = run_command(
        "mcp", cwd=project / "library", stdin="".join(json.dumps(message) + "\n" for message in messages)
    )
    assert (done.returncode, done.stderr) == (0, "")
    _, listed, refused, *results = [json.loads(line)["result"] for line in done.stdout.splitlines()]
    assert [tool["name"] for tool in listed["tools"] if tool["annotations"]["readOnlyHint"]] == list(calls)
    assert refused["isError"]
    assert refused["content"][0]["text"] == "There is no parameter 'file'; there are path, line."
    for (_, expected), result in zip(calls.values(), results, strict=True):
        assert not result["isError"]
        assert expected in result["content"][0]["text"]


def answers(project, tool, *arguments):
    stdin = "".join(json.dumps(request("tools/call", name=tool, arguments=one)) + "\n" for one in arguments)
    lines = run_command("mcp", cwd=project, stdin=stdin).stdout.splitlines()
    return [json.loads(line)["result"]["content"][0]["text"] for line in lines]


def test_a_package_or_a_folder_chooses_among_namesakes(project):
    lay_files(project, {f"{name}/setup.go": f"package {name}\n\nfunc Init() {{}}\n" for name in ("auth", "mail")})
    plain, *chosen = answers(
        project, "symbol", {"name": "Init"}, {"name": "mail.Init()"}, {"name": "Init", "path": "mail"}
    )
    assert plain.splitlines()[:2] == [
        "function Init at auth/setup.go:3-3",
        "namesakes (pass path to choose one): Init at mail/setup.go:3",
    ]
    assert [text.splitlines()[0] for text in chosen] == ["function Init at mail/setup.go:3-3"] * 2


def test_a_component_is_found_by_a_path_and_a_wrong_name_lists_the_right_ones(project):
    found, refused = answers(project, "architecture", {"component": "./library/loans.py"}, {"component": "mail"})
    assert "\n  library/loans.py" in found
    assert refused.startswith("The map has no component mail; it has ")
    assert found.split()[0] in refused
