import json

import pytest

from platforms.paths.spelling import absolute
from platforms.readers.mentions import Mentions
from platforms.turns.attribution import Projects
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, observe, outline


@pytest.fixture
def family(home):
    lay_files(home / "work", {"api/a.py": "", "site/a.py": ""})
    return home / "work", home / "work/api", home / "work/site"


def test_a_turn_shows_in_each_project_it_changed_and_not_in_their_parent(home, family):
    parent, api, site = family
    with ClaudeLog(home, parent).turn("Both") as log:
        log.write("api/x.py")
        log.run("echo 1 > site/y.py")
        log.write(home / ".claude/plans/plan.md")
    assert observe(parent, api, site) == []
    assert outline(observe(api)) == [("Both", ["x.py"])]
    assert outline(observe(site)) == [("Both", ["y.py"])]


def test_a_file_written_whole_and_then_removed_was_scratch(home, project):
    with ClaudeLog(home, project).turn("Try it") as log:
        log.run("cat > try.py <<EOF\nx = 1\nEOF")
        log.run("echo x >> old.py")
        log.run("rm try.py old.py")
    assert [(file.path, file.status) for file in observe(project)[0].files] == [("old.py", "deleted")]


def test_a_turn_without_changes_goes_by_what_it_read_and_then_by_its_folder(home, family):
    _, api, site = family
    log = ClaudeLog(home, api)
    with log.turn("Read next door"):
        log.read(site / "a.py")
    with log.turn("Just talk"):
        pass
    assert outline(observe(site, api)) == [("Read next door", [])]
    assert outline(observe(api)) == [("Just talk", [])]


def test_tracking_a_project_later_reads_its_history_also_from_stored_turns(home, family):
    _, api, site = family
    with ClaudeLog(home, site).turn("Skipped at first") as log:
        log.write("x.py")
    with ClaudeLog(home, api).turn("Log deleted") as log:
        log.write(site / "y.py")
    assert outline(observe(api)) == [("Log deleted", [])]
    log.path.unlink()
    assert outline(observe(site)) == [("Skipped at first", ["x.py"]), ("Log deleted", ["y.py"])]
    assert observe(api) == []


def test_files_show_what_the_whole_turn_did_to_them(home, project):
    with ClaudeLog(home, project).turn("Net") as log:
        log.write("scratch/tmp.py")
        log.run("rm -rf scratch .mypy_cache")
        log.write("new.py", "a\nb\n")
        log.edit("new.py", "a", "c\nd")
        log.run("rm old.py")
        log.write("old.py")
    assert [(f.path, f.status, f.additions) for f in observe(project)[0].files] == [
        ("new.py", "added", 3),
        ("old.py", "modified", None),
        ("scratch", "deleted", None),
    ]


@pytest.mark.parametrize(
    ("project", "logged", "cwd"),
    [
        ("C:\\Code\\App", "c:/code/app/Src/A.py", ""),
        ("C:\\Code\\App", "Src\\A.py", "C:\\Code\\App"),
        ("C:\\Code\\App", "/c/Code/App/Src/A.py", ""),
        ("C:\\Code\\App", "\\\\?\\C:\\Code\\App\\Src\\A.py", ""),
        ("/mnt/c/Code/App", "C:\\Code\\App\\Src\\A.py", ""),
        ("/mnt/c/My App", "file:///C:/My%20App/Src/A.py", ""),
        ("/home/u/app", "\\\\wsl$\\Ubuntu\\home\\u\\app\\Src\\A.py", ""),
        ("/home/u/app", "\\\\?\\UNC\\wsl.localhost\\Ubuntu\\home\\u\\app\\Src\\A.py", ""),
        ("/home/u/app", "../app/Src/A.py", "file:///home/u/other"),
        ("/home/u/app", "/home/u/app/.claude/worktrees/fix/Src/A.py", ""),
    ],
)
def test_spellings_of_one_file(project, logged, cwd):
    assert Projects({project: project}).locate(absolute(logged, cwd)) == (project, "Src/A.py")
    assert Mentions([project]).found_in(json.dumps([logged, cwd]).encode())


@pytest.mark.parametrize("path", ["/home/u/app2/a.py", "/home/u/app/.git/config", "/home/u", "a.py"])
def test_paths_in_no_project(path):
    assert Projects({"/home/u/app": "/home/u/app"}).locate(path) is None


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [("cd app && ls", True), ("ls\napp/a.py", True), ("~/app", True), ("/srv/b/app/a.py", False), ("happy", False)],
)
def test_only_a_log_that_cannot_mean_the_project_is_passed_over(text, mentioned):
    assert Mentions(["/home/u/app"]).found_in(json.dumps(text).encode()) is mentioned


@pytest.mark.parametrize("escaped", [True, False])
def test_a_chinese_folder_name_is_found_however_it_is_escaped(escaped):
    assert Mentions(["/home/项目/说明"]).found_in(json.dumps("/home/项目/说明", ensure_ascii=escaped).encode())


@pytest.mark.parametrize(("system", "mentioned"), [("darwin", True), ("linux", False)])
def test_a_project_typed_in_another_case_is_found_where_that_is_one_folder(monkeypatch, system, mentioned):
    monkeypatch.setattr("sys.platform", system)
    assert Mentions(["/Users/ada/Shop"]).found_in(b'{"path": "/Users/ada/shop/a.py"}') is mentioned


def test_removing_what_git_ignores_is_no_change_unless_the_turn_ignored_it(home, project):
    (project / ".gitignore").write_text("*.sqlite\nscratch/\n")
    with ClaudeLog(home, project).turn("Clean") as log:
        log.run("rm -f dev.sqlite old.py && rm -rf scratch")
    with log.turn("Stop tracking it"):
        log.run("rm seed.sqlite")
        log.write(".gitignore")
    assert outline(observe(project)) == [("Clean", ["old.py"]), ("Stop tracking it", [".gitignore", "seed.sqlite"])]
