import pytest

from platforms.paths import worktrees
from platforms.turns.attribution import Projects
from tests.support.product import lay_files
from tests.support.repositories import add_worktree, make_repository


def test_a_worktree_and_its_repository_name_each_other(home):
    shop = make_repository(home / "shop")
    fix = add_worktree(shop, home / "fix")
    assert (worktrees.linked_to(shop), worktrees.main_checkout(fix)) == ([fix], shop)
    assert (worktrees.linked_to(fix), worktrees.main_checkout(shop)) == ([], None)


def test_pointers_may_be_relative(home):
    lay_files(home / "shop/.git/worktrees/fix", {"gitdir": "../../../../fix/.git\n", "commondir": "../..\n"})
    lay_files(home / "fix", {".git": "gitdir: ../shop/.git/worktrees/fix\n"})
    assert (worktrees.linked_to(home / "shop"), worktrees.main_checkout(home / "fix")) == (
        [home / "fix"],
        home / "shop",
    )


def test_a_submodule_and_a_bare_repository_have_no_main_checkout(home):
    lay_files(home / "shop", {".git/modules/lib/config": "", "lib/.git": "gitdir: ../.git/modules/lib\n"})
    bare = make_repository(home / "bare", bare=True)
    main = add_worktree(bare, bare / "main")
    assert [worktrees.main_checkout(home / "shop/lib"), worktrees.main_checkout(main)] == [None, None]
    assert worktrees.linked_to(bare) == []


@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("git worktree add ../fix", [("/code/shop", "/code/fix")]),
        ("git worktree add -f -b topic '../my fix' main", [("/code/shop", "/code/my fix")]),
        ("cd ../site && git worktree add /tmp/w", [("/code/site", "/tmp/w")]),
        ("git -C ../site worktree add w", [("/code/site", "/code/site/w")]),
        ("git worktree add $PLACE", []),
        ("cd $PLACE && git worktree add w", []),
        ("echo git worktree add ../fix", []),
        ("git worktree add", []),
    ],
)
def test_worktrees_that_a_command_adds(command, added):
    assert list(worktrees.added_by(command, "/code/shop")) == added


@pytest.mark.parametrize(
    ("path", "place"),
    [
        ("/repo/.claude/worktrees/x/a.py", ("/repo", "a.py")),
        ("/repo/.claude/worktrees/x", ("/repo", "")),
        ("/repo/.worktrees/x/api/a.py", ("/repo/api", "a.py")),
        ("/repo/.worktrees/topic/x/a.py", ("/repo", "a.py")),
        ("/repo/.claude/worktrees/own/a.py", ("/repo/.claude/worktrees/own", "a.py")),
        ("/repo/.claude/settings.json", ("/repo", ".claude/settings.json")),
        ("/elsewhere/api/a.py", ("/repo/api", "a.py")),
        ("/shortcut/a.py", ("/repo", "docs/a.py")),
    ],
)
def test_paths_are_relative_to_their_checkout(path, place):
    tracked = {name: name for name in ("/repo", "/repo/api", "/repo/.claude/worktrees/own")}
    aliases = {"/elsewhere": "/repo", "/repo/.worktrees/topic/x": "/repo", "/shortcut": "/repo/docs"}
    assert Projects(tracked | aliases).locate(path) == place
