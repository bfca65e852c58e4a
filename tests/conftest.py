import os

import pytest

from tests.support.product import LIBRARY, Product, lay_files

AGENT_FOLDER_VARIABLES = (
    "CLAUDE_CONFIG_DIR",
    "CLINE_DATA_DIR",
    "CLINE_DIR",
    "CLINE_SESSION_DATA_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "CURSOR_CONFIG_DIR",
    "FACTORY_HOME_OVERRIDE",
    "GEMINI_CLI_HOME",
    "GOOSE_PATH_ROOT",
    "KILO_DB",
    "KIMI_CODE_HOME",
    "KIMI_SHARE_DIR",
    "OPENCODE_DB",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "QWEN_HOME",
    "QWEN_RUNTIME_DIR",
    "APPDATA",
    "LOCALAPPDATA",
    "TOPOCODE_DATA",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch home for every test, so that none can read the agent folders of whoever runs it."""
    scratch = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name in AGENT_FOLDER_VARIABLES or name.startswith(("XDG_", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("USERPROFILE", str(scratch))
    return scratch


@pytest.fixture
def project(home):
    """A small Python project in the scratch home."""
    return lay_files(home / "library", LIBRARY)


@pytest.fixture
def start():
    """`start(project, ...)` runs the product, waits until it is idle, and stops it after the test."""
    running = []

    def start(*projects):
        running.append(Product(*projects))
        return running[-1].settle()

    yield start
    for product in running:
        product.stop()
