import pytest

from snapshot.context.comments import removable_spans
from snapshot.languages import read_facts

CART = r"""<h1>It's a class Fake {</h1>
<?php
namespace Shop;
use function Tax\vat;
/** Holds what a customer buys. */
#[Entity(['a'])]
final class Cart extends Base
{
    use Counts { count as size; }
    public const int LIMIT = 3;
    public function &list(): string
    {
        return <<<HTML
            } it's "{$this->rows["}"]}"
            HTML . "{$row["}"]}" . Cart::class;
    }
    abstract protected function total();
}
if (!function_exists('cart')) {
    function cart() { ?> } <?php }
}
enum Size: string { case Big = 'b'; }
return new class extends Cart { function up() {} };
"""


def test_symbols_have_exact_ranges():
    facts = read_facts("a.php", CART)
    assert (facts.package, facts.summary) == ("Shop", "Holds what a customer buys.")
    assert list(map(tuple, facts.symbols)) == [
        ("Cart", "class", 6, 18),
        ("Cart.LIMIT", "constant", 10, 10),
        ("Cart.list", "method", 11, 16),
        ("Cart.total", "method", 17, 17),
        ("cart", "function", 20, 20),
        ("Size", "enum", 22, 22),
        ("anonymous", "class", 23, 23),
        ("anonymous.up", "method", 23, 23),
    ]


def test_a_fragment_gives_its_imports_but_not_its_traits():
    facts = read_facts("a.php", "use A\\{B, C as D};\n    use Counts;\nrequire dirname(__DIR__) . '/x.php';\nnew E;\n")
    assert [(each.module, each.names) for each in facts.imports] == [("A.B", ()), ("A.C", ("D",)), ("./../x.php", ())]


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        ("<a href=//x># no</a><?php // a ?> // no <?= 1 # b\n;", ["// a ", "# b"]),
        ("<?php #[A] /* a */ $b = <<<'T'\n// no\nT; /** @ORM\\Id */", ["/* a */"]),
        ("# Hello {{ $name }}\nhttps://example.com\n", []),
    ],
)
def test_only_comments_of_the_code_may_be_removed(text, comments):
    assert [text[start:end] for kind, start, end in removable_spans("a.php", text) if kind == "comment"] == comments


def test_every_unfinished_file_is_read():
    assert all(read_facts("a.php", CART[:size]).lines for size in range(1, len(CART)))
