"""Further ways in which real applications write their routes, guards and tables."""

from tests.support.systems import routes_of, system_of, tables_of

DJANGO = {"site/settings.py": 'ROOT_URLCONF = "urls"\n'}


def test_a_prefix_that_only_a_condition_sets_is_left_out():
    urls = """from django.urls import path
prefix = ""
if base := deployed_under():
    prefix = f"{base}/"
urlpatterns = [path(f"{prefix}checks/", checks)]
"""
    assert routes_of(DJANGO | {"urls.py": urls}) == {"ANY /checks"}


def test_a_site_whose_every_path_is_unknown_says_so():
    urls = "from django.urls import path\nurlpatterns = [path(base() + 'checks/', checks)]\n"
    assert [each.kind for each in system_of(DJANGO | {"urls.py": urls}).unresolved] == ["route"]


def test_a_prefix_is_found_by_the_name_of_its_setting():
    assert routes_of(
        {
            "options.py": 'class Options:\n    api_prefix: str = "/api"\nSHOP_PREFIX = ""\n',
            "main.py": """from fastapi import APIRouter, FastAPI
router = APIRouter()
@router.get("/tags")
def tags(): ...
def create():
    settings = load()
    app = FastAPI()
    app.include_router(router, prefix=settings.api_prefix)
""",
            "shop.py": """from flask import Blueprint, Flask
app = Flask(__name__)
shop = Blueprint("shop", __name__)
add_view(shop, routes=["/cart", "/basket"], view_func=cart)
app.register_blueprint(shop, url_prefix=app.config["SHOP_PREFIX"])
""",
        }
    ) == {"GET /api/tags", "GET /cart", "GET /basket"}


def test_django_mixins_guard_under_another_name_or_by_their_dispatch():
    views = """from django.contrib.auth.mixins import AccessMixin, LoginRequiredMixin as Base
from django.views import View
class Members(Base): ...
class Owners(AccessMixin):
    def dispatch(self, request):
        return super().dispatch(request) if request.user.owns else self.handle_no_permission()
class Home(Members, View): ...
class Bills(Owners, View): ...
class Feed(TokenRequiredMixin, View): ...
"""
    urls = """from django.urls import path
from views import Bills, Feed, Home
urlpatterns = [path("", Home.as_view()), path("bills/", Bills.as_view()), path("feed/", Feed.as_view())]
"""
    found = routes_of(DJANGO | {"views.py": views, "urls.py": urls})
    assert found == {"ANY / LoginRequiredMixin", "ANY /feed TokenRequiredMixin", "ANY /bills Owners.dispatch"}


def test_fastapi_dependencies_of_classes_guard():
    main = """from fastapi import APIRouter, Depends, FastAPI
class StaffAPIRouter(APIRouter):
    def __init__(self, **given):
        super().__init__(dependencies=[Depends(current_admin)], **given)
class Private:
    user: User = Depends(current_user)
class Basket:
    def __init__(self, user=Depends(current_user)): ...
app = FastAPI()
staff = StaffAPIRouter(prefix="/staff")
app.include_router(staff)
@staff.get("/log")
def log(): ...
@app.get("/basket")
def basket(basket: Basket = Depends()): ...
@app.get("/news")
def news(user=Depends(current_user(required=False))): ...
@cbv(app)
class Orders(Private):
    @app.get("/orders")
    def all(self): ...
"""
    assert routes_of({"main.py": main}) == {
        "GET /staff/log StaffAPIRouter",
        "GET /basket Basket",
        "GET /news",
        "GET /orders current_user",
    }


def test_express_follows_a_passed_on_module_and_wrapped_middleware():
    assert routes_of(
        {
            "app.js": "const routes = require('./routes')\nconst app = express()\napp.use('/api', routes.api)\n",
            "routes/index.js": "module.exports = require('./all')\n",
            "routes/all.js": """const router = require('express').Router()
router.get('/links', asyncHandler(requireUser), asyncHandler(list))
module.exports = { api: router }
""",
        }
    ) == {"GET /api/links requireUser"}


def test_a_cache_is_no_http_client():
    code = "const a = await redis.client.get('user')\nconst b = await redis.client.fetch(`link:${id}`)\n"
    assert system_of({"load.js": code}).unresolved == ()


def test_nest_leaves_excluded_paths_outside_its_prefix():
    nest = "import { Module } from '@nestjs/common'\n"
    assert routes_of(
        {
            "main.ts": nest + "app.setGlobalPrefix('api', { exclude: ['/', { path: 'health' }] })",
            "home.ts": nest + "@Controller()\nclass Home {\n  @Get()\n  a() {}\n  @Get('health')\n  b() {}\n"
            "  @Get('cats')\n  c() {}\n}",
        }
    ) == {"GET /", "GET /health", "GET /api/cats"}


def test_go_joins_paths_and_sees_through_options():
    main = """package main
import (
	"path"
	"github.com/labstack/echo/v4"
)
const admin = "/admin"
func main() {
	e := echo.New()
	g := e.Group("", middleware.JWTWithConfig(config))
	g.GET(path.Join(admin, "users"), allow(listUsers, "users:get"))
}
"""
    (route,) = system_of({"main.go": main}).routes
    assert (route.path, route.guards, route.handler) == ("/admin/users", ("middleware.JWTWithConfig",), "listUsers")


def test_an_undo_script_may_have_a_title_after_its_direction():
    scripts = {"db/001.do.users.sql": "CREATE TABLE users (id INT);", "db/001.undo.users.sql": "DROP TABLE users;"}
    assert tables_of(scripts) == {"users": "id"}


def test_sequelize_makes_the_table_that_a_relation_goes_through():
    model = """const { Model } = require('sequelize')
User.belongsToMany(Article, { through: 'Likes', foreignKey: 'readerId', timestamps: false })
Article.belongsToMany(User, { through: 'Likes', foreignKey: 'articleId', timestamps: false })
"""
    assert tables_of({"links.js": model}) == {"Likes": "readerId articleId"}


def test_a_go_program_names_its_database_when_it_opens_it():
    code = 'package main\nfunc main() { db, _ := sql.Open("pgx", dsn) }\n'
    assert [each.id for each in system_of({"main.go": code}).resources] == ["postgres"]


def test_helper_folders_are_no_apps_and_a_front_end_goes_by_its_own_language():
    apps = system_of(
        {
            "go.mod": "module shop\n",
            "main.go": 'package main\nimport "github.com/gin-gonic/gin"\nfunc main() {}\n',
            "ui/package.json": '{"name": "ui", "scripts": {"start": "vite"}}',
            "ui/app.tsx": "import React from 'react'\n",
            "ui/embed.go": 'package ui\nimport "github.com/gin-gonic/gin"\n',
            "bundling/package.json": '{"type": "commonjs"}',
            "bundling/proxy.js": "",
            "docker/Dockerfile": 'CMD ["shop"]\n',
            "docker/check.py": "",
            "jobs/__init__.py": "",
            "jobs/manage.py": "",
            "jobs/setup.py": "",
        }
    ).apps
    assert [(app.root, app.framework) for app in apps] == [("", "Gin"), ("ui", "React")]


def test_python_routers_are_mounted_in_loops_and_under_built_prefixes():
    module = "from fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/{}')\ndef show(): ...\n"
    main = """from fastapi import FastAPI
import cats, dogs, fish
app = FastAPI()
VERSION = "v1"
for module in (cats, dogs):
    app.include_router(module.router, prefix="/api/%s" % VERSION)
for router, prefix in [(fish.router, "/{}".format(VERSION)), (fish.router, os.getenv("POND", "/pond"))]:
    app.include_router(router, prefix=prefix)
"""
    found = routes_of({"main.py": main} | {f"{name}.py": module.format(name) for name in ("cats", "dogs", "fish")})
    assert found == {"GET /api/v1/cats", "GET /api/v1/dogs", "GET /v1/fish", "GET /pond/fish"}


def test_restx_makes_a_namespace_from_its_api():
    main = """from flask import Blueprint, Flask
from flask_restx import Api, Resource
app = Flask(__name__)
part = Blueprint("api", __name__)
api = Api()
api.init_app(part)
todos = api.namespace("todos")
@todos.route("/<int:id>")
class Todo(Resource):
    def get(self): ...
app.register_blueprint(part, url_prefix="/api")
"""
    assert routes_of({"main.py": main}) == {"GET /api/todos/{id}"}


def test_express_routers_in_classes_and_passport():
    users = """import { Router } from 'express'
class Users {
  public router = Router()
  constructor() {
    this.router.post('/login', passport.authenticate('local'), enter)
    this.router.get('/me', passport.authenticate('jwt'), show)
    this.router.all('/admin/*', requireAdmin)
    this.router.get('/admin/log', show)
  }
}
export default new Users().router
"""
    app = "import express from 'express'\nimport users from './users'\nconst app = express()\napp.use('/api', users)\n"
    assert routes_of({"app.ts": app, "users.ts": users}) == {
        "POST /api/login",
        "GET /api/me passport.authenticate",
        "GET /api/admin/log requireAdmin",
    }


def test_calls_from_templates_and_rtk_query():
    calls = system_of(
        {
            "app.js": "const app = express()\napp.get('/api/posts/:id', show)\napp.post('/api/posts', add)\n",
            "page.html": "<p>fetch('/api/posts')</p>\n<script>\nfetch('/api/posts/{{ post.id }}')\n"
            "$.ajax({ url: '/api/posts', type: 'POST' })\n</script>",
            "store.ts": """createApi({ endpoints: (build) => ({
  one: build.query<Post, number>({ query: (id) => `posts/${id}` }),
  add: build.mutation({ query: (body) => ({ url: 'posts', method: 'POST', body }) }),
}) })""",
        }
    ).calls
    assert [(call.file, call.line, call.method, call.path) for call in calls] == [
        ("page.html", 3, "GET", "/api/posts/{id}"),
        ("page.html", 4, "POST", "/api/posts"),
        ("store.ts", 2, "GET", "/api/posts/{id}"),
        ("store.ts", 3, "POST", "/api/posts"),
    ]


def test_fiber():
    main = """package main
import "github.com/gofiber/fiber/v2"
func main() {
	app := fiber.New()
	app.Post("/login", enter)
	app.Group("/api", jwtware.New(config)).Get("/me", show)
}
"""
    assert routes_of({"main.go": main}) == {"POST /login", "GET /api/me JWT"}


def test_a_router_that_is_given_to_a_factory_is_served():
    assert routes_of(
        {
            "api.py": "from fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/tiers')\ndef tiers(): ...\n",
            "factory.py": "from fastapi import FastAPI\ndef make(router):\n    app = FastAPI()\n    return app\n",
            "main.py": "from api import router\nfrom factory import make\napp = make(router=router)\n",
        }
    ) == {"GET /tiers"}


def test_middleware_that_only_looks_for_a_user_is_no_guard():
    assert routes_of(
        {
            "app.js": """const app = express()
function auth(req, res, next) {
  if (!req.token) return next()
  next()
}
app.get('/apps', auth, list)
""",
            "main.go": """package main
import "net/http"
func checkAuth(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key, userOf(r))))
	})
}
func main() { http.Handle("GET /files", checkAuth(files)) }
""",
        }
    ) == {"GET /apps", "GET /files"}


def test_a_sqlalchemy_subclass_with_no_key_has_no_table():
    models = """from sqlalchemy import Column
class User(Base):
    __tablename__ = "users"
    id = Column()
    name = column_property(Column())
class Admin(User):
    __tablename__ = "admins"
"""
    assert tables_of({"models.py": models}) == {"users": "id name"}


def test_a_sveltekit_folder_may_start_with_an_at_sign():
    assert routes_of({"src/routes/(shop)/@[user]/+page.svelte": ""}) == {"GET /@{user}"}


def test_django_models_may_be_imported_among_other_names():
    models = "from django.db import (\n    models,\n)\nclass Gym(models.Model):\n    name = models.CharField()\n"
    assert tables_of({"shop/models.py": models}) == {"shop_gym": "id name"}


def test_a_drf_permission_guards_by_what_it_tests():
    views = """from rest_framework import permissions, views
class Members(permissions.BasePermission):
    def has_permission(self, request, view):
        return request.method in permissions.SAFE_METHODS or request.user.is_staff
class Plans(views.APIView):
    permission_classes = [Members]
    def get(self, request): ...
    def post(self, request): ...
"""
    urls = "from django.urls import path\nfrom views import Plans\nurlpatterns = [path('plans/', Plans.as_view())]\n"
    assert routes_of(DJANGO | {"views.py": views, "urls.py": urls}) == {"GET /plans", "POST /plans Members"}


def test_a_helper_may_give_a_call_its_base():
    system = system_of({"app.js": "app.get('/api/areas', list)\n", "areas.js": "fetch(getApiPath('areas'))\n"})
    assert [call.path for call in system.calls] == ["/api/areas"]


def test_routes_under_an_unknown_prefix_are_unresolved():
    app = "const router = express.Router()\nrouter.get('/keys', list)\napp.use(`${base()}/oidc`, router)\n"
    system = system_of({"app.js": app + "app.get('/health', show)\n"})
    assert ([route.path for route in system.routes], [each.line for each in system.unresolved]) == (["/health"], [2])


def test_sql_may_have_values_added_into_it():
    code = """package db
func up() {
	run(`CREATE TABLE jobs (id ` + db.typeInt() + ` not null, action ` + text + `)`)
	run("CREATE TABLE " + name + " (id INT)")
}
"""
    assert tables_of({"migrations/v1.go": code}) == {"jobs": "id action"}
