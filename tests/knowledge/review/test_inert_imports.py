import pytest

from snapshot.languages.typescript_types import is_erased
from tests.support.product import lay_files

BOOK = "import { lend } from './lend';\nexport interface Book { id: number }\nexport class Shelf {}\nlend();\n"
KEEPS = '{"compilerOptions": {"verbatimModuleSyntax": true}}'


@pytest.mark.parametrize(
    ("name", "use", "config", "expected"),
    [
        ("Book", "(book: Book) => book.id", "{}", {}),
        ("Shelf", "(shelf: Shelf) => shelf", "{}", {}),
        ("Shelf", "() => new Shelf()", "{}", {"wire": ["new_cycle"]}),
        ("Book", "(book: Book) => book.id", KEEPS, {"wire": ["new_cycle"]}),
    ],
)
def test_an_import_that_typescript_erases_closes_no_cycle(agent, project, name, use, config, expected):
    lay_files(project, {"tsconfig.json": '{"extends": "./tsconfig.base.json"}', "tsconfig.base.json": config})
    lay_files(project, {"web/book.ts": BOOK, "web/lend.ts": f"export const lend = {use};\n"})
    with agent.turn("wire"):
        agent.replace("web/lend.ts", "export", f"import {{ {name} }} from './book';\nexport")
    assert agent.findings() == expected


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("let all: Shelf[] = [];", True),
        ("function f(a: number, b: Shelf): Promise<Shelf> {}", True),
        ("class A implements Shelf { one: Shelf; }", True),
        ("class A extends Shelf {}", False),
        ("use({ id: 1, kind: Shelf });", False),
        ("const kind = big ? Hall : Shelf;", False),
        ("const size = 1 | Shelf.size;", False),
        ("", False),
    ],
)
def test_a_class_is_erased_where_it_is_used_only_as_a_type(use, expected):
    assert is_erased(f'\nimport Shelf, {{ Book }} from "  ";\n{use}', 2, {"Book"}) == expected


def test_an_example_in_a_docstring_closes_no_cycle(agent, project):
    lay_files(project, {"library/a.py": '"""Use it so:\n\nrun()\n"""\n', "library/b.py": "import library.a\n"})
    with agent.turn("document"):
        agent.replace("library/a.py", "run()", "from library.b import run\nrun()")
    assert agent.findings() == {}


def test_a_rust_test_module_closes_no_cycle(agent, project):
    lay_files(project, {"Cargo.toml": '[package]\nname = "hall"\n', "src/lib.rs": "mod a;\nmod b;\n"})
    lay_files(project, {"src/b.rs": "use crate::a::A;\npub struct B;\n"})
    with agent.turn("test"):
        agent.create("src/a.rs", "pub struct A;\n#[cfg(test)]\nmod tests {\n    use crate::b::B;\n}\n")
    assert agent.findings() == {}
