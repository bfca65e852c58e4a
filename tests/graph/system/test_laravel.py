"""Routes, guards, tables and resources of a Laravel application."""

import pytest

from tests.support.systems import system_of

SHOP = {
    "composer.json": '{"name": "acme/shop", "type": "project"}',
    "bootstrap/app.php": r"""<?php use Illuminate\Foundation\Application;
        return Application::configure()->withRouting(api: __DIR__.'/../routes/api.php')->create();""",
    "routes/api.php": r"""<?php use App\Http\Controllers\CartController as Carts;
        Route::middleware('auth:sanctum')->prefix('v1')->group(function () {
            Route::apiResource('shops.categories', Carts::class)->only(['index', 'update']);
            Route::get('ping/{word?}', fn () => 1)->withoutMiddleware('auth:sanctum');
            require __DIR__ . '/admin.php';
        });
        // Route::get('old', fn () => 1);
        Route::get("/$page", fn () => 1);""",
    "routes/admin.php": "<?php Route::delete('cache', fn () => 1);",
    "routes/web.php": """<?php Route::group(['prefix' => 'cart', 'middleware' => ['guest']], function () {
        Route::match(['get', 'post'], '/', 'CartController@index');
        Route::post('pay', 'CartController@pay');
    });""",
    "app/Http/Controllers/CartController.php": r"""<?php namespace App\Http\Controllers;
        class CartController {
            function __construct() { $this->middleware('auth.basic')->except('index', 'update'); }
            function index() {}
            function pay() { DB::table('baskets')->where('id', 1)->delete(); }
        }""",
    "app/Models/Basket.php": r"<?php use Illuminate\Database\Eloquent\Model; class Basket extends Model {}",
    "database/migrations/2024_01_02_000000_rename.php": """<?php return new class extends Migration {
        function up() {
            Schema::rename('carts', 'baskets');
            Schema::table('baskets', function ($t) { $t->renameColumn('sum', 'total'); $t->dropTimestamps(); });
        }
    };""",
    "database/migrations/2024_01_01_000000_create.php": """<?php return new class extends Migration {
        function up() {
            Schema::create('carts', function (Blueprint $table) {
                $table->id(); $table->integer('sum')->default(0); $table->foreignIdFor(User::class);
                $table->morphs('owner'); $table->timestamps(); $table->index('other');
            });
        }
        function down() { Schema::drop('carts'); }
    };""",
    "config/database.php": "<?php return [\n    'default' => env('DB_CONNECTION', 'pgsql'), 'h' => env('REDIS_HOST')];",
}


@pytest.fixture(scope="module")
def system():
    return system_of(SHOP)


def test_routes_have_whole_paths_and_guards(system):
    assert [(route.method, route.path, route.guards, route.handler) for route in system.routes] == [
        ("DELETE", "/api/v1/cache", ("auth",), ""),
        ("GET", "/api/v1/ping/{word}", (), ""),
        ("GET", "/api/v1/shops/{shop}/categories", ("auth",), "CartController.index"),
        ("PATCH", "/api/v1/shops/{shop}/categories/{category}", ("auth",), "CartController.update"),
        ("PUT", "/api/v1/shops/{shop}/categories/{category}", ("auth",), "CartController.update"),
        ("GET", "/cart", (), "CartController.index"),
        ("POST", "/cart", (), "CartController.index"),
        ("POST", "/cart/pay", ("auth.basic",), "CartController.pay"),
    ]
    assert [(each.kind, each.line) for each in system.unresolved] == [("route", 8)]


def test_migrations_apply_in_order_without_their_down_steps(system):
    (table,) = system.tables
    assert (table.name, table.file) == ("baskets", "app/Models/Basket.php")
    assert table.columns == ("id", "total", "user_id", "owner_type", "owner_id")
    assert [use.access for use in table.uses] == ["write"]


def test_only_the_default_driver_is_a_resource(system):
    assert [(app.kind, app.framework) for app in system.apps] == [("service", "Laravel")]
    assert [resource.id for resource in system.resources] == ["postgres"]
    assert [setting.name for setting in system.settings] == ["DB_CONNECTION", "REDIS_HOST"]
