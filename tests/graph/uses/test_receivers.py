"""Methods found through the types of results and fields, and words that only look like a symbol."""

import pytest

from graph.imports import Resolver, link
from graph.uses import Uses
from tests.support.sources import snapshot_of


def meant(files, line=None):
    """The symbols that a line of the last file surely names; by default, its last line."""
    snapshot, path = snapshot_of(files), list(files)[-1]
    line = line or files[path].count("\n") + 1
    found = Uses(snapshot, link(snapshot), Resolver(snapshot), files.get).names_in(path, line, line)
    return [use.target.name for use in found if use.sure]


RESULTS = {
    "a.py": "class Cart:\n  def sum(self): ...\ndef load() -> Cart | None: ...\ndef f():\n  c = load()\n  c.sum()",
    "b.py": "class Cart:\n  def sum(self): ...\ndef f():\n  with Cart(1) as c:\n    c.sum()",
    "a.ts": "class Cart {\n sum() {}\n}\nasync function load(): Promise<Cart> {}\n"
    "async function f() {\n const c = await load()\n c.sum() }",
    "a.go": "package a\ntype Cart struct{}\nfunc (c *Cart) sum() {}\nfunc load() (*Cart, error) {}\n"
    "func f() {\n\tc, err := load()\n\tc.sum() }",
    "a.rs": "struct Cart;\nimpl Cart {\n fn load() -> Result<Self, E> {}\n fn sum(&self) {}\n}\n"
    "fn f() {\n let c = Cart::load()?;\n c.sum(); }",
    "A.java": "class Cart {\n static Cart load() {}\n int sum() {}\n}\n"
    "class A {\n void f() {\n var c = Cart.load();\n c.sum(); } }",
    "a.cs": "class Cart {\n static Task<Cart> load() {}\n int sum() {}\n}\n"
    'class A {\n void F() {\n var c = await Cart.load();\n Say($"{c.sum():N2} in all"); } }',
    "a.php": "<?php\nclass Cart {\n function sum() {}\n}\nfunction load(): ?Cart {}\n"
    "function f() {\n $c = load();\n $n = $c->sum(); }",
    "a.swift": "struct Cart {\n func sum() {}\n}\nfunc load() async throws -> Cart {}\n"
    "func f() {\n let c = try await load()\n c.sum() }",
    "a.dart": "class Cart {\n int sum() => 1;\n}\nclass A {\n final Cart c;\n int f() =>\n c.sum(); }",
    "a.rb": "class Cart\n  def sum = 1\nend\ntest 'sums' do\n  c = Cart.new\n  c.sum end",
}


@pytest.mark.parametrize("path", RESULTS)
def test_a_variable_has_the_type_of_what_it_is_given(path):
    assert meant({path: RESULTS[path]}) == ["Cart.sum"]


SHOP = """export class Line {
  add(): void {}
}
export class Cart {
  add(): Line {}
  get first(): Line {}
  lines(): Line[] {}
  either(): Line | Cart {}
  later(): Promise<Line> {}
}
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("new Cart().add().add()", ["Cart", "Cart.add", "Line.add"]),
        ("new Cart().first.add()", ["Cart", "Cart.first", "Line.add"]),
        ("(await new Cart().later()).add()", ["Cart", "Cart.later", "Line.add"]),
        ("const made = new Cart().add()\nmade.add()", ["made", "Line.add"]),
        ("new Cart().later().add()", ["Cart", "Cart.later"]),
        ("new Cart().lines().add()", ["Cart", "Cart.lines"]),
        ("new Cart().either().add()", ["Cart", "Cart.either"]),
        ("const made = new Cart() && other\nmade.add()", ["made"]),
        ("const a = b\nconst b = a\na.add()", ["a"]),
    ],
)
def test_only_a_plain_result_is_followed(code, expected):
    assert meant({"a.ts": SHOP + code}) == expected


def test_a_very_long_chain_of_calls_is_read():
    code = "class Cart {\n  add(): Cart {}\n}\nnew Cart()" + "\n  .add()" * 500 + "\n  .unknown()"
    assert meant({"a.ts": code}) == []


BASE = "class Base {\n Base() {}\n int size;\n int size() {}\n String get(String key) {}\n}\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("void f(final Base other, Base[] all) {}", ["Base", "Base"]),
        ("void f() { for (Base one : all) one.size(); }", ["Base", "Base.size"]),
        ("int f() { return size + this.size; }", []),
        ("void f() { run(this::size); }", ["Base.size"]),
        ('void f() { get("a"); get("a", new Map<A, B>()); }', ["Base.get", "Row.get"]),
    ],
)
def test_java_tells_types_fields_and_overloads_apart(code, expected):
    row = f"class Row extends Base {{\n Row get(String key, Map<A, B> value) {{}}\n{code}\n}}"
    assert meant({"Base.java": BASE, "Row.java": row}, 3) == expected


NO_USES = {
    "generic.ts": "type Env = {}\ntype Handler<Env = any> = (env: Env) => void",
    "overload.ts": "function read(a: string): void\nfunction read(a: any) {}\nfunction read(a: number): void",
    "ternary.ts": "function match() {}\nrun((match) =>\n  a\n    ? match\n    : match)",
    "private.ts": "class A {\n get size() {}\n f() {\n  return this.#size } }",
    "blank.go": "package a\nfunc _() {}\nfunc f() { _ = 1 }",
    "field.rs": "struct A { size: u8 }\nimpl A {\n fn size(&self) -> u8 {\n  self.size } }",
    "lifetime.rs": "fn run() {}\nfn test() {}\n#[test] fn f<'run>(a: &'run str) {}",
    "variant.rs": "struct Config;\nenum Fault {\n Other,\n Config { code: u8 } }",
    "arm.rs": "fn theme() {}\nfn f() {\n match a {\n  Fixed(theme) => theme, } }",
    "field.php": "<?php\nclass A {\n function body() {\n  return $this->body; } }",
    "initializer.cs": "class A {\n int Size { get; }\n object F() =>\n  new Row { Size = 1 }; }",
    "case.swift": "enum A {\n static var plain: A { .x }\n case plain }",
}


@pytest.mark.parametrize("path", NO_USES)
def test_a_namesake_is_no_use(path):
    assert meant({path: NO_USES[path]}) == []


def test_go_counts_the_keys_of_a_map_but_not_of_a_struct():
    head = "package a\nconst Push = 1\n"
    assert meant({"a.go": head + 'var names = map[int]string{\n\tPush: "push"}'}) == ["Push"]
    assert meant({"a.go": head + "var row = Row{\n\tPush: 1}"}) == []


def test_a_nested_rust_module_sees_the_modules_around_it():
    code = "mod tests {\n struct Stub;\n mod inner {\n  use super::*;\n  fn f(a: Stub) {} } }"
    assert meant({"a.rs": code}) == ["tests.Stub"]


def test_csharp_finds_extension_methods_and_generic_types_in_type_arguments():
    files = {
        "Page.cs": "namespace Shop;\nclass Page<T> {}",
        "Setup.cs": "namespace Shop;\nstatic class Setup {\n static void AddShop(this IHost host) {}\n}",
        "App.cs": "namespace Shop;\nclass App {\n void F(IHost host) {\n host.AddShop(); Read<Page<int>>(); } }",
    }
    assert meant(files) == ["Setup.AddShop", "Page"]


def test_ruby_finds_a_constant_of_the_superclass():
    files = {
        "lib/job.rb": "class Job\n  module Retries\n  end\nend",
        "lib/mail_job.rb": "class MailJob < Job\n  include Retries\nend",
    }
    assert meant(files, 2) == ["Job.Retries"]
