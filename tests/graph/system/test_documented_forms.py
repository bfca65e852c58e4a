"""Forms from the frameworks' own manuals, and the look-alikes that must give nothing."""

import pytest

from tests.support.systems import routes_of, system_of, tables_of

NEXT = {"package.json": '{"name": "shop", "dependencies": {"next": "15"}}'}


def router(path):
    return f'from fastapi import APIRouter\nrouter = APIRouter()\n@router.get("{path}")\ndef show(): ...\n'


def test_fastapi_routers_from_a_dictionary_and_from_a_factory():
    main = """from fastapi import FastAPI
import carts
from wiring import build
app = FastAPI()
sections = {"Carts": carts.router}
for tag, each in sections.items():
    app.include_router(each, prefix="/a")
rest = build()
app.include_router(rest, prefix="/b")
"""
    wiring = "from fastapi import APIRouter\nfrom items import router\ndef build():\n    return router\n"
    texts = {"main.py": main, "wiring.py": wiring, "carts.py": router("/carts"), "items.py": router("/items")}
    assert routes_of(texts) == {"GET /a/carts", "GET /b/items"}


def test_fastapi_dependencies_by_alias_but_not_a_manager_of_logins():
    main = """from fastapi import Depends, FastAPI
app = FastAPI()
type Who = Annotated[str, Depends(current_user)]
member = Depends(current_user)
@app.get("/a")
def a(who: "Who"): ...
@app.get("/b")
def b(who=member): ...
@app.post("/join")
def c(logins=Depends(get_auth_manager)): ...
"""
    assert routes_of({"main.py": main}) == {"GET /a Who", "GET /b member", "POST /join"}


def test_a_sqlmodel_base_beside_a_router_lends_its_columns():
    text = """from fastapi import APIRouter
from sqlmodel import SQLModel
class Named(SQLModel):
    name: str
class Cart(Named, table=True):
    id: int
"""
    assert tables_of({"carts.py": text}) == {"cart": "name id"}


def test_a_blueprint_that_is_named_like_its_module():
    texts = {
        "app.py": 'from flask import Flask\nimport web\napp = Flask("a")\n'
        'app.register_blueprint(web.cart, url_prefix="/c")\n',
        "web/__init__.py": "from .cart import cart\n",
        "web/cart.py": 'from flask import Blueprint\ncart = Blueprint("c", "c")\n@cart.get("/x")\n'
        "@jwt_required(optional=False)\ndef x(): ...\n",
    }
    assert routes_of(texts) == {"GET /c/x jwt_required"}


def test_drf_permissions_that_are_combined_inherited_or_replaced():
    urls = """from django.urls import path
from rest_framework import routers, views, viewsets
class Either(views.APIView):
    permission_classes = [IsAdminUser | IsAuthenticated]
    def get(self): ...
class Loose(Either):
    permission_classes = [IsAdminUser | Anyone]
class Copying(viewsets.ViewSetMixin):
    @action(detail=False, methods=[HTTPMethod.POST])
    def copy(self): ...
class CartViewSet(Copying):
    permission_classes = [IsAdminUser]
router = routers.SimpleRouter()
other = routers.SimpleRouter()
other.register("carts", CartViewSet)
router.registry.extend(other.registry)
urlpatterns = [path("a", Either.as_view()), path("b", Loose.as_view()), *router.urls]
urlpatterns += [path("c", Either.as_view(permission_classes=[]))]
"""
    texts = {"site/settings.py": 'ROOT_URLCONF = "shop.urls"\n', "site/shop/urls.py": urls, "site/shop/__init__.py": ""}
    texts |= {"site/__init__.py": "", "site/manage.py": "import django\n"}
    assert routes_of(texts) == {
        "GET /a IsAdminUser | IsAuthenticated",
        "GET /b",
        "GET /c",
        "POST /carts/copy IsAdminUser",
    }


def test_django_ninja():
    api = """from ninja import NinjaAPI, Router
api = NinjaAPI(auth=Key())
carts = Router()
api.add_router("/carts/", carts)
@carts.get("/{id}")
def one(request): ...
@api.post("/join", auth=None)
def join(request): ...
"""
    urls = 'from django.urls import path\nfrom api import api\nurlpatterns = [path("api/", api.urls)]\n'
    texts = {"settings.py": 'ROOT_URLCONF = "urls"\n', "urls.py": urls, "api.py": api}
    assert routes_of(texts) == {"GET /api/carts/{id} auth", "POST /api/join"}


def test_file_routes_are_guarded_by_helpers_and_by_a_wrappers_options():
    helpers = """import { NextResponse } from "next/server";
async function member() {
  if (!(await getServerSession())) throw new Error("Unauthorized");
}
export const withShop = (handler) => async () => handler(await member());
export const withErrors = (handler) => handler;
"""
    route = """import { withShop, withErrors } from "../../lib/middleware";
export const GET = withShop(async () => {});
export const POST = withErrors(async () => {});
export const PUT = endpoint({ requireAuth: true }, async () => {});
export const DELETE = withShop(async () => {}, { public: true });
"""
    texts = NEXT | {"lib/middleware.ts": helpers, "app/cart/route.ts": route}
    assert routes_of(texts) == {"GET /cart withShop", "POST /cart", "PUT /cart endpoint", "DELETE /cart"}


@pytest.mark.parametrize(
    ("check", "routes"),
    [
        ("if (!(isHelp(req) || isCart(req))) await auth.protect();", {"GET /cart", "GET /orders auth.protect"}),
        ("if (!isCart(req)) return;\n  await auth.protect();", {"GET /cart auth.protect", "GET /orders"}),
    ],
)
def test_middleware_that_checks_all_but_the_listed_paths(check, routes):
    middleware = f"""import {{ clerkMiddleware, createRouteMatcher }} from "@clerk/nextjs/server";
const isCart = createRouteMatcher(["/cart(.*)"]);
export default clerkMiddleware(async (auth, req) => {{
  {check}
}});
"""
    handlers = {f"app/{name}/route.ts": "export async function GET() {}\n" for name in ("cart", "orders")}
    assert routes_of(NEXT | handlers | {"middleware.ts": middleware}) == routes


def test_a_sveltekit_hook_that_guards_a_group():
    hook = """export const handle = async ({ event, resolve }) => {
  if (event.route.id?.startsWith("/(app)") && !event.locals.user) redirect(303, "/login");
  return resolve(event);
};"""
    texts = {"src/hooks.server.ts": hook, "src/routes/(app)/cart/+page.svelte": "", "src/routes/+page.svelte": ""}
    assert routes_of(texts) == {"GET /", "GET /cart locals.user"}


def test_express_routers_from_a_factory_and_middleware_with_options():
    app = """import express from "express";
import { makeCartRoutes } from "./carts";
const app = express();
const carts = makeCartRoutes(db);
const checks = [requireUser];
app.use("/carts", carts);
app.get("/a", auth({ required: false }), show);
app.get("/b", ...checks, show);
app.use("/api", expressjwt({ secret }).unless({ path: ["/api/join"] }));
app.get("/api/join", show);
app.get("/api/me", show);
"""
    carts = """import { Router } from "express";
export const makeCartRoutes = (db) => {
  const router = Router();
  router.get("/:id", show);
  return router;
};"""
    texts = {"app.js": app, "carts.js": carts, "unused.js": carts}
    assert routes_of(texts) == {
        "GET /carts/{id}",
        "GET /a",
        "GET /b requireUser",
        "GET /api/join",
        "GET /api/me expressjwt",
    }
    assert [each.file for each in system_of(texts).unresolved] == ["unused.js"]


def test_react_pages_inside_a_guard():
    app = """import { Route } from "react-router";
const pages = <>
  <Route path="/join" element={<AuthLayout />} />
  <Route path="/me" element={<RequireAuth />}><Route path="cart" element={<Cart />} /></Route>
</>;"""
    assert routes_of({"App.jsx": app}) == {"GET /join", "GET /me RequireAuth", "GET /me/cart RequireAuth"}


def test_calls_by_socket_beacon_and_a_path_that_is_filled_in_later():
    server = 'import express from "express";\nconst app = express();\napp.all("/live", h);\napp.all("/carts/:id", h);\n'
    client = """new WebSocket(`ws://${location.host}/live`);
navigator.sendBeacon("/live", data);
let urlPath = `/carts/{id}`;
urlPath = urlPath.replace("{id}", id);
this.request({ path: urlPath, method: "PUT" });
"""
    calls = system_of({"server.js": server, "client.js": client}).calls
    assert [(call.method, call.path) for call in calls] == [("GET", "/live"), ("POST", "/live"), ("PUT", "/carts/{id}")]


def test_drizzle_with_shared_columns_a_prefix_and_snake_case():
    shared = """import { pgTableCreator, timestamp } from "drizzle-orm/pg-core";
export const createTable = pgTableCreator((name) => `shop_${name}`);
export const stamps = { madeAt: timestamp() };
"""
    schema = """import { jsonb } from "drizzle-orm/pg-core";
import { createTable, stamps } from "./shared";
export const carts = createTable("cart", { ...stamps, lineItems: jsonb().$type<Record<string, number>>() });
"""
    texts = {"shared.ts": shared, "schema.ts": schema, "db.ts": 'drizzle(url, { casing: "snake_case" });'}
    assert tables_of(texts) == {"shop_cart": "made_at line_items"}


def test_a_relation_to_a_prisma_model_of_another_file_is_no_column():
    assert tables_of({"cart.prisma": "model Cart {\n  id Int\n  coupon Coupon?\n  state State\n}\n"}) == {
        "Cart": "id state"
    }


def test_mongoose_collections():
    text = """import mongoose from "mongoose";
const schema = new mongoose.Schema({ total: { type: Number } }, { timestamps: true });
export default mongoose.model("CartEntry", schema);
mongoose.model("Other");
"""
    assert tables_of({"cart.js": text}) == {"cartentries": "_id total createdAt updatedAt"}


def test_patterns_of_net_http_and_a_local_helper():
    main = """package main
import "net/http"
func main() {
	mux := http.NewServeMux()
	mux.HandleFunc(http.MethodPost+" /join", authenticateUser(db))
	mux.HandleFunc("GET shop.example/hosted", show)
	handle := func(pattern string, next http.HandlerFunc) { mux.Handle(pattern, requireUser(next)) }
	handle("GET /carts", show)
}
"""
    assert routes_of({"main.go": main}) == {"POST /join", "GET /hosted", "GET /carts requireUser"}
    assert system_of({"main.go": main}).routes[0].line == 8


def test_spring_paths_from_properties_static_imports_and_lists():
    controller = """package a;
import static a.Paths.CARTS;
@RestController @RequestMapping("${api.prefix}")
class Carts {
  @GetMapping(CARTS) void all() {}
  @GetMapping("/open") void open() {}
  @GetMapping("/join") void join() {}
}"""
    security = """package a;
class Rules {
  SecurityFilterChain chain(HttpSecurity http) {
    List<String> open = new ArrayList<>(Arrays.asList(Paths.OPEN));
    http.authorizeHttpRequests(a -> a.requestMatchers(open.toArray(new String[0])).permitAll().anyRequest().denyAll());
  }
}"""
    paths = (
        'package a;\nclass Paths { static String CARTS = "/carts"; static String[] OPEN = {"/v1/open", "/v1/join"}; }'
    )
    texts = {"a/Carts.java": controller, "a/Rules.java": security, "a/Paths.java": paths}
    texts["application.yml"] = "api:\n  prefix: /v1\n"
    assert routes_of(texts) == {"GET /v1/carts denyAll", "GET /v1/open", "GET /v1/join"}


def test_jpa_names_in_a_constant_and_inside_other_annotations():
    entity = """import jakarta.persistence.*;
@Entity @Table(name = Cart.TABLE) class Cart {
  static final String TABLE = "baskets";
  @ManyToOne @JoinColumns({@JoinColumn(name = "shop"), @JoinColumn(name = "till")}) Till place;
  @Embedded @AttributeOverride(name = "city", column = @Column(name = "to_city")) Address address;
}"""
    assert tables_of({"Cart.java": entity}) == {"baskets": "shop till to_city"}


def test_python_middleware_does_not_guard_what_it_lets_pass():
    fastapi = """from fastapi import FastAPI
class Gate:
    async def dispatch(self, request, call_next):
        if request.url.path.startswith("/open/"):
            return await call_next(request)
        raise HTTPException(401)
app = FastAPI()
app.add_middleware(Gate, excluded_paths=["/health"])
@app.get("/health")
@app.get("/open/{page}")
@app.get("/carts")
def show(): ...
"""
    assert routes_of({"main.py": fastapi}) == {"GET /health", "GET /open/{page}", "GET /carts Gate"}
    flask = """from flask import Flask
app = Flask("shop")
@app.before_request
def gate():
    if request.endpoint not in ("join", "static") and "user" not in session:
        abort(401)
@app.get("/a")
def join(): ...
@app.get("/b")
def carts(): ...
"""
    assert routes_of({"app.py": flask}) == {"GET /a", "GET /b gate"}
