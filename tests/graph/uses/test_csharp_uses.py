from graph.imports import Resolver, link
from graph.uses import Uses
from tests.support.brace_languages import project

FILES = {
    "Cart.cs": "namespace Shop.Core;\npartial class Cart {\n int Total() => Sum();\n}",
    "Cart.Sums.cs": "namespace Shop.Core;\npartial class Cart {\n int Sum() => 1;\n}",
    "Tax.cs": "namespace Shop.Money;\nclass Tax {\n static int Vat() => 1;\n}\nclass AuditAttribute {}",
    "Page.cs": """using Shop.Core;
using Shop.Money;
using static Shop.Money.Tax;
using Basket = Shop.Core.Cart;
[Audit]
class Page {
    Cart Cart { get; }
    int Show(Basket basket) =>
        basket.Sum() + Vat();
}""",
    "Row.cs": "class Row {\n int F() => Shop.Money.Tax.Vat();\n}",
}


def test_names_lead_to_their_definitions():
    snapshot = project(FILES)
    uses = Uses(snapshot, link(snapshot), Resolver(snapshot), FILES.get)

    def targets(path):
        return [(use.line, use.target.name) for use in uses.names_in(path) if use.sure]

    assert targets("Cart.cs") == [(3, "Cart.Sum")]
    assert targets("Page.cs") == [(5, "AuditAttribute"), (7, "Cart"), (8, "Cart"), (9, "Cart.Sum"), (9, "Tax.Vat")]
    assert targets("Row.cs") == [(2, "Tax"), (2, "Tax.Vat")]
