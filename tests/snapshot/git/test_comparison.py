import os
import sys

import pytest

from snapshot.git.cache import GitCache
from snapshot.git.comparison import Comparison
from snapshot.git.listing import git_files
from snapshot.git.repository import Repository
from tests.support.checkouts import git, init_repository, needs_git
from tests.support.product import lay_files

pytestmark = needs_git
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes or odd names")


@pytest.fixture
def shop(home):
    files = {"app/cart.py": "a\nb\nc\n", "app/tax.py": "rate\n", "docs/use.md": "Use\n", ".gitignore": "*.log\n"}
    return init_repository(lay_files(home / "shop", files))


def compare(project, base="HEAD", target=None, cache=None):
    repository = Repository.find(project)
    side = repository.resolve(target) if target else repository.worktrees()[0]
    return Comparison(repository, repository.resolve(base), side, cache or GitCache())


def counts(*arguments, **options):
    return {f.path: f.unreadable or (f.additions, f.deletions) for f in compare(*arguments, **options).files}


def stamps(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_committed_staged_unstaged_and_untracked_work_is_one_change(shop):
    git(shop, "switch", "-c", "work")
    lay_files(shop, {"app/cart.py": "a\nB\nc\n", "app/passing.py": "x\n"})
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "One")
    lay_files(shop, {"kept.log": "1\n", "noise.log": "1\n", "new.py": "1\n2", "app/cart.py": "a\nB\nc\nd\n"})
    git(shop, "add", "-f", "kept.log")
    (shop / "app/passing.py").unlink()
    (shop / "app/tax.py").unlink()
    change = compare(shop, "main")
    assert [(f.path, f.status, f.additions, f.deletions) for f in change.files] == [
        ("app/cart.py", "modified", 2, 1),
        ("app/tax.py", "deleted", 0, 1),
        ("kept.log", "added", 1, 0),
        ("new.py", "added", 2, 0),
    ]
    lines = change.lines(["app/cart.py"])["app/cart.py"]
    assert (lines.old, lines.new, lines.marks) == (["a", "b", "c"], ["a", "B", "c", "d"], " -+ +")
    assert counts(shop, "main", "work") == {"app/cart.py": (1, 1), "app/passing.py": (1, 0)}
    assert counts(shop / "app", "main") == {"cart.py": (2, 1), "tax.py": (0, 1)}
    assert counts(shop / "app", "main", "work") == {"cart.py": (1, 1), "passing.py": (1, 0)}


def test_a_cache_never_hides_an_edit_of_the_same_size(shop):
    cache = GitCache()
    assert counts(shop, cache=cache) == {}
    lay_files(shop, {"app/cart.py": "a\nb\nC\n"})
    assert counts(shop, cache=cache) == {"app/cart.py": (1, 1)}
    lay_files(shop, {"app/cart.py": "A\nB\nC\n"})
    assert counts(shop, cache=cache) == {"app/cart.py": (3, 3)}


def test_before_the_first_commit_every_file_is_added(home):
    git(lay_files(home / "new", {"a.py": "1\n"}), "init")
    assert counts(home / "new") == {"a.py": (1, 0)}


def test_files_that_cannot_be_shown_say_why(shop):
    lay_files(shop, {".env": "KEY=1\n", ".gitattributes": "*.lock -diff\n", "a.lock": "1\n", "big.txt": "x" * 2**24})
    (shop / "logo.png").write_bytes(b"\x89PNG\0")
    assert counts(shop) == {
        ".env": "sensitive",
        ".gitattributes": (1, 0),
        "a.lock": "binary",
        "big.txt": "too_large",
        "logo.png": "binary",
    }
    assert list(compare(shop).lines(counts(shop))) == [".gitattributes"]


def test_line_ends_are_converted_as_git_would(shop):
    (shop / "dos.txt").write_bytes(b"1\r\n2\r\n")
    git(shop, "-c", "core.autocrlf=false", "add", "-A")
    git(shop, "commit", "-m", "Keep CRLF")
    (shop / "dos.txt").write_bytes(b"1\r\n2\r\n3\r\n")
    (shop / "app/cart.py").write_bytes(b"a\r\nb\r\nc\r\n")
    git(shop, "config", "core.autocrlf", "false")
    assert counts(shop) == {"app/cart.py": (3, 3), "dos.txt": (1, 0)}
    git(shop, "config", "core.autocrlf", "true")
    assert counts(shop) == {"dos.txt": (1, 0)}
    git(shop, "config", "core.autocrlf", "false")
    lay_files(shop, {".git/info/attributes": "*.py eol=crlf\n"})
    assert counts(shop) == {"dos.txt": (1, 0)}


def test_a_file_in_lfs_is_compared_as_its_pointer_and_no_filter_runs(shop, home):
    digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 3\n"
    lay_files(shop, {"model.bin": pointer, ".gitattributes": "*.bin filter=lfs diff=lfs\n"})
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Model")
    for setting in ("filter.lfs.clean", "diff.lfs.textconv", "core.fsmonitor"):
        git(shop, "config", setting, f"touch {home}/ran; cat")
    lay_files(shop, {"model.bin": "abc"})
    assert counts(shop) == {}
    lay_files(shop, {"model.bin": "abcd"})
    assert counts(shop) == {"model.bin": (2, 2)}
    assert not (home / "ran").exists()


@posix_only
def test_modes_links_and_odd_names(shop, home):
    (shop / "app/tax.py").chmod(0o755)
    (shop / "docs").rename(home / "outside")
    lay_files(home, {"outside/use.md": "Private\n"})
    (shop / "docs").symlink_to(home / "outside")
    lay_files(shop, {'-税 "a"\n*.py': "1\n"})
    os.mkfifo(shop / "pipe")
    assert counts(shop) == {'-税 "a"\n*.py': (1, 0), "app/tax.py": (0, 0), "docs": (1, 0), "docs/use.md": (0, 1)}
    git(shop, "config", "core.fileMode", "false")
    assert "app/tax.py" not in counts(shop)


def test_a_submodule_is_one_line(shop, home):
    library = init_repository(lay_files(home / "lib", {"lib.py": "1\n"}))
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    git(shop, "commit", "-m", "Library")
    assert counts(shop) == {}
    lay_files(shop, {"lib/lib.py": "1\n2\n"})
    assert counts(shop / "lib") == {"lib.py": (1, 0)}
    git(shop / "lib", "commit", "-am", "More")
    assert counts(shop) == {"lib": (1, 1)}


@pytest.mark.parametrize(
    "command",
    [
        "sparse-checkout set --cone --sparse-index app",
        "sparse-checkout set --cone --no-sparse-index app",
        "update-index --split-index",
        "update-index --index-version 4",
    ],
)
def test_every_kind_of_index_is_read_and_left_alone(shop, command):
    git(shop, "config", "splitIndex.maxPercentChange", "100")
    git(shop, *command.split())
    lay_files(shop, {"app/cart.py": "a\n", "app/new.log": "1\n"})
    git(shop, "add", "-f", "app/cart.py", "app/new.log")
    git(shop, "rm", "app/tax.py")
    before = stamps(shop)
    assert counts(shop) == {"app/cart.py": (0, 2), "app/new.log": (1, 0), "app/tax.py": (0, 1)}
    assert sorted(git_files(shop / "app", shop, ())) == ["cart.py", "new.log"]
    assert stamps(shop) == before
    lay_files(shop, {"docs/use.md": "Use\nit\n"})
    assert counts(shop)["docs/use.md"] == (1, 0)


def test_a_partial_clone_fetches_nothing(shop, home):
    lay_files(shop, {"app/cart.py": "a\n", "new.py": "1\n"})
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Two")
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(home, "clone", "--filter=blob:none", shop.as_uri(), "thin")
    before = stamps(home / "thin")
    assert counts(home / "thin", "HEAD~", "HEAD") == {"app/cart.py": "missing", "new.py": (1, 0)}
    assert stamps(home / "thin") == before


def test_sha256_repositories(home):
    project = lay_files(home / "long", {"a.py": "1\n", "b.py": "1\n"})
    git(project, "init", "--object-format=sha256")
    init_repository(project)
    lay_files(project, {"a.py": "1\n2\n", "b.py": "1\n"})
    assert counts(project) == {"a.py": (1, 0)}
