"""Routes, guards and tables of Python's frameworks, from files on disk to the joined system."""

from textwrap import dedent

import pytest

from graph.system import build_system
from snapshot import system_facts
from snapshot.cache import decode_file, encode_file
from snapshot.take import take_snapshot


@pytest.fixture
def snapshot_of(tmp_path):
    def take(files):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(dedent(text))
        return take_snapshot(tmp_path, known={})

    return take


def routes(snapshot):
    return {f"{route.method} {route.path}": " ".join(route.guards) for route in build_system(snapshot).routes}


def tables(snapshot):
    return {table.name: " ".join(table.columns) for table in build_system(snapshot).tables}


FASTAPI = {
    "shop/__init__.py": "",
    "shop/config.py": """
        class Settings(BaseSettings):
            API_PREFIX: str = "/api/v2"
            API_KEY: str = "/not-to-be-kept"
        settings = Settings()
    """,
    "shop/deps.py": """
        from fastapi import Depends, HTTPException
        from fastapi.security import HTTPBearer
        scheme = HTTPBearer()
        lenient = HTTPBearer(auto_error=False)
        def buyer(token=Depends(scheme)): ...
        def visitor(token=Depends(lenient)): ...
        def partner(key: str):
            raise HTTPException(status_code=401)
        Buyer = Annotated[User, Depends(buyer)]
    """,
    "shop/api/__init__.py": "from .orders import router as orders_router",
    "shop/api/orders.py": """
        from fastapi import APIRouter, Depends
        from .. import deps
        router = APIRouter(prefix="/orders")
        @router.get("/{order_id:int}")
        def one(order_id: int, who: deps.Buyer): ...
        @router.api_route("", methods=["GET", "POST"])
        def many(body: AuthRequest, who=Depends(deps.visitor)): ...
    """,
    "shop/api/stock.py": """
        from fastapi import APIRouter
        router = APIRouter()
        @router.put("/stock")
        def put(): ...
    """,
    "shop/main.py": """
        from fastapi import Depends, FastAPI
        from shop.api import orders_router, stock
        from shop.config import settings
        from shop.deps import partner
        def add_routes(target):
            target.include_router(stock.router, prefix="/partner", dependencies=[Depends(partner)])
        def create():
            app = FastAPI()
            app.include_router(orders_router, prefix=f"{settings.API_PREFIX}/shop")
            add_routes(app)
            return app
    """,
    "tests/test_app.py": "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/fake')\ndef fake(): ...",
}


def test_fastapi_prefixes_and_dependencies_are_followed_across_files(snapshot_of):
    assert routes(snapshot_of(FASTAPI)) == {
        "GET /api/v2/shop/orders": "",
        "POST /api/v2/shop/orders": "",
        "GET /api/v2/shop/orders/{order_id}": "deps.Buyer",
        "PUT /partner/stock": "partner",
    }


def test_facts_survive_the_cache_and_hold_no_other_value(snapshot_of):
    files = list(snapshot_of(FASTAPI).files.values())
    assert [decode_file(encode_file(file)) for file in files] == files
    assert "not-to-be-kept" not in "".join(map(encode_file, files))


def test_what_cannot_be_followed_is_listed_and_not_guessed(snapshot_of):
    main = "from fastapi import FastAPI\nfrom shop.api import stock\napp = FastAPI()\n"
    main += "app.include_router(stock.router, prefix=compute())"
    system = build_system(snapshot_of({**FASTAPI, "shop/main.py": main}))
    assert system.routes == ()
    assert [each.name for each in system.unresolved] == [
        *("GET /orders/{order_id}", "GET /orders", "POST /orders", "PUT /${…}/stock")
    ]


def test_a_mistake_or_newer_syntax_removes_no_other_route(snapshot_of):
    text = """
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/broken")
        def broken():
            return 1 +
        @app.get("/generic")
        def generic[T](value: T): ...
    """
    found = build_system(snapshot_of({"main.py": text})).routes
    assert [(route.path, route.line) for route in found] == [("/broken", 4), ("/generic", 7)]


def test_flask_blueprints_views_and_hooks(snapshot_of):
    files = {
        "blog/__init__.py": """
            from flask import Flask
            def create_app():
                app = Flask(__name__)
                from . import posts, staff
                app.register_blueprint(posts.bp, url_prefix="/p")
                app.register_blueprint(staff.bp)
                return app
        """,
        "blog/access.py": """
            from flask import abort
            def members(view):
                @wraps(view)
                def wrapper():
                    return view() if g.user else abort(401)
                return wrapper
        """,
        "blog/posts.py": """
            from flask import Blueprint
            from .access import members
            bp = Blueprint("posts", __name__, url_prefix="/replaced")
            @bp.post("/<int:id>")
            @members
            def edit(id): ...
            @login_required
            @bp.route("/wrong-order")
            def late(): ...
            class Tags(MethodView):
                def get(self): ...
                @login_required
                def delete(self): ...
            bp.add_url_rule("/tags", view_func=Tags.as_view("tags"))
        """,
        "blog/staff.py": """
            from flask import Blueprint
            bp = Blueprint("staff", __name__, url_prefix="/staff")
            @bp.before_request
            def gate():
                if not g.user:
                    return redirect(url_for("auth.login"))
            @bp.route("/")
            def home(): ...
        """,
    }
    assert routes(snapshot_of(files)) == {
        "POST /p/{id}": "members",
        "GET /p/wrong-order": "",
        "GET /p/tags": "",
        "DELETE /p/tags": "login_required",
        "GET /staff": "gate",
    }


def test_django_includes_views_and_viewsets(snapshot_of):
    files = {
        "manage.py": "",
        "conf/__init__.py": "",
        "conf/settings.py": """
            ROOT_URLCONF = "conf.urls"
            REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
        """,
        "conf/urls.py": """
            from django.urls import include, path
            urlpatterns = [path("books/", include("books.urls"))]
            urlpatterns = [path("v1/", include(urlpatterns))]
        """,
        "books/__init__.py": "",
        "books/urls.py": r"""
            from django.urls import include, path, re_path
            from . import views
            api = DefaultRouter()
            api.register(r"shelves", views.ShelfViewSet)
            urlpatterns = [
                re_path(r"^(?P<year>[0-9]{4})/feed\.xml$", views.feed),
                path("<slug:slug>/", include([path("edit/", views.Edit.as_view())])),
                path("mine/", login_required(views.feed)),
                path("notes/", views.Notes.as_view()),
                path("ping/", views.ping),
            ]
            urlpatterns += api.urls
        """,
        "books/views.py": """
            from django.contrib.auth.mixins import LoginRequiredMixin
            from django.views.generic import UpdateView
            from rest_framework import generics, permissions, viewsets
            from rest_framework.decorators import action, api_view
            def feed(request): ...
            class Edit(LoginRequiredMixin, UpdateView):
                def post(self): ...
            class Notes(generics.ListCreateAPIView):
                permission_classes = [permissions.IsAuthenticatedOrReadOnly]
            @api_view(["POST"])
            def ping(request): ...
            class Base(viewsets.ReadOnlyModelViewSet): ...
            class ShelfViewSet(Base):
                lookup_field = "code"
                permission_classes = [permissions.AllowAny]
                @action(detail=True, methods=["post"], permission_classes=[permissions.IsAdminUser])
                def clear(self): ...
        """,
    }
    assert routes(snapshot_of(files)) == {
        "ANY /v1/books/{year}/feed.xml": "",
        "ANY /v1/books/{slug}/edit": "LoginRequiredMixin",
        "ANY /v1/books/mine": "login_required",
        "GET /v1/books/notes": "",
        "POST /v1/books/notes": "permissions.IsAuthenticatedOrReadOnly",
        "POST /v1/books/ping": "IsAuthenticated",
        "GET /v1/books/shelves": "",
        "GET /v1/books/shelves/{code}": "",
        "POST /v1/books/shelves/{code}/clear": "permissions.IsAdminUser",
    }


def test_django_tables_are_named_as_its_migrations_would(snapshot_of):
    files = {
        "common/__init__.py": "",
        "common/models.py": """
            from django.db import models
            class Dated(models.Model):
                created = models.DateTimeField()
                class Meta:
                    abstract = True
        """,
        "books/models/book.py": """
            from django.db import models
            from common.models import Dated
            class Kind(models.TextChoices): ...
            class Book(Dated):
                owner = models.ForeignKey("auth.User")
                title = models.CharField(db_column="name")
                related = models.ManyToManyField("self")
            class Novel(Book):
                plot = models.TextField()
            class Recent(Book):
                class Meta:
                    proxy = True
            class Code(models.Model):
                key = models.CharField(primary_key=True)
                class Meta:
                    db_table = "codes"
        """,
    }
    assert tables(snapshot_of(files)) == {
        "books_book": "id created owner_id name",
        "books_book_related": "id from_book_id to_book_id",
        "books_novel": "book_ptr_id plot",
        "codes": "key",
    }


def test_sqlalchemy_and_sqlmodel_tables(snapshot_of):
    files = {
        "base.py": """
            from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr
            class Base(DeclarativeBase):
                id: Mapped[int]
                @declared_attr
                def __tablename__(cls):
                    return cls.__name__.lower()
        """,
        "people.py": """
            from sqlalchemy import Column, Table
            from base import Base
            links = Table("links", Base.metadata, Column("a"), Column("b"))
            class Team(Base):
                people: Mapped[list["Person"]] = relationship()
            class Person(Base):
                __tablename__ = "people"
                kind = Column("type", String)
            class Boss(Person):
                bonus = Column(Integer)
        """,
        "posts.py": "from app import db\nclass BlogPost(db.Model):\n    id = db.Column(db.Integer)",
        "heroes.py": """
            from sqlmodel import Field, Relationship, SQLModel
            class HeroBase(SQLModel):
                name: str
            class Hero(HeroBase, table=True):
                id: int = Field(primary_key=True)
                team: "Team" = Relationship()
        """,
    }
    assert tables(snapshot_of(files)) == {
        "blog_post": "id",
        "hero": "name id",
        "links": "a b",
        "people": "id type bonus",
        "team": "id",
    }


def test_http_calls_keep_no_path_of_an_outside_host(snapshot_of):
    text = """
        import httpx
        def load(order):
            httpx.post("https://hooks.example.com/private-part")
            with httpx.Client(base_url="http://orders:8000/api") as client:
                return client.get(f"/orders/{order.id}?full=1")
    """
    facts = snapshot_of({"client.py": text}).files["client.py"].facts.system
    assert [(each.method, each.path, each.host) for each in facts if isinstance(each, system_facts.HttpCall)] == [
        ("POST", "", "hooks.example.com"),
        ("GET", "/api/orders/{value}", "orders"),
    ]
