import itertools
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from knowledge.store.database import Database
from tests.support import logs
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


@pytest.fixture(autouse=True)
def recent_logs(monkeypatch):
    """Made-up logs are about equally old in every test. They start on a whole minute, so that none spans midnight."""
    monkeypatch.setattr(logs, "_START", datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(minutes=20))
    monkeypatch.setattr(logs, "_ticks", itertools.count())


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "topocode.db"
    Database(path).close()
    return path


@pytest.fixture(autouse=True)
def copied_database(empty_database, monkeypatch):
    """A new database starts as a copy of an empty one, since running the migrations would be most of a test's time."""
    open_database = Database.__init__

    def copy_and_open(database, path):
        if not path.exists():
            shutil.copyfile(empty_database, path)
        open_database(database, path)

    monkeypatch.setattr(Database, "__init__", copy_and_open)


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
