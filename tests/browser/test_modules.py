"""The page's modules, read as text. No browser is needed."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

STATIC = Path(__file__).resolve().parents[2] / "web" / "static"
IMPORT = r'(?:from |=> import\()"(\.[^"]+)"'
IMPORTS = {
    script: {(script.parent / name).resolve() for name in re.findall(IMPORT, script.read_text("utf-8"))}
    for script in STATIC.rglob("*.js")
}


def test_modules_import_in_one_direction_and_main_reaches_them_all():
    reached = {STATIC / "main.js"}
    for script in reversed(list(TopologicalSorter(IMPORTS).static_order())):
        if script in reached:
            reached |= IMPORTS[script]
    assert reached == set(IMPORTS)


def test_folders_import_in_one_direction():
    folders = defaultdict(set)
    for script, targets in IMPORTS.items():
        folders[script.parent.name] |= {target.parent.name for target in targets} - {script.parent.name}
    order = list(TopologicalSorter(folders).static_order())
    assert (order[:2], order[-1]) == (["i18n", "core"], "static")
