import sys
from contextlib import closing
from pathlib import Path

import pytest

from knowledge.pipeline.jobs.logs import log_roots
from knowledge.store import Store
from platforms.agents.log_folders import typed_folder
from tests.support.agent_logs import CodexVerbs, CopilotLog, GeminiLog, KimiCliLog, KimiLog, PiLog, QwenLog
from tests.support.antigravity_log import AntigravityLog
from tests.support.cline_log import ClineLog
from tests.support.cursor_logs import CursorCliLog, CursorLog
from tests.support.droid_log import DroidLog
from tests.support.goose_log import GooseLog
from tests.support.logs import ClaudeLog
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import observe, outline
from tests.support.vscode_log import VsCodeLog

# Each agent with its writer, its own folder, and the way from there to the logs.
PLACES = [
    ("claude-code", ClaudeLog, ".claude", "projects"),
    ("codex", CodexVerbs, ".codex", "sessions"),
    ("kimi-code", KimiLog, ".kimi-code", "sessions"),
    ("kimi-code", KimiCliLog, ".kimi", "sessions"),
    ("gemini-cli", GeminiLog, ".gemini", "tmp"),
    ("opencode", OpenCodeLog, ".local/share", "opencode"),
    ("qwen-code", QwenLog, ".qwen", "projects"),
    ("copilot-cli", CopilotLog, ".copilot", "session-state"),
    ("pi", PiLog, ".pi/agent", "sessions"),
    ("cline", ClineLog, ".cline", "data/sessions"),
    ("goose", GooseLog, ".local/share/goose", "sessions"),
    ("droid", DroidLog, ".factory", "sessions"),
    ("cursor", CursorLog, ".config/Cursor", "User/globalStorage"),
    ("cursor-cli", CursorCliLog, ".cursor", "chats"),
    ("vscode-copilot", VsCodeLog, ".config/Code", "User/workspaceStorage"),
    ("antigravity", AntigravityLog, ".gemini/antigravity-cli", "brain"),
]
SHARED_WITH = {".gemini": {"antigravity"}, ".local/share": {"goose", "kilo-code"}, ".cursor": {"cursor-transcripts"}}
FOUND = [("Go", ["a.py"])]


def write_turn(writer, home, project):
    with writer(home, project).turn("Go") as log:
        log.write(project / "a.py")


def add_folders(*typed):
    """Returns the agents that gained a root."""
    with closing(Store()) as store:
        before = log_roots(store)
        store.settings.update({"log_folders": list(map(str, typed))})
        return {agent.id for agent, root in log_roots(store) if (agent, root) not in before}


@pytest.mark.parametrize(
    ("writer", "variable", "folder"),
    [
        (KimiLog, "KIMI_CODE_HOME", ".kimi-code"),
        (KimiCliLog, "KIMI_SHARE_DIR", ".kimi"),
        (GeminiLog, "GEMINI_CLI_HOME", "."),
        (OpenCodeLog, "XDG_DATA_HOME", ".local/share"),
        (OpenCodeLog, "OPENCODE_DB", ".local/share/opencode/opencode.db"),
        (QwenLog, "QWEN_HOME", ".qwen"),
        (QwenLog, "QWEN_RUNTIME_DIR", ".qwen"),
        (CopilotLog, "COPILOT_HOME", ".copilot"),
        (PiLog, "PI_CODING_AGENT_DIR", ".pi/agent"),
        (PiLog, "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions/*"),
        (ClineLog, "CLINE_DIR", ".cline"),
        (ClineLog, "CLINE_DATA_DIR", ".cline/data"),
        (ClineLog, "CLINE_SESSION_DATA_DIR", ".cline/data/sessions"),
        (GooseLog, "XDG_DATA_HOME", ".local/share"),
        (DroidLog, "FACTORY_HOME_OVERRIDE", "."),
        (CursorLog, "APPDATA", ".config"),
        (CursorCliLog, "CURSOR_CONFIG_DIR", ".cursor"),
        (VsCodeLog, "XDG_CONFIG_HOME", ".config"),
    ],
)
def test_an_agents_variable_moves_its_folder(home, project, monkeypatch, writer, variable, folder):
    write_turn(writer, home / "other", project)
    next(home.glob(f"other/{folder}".removesuffix("/."))).rename(home / "moved")
    assert observe(project) == []
    monkeypatch.setenv(variable, "~/moved")
    assert outline(observe(project)) == FOUND


def test_a_home_folder_gives_every_agent(home, project):
    for _, writer, *_ in PLACES:
        write_turn(writer, home / "second account", project)
    add_folders('"~/second account/"')
    assert outline(observe(project)) == FOUND * len(PLACES)


@pytest.mark.parametrize(("agent", "writer", "own", "logs"), PLACES)
@pytest.mark.parametrize("form", ["agent's folder", "log folder", "renamed agent's folder", "renamed log folder"])
def test_a_folder_is_given_only_to_the_agents_whose_it_is(home, project, agent, writer, own, logs, form):
    write_turn(writer, home / "other", project)
    folder = home / "other" / own / (logs if "log" in form else "")
    if form.startswith("renamed"):
        folder = folder.rename(home / "backup")
    others = SHARED_WITH.get(own, set()) if form == "agent's folder" else set()
    assert add_folders(folder) == {agent, *others}
    assert outline(observe(project)) == FOUND


@pytest.mark.parametrize(("agent", "writer", "own", "logs"), PLACES)
def test_one_entry_of_a_log_folder_will_do(home, project, agent, writer, own, logs):
    write_turn(writer, home / "other", project)
    assert add_folders(*(home / "other" / own / logs).iterdir()) == {agent}
    assert outline(observe(project)) == FOUND


def test_any_edition_of_antigravity_is_found(home, project):
    write_turn(AntigravityLog, home, project)
    (home / ".gemini/antigravity-cli").rename(home / ".gemini/antigravity-nightly")
    assert outline(observe(project)) == FOUND


def test_a_folder_named_twice_or_missing_or_impossible_does_no_harm(home, project):
    write_turn(PiLog, home, project)
    (home / "link").symlink_to(home / ".pi")
    add_folders("~", "~/link", "~/.pi/agent", "~/not yet", "", "a\0b", "~nobody-at-all/x", project / "README.md")
    assert outline(observe(project)) == FOUND


@pytest.mark.parametrize("typed", ["~/a b", " '~/a b/' ", '"$HOME/a b"', "a b", "~/x/../a b"])
def test_ways_to_type_a_folder(home, typed):
    assert typed_folder(typed) == home / "a b"


@pytest.mark.skipif(sys.platform == "win32", reason="there it needs no translation")
def test_a_windows_folder_is_sought_where_wsl_mounts_it():
    assert typed_folder("C:\\Users\\Ada\\") == Path("/mnt/c/Users/Ada")


def test_only_an_agents_own_folder_is_foreign_to_a_project(home):
    kept = home / ".local/share/notes/a.py"
    with OpenCodeLog(home, home).turn("Go") as log:
        log.write(kept)
        log.write(home / ".local/share/opencode/plans/plan.md")
    assert outline(observe(home)) == [("Go", [".local/share/notes/a.py"])]
