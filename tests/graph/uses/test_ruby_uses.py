from graph.imports import Resolver, link
from graph.uses import Uses
from tests.support.brace_languages import project

FILES = {
    "lib/shop/base.rb": "module Shop\n  class Base\n    def save!; end\n  end\nend\n",
    "lib/shop/cart.rb": """module Shop
  class Cart < Base
    before_save :total
    def total; end
    def pay(params)
      save! if params[:total]
    end
    def show(total) = total
  end
end
""",
    "lib/shop/till.rb": "module Shop\n  def self.ring\n    cart = Cart.new\n    cart.total\n  end\nend\n",
    "lib/run.rb": "def run(thing)\n  ::Shop::Cart.new\n  thing.total()\nend\n",
}


def places(path, name):
    snapshot = project(FILES)
    uses = Uses(snapshot, link(snapshot), Resolver(snapshot), FILES.get)
    return [(use.path, use.line, use.sure) for use in uses.uses_of(uses.find(path, name))]


def test_a_constant_is_found_from_its_scope_or_by_its_whole_name():
    assert places("lib/shop/cart.rb", "Shop.Cart") == [("lib/run.rb", 2, True), ("lib/shop/till.rb", 3, True)]


def test_a_method_is_sure_only_where_its_receiver_is_plain():
    assert places("lib/shop/base.rb", "save!") == [("lib/shop/cart.rb", 6, True)]
    assert places("lib/shop/cart.rb", "total") == [
        ("lib/run.rb", 3, False),
        ("lib/shop/cart.rb", 3, True),
        ("lib/shop/till.rb", 4, True),
    ]


def test_a_very_long_line_of_superclasses_still_links():
    parents = "".join(f"class Step{at + 1} < Step{at}\nend\n" for at in range(1100))
    snapshot = project({"lib/steps.rb": parents, "lib/last.rb": "class Last < Step1100\n  Missing\nend\n"})
    assert [each.target for each in link(snapshot).links["lib/last.rb"]] == ["lib/steps.rb"]
