"""Classes and migration steps that look like tables, and are none."""

from tests.support.systems import tables_of


def test_a_model_of_sqlalchemy_is_not_read_as_djangos_too():
    texts = {
        "models/base.py": "from sqlalchemy import Column\nclass BaseModel(DeclarativeBase):\n    id = Column()\n",
        "models/cart.py": 'from .base import BaseModel\nclass Cart(BaseModel):\n    __tablename__ = "carts"\n',
    }
    assert tables_of(texts) == {"carts": "id"}


def test_a_struct_that_adds_fields_to_a_model_holds_a_join():
    models = """package shop
type Cart struct { ID int `gorm:"primaryKey"` }
type CartRow struct {
    Cart
    Total int `gorm:"column:total"`
}
func setUp() { db.AutoMigrate(&Cart{}) }
"""
    assert tables_of({"shop.go": models}) == {"carts": "id"}


def test_a_guessed_name_that_the_schema_lacks_is_no_table():
    texts = {
        "db/schema.rb": 'ActiveRecord::Schema.define do\n  create_table "shop_carts" do |t|\n  end\nend\n',
        "app/models/shop/cart.rb": "class Shop::Cart < ApplicationRecord\nend\n",
    }
    assert tables_of(texts) == {"shop_carts": "id"}


def test_a_table_that_one_dialect_renames_is_gone_in_all():
    made = "CREATE TABLE baskets (id int);"
    texts = {"sqlite/1.sql": made, "postgres/1.sql": made, "postgres/2.sql": "ALTER TABLE baskets RENAME TO carts;"}
    assert tables_of(texts) == {"carts": "id"}


def test_the_steps_of_kyselys_migrations_but_not_those_that_undo_them():
    migration = """import { Kysely } from "kysely";
export async function up(db: Kysely<any>) {
  await db.schema.createTable("baskets").addColumn("id", "uuid").addColumn("sum", "int").addColumn("old", "int");
  await db.schema.alterTable("baskets").dropColumn("old").renameColumn("sum", "total").execute();
  await db.schema.alterTable("baskets").renameTo("carts").execute();
}
export async function down(db: Kysely<any>) {
  await db.schema.dropTable("carts").execute();
}
"""
    assert tables_of({"migrations/1.ts": migration}) == {"carts": "id total"}


def test_a_struct_that_only_receives_a_result_is_no_table():
    models = """package shop
type Cart struct { ID int `gorm:"primaryKey"` }
type Totals struct { ID int `gorm:"column:id"` }
type Row struct { Name string }
func report() { db.Model(&Cart{}).Find(&Row{}) }
"""
    assert tables_of({"shop.go": models}) == {"carts": "id"}


def test_a_containers_script_counts_only_where_it_is_the_schema():
    container = {".devcontainer/init.sql": "CREATE TABLE zones (id int);"}
    assert tables_of(container | {"db/1.sql": "CREATE TABLE carts (id int);"}) == {"carts": "id"}
    assert tables_of(container) == {"zones": "id"}
