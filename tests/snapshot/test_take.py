import os
import shutil
import time

import pytest

from snapshot.cache import decode_file, encode_file
from snapshot.disk_poller import DiskPoller
from snapshot.errors import UserError
from snapshot.take import take_snapshot
from tests.support.product import lay_files

CART = (
    '"""The cart. More."""\nfrom shop import tax\n\ndef total():\n    pass\n\nif __name__ == "__main__":\n    total()\n'
)


@pytest.fixture
def root(tmp_path):
    files = {"shop/cart.py": CART, "shop/tax.py": "", "logo.png": "\0", ".gitignore": "*.log\n"}
    return lay_files(tmp_path / "project", files)


def watch(root, **options):
    time.sleep(0.03)  # a file as young as the clock's tick counts as new
    return DiskPoller(take_snapshot(root, known={}, **options))


def notices(disk_watch):
    return any(disk_watch.changed() for _ in range(5))


def test_only_changed_files_are_read_again(root):
    first = take_snapshot(root, known={}).files
    assert first["shop/cart.py"].facts.summary == "The cart."
    lay_files(root, {"shop/tax.py": "import decimal\n"})
    second = take_snapshot(root, known=first).files
    assert [path for path in second if second[path] is not first[path]] == ["shop/tax.py"]
    assert second["shop/tax.py"].facts.imports[0].module == "decimal"


def test_content_decides_what_the_path_cannot(root):
    lay_files(root, {"a.js": "var a=1;" * 400, "b.py": "# @generated\n", "c.py": "\0\0\0"})
    files = take_snapshot(root, known={}).files
    assert [files[path].role for path in ("a.js", "b.py", "c.py")] == ["generated", "generated", "asset"]


def test_coverage_says_what_is_missing(root):
    lay_files(root, [".env", "old/a.py"])
    steps = []
    snapshot = take_snapshot(root, known={}, max_files=3, exclude=["old/"], progress=lambda *step: steps.append(step))
    assert list(snapshot.files) == [".gitignore", "shop/cart.py", "shop/tax.py"]
    assert snapshot.coverage.left_out == {"sensitive": 1, "excluded": 1, "over_budget": 1}
    assert (snapshot.coverage.total, steps[-1]) == (6, (3, 3))


def test_a_vanished_project_is_named(tmp_path):
    with pytest.raises(UserError, match="gone"):
        take_snapshot(tmp_path / "gone", known={})


def test_facts_survive_the_cache(root):
    lay_files(root, {"package.json": '{"name": "商店", "main": "a.js", "workspaces": ["a/*"]}'})
    files = list(take_snapshot(root, known={}).files.values())
    assert [decode_file(encode_file(file)) for file in files] == files


@pytest.mark.parametrize("damaged", ["", "7", "[1]", '["a",1,1,"","source",0,"",7,[],"",null,{}]'])
def test_a_damaged_cache_row_is_a_value_error(damaged):
    with pytest.raises(ValueError):
        decode_file(damaged)


@pytest.mark.parametrize(
    "change",
    [
        lambda root: lay_files(root, {"shop/tax.py": "x = 1"}),
        lambda root: lay_files(root, ["shop/new.py"]),
        lambda root: lay_files(root, ["new/deep/a.py"]),
        lambda root: (root / "logo.png").unlink(),
        lambda root: (root / "shop").rename(root / "store"),
        shutil.rmtree,
    ],
)
@pytest.mark.parametrize("has_looked", [False, True])
def test_the_watch_notices(root, change, has_looked):
    disk_watch = watch(root)
    assert not (has_looked and notices(disk_watch))
    change(root)
    assert notices(disk_watch)


def test_the_watch_notices_a_file_in_a_folder_that_was_empty(root):
    (root / "new/deep").mkdir(parents=True)
    disk_watch = watch(root)
    assert not notices(disk_watch)
    lay_files(root, ["new/deep/a.py"])
    assert notices(disk_watch)


def test_the_watch_notices_a_file_made_in_the_same_tick_as_its_last_look(root, monkeypatch):
    disk_watch, folder = watch(root), root / "shop"
    tick = lay_files(folder, ["run.log"]).stat().st_mtime_ns
    monkeypatch.setattr(time, "time_ns", lambda: tick)
    assert not notices(disk_watch)
    os.utime(lay_files(folder, ["new.py"]), ns=(tick, tick))
    assert notices(disk_watch)


def test_the_watch_passes_over_what_is_left_out(root):
    disk_watch = watch(root, exclude=["*.png"])
    lay_files(root, ["run.log", "shop/__pycache__/cart.pyc"])
    assert not notices(disk_watch)
