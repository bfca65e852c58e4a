import os
import random
import shutil
import subprocess

import pytest

from snapshot.git.ignore import Patterns
from snapshot.scanner import is_ignored, list_files
from tests.support.product import lay_files

needs_git = pytest.mark.skipif(shutil.which("git") is None, reason="needs git")
needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs links and a shell")


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def listed(root, **options):
    return sorted(list_files(root, **options).files)


@pytest.fixture(params=["walk", pytest.param("git", marks=needs_git)])
def root(request, tmp_path):
    (tmp_path / "project").mkdir()
    if request.param == "git":
        git(tmp_path / "project", "init")
    return tmp_path / "project"


def test_ignore_files_are_honoured_at_every_level(root):
    lay_files(root, {".gitignore": "\ufeff*.log\r\n/out/\r\n", "a/.gitignore": "!keep.log\n"})
    lay_files(root, ["x.log", "out/x.py", "a/out/x.py", "a/keep.log", "a/中 文.py"])
    assert listed(root) == [".gitignore", "a/.gitignore", "a/keep.log", "a/out/x.py", "a/中 文.py"]
    paths = ["x.log", "out/new/y.py", "node_modules/a.js", "a/keep.log", "new.py"]
    assert [is_ignored(root, path) for path in paths] == [True, True, True, False, False]


def test_environments_secrets_and_state_are_left_out(root):
    lay_files(root, ["a.py", ".env", "web/node_modules/x.js", "py/pyvenv.cfg", "py/lib/x.py", "venv/create.py"])
    lay_files(root, [".claude/worktrees/w/a.py", ".TopoCode/notes.md", "state/notes.md"])
    listing = list_files(root, [root / "state"])
    assert sorted(listing.files) == ["a.py", "venv/create.py"]
    assert listing.left_out == {"sensitive": 1}


@needs_posix
def test_no_link_is_followed(root):
    lay_files(root.parent, ["outside/a.py", "project/real.py"])
    (root / "folder").symlink_to("../outside")
    (root / "file.py").symlink_to("real.py")
    assert listed(root) == ["real.py"]


def test_a_scan_is_bounded_and_says_so(root):
    listing = list_files(lay_files(root, ["top.py", *(f"deep/{n}.py" for n in range(20))]), max_entries=5)
    assert "top.py" in listing.files and len(listing.files) <= 5
    assert len(listing.files) + listing.left_out["scan_limit"] == 21


def test_the_private_folders_of_a_home_are_left_out(home):
    lay_files(home, [".agent/log.jsonl", "Library/x", "code/.github/ci.yml"])
    assert listed(home) == ["code/.github/ci.yml"]


@needs_git
@needs_posix
def test_git_changes_nothing_and_runs_nothing(tmp_path):
    root = lay_files(tmp_path / "project", ["forced.log", "gone.py", "moved/a.py", "inner/b.py"])
    lay_files(root, {".gitignore": "*.log"})
    git(root, "init")
    git(root / "inner", "init")
    git(root, "add", "-f", "forced.log", "gone.py", "moved")
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},inner")
    git(root, "config", "core.fsmonitor", f"touch {tmp_path}/ran; false")
    (root / "gone.py").unlink()
    (root / "moved").rename(tmp_path / "outside")
    (root / "moved").symlink_to("../outside")
    before = {path: path.lstat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert listed(root) == [".gitignore", "forced.log", "inner/b.py"]
    assert {path: path.lstat().st_mtime_ns for path in tmp_path.rglob("*")} == before


@needs_git
def test_folders_inside_another_repository(tmp_path, monkeypatch):
    lay_files(tmp_path, {".gitignore": "scratch/\n*.log\n"})
    lay_files(tmp_path, ["scratch/app/a.py", "scratch/app/a.log", "part/b.py", "part/b.log", "part/nested/c.log"])
    git(tmp_path, "init")
    git(tmp_path / "part/nested", "init")
    for search_path in (os.environ["PATH"], ""):
        monkeypatch.setenv("PATH", search_path)
        assert listed(tmp_path / "scratch/app") == ["a.log", "a.py"]
        assert listed(tmp_path / "part") == ["b.py", "nested/c.log"]


@needs_git
def test_the_matcher_agrees_with_git(tmp_path):
    dice = random.Random(5)
    paths = [
        f"{top}{sub}{name}" for top in ("", "a/", "b/") for sub in ("", "a/", "ab/") for name in ("a.x", "ba", "c")
    ]
    git(lay_files(tmp_path, paths), "init")
    globs = ["a", "b", "*", "**", "?", "a*", "*a*", "*.x", "[a-b]", "[!a]*", "[[:alpha:]]", "\\c"]
    for _ in range(40):
        lines = [
            dice.choice(["", "", "!", "/"])
            + "/".join(dice.choices(globs, k=dice.randint(1, 3)))
            + dice.choice(["", "/"])
            for _ in range(3)
        ]
        lay_files(tmp_path, {".gitignore": "\n".join(lines)})
        output = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path, text=True)
        patterns = Patterns(lines)
        assert {path for path in paths if not patterns.covers(path)} == set(output.split()) - {".gitignore"}, lines


def test_hostile_patterns_finish():
    patterns = Patterns(["*a" * 40 + "b", "**/a/" * 30 + "b", "[z-a]", "[", "[]", "[!]", "\\", "(?P<x"])
    assert not patterns.covers("a/" * 60 + "a" * 200)


@needs_git
@needs_posix
@pytest.mark.parametrize("pipe", [".gitignore", "src/deep/.gitignore", ".git/info/exclude", ".git/index"])
def test_git_is_not_run_where_it_would_open_a_pipe(tmp_path, monkeypatch, pipe):
    root = lay_files(tmp_path / "project", {"src/deep/a.py": "", "src/.gitignore": "*.log\n", "src/a.log": ""})
    git(root, "init")
    (root / pipe).parent.mkdir(exist_ok=True)
    (root / pipe).unlink(missing_ok=True)
    os.mkfifo(root / pipe)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("git would hang"))
    assert listed(root) == ["src/.gitignore", "src/deep/a.py"]
    assert listed(root / "src") == [".gitignore", "deep/a.py"]
