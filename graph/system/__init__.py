"""Join what single files say into the application: its apps, routes, tables and what lies outside."""

from graph.imports import Resolver
from graph.system.apps import find_apps, unread_languages
from graph.system.calls import join_calls
from graph.system.index import FactIndex
from graph.system.links import find_links
from graph.system.model import Command, System, Unresolved
from graph.system.resources import find_resources
from graph.system.routes import join_routes
from graph.system.settings import find_settings
from graph.system.tables import join_tables
from snapshot import system_facts as facts
from snapshot.facts import Snapshot


def build_system(snapshot: Snapshot, resolver: Resolver | None = None) -> System:
    """Uses the snapshot's facts alone, so it also serves for the project as it once was."""
    index = FactIndex(snapshot, resolver or Resolver(snapshot))
    routes, unresolved = join_routes(index)
    calls, unreached = join_calls(index, routes)
    unresolved += unreached
    unresolved += [Unresolved(fact.kind, fact.name, path, fact.line) for path, fact in index.all(facts.Unresolved)]
    apps, settings = find_apps(snapshot), find_settings(index)
    resources = find_resources(index, apps, settings)
    return System(
        apps=apps,
        resources=resources,
        links=find_links(index, apps, resources, tuple(calls)),
        settings=settings,
        unread_languages=unread_languages(snapshot),
        routes=routes,
        calls=tuple(calls),
        tables=join_tables(index),
        commands=tuple(Command(fact.name, fact.kind, path, fact.line) for path, fact in index.all(facts.Command)),
        unresolved=tuple(each for each in unresolved if snapshot.files[each.file].role != "generated"),
    )
