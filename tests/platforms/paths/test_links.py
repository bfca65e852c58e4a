import os
import sys

import pytest

from platforms.paths.links import Links
from tests.support.product import lay_files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")


def test_links_are_followed_also_to_what_is_gone(home):
    lay_files(home / "disk", {"shop/a.py": ""})
    (home / "code").symlink_to("disk")
    (home / "app").symlink_to("code/shop")
    links = Links([])
    assert links.real(f"{home}/app/gone/b.py") == f"{home}/disk/shop/gone/b.py"
    assert links.last_link(f"{home}/code/shop") == (f"{home}/code", f"{home}/disk")
    assert links.last_link(f"{home}/disk/shop") is None


def test_a_loop_ends(home):
    (home / "a").symlink_to("b")
    (home / "b").symlink_to("a")
    assert Links([]).real(f"{home}/a/x") == f"{home}/a/x"


@pytest.mark.parametrize("path", ["C:/Code/App", "//server/share/app", "relative/app", ""])
def test_another_systems_path_is_never_looked_for(path, monkeypatch):
    monkeypatch.setattr(os, "readlink", pytest.fail)
    assert Links([]).real(path) == path


def test_a_guarded_folder_is_entered_only_if_the_user_chose_one_there(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    lay_files(home / "Documents", {"shop/a.py": ""})
    (home / "Documents/link").symlink_to("shop")
    assert Links([]).real(f"{home}/Documents/link") == f"{home}/Documents/link"
    assert Links([f"{home}/Documents/shop"]).real(f"{home}/Documents/link") == f"{home}/Documents/shop"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second file system at a known place")
def test_another_file_system_is_not_entered():
    assert Links([]).real("/proc/self") == "/proc/self"
