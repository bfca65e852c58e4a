"""Files that are half-edited, very repetitive, or only look like a known form."""

from tests.support.systems import system_of


def test_a_kysely_query_counts_in_a_file_that_imports_a_schema():
    files = {
        "up.ts": 'import "kysely"\nawait db.schema\n  .createTable("carts").addColumn("id", "text")',
        "carts.ts": 'import { Cart } from "./cart.schema.js"\ndb.selectFrom("carts")',
    }
    (carts,) = system_of(files).tables
    assert [(use.file, use.access) for use in carts.uses] == [("carts.ts", "read")]


def test_a_list_of_paths_is_not_taken_for_one_route():
    text = """@RestController class Carts {
  static final String[] BOTH = {"/carts", "/baskets"};
  @GetMapping(BOTH) void list() {}
}"""
    system = system_of({"Carts.java": text})
    assert system.routes == ()
    assert [(each.kind, each.line) for each in system.unresolved] == [("route", 3)]
