"""The rules of docs/ARCHITECTURE.md that a program can check."""

import ast
import re
import sys
from functools import cache

from tests.support.product import ROOT

PACKAGES = ["web", "knowledge", "graph", "platforms", "snapshot"]
# Within knowledge/, from the top.
KNOWLEDGE_ROOMS = [
    *("pipeline", "revision", "explanations", "explain", "memory", "history", "review", "map", "bank", "model"),
    *("store", "__version__", "__init__"),
]


@cache
def imports():
    """Each source file's dotted name, with each dotted name that it imports."""
    found = []
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        source = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found += [(source, prefix + alias.name) for alias in node.names]
    return found


def level(name):
    package, inner, *_ = [*name.split("."), ""]
    if package != "knowledge":
        return PACKAGES.index(package), 0
    return PACKAGES.index(package), KNOWLEDGE_ROOMS.index(inner)


def test_a_package_imports_only_from_those_below_it():
    ours = [(source, name) for source, name in imports() if name.split(".")[0] in PACKAGES]
    assert [(source, name) for source, name in ours if level(name) < level(source)] == []


def test_only_the_standard_library_is_used():
    allowed = {*PACKAGES, *sys.stdlib_module_names, "compression"}  # the last is standard from Python 3.14
    assert [(source, name) for source, name in imports() if name.split(".")[0] not in allowed] == []


def test_lower_packages_know_nothing_of_threads():
    assert [source for source, name in imports() if name.startswith("threading") and level(source)[0] > 1] == []


def test_all_sql_is_in_the_store():
    users = {source for source, name in imports() if name.startswith("sqlite3")}
    assert {source for source in users if not source.startswith(("knowledge.store", "platforms"))} == set()


def test_front_doors_run_no_query_and_open_no_transaction():
    to_open_the_data_folder = ("Store", "folder", "locks", "settings")
    from_store = [(source, name) for source, name in imports() if name.startswith("knowledge.store.")]
    queries = [(source, name) for source, name in from_store if name.split(".")[2] not in to_open_the_data_folder]
    assert [(source, name) for source, name in queries if source.startswith("web.")] == []
    transaction = re.compile(r"store\.(read|write)\(")
    assert [path.name for path in (ROOT / "web").rglob("*.py") if transaction.search(path.read_text("utf-8"))] == []
