"""Routes that a generator or a library makes from an OpenAPI file."""

import json

from tests.support.systems import routes_of, system_of

SPEC = """openapi: 3.0.3
servers:
  - url: https://shop.test/v2
security:
  - key: []
paths:
  /carts:
    get:
      operationId: list-carts
      security: []
      responses:
        "200":
          links:
            first:
              operationId: getCart
  "/carts/{id}":
    parameters:
      - name: id
    delete:
      operationId: dropCart
components:
  schemas:
    Cart:
      properties:
        get:
"""
CONTROLLER = """@RestController
@RequestMapping("/api")
class CartController implements CartsApi {
    @Override
    public List<Cart> listCarts() { return carts; }

    @Override
    @PreAuthorize("hasRole('CLERK')")
    public void dropCart(int id) {}

    @Override
    public String toString() { return ""; }
}
"""


def test_a_file_that_nothing_serves_makes_no_route():
    assert routes_of({"openapi.yaml": SPEC, "app.py": "import requests\n"}) == set()


def test_a_spring_controller_serves_the_operations_that_it_overrides():
    texts = {"openapi.yaml": SPEC, "CartController.java": CONTROLLER}
    assert routes_of(texts) == {"GET /api/carts", "DELETE /api/carts/{id} PreAuthorize"}
    assert [route.line for route in system_of(texts).routes] == [5, 9]


def test_a_delegate_is_served_below_the_path_of_the_first_server():
    delegate = "@Service class Carts : CartsApiDelegate {\n    override fun listCarts() = carts\n}\n"
    assert routes_of({"openapi.yaml": SPEC, "Carts.kt": delegate}) == {"GET /v2/carts"}


def test_an_interface_that_is_in_the_project_gives_each_route_once():
    interface = 'interface CartsApi {\n    @GetMapping("/carts")\n    List<Cart> listCarts();\n}\n'
    system = system_of({"openapi.yaml": SPEC, "CartController.java": CONTROLLER, "CartsApi.java": interface})
    assert [route.path for route in system.routes] == ["/api/carts", "/api/carts/{id}"]


def test_connexion_serves_the_whole_file_that_it_names():
    texts = {"spec/openapi.yaml": SPEC, "partner-api.yaml": SPEC.replace("carts", "parcels")}
    routes = routes_of(texts | {"app.py": 'app.add_api("openapi.yaml")\n'})
    assert routes == {"GET /v2/carts", "DELETE /v2/carts/{id} security"}
    assert "GET /shop/carts" in routes_of(texts | {"app.py": 'app.add_api("openapi.yaml", base_path="/shop")\n'})
    assert routes_of(texts | {"app.py": "app.add_api(chosen)\n"}) == set()


def test_a_json_file_is_served_by_a_plugin_of_fastify():
    paths = {"/carts": {"get": {"security": [{"key": []}]}, "post": {"security": [{"key": []}, {}]}}}
    server = 'import openapiGlue from "fastify-openapi-glue";\napp.register(openapiGlue, { prefix: "/v1" });\n'
    texts = {"openapi.json": json.dumps({"openapi": "3.0.0", "paths": paths}), "server.js": server}
    assert routes_of(texts) == {"GET /v1/carts security", "POST /v1/carts"}
    assert routes_of(texts | {"openapi.json": '{"openapi": "3.0.0", "paths": {'}) == set()


def test_the_fields_of_an_unknown_method_do_not_count_for_the_one_before_it():
    spec = """openapi: 3.0.3
paths:
  /carts:
    get:
      security:
        - key: []
    trace:
      security: []
"""
    assert routes_of({"api.yaml": spec, "app.py": 'app.add_api("api.yaml")'}) == {"GET /carts security"}


def test_a_json_file_that_escapes_its_slashes_still_gives_lines():
    paths = {path: {"get": {"operationId": "show"}} for path in ("/carts", "/tills")}
    spec = json.dumps({"openapi": "3.0.3", "paths": paths}, indent=1).replace("/", "\\/")
    routes = system_of({"openapi.json": spec, "app.py": 'app.add_api("openapi.json")'}).routes
    assert [(route.path, route.line) for route in routes] == [("/carts", 4), ("/tills", 9)]
