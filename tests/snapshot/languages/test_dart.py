from snapshot.facts import Import
from snapshot.languages import read_facts, read_imports, traits_of
from tests.support.brace_languages import comments

CART = """\
/// Holds what a customer picked.
@immutable
abstract base class Cart<T extends Item<T>> with Totals {
  Cart(this.owner) : items = {}, tags = <String>{} {
    reset();
  }
  const factory Cart.empty() = _Empty;
  final void Function(int) onChange;
  static const rates = {'a': 1};
  int get size => items.fold(0, (a, b) {
        return a + b;
      });
  @override
  bool operator ==(Object other) {
    return false;
  }
  static (int, int) split<R>() async* {}
}
enum Size { small(1), large(2); const Size(int n); }
extension on String { bool blank() => '${this["}"]}' == r'\\'; }
extension type const Id(int value) {}
typedef Listener<T> = void Function(T);
final cartProvider = Provider((ref) {
});
void main() {}
"""


def test_symbols_have_exact_ranges():
    facts = read_facts("cart.dart", CART)
    assert facts.symbols == (
        ("Cart", "class", 2, 18),
        ("Cart.Cart", "constructor", 4, 6),
        ("Cart.empty", "constructor", 7, 7),
        ("Cart.size", "property", 10, 12),
        ("Cart.operator==", "method", 13, 16),
        ("Cart.split", "method", 17, 17),
        ("Size", "enum", 19, 19),
        ("Size.Size", "constructor", 19, 19),
        ("String.blank", "method", 20, 20),
        ("Id", "type", 21, 21),
        ("Listener", "type", 22, 22),
        ("cartProvider", "constant", 23, 24),
        ("main", "function", 25, 25),
    )
    assert (facts.summary, facts.startup) == ("Holds what a customer picked.", (25, 25))


def test_directives_are_the_same_in_a_file_and_in_an_edit():
    text = """\
// import 'gone.dart';
import 'stub.dart'
    if (dart.library.io == 'true') "io.dart" show open, close;
import 'big.dart' deferred as big;
export 'src/a.dart';
part 'a.g.dart';
const sample = '''
import 'quoted.dart';
''';
"""
    expected = [
        Import("stub.dart", ("open", "close"), 2),
        Import("io.dart", ("open", "close"), 2),
        Import("big.dart", line=4, form="prefixed", deferred=True),
        Import("src/a.dart", line=5, form="export"),
        Import("a.g.dart", line=6, form="part"),
    ]
    assert list(read_facts("a.dart", text).imports) == read_imports(traits_of("a.dart").imports, text) == expected


def test_comments_nest_and_strings_hold_code():
    text = "var a = 'x${f('//')}//', b = r'${'; /* a /* b */ c */ // end"
    assert comments("a.dart", text) == ["/* a /* b */ c */", "// end"]


def test_a_pubspec_names_and_describes_its_package():
    facts = read_facts("pubspec.yaml", "name: shop\ndescription: >-\n  Sells the\n  user's things. More.\nversion: 1\n")
    assert (facts.package, facts.summary) == ("shop", "Sells the user's things.")
