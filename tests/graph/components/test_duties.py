from graph.components.architecture import Component, Fact
from graph.components.duties import described
from graph.system.model import Route, System, Table

PART = Component("api", "API", "entry", "Its own words.", ("api.py",))


def test_routes_are_counted_and_named_by_what_they_are_for():
    paths = ["/api/v1/tickets", "/api/v1/tickets/{id}", "/api/v1/users"]
    routes = tuple(Route("GET", path, "urls.py", 1, handler_file="api.py") for path in paths)
    part = described(PART, System(routes=routes, tables=(Table("ticket", (), "api.py"),)))
    assert part.summary == "3 routes for tickets and users. Defines 1 table."
    assert part.facts == (Fact("routes", 3, ("tickets", "users")), Fact("tables", 1))


def test_a_component_with_no_facts_keeps_its_own_words():
    assert described(PART, System(routes=(Route("GET", "/", "other.py", 1),))) == PART
