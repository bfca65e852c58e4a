"""What differs on macOS, Windows and older systems."""

import json
import os
import shlex
import sqlite3
import ssl
import subprocess
import sys
import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from knowledge.history.change.git_view import GitView
from knowledge.history.checkouts import linked_worktree
from knowledge.model.certificates import untrusted_cause
from knowledge.pipeline.observer import Observer
from knowledge.store import Store, folder, projects
from platforms.agents.mcp_setup import CLIENTS, Launch
from platforms.paths.spelling import absolute
from platforms.readers.files import open_regular
from snapshot.disk_poller import DiskPoller
from snapshot.errors import UserError
from snapshot.git.cache import GitCache
from snapshot.git.comparison import Comparison
from snapshot.git.repository import Repository
from snapshot.paths import safe_path
from snapshot.take import take_snapshot
from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.logs import ClaudeLog
from tests.support.product import ROOT, command_environment, lay_files, observe, outline, run_command


def run_in_old_python(path, *words):
    script = "import sys, server; sys.version_info = (3, 9); server.USUAL_FOLDERS = []; sys.exit(server.main())"
    environment = command_environment() | {"PATH": os.pathsep.join(map(str, path))}
    command = [sys.executable, "-c", script, *words]
    return subprocess.run(command, cwd=ROOT, input="", capture_output=True, text=True, env=environment)


def test_an_old_python_hands_over_to_one_that_works(home):
    lay_files(home, {"shims/python3.99": "#!/bin/sh\nexit 127\n"})
    (home / "shims/python3.99").chmod(0o755)
    done = run_in_old_python([home / "shims", Path(sys.executable).parent], "--two words")
    assert done.returncode == 2
    assert done.stderr == "topocode: unrecognized arguments: --two words (see topocode --help)\n"


def test_an_old_python_says_how_to_get_a_newer_one(home):
    done = run_in_old_python([home])
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "needs Python 3.11 or newer" in done.stderr
    assert "install" in done.stderr


def test_the_printed_setup_starts_the_server(home, project):
    server = json.loads(run_command("mcp", "--setup", "cursor", cwd=project).stdout)["mcpServers"]["topocode"]
    assert server["args"][1:] == ["mcp", "--project", str(project)]
    ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    reply = subprocess.check_output([server["command"], *server["args"]], input=ping, env=command_environment())
    assert json.loads(reply)["id"] == 1
    assert "Codex: run\n  codex mcp add topocode " in run_command("mcp", "--setup").stdout


def test_a_setup_line_is_quoted_for_the_shell(monkeypatch):
    launch = Launch(["/My Tools/python", "server.py", "mcp"], "/shop", {"TOPOCODE_DATA": "/data"})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shlex.split(CLIENTS["codex"].setup(launch))[4:] == ["--env", "TOPOCODE_DATA=/data", "--", *launch.command]
    monkeypatch.setattr(sys, "platform", "win32")
    assert CLIENTS["claude"].setup(launch).endswith(' "--" "/My Tools/python" server.py mcp')
    launch = Launch([r"C:\Jo's$box\python.exe"], "", {})
    assert CLIENTS["codex"].setup(launch) == r"""codex mcp add topocode "--" 'C:\Jo''s$box\python.exe'"""


@pytest.mark.parametrize("name", ["café", "ガイド", "한글"])
@pytest.mark.parametrize(("on_disk", "logged"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_folder_is_found_whether_or_not_its_name_is_composed(home, name, on_disk, logged):
    project = lay_files(home / unicodedata.normalize(on_disk, name), ["menu.py"])
    log = ClaudeLog(home, home / unicodedata.normalize(logged, name))
    log.prompt("Add tea")
    log.write("menu.py", "TEA = 1\n")
    assert outline(observe(project)) == [("Add tea", ["menu.py"])]


@pytest.fixture
def lay_on_a_mac(monkeypatch):
    """Lays files whose folder lists them decomposed, and which open by either spelling."""
    scandir = os.scandir

    def decomposed_only(folder):
        with scandir(folder) as entries:
            return _Listing([entry for entry in entries if unicodedata.is_normalized("NFD", entry.name)])

    def lay(folder, files):
        for form in ("NFD", "NFC"):
            lay_files(folder, {unicodedata.normalize(form, name): text for name, text in files.items()})
        return folder

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(os, "scandir", decomposed_only)
        yield lay


class _Listing(nullcontext):
    def close(self):
        """There is nothing to release."""


@pytest.mark.parametrize("logged", ["NFC", "NFD"])
def test_on_a_mac_a_decomposed_file_has_one_name_in_turns_and_on_the_map(home, lay_on_a_mac, logged):
    project, name = lay_on_a_mac(home / "shop", {"ガイド.py": "TEA = 1\n"}), unicodedata.normalize(logged, "ガイド.py")
    log = ClaudeLog(home, project)
    log.prompt("Add tea")
    log.write(name, "TEA = 1\n")
    snapshot = take_snapshot(project, known={})
    assert outline(observe(project)) == [("Add tea", ["ガイド.py"])]
    assert list(snapshot.files) == [safe_path(project, name).relative] == ["ガイド.py"]
    assert not DiskPoller(replace(snapshot, taken_ns=0)).changed()


@needs_git
def test_on_a_mac_a_project_may_be_a_decomposed_folder_of_its_repository(home, lay_on_a_mac):
    top = init_repository(lay_files(home / "all", {"café/menu.py": "TEA = 1\n"}))
    lay_on_a_mac(top, {"café/menu.py": "TEA = 2\n"})
    repository = Repository.find(top / unicodedata.normalize("NFD", "café"))
    files = Comparison(repository, repository.resolve("HEAD"), repository.worktrees()[0], GitCache()).files
    assert [(file.path, file.status) for file in files] == [("menu.py", "modified")]


@needs_git
def test_a_worktree_is_known_by_the_composed_name_that_agents_log(home, project):
    top = branch_off(home, init_repository(project), unicodedata.normalize("NFD", "café")).folder
    git = GitView(Repository.find(project), GitCache())
    assert git.worktree_at(home / "café/library") == git.worktrees[1]
    assert linked_worktree(str(project), str(home / "café")).samefile(top)


@pytest.fixture
def shop(home, monkeypatch):
    """The folder `Shop`, which `shop` also opens."""
    lay_files(home / "Shop", ["cart.py"])
    if not (home / "shop").exists():
        (home / "shop").mkdir()
        listdir = os.listdir
        monkeypatch.setattr(os, "listdir", lambda path: [name for name in listdir(path) if name != "shop"])
    return home / "Shop"


def test_one_folder_typed_in_two_cases_is_one_project(home, shop):
    with closing(Store()) as store:
        observer = Observer(store)
        assert [observer.track(str(home / name)) for name in ("shop", "Shop")] == [str(shop)] * 2
        assert observer.projects() == [str(shop)]


def test_a_project_that_was_stored_in_another_case_keeps_its_name(home, shop):
    with closing(Store()) as store:
        with store.write() as db:
            projects.track(db, str(home / "shop"))
        assert Observer(store).track(str(shop)) == str(home / "shop")


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("file://C:\\work\\shop", "C:/work/shop"),
        ("file:///C:\\work\\shop", "C:/work/shop"),
        ("file:///c%3A/my%20shop", "C:/my shop"),
        ("file://localhost/work/shop", "/work/shop"),
        ("file:/work/shop", "/work/shop"),
        ("file://nas/work/shop", "//nas/work/shop"),
    ],
)
def test_file_urls(url, path):
    assert absolute(url) == path


def test_saves_succeed_while_a_thread_reads(home):
    note = lay_files(home, {"note.md": "old"}) / "note.md"
    with ThreadPoolExecutor() as pool:
        saves = pool.submit(lambda: [folder.write_atomically(note, b"new", durable=False) for _ in range(100)])
        seen = {folder.when_free(note.read_bytes) for _ in range(1000)}
    assert len(saves.result()) == 100
    assert seen <= {b"old", b"new"}


def test_a_save_waits_for_a_busy_file_but_not_for_ever(home, monkeypatch):
    refusals, rename = [PermissionError(13, "Access is denied")] * 5, os.replace

    def busy(*paths):
        if refusals:
            raise refusals.pop()
        rename(*paths)

    monkeypatch.setattr(folder, "_PAUSES", [0, 0])
    monkeypatch.setattr(os, "replace", busy)
    with pytest.raises(UserError, match="Access is denied"):
        folder.write_atomically(home / "note.md", b"first")
    folder.write_atomically(home / "note.md", b"second")
    assert [path.read_bytes() for path in home.iterdir()] == [b"second"]


def test_an_agent_can_rename_a_log_that_is_being_read(home):
    log = lay_files(home, {"日志.jsonl": "{}\r\n\x1a{}"}) / "日志.jsonl"
    with open_regular(log) as file:
        log.rename(home / "archived.jsonl")
        assert file.read() == b"{}\r\n\x1a{}"
    with pytest.raises(FileNotFoundError):
        open_regular(log)


@pytest.mark.skipif(os.name == "nt", reason="Wine moves a birth time along with the modified time")
def test_a_new_file_is_noticed_though_windows_gives_it_an_old_birth_time(project, monkeypatch):
    snapshot = take_snapshot(project, known={})
    later = snapshot.taken_ns + 3600 * 10**9
    lay_files(project, ["again.py"])
    for path in (project / "again.py", project):
        os.utime(path, ns=(later, later))
    assert not DiskPoller(replace(snapshot, taken_ns=later)).changed()  # a time in the future proves nothing
    monkeypatch.setattr(time, "time_ns", lambda: later)
    assert DiskPoller(replace(snapshot, taken_ns=later)).changed()


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(UserError, match=r"needs SQLite 3\.35 or newer; this Python has 3\.31\.1"):
        Store()


@pytest.mark.parametrize(("cafile", "cause"), [(None, "Install Certificates.command"), ("cert.pem", "is not trusted")])
def test_a_mac_python_without_certificates_is_told_what_to_run(monkeypatch, cafile, cause):
    trusted = ssl.get_default_verify_paths()._replace(cafile=cafile, capath=None)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: trusted)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert cause in untrusted_cause()
