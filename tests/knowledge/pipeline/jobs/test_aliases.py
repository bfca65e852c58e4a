import os

import pytest

from knowledge.pipeline.jobs import aliases
from knowledge.store import Store, projects
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.product import lay_files, observe, outline, wait_for
from tests.support.repositories import add_worktree, make_repository, remove_worktree

needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")


@pytest.fixture
def shop(home):
    return make_repository(lay_files(home / "code/shop", {"api/a.py": ""}))


def work_in(home, folder, prompt, name="api/a.py"):
    with ClaudeLog(home, folder).turn(prompt) as log:
        log.write(name)


@pytest.mark.parametrize(
    "place", ["code/fix", "code/shop/trees/fix", "code/shop/.claude/worktrees/fix", ".codex/worktrees/1/x"]
)
def test_a_worktree_belongs_to_its_repository_also_after_it_is_removed(home, shop, place):
    tree = add_worktree(shop, home / place)
    work_in(home, tree, "In a worktree")
    assert outline(observe(shop)) == [("In a worktree", ["api/a.py"])]
    work_in(home, tree, "Just before it went")
    remove_worktree(shop, tree)
    assert outline(observe(shop)) == [("In a worktree", ["api/a.py"]), ("Just before it went", ["api/a.py"])]


@pytest.mark.parametrize("place", ["code/fix", "code/shop/.claude/worktrees/fix"])
def test_a_project_within_a_repository_is_found_in_its_worktrees(home, shop, place):
    work_in(home, add_worktree(shop, home / place), "In a worktree")
    assert outline(observe(shop / "api")) == [("In a worktree", ["a.py"])]


def test_a_submodule_has_worktrees_too(home, shop):
    record = shop / ".git/modules/api/worktrees/fix"
    lay_files(record, {"commondir": "../..", "gitdir": f"{home}/fix/.git"})
    lay_files(home, {"code/shop/api/.git": "gitdir: ../.git/modules/api", "fix/.git": f"gitdir: {record}"})
    work_in(home, home / "fix", "In a worktree", "a.py")
    assert outline(observe(shop / "api")) == [("In a worktree", ["a.py"])]


def test_a_worktree_that_is_tracked_in_its_own_right_takes_its_turns(home, shop):
    work_in(home, tree := add_worktree(shop, home / "code/fix"), "Mine")
    assert len(observe(shop)) == 1
    assert (outline(observe(tree)), observe(shop)) == ([("Mine", ["api/a.py"])], [])


def test_a_worktree_that_was_never_seen_is_known_from_the_command_that_made_it(home, shop):
    with ClaudeLog(home, shop).turn("Branch off") as log:
        log.run("git worktree add -b fix ../fix")
        log.run("git worktree add ../taken", "fatal: already exists", 128)
    work_in(home, home / "code/fix", "Fix")
    work_in(home, home / "code/taken", "Not ours")
    assert outline(observe(shop)) == [("Branch off", []), ("Fix", ["api/a.py"])]


def test_a_managed_worktree_that_was_never_seen_is_known_by_its_name(home, shop):
    namesake = make_repository(home / "other/shop")
    for folder in (home / ".codex/worktrees/1a/shop", add_worktree(namesake, home / ".codex/worktrees/2b/shop")):
        with CodexLog(home, folder).turn(folder.parent.name) as log:
            log.add("new.py")
    assert outline(observe(shop)) == [("1a", ["new.py"])]


def test_a_folder_that_another_repository_has_taken_over_is_no_alias_any_more(home, shop):
    tree = add_worktree(shop, home / "code/fix")
    observe(shop)
    remove_worktree(shop, tree)
    work_in(home, make_repository(tree), "Another project")
    assert observe(shop) == []


def test_a_running_server_notices_a_new_worktree_and_a_project_that_a_command_tracked(home, shop, start, monkeypatch):
    monkeypatch.setattr(aliases, "POLL_SECONDS", 0)
    work_in(home, site := make_repository(home / "code/site"), "Earlier")
    product = start(shop)
    work_in(home, add_worktree(shop, home / "elsewhere/fix"), "Live")
    assert wait_for(product.events)[0]["request_text"] == "Live"
    with Store().write() as db:
        projects.track(db, str(site))
    assert wait_for(lambda: product.events(project=str(site)))[0]["request_text"] == "Earlier"


@needs_links
@pytest.mark.parametrize(
    ("target", "cwd", "written"),
    [
        ("code/shop", "link", "api/a.py"),
        ("code", "link/shop", "api/a.py"),
        ("code", "link", "shop/api/a.py"),
        ("code/shop/api", "link", "a.py"),
    ],
)
def test_a_link_that_the_user_never_typed_is_followed_and_remembered(home, shop, target, cwd, written):
    (home / "link").symlink_to(home / target)
    work_in(home, home / cwd, "Behind a link", written)
    assert outline(observe(shop)) == [("Behind a link", ["api/a.py"])]
    (home / "link").unlink()
    assert outline(observe(shop, make_repository(home / "new"))) == [("Behind a link", ["api/a.py"])]


@needs_links
def test_a_link_that_now_leads_elsewhere_is_dropped(home, shop):
    (home / "link").symlink_to(shop)
    observe(home / "link")
    (home / "link").unlink()
    (home / "link").symlink_to(make_repository(home / "code/site"))
    work_in(home, home / "link", "For the site")
    assert observe(shop) == []


def test_a_worktree_is_added_from_the_folder_of_its_call(home, shop):
    with CodexLog(home, shop).turn("Save notes") as log:
        call = log.ask("exec_command", {"cmd": f"git worktree add {home / 'fix'}", "workdir": str(home / "notes")})
        log.answer(call, "Process exited with code 0\nOutput:\n")
    work_in(home, home / "fix", "Not ours")
    assert outline(observe(shop)) == [("Save notes", [])]


@pytest.mark.parametrize("agent", [".gemini", ".qwen"])
def test_an_agents_own_worktrees_are_known_by_their_place(home, shop, agent):
    work_in(home, shop / agent / "worktrees/gone", "Fix")
    assert outline(observe(shop)) == [("Fix", ["api/a.py"])]
