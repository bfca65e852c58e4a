import os

import pytest

from platforms.turns import discovery
from platforms.turns.attribution import Projects
from platforms.turns.discovery import Candidate, Nominator, TurnLocation
from tests.support.product import lay_files
from tests.support.repositories import add_worktree, make_repository


@pytest.fixture
def work(home):
    files = ["api/pyproject.toml", "api/docs/requirements.txt", "site/package.json", "plain/a.txt", "tool/Makefile"]
    lay_files(home / "work", dict.fromkeys([*files, "site/node_modules/x/package.json", "tool/src/Makefile"], ""))
    return make_repository(home / "work")


def turn(cwd, *changed, agent="codex", at="2026-01-01"):
    return TurnLocation(agent, at, cwd.as_posix(), [(cwd / name).as_posix() for name in changed], [])


def nominees(scope, *turns, tracked=()):
    found = Nominator([str(scope)], Projects({str(name): str(name) for name in tracked})).candidates(turns)
    return [(os.path.relpath(candidate.path, scope), candidate.basis) for candidate in found]


@pytest.mark.parametrize(
    ("changed", "nominee"),
    [
        (["api/src/deep/a.py"], "api"),
        (["api/docs/conf.py"], "api"),
        (["site/node_modules/x/index.js"], "site"),
        (["plain/a.txt"], "."),
        (["api/a.py", "/elsewhere/scratch.py"], "api"),
    ],
)
def test_changed_files_nominate_the_nearest_folder_with_a_marker(work, changed, nominee):
    assert nominees(work, turn(work, *changed)) == [(nominee, "modified_file")]


def test_a_weak_marker_counts_at_its_highest_and_only_with_no_better_one_above(work):
    assert nominees(work, turn(work, "tool/src/a.c")) == [(".", "modified_file")]
    (work / ".git").rename(work / "no-git")
    assert nominees(work, turn(work, "tool/src/a.c")) == [("tool", "modified_file")]


def test_a_turn_that_touches_two_packages_nominates_their_monorepo(work):
    [found] = Nominator([str(work)], Projects({})).candidates([turn(work, "api/a.py", "site/a.js")])
    assert (found.path, found.sample_files) == (str(work), ["api/a.py", "site/a.js"])
    assert nominees(work / "api", turn(work, "api/a.py", "site/a.js")) == [(".", "modified_file")]


def test_a_monorepo_within_a_tracked_folder_is_nominated_unless_its_packages_are_tracked(work):
    both = turn(work, "api/a.py", "site/a.js")
    assert nominees(work.parent, both, tracked=[work.parent]) == [(work.name, "modified_file")]
    assert nominees(work, both, tracked=[work / "api", work / "site"]) == []


def test_a_turn_that_touches_several_repositories_nominates_none(home, work):
    make_repository(work / "site")
    assert nominees(work, turn(work, "api/a.py", "site/a.js")) == []
    assert nominees(work, turn(work, "api/a.py", home / "other/a.py"), tracked=[home / "other"]) == []


def test_a_turn_without_changes_nominates_its_folder_with_low_confidence(work):
    turns = [turn(work / "api/docs", at="2026-03-01"), turn(work, "site/a.js")]
    assert nominees(work, *turns) == [("site", "modified_file"), ("api", "cwd_only")]


def test_nothing_above_the_scope_is_nominated_or_looked_at(work, monkeypatch):
    listed = []
    monkeypatch.setattr(discovery, "_names_in", lambda folder: listed.append(folder) or os.listdir(folder))
    turns = [turn(work), turn(work, "api/a.py"), turn(work, "plain/a.txt"), turn(work / "plain", "a.txt")]
    assert nominees(work / "plain", *turns) == [(".", "cwd_only")]
    assert set(listed) == {work / "plain"}


def test_home_a_vanished_folder_and_work_done_elsewhere_nominate_nothing(home, work):
    make_repository(home)
    turns = [turn(home, "notes.md"), turn(home / "gone"), turn(work / "api", "/elsewhere/a.py")]
    assert nominees(home, *turns) == []


def test_a_candidate_shows_its_agents_its_latest_files_and_its_last_activity(work):
    turns = [
        turn(work, "api/b.py", agent="pi", at="2026-02-01"),
        turn(work, *(f"api/old{number}.py" for number in range(9))),
        turn(work / "api", at="2026-03-01"),
    ]
    samples = ["b.py", "old0.py", "old1.py", "old2.py", "old3.py"]
    assert Nominator([str(work)], Projects({})).candidates(turns) == [
        Candidate(str(work / "api"), "modified_file", samples, ["codex", "pi"], 3, "2026-03-01")
    ]


def test_worktrees_count_for_their_repository(home, work):
    beside, managed = add_worktree(work, home / "fix"), add_worktree(work, home / ".codex/worktrees/1a/work")
    turns = [turn(beside, "api/a.py"), turn(managed, "api/b.py"), turn(work / ".claude/worktrees/gone", "api/c.py")]
    [found] = Nominator([str(home)], Projects({}, [str(home / ".codex")])).candidates(turns)
    assert (found.path, sorted(found.sample_files)) == (str(work / "api"), ["a.py", "b.py", "c.py"])
    assert nominees(beside, turns[0]) == []


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_linked_spellings_are_one_candidate_and_no_link_leads_out_of_the_scope(home, work):
    (home / "shortcut").symlink_to(work)
    (work / "out").symlink_to(make_repository(home / "private"))
    turns = [turn(home / "shortcut", "api/a.py"), turn(work, "api/b.py"), turn(work, "out/c.py"), turn(work / "out")]
    assert nominees(work, *turns) == [("api", "modified_file")]


@pytest.mark.skipif(os.name == "nt", reason="WSL's view of a drive")
def test_a_windows_path_is_found_under_its_mount(monkeypatch):
    monkeypatch.setattr(discovery, "_names_in", lambda folder: ["go.mod"] * (folder.name.lower() == "app"))
    turns = [TurnLocation("codex", "", "C:/Code", [path], []) for path in ("C:/Code/App/a.go", "C:/code/app/b.go")]
    [found] = Nominator(["/mnt/c/Code"], Projects({})).candidates(turns)
    assert (found.path, found.turns) == ("/mnt/c/Code/App", 2)
