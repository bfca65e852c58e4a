from graph.imports import Resolver, link
from graph.uses import Uses
from tests.support.brace_languages import project

FILES = {
    "Cart.php": "<?php\nnamespace Shop;\nclass Cart {\n use Counts;\n function total() { return $this->size(); }\n}",
    "Counts.php": "<?php\nnamespace Shop;\ntrait Counts {\n function size() {}\n}",
    "OldCart.php": "<?php\nnamespace Old;\nclass Cart {\n function total() {}\n}",
    "Till.php": r"""<?php
namespace Web;
use Shop\Cart as Basket;
class Till {
    public function __construct(private readonly Basket $basket) {}
    function field() { return $this->basket->total(); }
    function parameter(?Basket $given) { return $given?->total(); }
    function made() { $cart = new \Shop\Cart(); return $cart->total(); }
    function other(\Old\Cart $cart) { return $cart->total(); }
}""",
}


def users(path, name):
    snapshot = project(FILES)
    uses = Uses(snapshot, link(snapshot), Resolver(snapshot), FILES.get)
    return [use.within for use in uses.uses_of(uses.find(path, name)) if use.sure]


def test_methods_resolve_through_aliases_qualified_names_and_typed_variables():
    assert users("Cart.php", "Cart.total") == ["Till.field", "Till.parameter", "Till.made"]
    assert users("OldCart.php", "Cart.total") == ["Till.other"]


def test_a_class_has_the_members_of_its_traits():
    assert users("Counts.php", "Counts.size") == ["Cart.total"]
