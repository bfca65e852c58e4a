"""Routes, guards and tables of Go, Spring and axum applications, and of SQL migrations."""

import pytest

from snapshot.frameworks import with_system_facts
from snapshot.languages import read_facts
from tests.support.systems import system_of

GIN = {
    "go.mod": "module example.com/shop\n",
    "main.go": """package main
import ("github.com/gin-gonic/gin"; "example.com/shop/orders")
const base = "/api"
func main() {
    r := gin.Default()
    api := r.Group(base + "/v1")
    api.POST("/login", login)
    api.Use(AuthRequired())
    h := orders.NewHandler()
    h.Register(api.Group("/orders"))
}
""",
    "orders/handler.go": "package orders\ntype Handler struct{}\nfunc NewHandler() *Handler { return nil }\n",
    "orders/routes.go": """package orders
import "github.com/gin-gonic/gin"
func (h *Handler) Register(g *gin.RouterGroup) {
    g.GET("", h.list)
    g.DELETE("/:id", h.remove)
}
func Forgotten(g *gin.RouterGroup) { g.GET("/lost", nil) }
""",
}
CHI = {
    "main.go": """package main
import "github.com/go-chi/chi/v5"
func main() {
    r := chi.NewRouter()
    r.Route("/notes", func(r chi.Router) {
        r.Get("/{id:[0-9]+}", show)
        r.With(requireUser).Post("/", create)
    })
    r.Mount("/admin", admin())
}
func admin() chi.Router {
    r := chi.NewRouter()
    r.Use(AdminOnly)
    r.Get("/stats", stats)
    return r
}
"""
}
ECHO = {
    "main.go": """package main
import "github.com/labstack/echo/v4"
func main() {
    e := echo.New()
    e.GET("/me", me, requireLogin)
    e.Group("/files").GET("/*", files)
}
"""
}
GORILLA = {
    "main.go": """package main
import ("net/http"; "github.com/gorilla/mux")
func main() {
    r := mux.NewRouter()
    api := r.PathPrefix("/api").Subrouter()
    api.HandleFunc("/items", items).Methods("GET", http.MethodPost)
    api.Methods("PUT").Path("/items/{id}").HandlerFunc(save)
    api.Use(authenticate)
}
"""
}
NET_HTTP = {
    "main.go": """package main
import "net/http"
func main() {
    http.HandleFunc("/health", handleLogin(store))
    http.Handle("/api/", http.StripPrefix("/api", api()))
    http.Handle("/v2/", second())
}
func api() http.Handler {
    mux := http.NewServeMux()
    mux.HandleFunc("GET /files/{name...}", files)
    return logged(requireAuth(mux))
}
func second() http.Handler {
    mux := http.NewServeMux()
    mux.Handle("POST /v2/jobs", withAuth(http.HandlerFunc(jobs)))
    return mux
}
"""
}
SPRING = {
    "pom.xml": "<project/>",
    "src/main/resources/application.yml": "server:\n  servlet:\n    context-path: /shop\n",
    "src/main/java/shop/Paths.java": 'package shop;\nclass Paths { static final String API = "/api"; }\n',
    "src/main/java/shop/Orders.java": """package shop;
@RestController @RequestMapping(Paths.API + "/orders")
class Orders implements OrdersApi {
    @GetMapping({"", "/{id:\\\\d+}"}) List<Order> list() { return null; }
    @RequestMapping(path = "/{id}", method = RequestMethod.PUT) void save() {}
}
""",
    "src/main/java/shop/OrdersApi.java": """package shop;
interface OrdersApi { @PreAuthorize("hasRole('A')") @GetMapping("/all") void all(); }
""",
    "src/main/java/shop/Security.java": """package shop;
class Security {
    SecurityFilterChain chain(HttpSecurity http) {
        return http.authorizeHttpRequests(a -> a
            .requestMatchers(PathRequest.toH2Console()).permitAll()
            .requestMatchers(HttpMethod.GET, "/api/orders/**").permitAll()
            .anyRequest().authenticated()).build();
    }
}
""",
}
KOTLIN = {
    "Notes.kt": """package notes
@RestController
@RequestMapping("/notes")
class Notes(private val store: Store) {
    @GetMapping("/{id}", "/open")
    fun show(@PathVariable id: Long) = store.find(id)
}
class Security {
    fun chain(http: HttpSecurity) {
        http { authorizeHttpRequests {
            authorize("/notes/open", permitAll)
            authorize(anyRequest, authenticated)
        } }
    }
}
"""
}
AXUM = {
    "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\naxum = "0.8"\n',
    "src/main.rs": """use axum::{routing::get, Router};
mod orders;
async fn main() {
    let private = Router::new().nest("/orders", orders::router())
        .route_layer(middleware::from_fn_with_state(state.clone(), require_auth))
        .route("/me", get(me).put(|| async {}));
    let app = Router::<State>::new().nest("/api", private).layer(TraceLayer::new_for_http());
}
async fn me(user: CurrentUser, Json(body): Json<AuthBody>) {}
""",
    "src/orders.rs": 'pub fn router() -> Router { Router::new().route("/:id", get(show)) }\n',
}
MIGRATIONS = {
    "db/V1__start.sql": """CREATE TABLE IF NOT EXISTS public."user" (id int, -- a, b
        name varchar(9) DEFAULT 'a,b', key text, age int, PRIMARY KEY (id), KEY by_name (name));
        create table draft (id int);""",
    "db/V2__more.sql": "ALTER TABLE user ADD COLUMN mail text, DROP COLUMN age, ADD CONSTRAINT c UNIQUE (mail);",
    "db/V10__names.sql": """ALTER TABLE user RENAME COLUMN mail TO email; ALTER TABLE user RENAME TO people;
DROP TABLE IF EXISTS draft;
-- +goose Down
DROP TABLE people;""",
    "db/V11__names.down.sql": "DROP TABLE people;",
    "store.go": 'package store\nconst a = "SELECT id " +\n"FROM people"\nconst b = `UPDATE people SET name = $1`\n',
}
GORM = {
    "models.go": """package shop
import "gorm.io/gorm"
type Base struct { ID uint `gorm:"primaryKey"` }
type Category struct {
    Base
    OwnerID uint
    Owner Person
    HTMLTitle string
    Secret string `gorm:"-"`
    Tags []Tag `gorm:"many2many:category_tags"`
}
type Person struct { gorm.Model; Name string `gorm:"column:full_name"` }
type Tag struct { Word string }
type Filter struct { ID int }
func (Tag) TableName() string { return "labels" }
func setup(db *gorm.DB) { db.AutoMigrate(&Category{}, &Person{}) }
"""
}
JPA = {
    "Base.java": "import jakarta.persistence.*;\n@MappedSuperclass class Base { @Id Long id; }",
    "Dog.java": "import jakarta.persistence.*;\n@Entity class Dog extends Pet { int barkCount; }",
    "Pet.java": """import jakarta.persistence.*;
@Entity @Table(name = "pets") class Pet extends Base {
    static final long VERSION = 1L;
    @Transient int age;
    @ManyToOne Owner owner;
    @OneToMany @JoinColumn(name = "pet_id") Set<VetVisit> visits = new HashSet<>();
    @ManyToMany @JoinTable(name = "pet_toys", joinColumns = @JoinColumn(name = "pet"),
        inverseJoinColumns = {@JoinColumn(name = "toy")}) Set<Toy> toys;
}""",
    "VetVisit.kt": """import jakarta.persistence.*
@Entity
class VetVisit(@Id val id: Long, @Column(name = "seen_on") var day: LocalDate?) {
    var doctorName: String = ""
    val isNew: Boolean
        get() = id == 0L
}""",
    "schema.sql": "create table PETS (ID int, legacy int);",
}


@pytest.mark.parametrize(
    ("texts", "guarded", "unguarded"),
    [
        (GIN, ["GET /api/v1/orders", "DELETE /api/v1/orders/{id}"], ["POST /api/v1/login"]),
        (CHI, ["GET /admin/stats", "POST /notes"], ["GET /notes/{id}"]),
        (ECHO, ["GET /me"], ["GET /files/{path}"]),
        (GORILLA, ["GET /api/items", "POST /api/items", "PUT /api/items/{id}"], []),
        (NET_HTTP, ["GET /api/files/{name}", "POST /v2/jobs"], ["ANY /health"]),
        (
            SPRING,
            ["GET /shop/api/orders/all", "PUT /shop/api/orders/{id}"],
            ["GET /shop/api/orders", "GET /shop/api/orders/{id}"],
        ),
        (KOTLIN, ["GET /notes/{id}"], ["GET /notes/open"]),
        (AXUM, ["GET /api/me", "GET /api/orders/{id}"], ["PUT /api/me"]),
    ],
    ids=["gin", "chi", "echo", "gorilla", "net/http", "spring", "kotlin", "axum"],
)
def test_routes_have_their_prefixes_and_guards(texts, guarded, unguarded):
    found = {f"{route.method} {route.path}": bool(route.guards) for route in system_of(texts).routes}
    assert found == dict.fromkeys(guarded, True) | dict.fromkeys(unguarded, False)


SKIPPING = """package main
import ("github.com/labstack/echo/v4"; "github.com/labstack/echo/v4/middleware")
func isOpen(c echo.Context) bool {
    path := c.Request().URL.Path
    if path == "/ping" { return true }
    return strings.HasPrefix(path, "/doc")
}
func keyConfig() middleware.KeyAuthConfig { return middleware.KeyAuthConfig{Skipper: other.Skip} }
func requireUser() echo.MiddlewareFunc { return middleware.KeyAuthWithConfig(middleware.KeyAuthConfig{Skipper: skip}) }
func main() {
    e := echo.New()
    %s
    e.GET("/ping", ping)
    e.GET("/docs/:page", docs)
    e.GET("/me", me)
}
"""
WITH_SKIPPER = "e.Use(middleware.KeyAuthWithConfig(middleware.KeyAuthConfig{Skipper: %s, Validator: check}))"


@pytest.mark.parametrize(
    ("use", "guarded"),
    [
        (WITH_SKIPPER % "middleware.DefaultSkipper", "/docs/{page} /me /ping"),
        (WITH_SKIPPER % 'func(c echo.Context) bool { return c.Path() == "/docs/:page" }', "/me /ping"),
        (WITH_SKIPPER % "isOpen", "/me"),
        (WITH_SKIPPER % 'func(c echo.Context) bool { return c.Path() != "/me" }', ""),
        (WITH_SKIPPER % "other.Skip", ""),
        ("c := middleware.KeyAuthConfig{}\nc.Skipper = isOpen\ne.Use(middleware.KeyAuthWithConfig(c))", "/me"),
        ("e.Use(middleware.KeyAuthWithConfig(keyConfig()))", ""),
        ("e.Use(requireUser())", ""),
        (
            "e.Use(middleware.GzipWithConfig(middleware.GzipConfig{Skipper: skip}), login.Auth)",
            "/docs/{page} /me /ping",
        ),
    ],
)
def test_middleware_is_no_guard_of_what_its_skipper_may_let_pass(use, guarded):
    routes = system_of({"main.go": SKIPPING % use}).routes
    assert len(routes) == 3
    assert sorted(route.path for route in routes if route.guards) == guarded.split()


def test_a_group_that_nothing_hands_over_is_unresolved():
    assert [found.name for found in system_of(GIN).unresolved] == ["GET /lost"]


def test_a_go_client_is_matched_to_routes():
    client = """package client
func (c *Client) Remove(id int) { c.do(ctx, http.MethodDelete, fmt.Sprintf("%s/api/v1/orders/%d", c.base, id)) }
"""
    calls = system_of(GIN | {"client/client.go": client}).calls
    assert [(call.line, call.method, call.path) for call in calls] == [(2, "DELETE", "/api/v1/orders/{id}")]


@pytest.mark.parametrize(
    ("texts", "tables"),
    [
        (MIGRATIONS, {"people": "email id key name"}),
        (
            GORM,
            {
                "categories": "html_title id owner_id",
                "category_tags": "category_id tag_id",
                "labels": "word",
                "people": "created_at deleted_at full_name id updated_at",
            },
        ),
        (
            JPA,
            {
                "PETS": "ID bark_count dtype legacy owner_id",
                "pet_toys": "pet toy",
                "vet_visit": "doctor_name id pet_id seen_on",
            },
        ),
    ],
    ids=["migrations", "gorm", "jpa"],
)
def test_tables_are_named_as_in_the_database(texts, tables):
    assert {table.name: " ".join(sorted(table.columns)) for table in system_of(texts).tables} == tables


def test_a_table_lists_the_files_that_read_and_write_it():
    (table,) = system_of(MIGRATIONS).tables
    assert [(use.file, use.line, use.access) for use in table.uses] == [
        ("store.go", 3, "read"),
        ("store.go", 4, "write"),
    ]


@pytest.mark.parametrize("texts", [GIN, CHI, NET_HTTP, SPRING, KOTLIN, AXUM, MIGRATIONS, GORM, JPA])
def test_a_half_written_file_is_read_without_error(texts):
    for path, text in texts.items():
        for cut in range(0, len(text), 7):
            broken = text[:cut] + text[cut + 9 :]
            assert with_system_facts(path, broken, read_facts(path, broken)).lines <= text.count("\n") + 1
