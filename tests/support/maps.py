"""Made-up projects in memory, and their components."""

from dataclasses import replace

from graph.components import Plan, Survey, draw, realise
from graph.imports import link
from snapshot.roles import role_of
from tests.support.sources import snapshot_of


def module(*imports, doc="", name="work", lines=20):
    """Python source that imports these dotted names and defines one function."""
    head = [f'"""{doc}"""'] * bool(doc) + [f"import {imported}" for imported in imports]
    return "\n".join([*head, f"def {name}():", *["    step()"] * lines, ""])


def package(folder, count, *imports):
    return {f"{folder}/part{n}.py": module(*imports, name=f"{folder.replace('/', '_')}_{n}") for n in range(count)}


def survey_of(texts):
    snapshot = snapshot_of(texts)
    snapshot = replace(
        snapshot, files={path: replace(file, role=role_of(path)) for path, file in snapshot.files.items()}
    )
    return Survey(snapshot, link(snapshot).links)


def components_of(texts):
    """By name, without those alongside."""
    survey = survey_of(texts)
    level = realise(draw(survey, Plan()).groups, survey)
    return {component.name: component for component in level.components if component.layer != "alongside"}


STORE = {
    "store/__init__.py": "",
    "store/main.py": module("store.web.part0") + 'if __name__ == "__main__":\n    work()\n',
    **package("store/web", 4, "store.orders.part0"),
    "store/orders/__init__.py": '"""Turns carts into orders."""\n',
    **package("store/orders", 6, "store.db.part0", "store.mail.part0"),
    **package("store/mail", 3, "store.db.part1"),
    **package("store/db", 4),
    "tests/test_orders.py": module("store.orders.part0"),
}
