"""Paths, guards and tables that another file or a method decides."""

from tests.support.systems import routes_of, system_of, tables_of


def test_next_serves_its_routes_under_the_base_path():
    assert routes_of(
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "next.config.mjs": "export default { basePath: '/shop' }",
            "app/api/cart/route.ts": "export async function GET() {\n  const s = await auth()\n  if (s) return cart()\n"
            "  return Response.json({}, { status: 401 })\n}\n",
        }
    ) == {"GET /shop/api/cart auth"}


def test_nest_takes_prefixes_from_the_router_module_and_the_configuration():
    nest = "import { Module } from '@nestjs/common'\n"
    assert routes_of(
        {
            "main.ts": nest + "app.setGlobalPrefix(config.getOrThrow('app.apiPrefix', { infer: true }))",
            "app.config.ts": "export default () => ({ apiPrefix: process.env.PREFIX || 'api' })",
            "app.ts": nest + "RouterModule.register([{ path: 'admin', children: [{ path: 'v', module: Cats }] }])",
            "cats.ts": nest + "@Module({ controllers: [CatList] })\nexport class Cats {}",
            "list.ts": nest + "@Controller('cats')\nexport class CatList {\n  @Get()\n  all() {}\n}",
        }
    ) == {"GET /api/admin/v/cats"}


def test_a_path_constant_may_have_any_name():
    assert routes_of(
        {
            "names.py": 'ORDERS = "/orders"\n',
            "main.py": "from fastapi import FastAPI\nfrom names import ORDERS\napp = FastAPI()\n"
            "@app.get(ORDERS)\ndef orders(): ...\n",
            "names.js": "export const carts = '/carts'\n",
            "app.js": "import express from 'express'\nimport { carts } from './names.js'\n"
            "const app = express()\napp.get(carts, list)\n",
        }
    ) == {"GET /orders", "GET /carts"}


def test_drf_permissions_are_chosen_by_action():
    assert routes_of(
        {
            "settings.py": 'ROOT_URLCONF = "urls"\n',
            "urls.py": "from rest_framework.routers import SimpleRouter\nfrom views import BookViewSet\n"
            "router = SimpleRouter()\nrouter.register('books', BookViewSet)\nurlpatterns = router.urls\n",
            "views.py": """from rest_framework import mixins, viewsets
from rest_framework.permissions import AllowAny, IsAdminUser
class BookViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, viewsets.GenericViewSet):
    def get_permissions(self):
        if self.action in ("list", "retrieve"):
            chosen = [AllowAny]
        else:
            chosen = [IsAdminUser]
        return [each() for each in chosen]
""",
        }
    ) == {"GET /books", "POST /books IsAdminUser"}


def test_an_app_config_labels_its_tables():
    model = "from django.db import models\nclass Book(models.Model):\n    pass\n"
    assert tables_of(
        {
            "shop/__init__.py": "",
            "shop/apps.py": "class ShopConfig(AppConfig):\n    label = 'store'\n",
            "shop/models/book.py": model,
            "blog/models.py": model,
        }
    ) == {"store_book": "id", "blog_book": "id"}


def test_alembic_steps_follow_their_revisions():
    assert tables_of(
        {
            "migrations/b.py": "revision = 'b'\ndown_revision = None\ndef upgrade():\n"
            "    op.create_table('log', sa.Column('id'), sa.Column('old'))\n"
            "def downgrade():\n    op.drop_table('log')\n",
            "migrations/a.py": "revision = 'a'\ndown_revision = 'b'\ndef upgrade():\n"
            "    with op.batch_alter_table('log') as batch:\n        batch.drop_column('old')\n"
            "    op.add_column('log', sa.Column('at'))\n",
        }
    ) == {"log": "id at"}


def test_prisma_links_two_lists_with_a_table():
    schema = "model Tag {\n id Int\n posts Post[]\n}\nmodel Post {\n id Int\n tags Tag[]\n}\n"
    assert tables_of({"schema.prisma": schema}) == {"Tag": "id", "Post": "id", "_PostToTag": "A B"}


def test_knex_and_liquibase_migrations_leave_out_their_undoing():
    assert tables_of(
        {
            "migrations/1.js": """exports.up = (knex) => knex.schema.createTable('cart', (t) => {
  t.increments()
  t.string('note').notNullable()
  t.index('note')
  t.timestamps(true, true)
}).alterTable('cart', function (table) { table.renameColumn('note', 'memo') })
exports.down = (knex) => knex.schema.dropTable('cart')
""",
            "db/1.xml": """<databaseChangeLog><createTable tableName="pet"><column name="id"/>
<column type="int" name="age"/>
</createTable><dropColumn tableName="pet" columnName="age"/><rollback><dropTable tableName="pet"/></rollback>""",
        }
    ) == {"cart": "id memo created_at updated_at", "pet": "id"}


def test_spring_binds_fields_to_properties():
    text = """@ConfigurationProperties(prefix = "shop")
class Options { private int pageSize; private Mail mail; static class Mail { private String from; } }"""
    assert {each.name for each in system_of({"Options.java": text}).settings} == {"shop.page-size", "shop.mail.from"}


def test_presets_and_the_drivers_of_a_library_are_no_resources():
    presets = "".join(f'  "https://api.{name}.com/v1",\n' for name in ("openai", "anthropic", "stripe"))
    assert system_of({"form.js": f"const PRESETS = [\n{presets}]\n"}).resources == ()
    assert system_of({"orm/backends.py": "import sqlite3\nimport psycopg\n"}).resources == ()
    assert [each.id for each in system_of({"orm/backends.py": "import psycopg\n"}).resources] == ["postgres"]
