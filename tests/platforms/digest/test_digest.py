import json

import pytest

from platforms.digest import Digest, digest, line_hash
from platforms.digest.edits import Edit, Hunk
from platforms.digest.patches import whole_file
from snapshot.facts import Import

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def of(path, lines, before=None, start=None, heading=""):
    return digest(Edit(path, "modified", [Hunk(lines.split("\n"), start, start, heading)], before))


def test_counts_and_hashes():
    found = of("a.txt", " same\n-old\n+  new\n+\n+\ud83d")
    assert (found.additions, found.deletions) == (3, 1)
    assert found.line_hashes == line_hash("new\r") + line_hash("\ud83d")
    assert line_hash("123456789").hex() == "cbf43926"
    assert digest(Edit("a.py", "deleted")) == Digest()


def test_json_holds_no_code_and_leaves_out_defaults():
    found = digest(whole_file("test_a.py", "from a import b\n@skip\ndef test_a():\n    BODY\n"))
    stored = json.dumps(found.to_json())
    assert "BODY" not in stored
    assert Digest.from_json(json.loads(stored)) == found
    assert Digest().to_json() == {}
    assert Digest(0, 0).to_json() == {"additions": 0, "deletions": 0}


@pytest.mark.parametrize(
    ("path", "lines", "added", "removed"),
    [
        ("a.py", "-import os\n import re\n+import os\n+import sys", ["sys"], []),
        ("a.py", "-import os\n+# import os\n+text = 'import re'", [], ["os"]),
        ("a.py", " from . import (\n     a,\n+    b,\n )", ["."], ["."]),
        ("a.ts", "-import { a } from './a'\n+import { a, b } from './a'\n+import c from './c'", ["./c"], []),
        ("a.go", ' \t"fmt"\n+\t"shop/cart"\n )', ["shop/cart"], []),
        ("a.go", ' \tnames := []string{\n+\t\t"shop/cart",\n \t}', [], []),
        ("a.md", "+import os", [], []),
    ],
)
def test_imports_are_net(path, lines, added, removed):
    found = of(path, lines)
    assert [each.module for each in found.imports_added] == added
    assert [each.module for each in found.imports_removed] == removed


def test_the_old_file_tells_where_an_import_stands():
    assert of("a.py", " x\n+import os", '"""\nx\n"""\n', 2).imports_added == ()
    assert of("a.py", "     x\n+    import os", "try:\n    x\n", 2).imports_added == (Import("os", line=3),)
    assert of("a.py", "     x\n+    import os", "def f():\n    x\n", 2).imports_added[0].deferred
    assert of("a.py", "     x\n+    import os").imports_added[0].deferred


def test_an_import_whose_names_changed_is_given_as_it_is_and_as_it_was():
    found = of("a.py", "     a,\n+    b,", "from p import (\n    a,\n)\n", 2)
    assert (found.imports_added, found.imports_removed) == ((Import("p", ("a", "b"), 1),), (Import("p", ("a",)),))


@pytest.mark.parametrize(
    ("path", "lines", "symbols"),
    [
        ("a.py", " class A:\n     def f(self):\n-        x\n     def g(self):\n         y\n+z = 1", ("A.f",)),
        ("a.py", "-def old():\n+def new():\n     def inner():\n+        x", ("old", "new")),
        ("a.py", "+@cache\n def f():\n     x", ("f",)),
        ("a.ts", " export class A {\n   async f(a): C {\n+    if (a) {\n   }\n }\n+const g = (a) => a", ("A.f", "g")),
        ("a.ts", "+const total = (a + b) * 2\n+describe('a', () => {", ()),
        ("a.go", " func (c *Cart) Total() int {\n+\treturn 1", ("Cart.Total",)),
        ("a.rs", " impl<T> Show for Cart<T> {\n+    pub fn show(&self) {", ("Cart.show",)),
        ("A.java", " public class A {\n   public List<B> all(int a) {\n+    return find(a);", ("A.all",)),
        ("a.md", "+def f():", ()),
    ],
)  # fmt: skip
def test_symbols(path, lines, symbols):
    assert of(path, lines).symbols == symbols


def test_enclosing_symbols_come_from_the_old_file_or_the_heading():
    before = "class A:\n    def f(\n        self,\n    ):\n        if a:\n            x\n"
    assert of("a.py", "-            x", before, 6).symbols == ("A.f",)
    assert of("a.py", "-            x", before).symbols == ("A.f",)
    assert of("a.py", "-        x", heading="def f(self):").symbols == ("f",)
    assert len(digest(whole_file("a.py", "".join(f"def f{n}(): ...\n" for n in range(30)))).symbols) == 12


@pytest.mark.parametrize(
    ("path", "lines", "packages"),
    [
        ("requirements-dev.txt", "-Flask==2\n+flask==3\n+httpx[h2]>=1  # why\n+-r base.txt\n+# no", ("httpx",)),
        ("pyproject.toml", '-dependencies = []\n+dependencies = ["rich", "a[b]"]\n+keywords = ["no"]', ("rich", "a")),
        ("pyproject.toml", '     "a>=1",\n+    "b>=2",\n ]\n-version = "1.0"\n+version = "1.1"', ("b",)),
        ("pyproject.toml", '     "a>=1",\n+    "rich",', ("rich",)),
        ("pyproject.toml", '     "E",\n+    "F",', ()),
        ("pyproject.toml", ' [tool.poetry.dependencies]\n+python = "^3.11"\n+rich = "^13"', ("rich",)),
        ("Cargo.toml", '+edition = "2021"\n+serde = { version = "1" }\n+[dependencies.tokio]\n+version = "1"',
         ("serde", "tokio")),
        ("package.json", '+  "version": "1.0.0",\n+  "@a/b": "^1.2.0",\n+  "lint": "eslint ."', ("@a/b",)),
        ("package.json", ' "engines": {\n+  "bun": ">=1"\n },\n "devDependencies": {\n+  "a": "next"', ("a",)),
        ("go.mod", "+go 1.22\n+\tgithub.com/a/b v1.0.0\n+\tgithub.com/c/d v1.0.0 // indirect", ("github.com/a/b",)),
        ("Gemfile", "+gem 'rails', '~> 7'", ("rails",)),
        ("build.gradle.kts", '+    implementation("a.b:c:1.0")', ("a.b:c",)),
        ("pom.xml", "+<dependency>\n+<groupId>a</groupId>\n+<artifactId>b</artifactId>", ("a:b",)),
        ("pubspec.yaml", "+version: 1.0.1\n+  sdk: ^3.0.0\n+  http: ^1.2.0\n+  kit:\n+    git: a", ("http", "kit")),
        ("Package.swift", '+  .package(url: "https://host/a/kit.git", from: "1.0.0"),', ("kit",)),
        ("notes.txt", "+flask", ()),
    ],
)  # fmt: skip
def test_packages(path, lines, packages):
    assert of(path, lines).packages_added == packages


@pytest.mark.parametrize(
    ("path", "lines", "removed", "added"),
    [
        ("/p/tests/a.py", "-def test_a():\n-def test_b():\n+async def test_b(x):\n+def test_c():",
         ("test_a",), ("test_c",)),
        ("test_a.py", "-def test_a():\n+# def test_a():", ("test_a",), ()),
        ("db.py", "-def test_connection():", (), ()),
        ("a.test.ts", "-it('adds up', () => {\n-test('b', f)\n+test.skip('b', f)", ("adds up",), ()),
        ("a_test.go", "-func TestA(t *testing.T) {\n-func TestMain(m *testing.M) {", ("TestA",), ()),
        ("lib.rs", "-#[test]\n fn adds() {", ("adds",), ()),
        ("CartTest.java", "+@Test\n+void adds() {\n+void helper() {", (), ("adds",)),
        ("a_spec.rb", '-  it "adds" do', ("adds",), ()),
    ],
)  # fmt: skip
def test_tests_are_net(path, lines, removed, added):
    found = of(path, lines)
    assert (found.tests_removed, found.tests_added) == (removed, added)


@pytest.mark.parametrize(
    ("path", "lines", "skips"),
    [
        ("test_a.py", "+@pytest.mark.skip(reason='later')\n def test_a():", (1, 0)),
        ("test_a.py", "+@unittest.skipIf(a, 'b')\n def test_a():", (1, 0)),
        ("test_a.py", "+@pytest.mark.skipif(sys.platform == 'win32')\n+def test_new():", (0, 0)),
        ("test_a.py", "+def test_new():\n+    if WINDOWS:\n+        pytest.skip('no')", (0, 0)),
        ("test_a.py", "-@pytest.mark.xfail\n def test_a():", (0, 1)),
        ("test_a.py", "-@skip('a')\n+@skip('b')\n+# @skip\n+skip = rows.skip(2)", (0, 0)),
        ("a.spec.js", "-it('a', f)\n+it.only('a', f)\n+xdescribe('b', f)", (2, 0)),
        ("a_test.go", ' func TestA(t *testing.T) {\n+\tt.Skip("flaky")', (1, 0)),
        ("lib.rs", " #[test]\n+#[ignore]\n fn a() {", (1, 0)),
        ("CartTest.java", "+@Disabled\n @Test\n void a() {", (1, 0)),
    ],
)
def test_skips(path, lines, skips):
    found = of(path, lines)
    assert (found.skips_added, found.skips_removed) == skips


def test_a_test_inside_a_string_is_no_test():
    found = digest(whole_file("test_a.py", 'SAMPLE = """\n@skip\ndef test_no():\n"""\ndef test_a(): ...\n'))
    assert (found.tests_added, found.skips_added) == (("test_a",), 0)


def test_only_a_new_credential_counts():
    assert of("a.py", f"+key = '{TOKEN}'").has_credential
    assert not of("a.py", f"-key = '{TOKEN}'\n+KEY = '{TOKEN}'").has_credential
    assert not of("a.py", f" key = '{TOKEN}'\n+key = os.environ['KEY']").has_credential


def test_a_large_file_is_digested_like_a_small_one():
    lines = [f"v{number} = {number}" for number in range(12_000)]
    edit = whole_file("a.py", "\r\n".join(lines) + "\r\n")
    assert list(edit.hunks[0].lines) == ["+" + line for line in lines]
    assert (digest(edit).additions, digest(edit).line_hashes) == (12_000, b"".join(map(line_hash, lines)))
    assert digest(whole_file("a.py", "")).additions == 0


def test_an_edit_deep_in_a_file_knows_whether_it_is_inside_a_string():
    filler = "def helper():\n    pass\n\n" * 20
    assert of("test_a.py", "-def test_a():", f"\n{filler}def test_a():\n", 62).tests_removed == ("test_a",)
    assert of("test_a.py", "-def test_a():", f'A = """\n{filler}def test_a():\n"""\n', 62).tests_removed == ()


def test_a_test_moved_between_distant_hunks_is_not_removed():
    before = "def test_a():\n" + "def helper():\n    pass\n\n" * 40 + "end\n"
    hunks = [Hunk(["-def test_a():"], 1, 1), Hunk([" end", "+def test_a():", "+def test_b():"], 122, 121)]
    found = digest(Edit("test_a.py", "modified", hunks, before))
    assert (found.tests_removed, found.tests_added) == ((), ("test_b",))
