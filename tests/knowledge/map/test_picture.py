from graph.components.architecture import Component
from graph.layout.surroundings import surroundings
from graph.system.model import App, Link, Place, Resource, System, Table
from knowledge.map.picture import captions

DATABASES = (Resource("mysql", "MySQL"), Resource("sqlite", "SQLite"))


def tables_by_name(system):
    return {caption.name: caption.tables for key, caption in captions(system).items() if key.startswith("resource:")}


def test_alternative_drivers_are_one_database():
    system = System(
        apps=(App("shop", "Shop", "", "web"),),
        resources=DATABASES,
        links=tuple(Link("shop", each.id, "uses", (Place("Gemfile", line),)) for line, each in enumerate(DATABASES)),
        tables=(Table("orders", (), "db/schema.rb"),),
    )
    around = surroundings(system, [Component("models", "Models", "core", app="shop")])
    assert (around.resources, around.weights) == (("resource:sql",), {("app:shop", "resource:sql"): 2})
    assert tables_by_name(system) == {"SQL": 1}
    assert captions(system)["resource:sql"].words == ("MySQL / SQLite",)


def test_the_databases_of_two_apps_each_hold_their_own_tables():
    system = System(
        apps=(App("api", "API", "api", "service"), App("cli", "CLI", "cli", "cli")),
        resources=DATABASES,
        links=(Link("api", "mysql", "uses"), Link("cli", "sqlite", "uses")),
        tables=(Table("users", (), "api/a.sql"), Table("orders", (), "api/a.sql"), Table("cache", (), "cli/a.sql")),
    )
    assert tables_by_name(system) == {"MySQL": 2, "SQLite": 1}
