"""What the picture says about the apps and resources in it, and its words when no page supplies them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graph.components.architecture import Component
from graph.layout import Layout
from graph.layout.export import Look, arrow_key
from graph.layout.surroundings import ANY_SQL, APP, RESOURCE, with_one_database
from graph.system.apps import app_holding
from graph.system.model import Place, System
from snapshot.resources import SQL_DATABASES
from snapshot.text import counted

_MOST_PLACES = 50


@dataclass(frozen=True)
class Caption:
    """Of an app or a resource."""

    name: str
    words: tuple[str, ...]  # its framework, or its settings
    routes: int = 0
    pages: int = 0
    tables: int = 0
    places: tuple[Place, ...] = ()
    alternatives: tuple[str, ...] = ()  # the ids of the databases that it stands for, which its words then name


def captions(system: System) -> dict[str, Caption]:
    """By the id of the shape."""
    databases = {each.id: each.name for each in system.resources if each.id in SQL_DATABASES}
    system = with_one_database(system)
    served = Counter((app_holding(route.file, system.apps), route.kind) for route in system.routes)
    found = {}
    for app in system.apps:
        words = (app.framework,) if app.framework else ()
        found[APP + app.id] = Caption(app.name, words, served[app, "api"], served[app, "page"])
    for resource in system.resources:
        tables = _tables_in(resource.id, system)
        places = resource.places[:_MOST_PLACES]
        caption = Caption(resource.name, resource.settings, tables=tables, places=places)
        if resource.id == ANY_SQL:
            caption = replace(caption, words=(" / ".join(databases.values()),), alternatives=tuple(databases))
        found[RESOURCE + resource.id] = caption
    return found


def _tables_in(resource: str, system: System) -> int:
    """Where apps have different databases, each holds the tables of its own apps."""
    databases = {each.id for each in system.resources} & {ANY_SQL, *SQL_DATABASES}
    if resource not in databases:
        return 0
    users = {link.source for link in system.links if link.target == resource}
    homes = (app_holding(table.file, system.apps) for table in system.tables)
    return sum(len(databases) == 1 or (app is not None and app.id in users) for app in homes)


def labels_at_rest(title: str, layout: Layout, components: Sequence[Component], system: System) -> dict[str, Look]:
    """In English, with nothing selected."""
    names = {part.id: part.name for part in components}
    labels = {part.id: Look(part.name, text=part.summary) for part in components}
    for key, caption in captions(system).items():
        counts = ((caption.routes, "route"), (caption.pages, "page"), (caption.tables, "table"))
        facts = " · ".join([*caption.words, *(counted(count, noun) for count, noun in counts if count)])
        labels[key] = Look(caption.name, note=facts) if key.startswith(APP) else Look(caption.name, text=facts)
    for key, members in layout.members.items():
        labels[key] = Look(f"{len(members)} smaller parts", text=", ".join(names[name] for name in members))
    for arrow in (*layout.arrows, *layout.links):
        if arrow.at_rest:
            labels[arrow_key(arrow)] = Look(f"HTTP · {counted(arrow.weight, 'route')}" if arrow.kind == "http" else "")
    labels |= {f"band {band.layer}": Look(band.layer.title()) for band in layout.bands}
    alongside = ", ".join(names[name] for name in layout.alongside)
    return labels | {"the title": Look(title), "the footer": Look(text=alongside and f"Alongside: {alongside}")}
