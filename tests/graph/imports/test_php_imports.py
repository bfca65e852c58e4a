from graph.imports import Resolver, link
from snapshot.facts import Import
from tests.support.brace_languages import edges, project

FILES = {
    "composer.json": r'{"autoload": {"psr-4": {"Shop\\": "src/"}}}',
    "src/Cart.php": r"""<?php namespace Shop;
        use Shop\Tax as T; use function Shop\Text\{title};
        class Cart extends Base { function f(T\Rate $r) { money($this->Item, 'Item', \Shop\Tax\Zone::Item); } }""",
    "src/Base.php": "<?php namespace Shop; class Base { function f(): Cart { return new Legacy; } }",
    "src/Item.php": "<?php namespace Shop; class Item {}",
    "old/Rate.php": r"<?php namespace Shop\Tax; class Rate {}",
    "src/Tax/Rate.php": r"<?php namespace Shop\Tax; class Rate {}",
    "src/more.php": r"<?php namespace Shop\Text { function title() {} } namespace Shop\Tax { enum Zone {} }",
    "helpers.php": "<?php function money() {}",
    "legacy.php": "<?php class Legacy {}",
    "public/index.php": "<?php require_once __DIR__ . '/../helpers.php'; include('legacy.php'); require $page;",
}


def test_names_and_required_files_make_edges():
    assert edges(FILES) == {
        "src/Cart.php": ["helpers.php", "src/Base.php", "src/Tax/Rate.php", "src/more.php"],
        "src/Base.php": ["src/Cart.php"],
        "public/index.php": ["helpers.php", "legacy.php"],
    }


def test_only_required_files_load_with_the_file():
    links = link(project(FILES)).links
    assert [path for path in links if not all(each.deferred for each in links[path])] == ["public/index.php"]


def test_outside_packages():
    resolver = Resolver(project(FILES))
    names = ["DateTime", "Shop.Gone.Thing", "Symfony.Component.Yaml.Yaml", "Carbon.Carbon"]
    found = [resolver.outside_package("a.php", Import(name)) for name in names]
    assert found == [None, None, "Symfony\\Component", "Carbon"]
