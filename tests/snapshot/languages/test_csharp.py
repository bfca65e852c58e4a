from snapshot.languages import read_facts, read_imports, traits_of
from tests.support.brace_languages import comments, edges, symbols

CART = """namespace Shop.Orders;

/// <summary>
/// Holds each <see cref="Item"/> to buy. And more.
/// </summary>
[Serializable]
public partial class Cart<T> : Base where T : class, new()
{
    #region Don't
    private readonly List<Item> _items = new() { };
    public int Count { get; } = 1;
    public bool IsEmpty => Count == 0;
    public Cart(int a) : base(a) { }
    #endregion
    public static bool operator ==(Cart a, Cart b) { return true; }
    public (int, string) Pair<U>(U u) =>
        u switch { _ => (1, "}") };
#if OLD
    void IDisposable.Dispose(int a) {
#else
    void IDisposable.Dispose() {
#endif
    }
    public record struct Line(int Id);
    enum Kind { A, B }
}
"""


def test_symbols_have_exact_ranges():
    assert symbols("Cart.cs", CART) == [
        ("Cart", "class", 6, 26),
        ("Cart.Count", "property", 11, 11),
        ("Cart.IsEmpty", "property", 12, 12),
        ("Cart.Cart", "constructor", 13, 13),
        ("Cart.operator", "method", 15, 15),
        ("Cart.Pair", "method", 16, 17),
        ("Cart.Dispose", "method", 19, 23),
        ("Cart.Line", "record", 24, 24),
        ("Cart.Kind", "enum", 25, 25),
    ]


def test_summary_package_and_start():
    facts = read_facts("Cart.cs", CART)
    assert (facts.summary, facts.package, facts.startup) == ("Holds each Item to buy.", "Shop.Orders", None)
    assert read_facts("Program.cs", "using A;\nvar app = Make();\napp.Run();\n").startup == (2, 3)


def test_strings_hide_no_comment_and_show_none():
    text = r'''a = @"c:\"; // one
b = $"{(x ? "//" : "}")} {{"; /* two */ c = """ " // """; d = '"'; // three'''
    assert comments("a.cs", text) == ["// one", "/* two */", "// three"]


def test_usings_of_a_patch():
    text = "global using A.B;\nusing static A.C;\n// using No;\nusing D = A.E<int>;\nusing var f = G();\n"
    found = read_imports(traits_of("a.cs").imports, text)
    assert [(each.module, each.form) for each in found] == [
        ("A.B", "global namespace"),
        ("A.C", "static"),
        ("A.E", "alias"),
    ]


def test_edges_come_from_the_types_that_a_file_names():
    files = {
        "Core/Core.csproj": "<Project/>",
        "Core/Cart.cs": "namespace Shop.Core { partial class Cart { int Item { get; } int F() => Item; Page p; } }",
        "Core/Cart.Totals.cs": "namespace Shop.Core; partial class Cart { Item[] items; }",
        "Core/Item.cs": "namespace Shop.Core; record Item(int Id);",
        "Core/Tax.cs": "namespace Shop.Money; static class Tax { static int WithTax(this int a) => a; }",
        "Core/Audit.cs": "namespace Shop.Marks; class AuditAttribute {}",
        "Web/Web.csproj": r'<ProjectReference Include="..\Core\Core.csproj" /><Using Include="Shop.Money" />',
        "Web/Usings.cs": "global using Shop.Core;",
        "Web/Page.cs": "namespace Shop;\n[Marks.Audit]\nclass Page { int F(Cart c) => c.Total.WithTax(); }",
        "Web/Row.cs": "using Thing = Shop.Core.Item;\nusing Shop.Marks;\nclass Row { Thing t; }",
    }
    assert edges(files) == {
        "Core/Cart.Totals.cs": ["Core/Item.cs"],
        "Web/Page.cs": ["Core/Audit.cs", "Core/Cart.cs", "Core/Tax.cs"],
        "Web/Row.cs": ["Core/Item.cs"],
    }
