"""Routes, guards, tables and settings of an ASP.NET application."""

from tests.support.systems import system_of

SHOP = {
    "Web/Web.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>',
    "Web/Program.cs": """using Shop;
var app = builder.Build();
builder.Services.AddDbContext<Store>(o => o.UseNpgsql(builder.Configuration.GetConnectionString("Main")));
var api = app.MapGroup("/v1").RequireAuthorization();
api.MapGet("/ping", () => builder.Configuration["Shop:Name"]).Produces<string>().AllowAnonymous();
api.MapGroup("/carts").MapCarts();
app.MapPost("/pay/{id:int}", [Authorize] (int id) => id);
""",
    "Web/Carts.cs": """namespace Shop;
static class Carts {
    public static void MapCarts(this RouteGroupBuilder group) { group.MapDelete("{id}", Remove); }
    static void Remove(Store db) => db.Carts.Remove(null);
}""",
    "Web/Base.cs": """namespace Shop;
[Authorize, Route("api/[controller]")]
public abstract class Base : ControllerBase {}""",
    "Web/Routes.cs": 'namespace Shop; static class Routes { public const string One = "{id:guid}"; }',
    "Web/OrdersController.cs": """namespace Shop;
public class OrdersController : Base {
    [HttpGet(Routes.One, Name = "one")] public Order Get(Guid id) => null;
    [HttpPost("[action]"), AllowAnonymous] public void QuoteAsync() {}
    [HttpGet("~/health")] public void Health() {}
    [NonAction] public void Help() {}
}""",
    "Web/HomeController.cs": "public class HomeController : Controller { public IActionResult About() => View(); }",
    "Web/Pages/Index.cshtml": "@page\n",
    "Web/Pages/Cart/Edit.cshtml": '@page "{id?}"\n@model EditModel\n',
    "Web/Pages/Cart/Edit.cshtml.cs": "[Authorize] class EditModel : PageModel { public void OnPostAsync() {} }",
    "Web/Store.cs": """namespace Shop;
class Store : DbContext {
    public DbSet<Cart> Carts { get; set; }
    public DbSet<Order> Orders => Set<Order>();
    void OnModelCreating(ModelBuilder b) { b.Entity<Order>().ToTable("sales"); }
}""",
    "Web/Models.cs": """namespace Shop;
class Entity { public int Id { get; set; } }
class Cart : Entity { public List<Order> Orders { get; set; } [NotMapped] public int Sum { get; set; } }
class Order : Entity { [Column("cart")] public int? CartId { get; set; } public Cart Cart { get; set; } }
class Form { public string Text { get; set; } }
""",
}


def test_routes_have_their_paths_guards_and_handlers():
    assert {f"{each.method} {each.path}": (bool(each.guards), each.handler) for each in system_of(SHOP).routes} == {
        "GET /": (False, ""),
        "GET /Cart/Edit/{id}": (True, "EditModel"),
        "POST /Cart/Edit/{id}": (True, "EditModel.OnPostAsync"),
        "ANY /Home/About": (False, "HomeController.About"),
        "GET /api/Orders/{id}": (True, "OrdersController.Get"),
        "POST /api/Orders/Quote": (False, "OrdersController.QuoteAsync"),
        "GET /health": (True, "OrdersController.Health"),
        "POST /pay/{id}": (True, ""),
        "DELETE /v1/carts/{id}": (True, "Carts.Remove"),
        "GET /v1/ping": (False, ""),
    }


def test_tables_settings_and_resources():
    system = system_of(SHOP)
    assert {table.name: table.columns for table in system.tables} == {"Carts": ("Id",), "sales": ("Id", "cart")}
    assert [setting.name for setting in system.settings] == ["ConnectionStrings:Main", "Shop:Name"]
    assert [resource.id for resource in system.resources] == ["postgres"]
    assert [app.framework for app in system.apps] == ["ASP.NET"]


def test_a_half_written_file_is_read_without_error():
    for path, text in SHOP.items():
        for size in range(0, len(text), 3):
            assert len(system_of({path: text[:size]}).routes) <= 4
