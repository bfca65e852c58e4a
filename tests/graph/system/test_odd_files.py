"""Files that are half-edited, very repetitive, or only look like a known form."""

from tests.support.systems import routes_of, system_of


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


def test_a_constant_that_is_built_from_itself_leaves_its_route_unresolved():
    text = """@RestController class Carts {
  static final String BASE = "/" + BASE + BASE + BASE + BASE + BASE + BASE;
  @GetMapping(BASE) void list() {}
}"""
    assert [(each.kind, each.line) for each in system_of({"Carts.java": text}).unresolved] == [("route", 3)]


def go_file(body):
    return {"main.go": f'package main\nimport "net/http"\nfunc routes(mux *http.ServeMux) {{\n{body}\n}}'}


def test_go_slices_may_be_nested_to_any_depth():
    nested = "rows := " + "[]any{" * 1000 + "}" * 1000
    assert routes_of(go_file(f'{nested}\nmux.Handle("GET /carts", list)')) == {"GET /carts"}


def test_go_helpers_that_multiply_their_calls_are_followed_only_so_far():
    helpers = "".join(f"add{at + 1} := func(path string) {{ {f'add{at}(path); ' * 9}}}\n" for at in range(8))
    body = f'add0 := func(path string) {{ mux.Handle(path, list) }}\n{helpers}add8("/carts")'
    assert routes_of(go_file(body)) == {"ANY /carts"}
