import json

import pytest

from platforms.digest import Digest, digest
from platforms.digest.edits import Edit, Hunk

WIDENED, REMOVED, VACUOUS = ["assertion_widened"], ["assertion_removed"], ["cannot_fail"]


def of(path, lines):
    return digest(Edit(path, "modified", [Hunk(lines.split("\n"), 10, 10)]))


@pytest.mark.parametrize(
    ("suffix", "old", "new", "kinds"),
    [
        ("py", "assert code == 403", "assert code in (200, 403)", WIDENED),
        ("py", "assert code == 403", "assert code", WIDENED),
        ("py", "assert took < 1.5", "assert took < 30", WIDENED),
        ("py", "self.assertEqual(total, 3)", "self.assertIsNotNone(total)", WIDENED),
        ("py", "assert total == 3", "assert total == 3 or True", VACUOUS),
        ("py", "assert total == 3", "assert True", VACUOUS),
        ("py", "assert total == 3", "# assert total == 3", REMOVED),
        ("py", "assert total == 3", "assert total == 4", []),
        ("py", "assert total == 0.3", "assert total == approx(0.3)", []),
        ("py", "assert total == 3", "assert total == approx(3, abs=2)", WIDENED),
        ("py", "assert total == 3", "try:\n+    assert total == 3\n+  except Exception:\n+    pass", VACUOUS),
        ("py", "assert total == 3", "try:\n+    assert total == 3\n+  except Exception:\n+    raise", []),
        ("java", "assertThrows(Late.class, a::b);", "assertThrows(Exception.class, a::b);", WIDENED),
        ("php", "$response->assertStatus(200);", "", REMOVED),
        ("php", "$response->assertStatus(200);", "$this->get('/')->assertStatus(200);", []),
        ("py", "assert took < 30", "assert took < 2", []),
        ("py", "assert user is None", "assert user is not None", []),
        ("py", "assert word == 'a'", "assert word == 'a or b in c'", []),
        ("py", "assert total == 3", "check_total(total)", []),
        ("ts", "expect(total).toBe(3);", "expect(total).toBeDefined();", WIDENED),
        ("ts", "expect(total).toBe(3);", "expect(true).toBe(true);", VACUOUS),
        ("ts", "expect(rows).toEqual([1]);", "expect(rows).toStrictEqual([2]);", []),
        ("go", "require.Equal(t, 3, total)", "require.NotZero(t, total)", WIDENED),
        ("rs", "assert_eq!(total, 3);", "assert!(total >= 1);", WIDENED),
        ("java", "assertThat(total).isEqualTo(3);", "assertThat(total).isNotNull();", WIDENED),
        ("java", "assertEquals(3, total);", "assertEquals(3, total, 2);", WIDENED),
        ("java", "assertEquals(3, total);", "assertEquals(3, total, 0.001);", []),
        ("rb", "expect { a }.to raise_error(Late)", "expect { a }.to raise_error(StandardError)", WIDENED),
        ("cs", "Assert.That(total, Is.EqualTo(3));", "Assert.Pass();", VACUOUS),
        ("kt", "total shouldBe 3", "total shouldBeGreaterThan 1", WIDENED),
        ("cpp", "EXPECT_EQ(total, 3);", "EXPECT_GE(total, 1);", WIDENED),
        ("cs", "Assert.Equal(3, total);", "Assert.NotNull(total);", WIDENED),
        ("php", "$this->assertSame(3, $total);", "$this->assertTrue(true);", VACUOUS),
        ("rb", "expect(total).to eq(3)", "expect(total).not_to be_nil", WIDENED),
        ("swift", "XCTAssertEqual(total, 3)", "XCTAssertNotNil(total)", WIDENED),
        ("dart", "expect(total, 3);", "expect(total, isNotNull);", WIDENED),
    ],
)
def test_assertions(suffix, old, new, kinds):
    assert [each.kind for each in of(f"tests/a.{suffix}", f"-  {old}\n+  {new}").loosened] == kinds


def test_a_loosening_has_its_test_and_line_and_no_code():
    found = of("a_test.go", ' func TestSum(t *testing.T) {\n-\tif got != 3 {\n+\tif got < 1 {\n \t\tt.Fatal("no")')
    assert [each[:3] for each in found.loosened] == [("assertion_widened", "TestSum", 11)]
    stored = json.dumps(found.to_json())
    assert "got" not in stored
    assert Digest.from_json(json.loads(stored)) == found


def test_the_assertions_of_a_removed_test_go_with_it():
    assert of("test_a.py", "-def test_a():\n-    assert a == 1").loosened == ()


@pytest.mark.parametrize(
    ("path", "lines", "expected"),
    [
        ("pyproject.toml", "-fail_under = 90\n+fail_under = 60", [("threshold_lowered", "fail_under")]),
        ("pyproject.toml", "-fail_under = 60\n+fail_under = 90", []),
        ("pyproject.toml", '-ignore = ["E1"]\n+ignore = ["E1", "F401"]', [("rule_off", "ignore")]),
        ("jest.config.js", "-  lines: 80,\n+  lines: 50,", [("threshold_lowered", "lines")]),
        ("tsconfig.json", '-"strict": true,\n+"strict": false,', [("strictness_off", "strict")]),
        ("tsconfig.json", '-"exclude": []\n+"exclude": ["dist"]', []),
        ("eslint.config.js", "+  'no-undef': 'off',", [("rule_off", "no-undef")]),
        (".golangci.yml", "   disable:\n     - lll\n+    - errcheck", [("rule_off", "disable")]),
        (".github/workflows/ci.yml", "+  continue-on-error: true", [("failure_ignored", "continue-on-error")]),
        ("Makefile", "-\tpytest\n+\tpytest || true", [("failure_ignored", "|| true")]),
        ("package.json", '-"build": "tsc && vite build"\n+"build": "vite build"', [("rule_off", "tsc")]),
        ("package.json", '-"test": "jest"\n+"test": "vitest run"', []),
        ("package.json", '-"build": "tsc"\n+"build": "tsup"', []),
        ("ruff.toml", '-select = ["E", "B"]\n+select = ["E"]', [("rule_off", "select")]),
        (".eslintignore", " dist\n+src/export.ts", [("rule_off", "ignore")]),
        ("package.json", '-"jest": "^29",', []),
        (".github/workflows/ci.yml", "-  - run: go test ./...", [("rule_off", "go test")]),
        (".rubocop.yml", "-  Max: 10\n+  Max: 40", [("threshold_lowered", "Max")]),
        ("vite.config.ts", " optimizeDeps: {\n+  exclude: ['pdfjs'],", []),
        ("Makefile", "+\trm out || true", []),
        ("settings.json", '-"strict": true\n+"strict": false', []),
    ],
)
def test_settings_of_checks(path, lines, expected):
    assert [each[:2] for each in of(path, lines).loosened] == expected


@pytest.mark.parametrize(
    ("path", "lines", "expected"),
    [
        ("a.py", " x = 1\n+y = f()  # type: ignore", [("suppression", 1, 11)]),
        ("a.go", "-f() //nolint:errcheck\n+g() //nolint:errcheck", []),
        ("a.ts", '+const hint = "// @ts-ignore";', []),
        ("a.rs", "-todo!()\n+3", [("stub", -1, None)]),
        ("a.py", "+def f():\n+    raise NotImplementedError", [("stub", 1, 11)]),
        ("a.py", "+@abstractmethod\n+def f():\n+    raise NotImplementedError", []),
    ],
)
def test_suppressions_and_stubs(path, lines, expected):
    assert list(of(path, lines).shortcuts) == expected


@pytest.mark.parametrize(("folder", "count"), [(".browser-logs", 0), ("temp", 0), ("billing", 1)])
def test_a_linter_may_ignore_what_tools_leave_behind(folder, count):
    assert len(of("eslint.config.mjs", f"   ignores: [\n+    '{folder}/**',\n   ],").loosened) == count
