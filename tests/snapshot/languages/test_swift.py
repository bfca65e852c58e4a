from snapshot.languages import read_facts
from tests.support.brace_languages import comments

CART = """\
import SwiftUI
/// Shows what a customer picked.
@main
public struct Cart<Row>: View
  where Row: View {
  @State private var count = 0
  var body: some View {
    Text("\\(label("}"))")
  }
  init?(id: Int) {}
  #if DEBUG
  class func `default`()
    async throws -> Int
  {
  }
  #endif
  static func == (a: Self, b: Self) -> Bool { true }
}
protocol Priced {
  func price() -> Int
  @MainActor
  func reset()
}
extension Cart.Line: Priced { enum Kind { case a } }
typealias Money = Int
"""


def test_symbols_have_exact_ranges():
    facts = read_facts("Cart.swift", CART)
    assert facts.symbols == (
        ("Cart", "struct", 3, 18),
        ("Cart.body", "property", 7, 9),
        ("Cart.init", "constructor", 10, 10),
        ("Cart.default", "method", 12, 15),
        ("Cart.==", "method", 17, 17),
        ("Priced", "interface", 19, 23),
        ("Priced.price", "method", 20, 20),
        ("Priced.reset", "method", 21, 22),
        ("Cart.Line.Kind", "enum", 24, 24),
        ("Money", "type", 25, 25),
    )
    assert (facts.summary, facts.startup) == ("Shows what a customer picked.", (3, 18))


def test_only_a_file_with_loose_statements_starts_a_program():
    assert read_facts("main.swift", "let app = App()\ntry app.run()\n").startup == (2, 2)
    assert read_facts("a.swift", "let app = App()\n  .named()\n#Preview {\n}\n").startup is None


def test_comments_are_told_from_raw_strings_and_regular_expressions():
    text = 'f(#"a"//\\("#, "\\(g("//"))", #/a//b/#, /"\\//) /* a /* b */ c */ // end'
    assert comments("a.swift", text) == ["/* a /* b */ c */", "// end"]
