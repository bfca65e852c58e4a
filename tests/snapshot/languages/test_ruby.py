import pytest

from snapshot.languages import read_facts, read_imports, spans_of, traits_of
from tests.support.brace_languages import edges

CART = """# frozen_string_literal: true
module Shop
  # Holds what a buyer picked. More follows.
  class Cart < Base
    SIZES = [
      1,
    ].freeze
    def empty? = items.none?
    def total=
      return if value.nil?
      kind = if value.end then :end else { if: 1 } end
      while busy? do wait end
      run(<<~SQL, <<-'TWO') unless done?
        end #{ if a then "}" end }
      SQL
        def no
      TWO
    end
    class << self
      def build; %w[end [do]].each do |word| word =~ /end'/ end; end
    end
  end
end
"""


def test_blocks_end_where_ruby_ends_them():
    facts = read_facts("cart.rb", CART)
    assert [tuple(symbol) for symbol in facts.symbols] == [
        ("Shop", "module", 2, 23),
        ("Shop.Cart", "class", 4, 22),
        ("Shop.Cart.SIZES", "constant", 5, 7),
        ("Shop.Cart.empty?", "method", 8, 8),
        ("Shop.Cart.total=", "method", 9, 18),
        ("Shop.Cart.build", "method", 20, 20),
    ]
    assert facts.summary == "Holds what a buyer picked."


@pytest.mark.parametrize(
    "code",
    [
        "a = b / c",
        "a.split /#/",
        "x = n % 2",
        "%q(# (a) #)",
        "c = ?#",
        "$' + a",
        '"#{h["#"]}"',
        "a ? 'b' : ?'",
        "a <<b",
    ],
)
def test_only_the_comment_is_a_comment(code):
    text = f"{code} # note\n"
    assert [text[start:end] for kind, start, end in spans_of("a.rb", text) if kind == "comment"] == ["# note"]


def test_a_method_without_its_end_spares_the_next():
    symbols = read_facts("a.rb", "class A\n  def b\n    c\n  def d\n  end\nend\n").symbols
    assert [(symbol.name, symbol.end) for symbol in symbols] == [("A", 6), ("A.b", None), ("A.d", 5)]


def test_a_patch_gives_its_requires():
    text = "require 'a'\n# require 'no'\nautoload :B, 'b'\ndef c\n  require_relative 'c'\nend\n"
    found = read_imports(traits_of("a.rb").imports, text)
    assert [(each.module, each.deferred) for each in found] == [("a", False), ("b", True), ("c", True)]


def test_constants_resolve_from_the_nearest_scope():
    files = {
        "app/models/user.rb": "class User\n  LIMIT = 1\nend\n",
        "app/models/admin/user.rb": "module Admin\n  class User < ::User\n  end\nend\n",
        "app/models/admin/audit.rb": 'module Admin\n  class Audit\n    def a = "#{User.name} String"\n  end\nend\n',
        "app/models/admin/report.rb": "class Admin::Report\n  def a = User::LIMIT + String.new\nend\n",
        "lib/patches.rb": "require 'tax/rate'\nclass String\nend\n",
        "lib/tax/rate.rb": "require_relative '../patches'\n",
    }
    assert edges(files) == {
        "app/models/admin/user.rb": ["app/models/user.rb"],
        "app/models/admin/audit.rb": ["app/models/admin/user.rb"],
        "app/models/admin/report.rb": ["app/models/user.rb"],
        "lib/patches.rb": ["lib/tax/rate.rb"],
        "lib/tax/rate.rb": ["lib/patches.rb"],
    }


def test_a_gemspec_names_its_gem():
    facts = read_facts("tax.gemspec", 'Gem::Specification.new do |s|\n  s.name = "tax"\n  s.summary = "Adds tax."\nend')
    assert (facts.package, facts.summary) == ("tax", "Adds tax.")
