"""Routes, guards and calls that pass through an application's own helpers."""

from tests.support.systems import routes_of, system_of

GO = {"go.mod": "module shop\n"}
GIN = 'package main\nimport (\n"net/http"\n"github.com/gin-gonic/gin"\n)\n'
EXPRESS = 'import express from "express";\nconst app = express();\n'


def calls_of(texts):
    return [f"{call.method} {call.path}" for call in system_of(texts).calls]


def test_a_decorator_that_is_handed_the_routers_own():
    main = """from fastapi import FastAPI
app = FastAPI()
@protected(app.put, "/carts", scopes)
def save(): ...
"""
    assert routes_of({"main.py": main}) == {"PUT /carts protected"}


def test_a_viewset_is_found_through_two_star_imports():
    urls = """from rest_framework.routers import DefaultRouter
from shop.views import *
router = DefaultRouter()
router.register("carts", Carts)
urlpatterns = router.urls
"""
    texts = {
        "settings.py": 'ROOT_URLCONF = "shop.urls"\n',
        "shop/__init__.py": "",
        "shop/urls.py": urls,
        "shop/views/__init__.py": "from shop.urls import *\nfrom .carts import *\n",
        "shop/views/carts.py": "from rest_framework import viewsets\nclass Carts(viewsets.ReadOnlyModelViewSet): ...\n",
    }
    assert routes_of(texts) == {"GET /carts", "GET /carts/{pk}"}


def test_a_wrapped_go_router_keeps_its_prefixes():
    main = """func routes(e *gin.Engine) {
    r := NewRouter(e.Group("/shop"))
    staff := r.SubGroup("/staff", known)
    staff.GET("/hours", hours)
    r.GET("/menu", menu)
}
func (r *Router) GET(path string, h Handler) { r.router.GET(path, h) }
func known(next Handler) Handler {
    return func(c *Context) error {
        if c.User == nil {
            return c.NotFound()
        }
        return next(c)
    }
}
"""
    system = system_of(GO | {"main.go": GIN + main})
    assert [(route.path, route.guards) for route in system.routes] == [
        ("/shop/menu", ()),
        ("/shop/staff/hours", ("known",)),
    ]
    assert system.unresolved == ()


def test_go_middleware_in_slices_chains_and_builders():
    main = """func routes(r *gin.Engine, authMiddleware *Checker) {
    member := []Middleware{logRequest, requireUser}
    r.GET("/a", toHandler(show, member...))
    r.GET("/b", Chain(show, logRequest, requireAdmin))
    r.GET("/c", authMiddleware.ForAnyRole().Add(), show)
    r.GET("/d", authMiddleware.Optional().Add(), show)
    r.Group("/e", append(member, slow)...).GET("", show)
}
"""
    assert routes_of(GO | {"main.go": GIN + main}) == {
        "GET /a requireUser",
        "GET /b requireAdmin",
        "GET /c authMiddleware",
        "GET /d",
        "GET /e requireUser",
    }


def test_go_middleware_is_judged_by_what_it_does():
    main = """func routes(r *gin.Engine) {
    r.GET("/a", Badge(), show)
    r.GET("/b", BindAuth(), show)
}
func Badge() gin.HandlerFunc {
    return func(c *gin.Context) { c.AbortWithStatus(http.StatusUnauthorized) }
}
func BindAuth() gin.HandlerFunc {
    return func(c *gin.Context) {
        token := c.GetHeader("Authorization")
        if token == "" {
            c.Next()
            return
        }
        c.AbortWithStatus(http.StatusUnauthorized)
    }
}
"""
    assert routes_of(GO | {"main.go": GIN + main}) == {"GET /a Badge", "GET /b"}


def test_express_middleware_that_only_notes_the_user_is_no_guard():
    server = """const checkUser = async (req, _res, next) => {
  req.user = await find(req.session.id);
  next();
};
const checkToken = (req, res, next) => {
  req.user = jwt.verify(req.cookies.id);
  next();
};
app.get("/a", checkUser, show);
app.get("/b", checkToken, show);
"""
    assert routes_of({"server.js": EXPRESS + server}) == {"GET /a", "GET /b checkToken"}


def test_a_rails_filter_that_only_notes_the_user_is_no_guard():
    base = """class ApplicationController < ActionController::Base
  before_action :authenticate_user, :require_login
  def authenticate_user
    @user = User.find_by(id: session[:id])
  end
  def require_login
    @user = find_user || redirect_to(root_path)
  end
end
"""
    texts = {
        "config/routes.rb": 'Rails.application.routes.draw do\n  get "carts", to: "carts#index"\nend\n',
        "app/controllers/application_controller.rb": base,
        "app/controllers/carts_controller.rb": "class CartsController < ApplicationController\nend\n",
    }
    assert routes_of(texts) == {"GET /carts require_login"}


def test_middleware_written_in_place_spares_the_paths_that_it_lets_through():
    server = """import { Hono } from "hono";
const app = new Hono();
const api = new Hono();
api.use("*", async (c, next) => {
  if (c.req.path === "/api/hook") {
    return next();
  }
  await authenticateRequest(c);
  await next();
});
api.post("/hook", hook);
api.get("/carts", list);
app.route("/api", api);
"""
    assert routes_of({"server.ts": server}) == {"POST /api/hook", "GET /api/carts authenticateRequest"}


def test_nuxt_middleware_that_compares_a_token_and_pages_below_an_index():
    middleware = """export default eventHandler((event) => {
  if (event.path.startsWith('/api/') && getHeader(event, 'Authorization') !== expected) {
    throw createError({ status: 401 })
  }
})
"""
    texts = {
        "package.json": '{"dependencies": {"nuxt": "4"}}',
        "server/middleware/token.ts": middleware,
        "server/api/carts.get.ts": "export default eventHandler(list)\n",
        "pages/shop/index/hours.vue": "<template></template>\n",
    }
    assert routes_of(texts) == {"GET /api/carts Authorization", "GET /shop/hours"}


def test_a_page_that_sends_members_away_is_not_guarded():
    load = """export const load = ({ locals }) => {
  if (locals.user) redirect(302, "/");
  if (!isOpen) error(401, "closed");
};
"""
    assert routes_of({"src/routes/join/+page.svelte": "", "src/routes/join/+page.server.ts": load}) == {"GET /join"}


def test_the_methods_that_a_next_handler_allows():
    handler = 'const h = (req) => req.method === "PUT" ? a : b;\nexport default wrap(h, { methods: ["GET", "PUT"] });\n'
    texts = {"package.json": '{"dependencies": {"next": "14"}}', "pages/api/cart.ts": handler}
    assert routes_of(texts) == {"GET /api/cart", "PUT /api/cart"}


def test_the_attributes_of_a_partial_controller_hold_for_all_its_parts():
    texts = {
        "Carts.cs": '[Authorize]\n[Route("shop")]\npublic partial class CartsController : ControllerBase {}\n',
        "Carts/Lines.cs": 'public partial class CartsController {\n[HttpGet("lines")] public int Lines() => 1;\n}\n',
    }
    assert routes_of(texts) == {"GET /shop/lines Authorize"}


def test_axum_routes_that_are_added_to_a_given_router():
    main = """use axum::Router;
fn carts(router: Router) -> Router { router.route("/carts", get(list)) }
fn hours(router: Router) -> Router { router.route("/hours", get(open)) }
fn app() -> Router {
    let api = carts(Router::new());
    let api = hours(api);
    Router::new().nest("/api", api)
}
async fn list(visitor: Visitor) {}
impl FromRequestParts<()> for Visitor {
    async fn from_request_parts(parts: &mut Parts) -> Result<Self, Error> {
        parts.extract::<TypedHeader<Authorization<Bearer>>>().await?.try_into()
    }
}
"""
    assert routes_of({"src/main.rs": main}) == {"GET /api/carts Visitor", "GET /api/hours"}


SERVER = {
    "server.js": EXPRESS
    + "".join(
        f'app.get("/api/{path}", show);\n' for path in ("carts", "hours", "tags/:id", "old/tags/:id", "pin/:id/state")
    )
    + 'app.put("/api/carts", save);\n'
}


def test_the_base_of_a_clients_certain_calls_settles_its_other_calls():
    certain = "client.carts.$put({ json });\nclient.hours.index.$get();\n"
    unclear = 'client.tags[":id"].$get({ param });\n'
    assert calls_of(SERVER | {"ui.ts": unclear}) == []
    assert calls_of(SERVER | {"ui.ts": certain + unclear}) == ["PUT /api/carts", "GET /api/hours", "GET /api/tags/{id}"]


def test_a_function_that_builds_a_url_is_no_call_of_its_own():
    assert calls_of(SERVER | {"ui.ts": 'fetch(getApiUrl("/carts"), { method: "PUT" });\n'}) == ["PUT /api/carts"]
    assert calls_of(SERVER | {"ui.ts": 'http.get({ url: route("/hours") });\n'}) == ["GET /api/hours"]


def test_a_call_of_unknown_method_still_reaches_its_path():
    assert calls_of(SERVER | {"ui.ts": 'fetch("/api/carts", options);\n'}) == ["ANY /api/carts"]


def test_a_call_to_another_service_is_not_matched_to_a_route_that_it_resembles():
    partner = 'class Films extends Base {\n  constructor() { super("https://api.films.org/3"); }\n'
    system = system_of(SERVER | {"films.ts": partner + '  hours() { return this.get("/hours"); }\n}\n'})
    assert (system.calls, [each.id for each in system.resources]) == ((), ["api.films.org"])
    assert calls_of(SERVER | {"ui.ts": 'api.get("/printer/state");\n'}) == []


def test_routers_in_a_folder_that_is_run_from_inside_despite_its_init_file():
    main = "from fastapi import FastAPI\nfrom api import carts\napp = FastAPI()\napp.include_router(carts.router)\n"
    carts = 'from fastapi import APIRouter\nrouter = APIRouter()\n@router.get("/carts")\ndef carts(): ...\n'
    texts = {"shop/__init__.py": "", "shop/main.py": main, "shop/api/__init__.py": "", "shop/api/carts.py": carts}
    assert routes_of(texts) == {"GET /carts"}
    assert routes_of(texts | {"shop/main.py": "import shop.api\n" + main}) == set()  # this `api` is a library


def test_all_before_the_methods_of_an_express_route_is_middleware():
    server = 'app.route("/carts/:id").all(requireUser).get(show).put(save);\n'
    assert routes_of({"server.js": EXPRESS + server}) == {"GET /carts/{id} requireUser", "PUT /carts/{id} requireUser"}


def test_a_hook_of_fastify_that_is_named_after_its_option():
    server = """import { FastifyInstance } from "fastify";
export async function routes(app: FastifyInstance) {
  const preHandler = async (request) => { await request.jwtVerify(); };
  app.get("/carts", { preHandler }, list);
}
"""
    assert routes_of({"server.ts": server}) == {"GET /carts jwtVerify"}


def test_a_parameter_keeps_its_hyphen():
    controller = '@RestController class Carts { @GetMapping("/carts/{cart-id}") Cart show() {} }'
    assert routes_of({"Carts.java": controller}) == {"GET /carts/{cart-id}"}
