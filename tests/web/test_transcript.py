"""A turn's transcript, and the command that resumes its session."""

import pytest

from platforms.agents.registry import agent_named
from platforms.resume import resume_command
from tests.support.logs import ClaudeLog, CodexLog

TOKEN = "ghp_" + "Hq7Wn2Lx9Vb4Kd8Rt3Ym6Zc1Fg5Js0Pa7Ue4"


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def transcript(product, **query):
    return product.get("/api/transcript", event_id=product.events()[-1]["event_id"], **query)


def test_it_gives_whole_messages_commands_and_output_and_stores_none(home, log, project, start):
    prompt, reply = "Fix this:\n```\nPROMPT_CODE = 1\n```", "Now:\n```\nREPLY_CODE = 2\n```"
    with log.turn(prompt, reply):
        log.run('psql -c "DROP TABLE old_loans CASCADE"', f"\x1b[31mDROPPED_IT\x1b[0m {TOKEN}")
        log.edit("library/loans.py")
        log.edit("library/loans.py", "b", "c")
    steps = transcript(start(project))["steps"]
    assert [(step["kind"], step["text"], step["output"]) for step in steps] == [
        ("prompt", prompt, ""),
        ("command", 'psql -c "DROP TABLE old_loans CASCADE"', "DROPPED_IT [redacted]"),
        ("write", "Edit", ""),
        ("write", "Edit", ""),
        ("reply", reply, ""),
    ]
    assert steps[3]["files"] == [{"path": "library/loans.py", "edit": 2}]
    assert (steps[0]["holds_code"], steps[-1]["holds_code"]) == (True, False)
    stored = b"".join(path.read_bytes() for path in (home / ".TopoCode").rglob("*") if path.is_file())
    assert [
        word for word in (b"PROMPT_CODE", b"REPLY_CODE", b"DROPPED_IT", b"old_loans CASCADE") if word in stored
    ] == []


def test_long_output_is_folded_around_its_failures_and_can_be_had_whole(log, project, start):
    passing = [f"tests/test_shelf.py::test_{number} PASSED" for number in range(400)]
    failure, summary = "E   assert 1 == 2", "FAILED tests/test_loans.py::test_lend\n1 failed, 400 passed in 0.3s"
    output = "\n".join([*passing[:200], failure, *passing[200:], summary])
    with log.turn("Run them"):
        log.run("pytest -v", output, exit_code=1)
    product = start(project)
    step = transcript(product)["steps"][1]
    assert (failure in step["output"], len(step["output"]) < 2000, step["has_more"]) == (True, True, True)
    assert [(check["outcome"], len(check["failed_names"])) for check in step["checks"]] == [("failed", 1)]
    assert transcript(product, step=1)["steps"][0]["output"].endswith(output)
    assert product.try_get("/api/transcript", event_id=product.events()[0]["event_id"], step=3)[0] == 400


def test_what_a_sensitive_file_holds_is_withheld(log, project, start):
    hidden = [
        ("cat .env", "COLOUR=teal"),
        ("head -3 config/.env* | sort", "COLOUR=teal"),
        ("cat server.key", "teal"),
        ("python3 -c \"print(open('.env').read())\"", "COLOUR=teal"),
        ("env | sort", "COLOUR=teal"),
        ("grep -rn COLOUR .", "./.env:3:COLOUR=teal"),
        ("git diff", "--- a/.env\n+++ b/.env\n+COLOUR=teal"),
        ("cat > .env <<EOF\nCOLOUR=teal\nEOF", ""),
    ]
    harmless = ["cat .env.example", "find . -not -path './.git/*'", "node -e 'console.log(process.env.HOME, a.key)'"]
    with log.turn("Look around"):
        for command, output in [*hidden, *((command, "plain") for command in harmless)]:
            log.run(command, output)
    steps = transcript(start(project))["steps"][1:-1]
    assert [step["text"] for step in steps if "teal" in str(step)] == []
    assert [step["output"] for step in steps[len(hidden) :]] == ["plain"] * 3


def test_a_long_turn_comes_in_pages_and_opens_at_a_command(log, project, start):
    with log.turn("Count"):
        for number in range(120):
            log.run("pytest -q" if number in (5, 110) else f"echo {number}")
    product = start(project)
    first, rest, found = transcript(product), transcript(product, offset=100), transcript(product, command="pytest -q")
    assert (first["total"], first["next"], len(rest["steps"]), rest["next"]) == (122, 100, 22, None)
    assert (found["focus"], found["steps"][0]["index"]) == (111, 108)


def test_a_sub_agents_calls_and_report_are_included(home, log, project, start):
    with log.turn("Delegate"):
        call = log.ask("Task", prompt="Look")
        child = ClaudeLog(home, project, log.session, "agent-a1", isSidechain=True, agentId="a1")
        with child.turn("Look"):
            child.run("ls library", "loans.py")
        log.answer(call, "One module.", {"agentId": "a1"})
    steps = transcript(start(project))["steps"][1:-1]
    shown = [(step["by_sub_agent"], step["is_report"], step["output"]) for step in steps]
    assert shown == [(False, True, "One module."), (True, False, "loans.py")]


def test_without_its_log_a_turn_gives_its_stored_steps(home, project, start):
    log = CodexLog(home, project)
    with log.turn("Add fines", "Added:\n```\nFINE = 1\n```"):
        log.add("library/fines.py")
    product = start(project)
    assert f"codex resume {log.thread}" in transcript(product)["resume"]
    assert [step["gap"] for step in transcript(product)["steps"]] == [None] * 3
    log.path.unlink()
    last = transcript(product)["steps"][-1]
    assert (last["gap"], last["text"].split()) == ("log_gone", ["Added:", "[code", "omitted]"])
    assert product.try_get("/api/sessions/resume", session_id="none")[0] == 404


@pytest.mark.parametrize(
    ("session", "folder", "command"),
    [
        ("a-1", "/code/shop", "cd /code/shop && claude --resume a-1"),
        ("a-1", "/code/$(my shop)", "cd '/code/$(my shop)' && claude --resume a-1"),
        ("a-1", "C:/Al's", "cd -LiteralPath 'C:/Al''s'; if ($?) { claude --resume a-1 }"),
        ("a-1", "", "claude --resume a-1"),
        ("a-1", "/code/\nshop", None),
        ("--help", "/code", None),
        ("a; ls", "/code", None),
    ],
)
def test_the_resume_command_is_safe_to_paste(session, folder, command):
    assert resume_command(agent_named("claude-code"), session, folder) == command


def test_search_finds_commands_and_commit_subjects(log, project, start):
    with log.turn("Move on"):
        log.run("alembic upgrade head")
    with log.turn("Save it"):
        log.run("git commit -F notes.txt", "[main 1a2b3c4] Waive fines on holidays\n 1 file changed\n")
    product = start(project)
    found = [product.get("/api/search", q=words)["results"] for words in ("alembic upgr", "waive holidays")]
    assert [(one["title"], one["matched"]) for (one,) in found] == [("Move on", "command"), ("Save it", "commit")]
