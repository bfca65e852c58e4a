"""What each tool prints when it fails and when it passes. To support another tool, add a row."""

from typing import NamedTuple

from platforms.shell.checks.run import CheckKind


class Format(NamedTuple):
    runner: str  # empty for lines that many tools print
    kind: CheckKind
    cues: str  # separated by "|"; output that has none of them is not searched
    failed: tuple[str, ...]  # starts of lines; tried first
    passed: tuple[str, ...] = ()
    is_telling: bool = True  # the lines prove a run even if the command does not name a check


_SOME = r"[1-9]\d*+"  # a count that is not zero
_ANY = r"[^\n]{0,160}?"
_COUNTS = r"(?:\d++ [a-z]++(?: passed)?, ){0,8}"
_PYTEST_END = r"(?:, \d++ [a-z]++(?: [a-z]{4,9})?){0,8}(?: in \d| *+=*+ *+$)"
_AT = r":\d++(?::\d++)?:"  # a line and perhaps a column
_FILE = r"\S{1,200}"
_JEST_SUMMARY = rf"(?:Tests|Test Suites): ++(?=\d)(?!{_ANY} assertions?\)){_ANY}"  # Pest's counts assertions too

# fmt: off
_TESTS = (
    Format("pytest", "tests", " passed| failed| error in| errors in|FAILED|FAILURES|FAIL Req|ERROR|ImportError|%]", (
        rf"(?:Pytest: )?=*+ ?{_COUNTS}{_SOME} (?:failed|errors?(?={_ANY} in \d)){_PYTEST_END}(?<!failed)",
        r"(?:FAILED|ERROR) [^\s:]++(?:::|(?<=\.py))", r"SUBFAILED[(\[]", r"[^\s:]++::\S++ (?:FAILED|ERROR)\b",
        r"=++ (?:FAILURES|ERRORS) =", r"!++ Interrupted: \d++ error", r"ImportError while loading conftest",
        r"(?:\S++\.py )?[.sxX]*+[FE][.sxXFE]*+ ++\[ *+\d++%\]", r"FAIL Required test coverage",
    ), (rf"=*+ ?{_COUNTS}{_SOME} passed(?:, \d++ [a-z]++(?: [a-z]{{4,9}})?){{0,8}}(?: in \d| =)",)),
    Format("pytest", "tests", "passed|failed", (rf"(?:Pytest: )?{_COUNTS}{_SOME} failed(?:, \d++ [a-z]++)*+$",),
           (rf"(?:Pytest: )?{_COUNTS}{_SOME} passed(?:, \d++ (?!failed)[a-z]++)*+$",), is_telling=False),
    Format("pytest", "tests", "[100%]", (), (r"(?:\S++\.py )?[.sxX]++ ++\[100%\](?=\s*+\Z)",), False),  # under `-qq`
    Format("unittest", "tests", "FAIL|ERROR: |OK",
           (r"FAILED \((?:failures|errors|unexpected)", r"(?:FAIL|ERROR): \w++ \([\w.]++\)"),
           (rf"Ran {_SOME} tests? in \S++\s++OK\b", r"OK \((?:skipped|expected failures)=")),
    Format("jest", "tests", "Tests:|Test Suites:", (rf"{_JEST_SUMMARY}\b{_SOME} failed",),
           (rf"{_JEST_SUMMARY}\b{_SOME} passed",)),
    Format("vitest", "tests", "Tests |Test Files|Errors ",
           (rf"(?:Tests|Test Files) ++(?=\d){_ANY}\b{_SOME} failed", rf"Errors ++{_SOME} errors?$"),
           (rf"(?:Tests|Test Files) ++(?=\d){_ANY}\b{_SOME} passed",)),
    Format("mocha", "tests", " passing| failing", (rf"{_SOME} failing$",), (rf"{_SOME} passing(?: \(|$)",)),
    Format("bun", "tests", " pass\n| fail", (rf"{_SOME} fail$", r"\(fail\) \S"), (rf"{_SOME} pass$", r"0 fail$")),
    Format("node", "tests", "# fail|ℹ fail|failing tests", (rf"[#ℹ] (?:fail|cancelled) ++{_SOME}", "✖ failing tests:"),
           (r"[#ℹ] fail ++0$",)),
    Format("jasmine", "tests", " spec", (rf"\d++ specs?, {_SOME} failure",), (rf"{_SOME} specs?, 0 failures",)),
    Format("deno", "tests", " | ", (r"FAILED \| \d++ passed",), (r"ok \| \d++ passed",)),
    Format("playwright", "tests", " passed (| failed\n", (rf"{_SOME} failed(?=\n(?:\[|{_FILE}:\d++:\d++ ›))",),
           (rf"{_SOME} passed \([\d.]++m?[sm]\)",)),
    Format("go", "tests", "FAIL|ok ", (r"--- FAIL: ", r"FAIL\s++\S++\s++(?:[\d.]++s|\[\w++ failed\])"),
           (r"ok\s++\S++\s++(?:[\d.]++s|\(cached\))",)),
    Format("go", "tests", "FAIL|PASS", ("FAIL$",), ("PASS$",), is_telling=False),
    Format("cargo", "tests", "test result|FAILED|error: |Summary [", (
        r"test result: FAILED", r"test \S++ \.\.\. FAILED", rf"Summary \[{_ANY} {_SOME} (?:failed|timed out)",
        r"error: (?:test failed|test run failed|\d++ targets? failed)",
    ), (r"test result: ok\.", rf"Summary \[{_ANY} {_SOME} passed")),
    Format("maven", "tests", "Tests run: ", (rf"Tests run: \d++, Failures: (?:{_SOME}|0, Errors: {_SOME})",),
           (rf"Tests run: {_SOME}, Failures: 0, Errors: 0",)),
    Format("gradle", "tests", " completed, |> Task ",
           (rf"\d++ tests? completed, {_SOME} failed", r"> Task \S*:\w*[tT]est(?<!compileTest) FAILED")),
    Format("ctest", "tests", "% tests passed", (rf"\d++% tests passed, {_SOME} tests? failed",), ("100% tests pass",)),
    Format("googletest", "tests", "[  FAILED|[  PASSED", (r"\[  FAILED  \] ",), (r"\[  PASSED  \] ",)),
    Format("catch2", "tests", "test case", (rf"test cases: {_ANY}\b{_SOME} failed",), (r"All tests passed \(\d",)),
    Format("rspec", "tests", " example", (rf"\d++ examples?, (?:{_SOME} failure|{_COUNTS}{_SOME} error)",),
           (rf"{_SOME} examples?, 0 failures",)),
    Format("minitest", "tests", " assertions, ",
           (rf"{_COUNTS}\d++ assertions, (?:{_SOME} failure|0 failures, {_SOME} error)",),
           (rf"{_COUNTS}{_SOME} assertions, 0 failures",)),
    Format("mix", "tests", " failure", (rf"{_COUNTS}\d++ tests?, {_SOME} failure",),
           (rf"{_COUNTS}{_SOME} tests?, 0 failures",)),
    Format("phpunit", "tests", "S!|OK", (r"(?:FAILURES|ERRORS)!$",), (r"OK \(\d++ tests?", "OK, but ")),
    Format("phpunit", "tests", " assertion", (rf"Tests: ++{_COUNTS}{_SOME} failed{_ANY} assertions?\)",),
           (rf"Tests: ++{_COUNTS}{_SOME} passed \(\d++ assertion",)),
    Format("phpunit", "tests", "Tests: ", (rf"Tests: ++{_COUNTS}{_SOME} failed",),
           (rf"Tests: ++{_COUNTS}{_SOME} passed",), is_telling=False),  # Pest's summary, which looks like Jest's
    Format("jest", "tests", "coverage threshold", (rf"Jest: {_ANY}coverage threshold for {_ANY} not met",)),
    Format("vitest", "tests", "ERROR: Coverage", (rf"ERROR: Coverage for {_ANY} does not meet",)),
    Format("rspec", "tests", "SimpleCov failed", ("SimpleCov failed with exit",), is_telling=False),
    Format("dotnet", "tests", ": error CS", (rf"{_FILE}: error CS\d",), is_telling=False),
    Format("dotnet", "tests", "- Failed:|Test Run |Test summary|Test run summary",
           (r"Failed! ++- Failed:", "Test Run Failed", rf"Test summary: total: \d++, failed: {_SOME}",
            "Test run summary: Failed!"),
           (r"Passed! ++- Failed:", "Test Run Successful", rf"Test summary: total: {_SOME}, failed: 0",
            "Test run summary: Passed!")),
    Format("swift", "tests", "Executed |** TEST|Test run with", (
        rf"Executed \d++ tests?, with {_ANY}\b{_SOME} failure", r"\*\* TEST FAILED",
        rf"\S{{0,2}} ?Test run with {_ANY} failed",
    ), (
        rf"Executed {_SOME} tests?, with {_ANY}\b0 failures", r"\*\* TEST SUCCEEDED",
        rf"\S{{0,2}} ?Test run with {_ANY} passed",
    )),
    Format("dart", "tests", " tests ", (r"[\d:]++ [-+~\d ]++: Some tests failed",),
           (r"[\d:]++ [-+~\d ]++: All (?:other )?tests passed",)),
    Format("testthat", "tests", "[ FAIL ", (rf"\[ FAIL {_SOME} \|",), (rf"\[ FAIL 0 \| {_ANY}PASS {_SOME} \]",)),
    Format("pester", "tests", "Tests Passed: ", (rf"Tests Passed: \d++, Failed: {_SOME}",),
           (rf"Tests Passed: {_SOME}, Failed: 0",)),
    Format("", "tests", "FAIL|fail|not ok|PASS|pass|SUCCESS|congratulations|[ERROR]", (
        r"FAIL ++\S{1,200}\.[mc]?[jt]sx?\b", rf"{_SOME} tests? failed$", rf"not ok \d++(?!{_ANY}# TODO)",
        r"BUILD FAIL(?:ED|URE)", r"\[ERROR\] (?:Failed to execute goal|\[Help 1\])", "Some tests failed",
        r"evaluation failed :\(", r"nox > Session \S++ failed", rf"# (?:FAIL|ERROR): ++{_SOME}", "Result: FAIL",
        r"npm (?:ERR!|error) Test failed", r"ELIFECYCLE\W++Test failed",
    ), (
        rf"{_SOME} tests? passed$", "BUILD SUCCESS", "All tests passed", r"congratulations :\)", r"# FAIL: ++0",
        "Result: PASS",
    ), is_telling=False),
)
_LINT = (
    Format("ruff", "lint", "[*]|-->|All checks passed!|.py:", (
        r"\[\*\] \d++ fixable", rf"[A-Z]{{1,5}}\d{{3,4}} {_ANY}\n--> ",
        rf"{_FILE}\.pyi?{_AT} [A-Z]{{1,5}}\d{{3,4}} (?=(?:[^\n]*+\n){{1,40}}?Found \d++ error)",
    )),
    Format("ruff", "lint", "All checks passed!", (), ("All checks passed!$",)),
    Format("ruff", "lint", "Found ", (rf"Found {_SOME} errors?(?:\.$| \(\d++ fixed, {_SOME} remaining)",),
           (r"Found \d++ errors? \(\d++ fixed, 0 remaining",), is_telling=False),
    Format("ruff format", "lint", "Would reformat|already formatted", ("Would reformat: ",),
           (r"\d++ files? already formatted",)),
    Format("black", "lint", "would ", ("would reformat ",), (r"\d++ files? would be left unchanged",)),
    Format("flake8", "lint", ".py:", (rf"{_FILE}\.py{_AT} [A-Z]{{1,3}}\d{{3}} ",), is_telling=False),
    Format("pylint", "lint", ".py:|rated at",
           (rf"{_FILE}\.py{_AT} [CRWEF]\d{{4}}: ",), ("Your code has been rated at 10",)),
    Format("eslint", "lint", " problem|ESLint", (rf"✖ \d++ problems? \({_SOME} error", "ESLint found too many warn"),
           (r"✖ \d++ problems? \(0 errors", "✔ No ESLint warnings or errors")),
    Format("biome", "lint", "Checked |were emitted",
           (r"× Some \w++ were emitted", rf"Checked \d++ file{_ANY}\nFound \d++ err"),
           (rf"Checked {_SOME} files? in ",)),
    Format("oxlint", "lint", " warning",
           (rf"Found \d++ warnings? and {_SOME} error",), (r"Found \d++ warnings? and 0 err",)),
    Format("vp", "lint", "issues found|pass: Found",
           (r"error: [\w ]{1,30} issues found",), ("pass: Found no ",), False),
    Format("prettier", "lint", "ode style", (r"\[warn\] Code style issues",), ("All matched files use Prettier",)),
    Format("golangci-lint", "lint", " issues|.go:",
           (rf"{_SOME} issues:$", rf"{_FILE}\.go{_AT} [^\n]{{1,300}} \([a-z]++\)$", rf"{_FILE}\.go:\d++: : # "),
           (r"0 issues\.$",)),
    Format("go vet", "lint", ".go:", (rf"(?:vet: )?{_FILE}\.go:\d++:\d++: ",), is_telling=False),
    Format("clippy", "lint", "could not compile|Finished", ("error: could not compile",), (r"Finished \S++ ",), False),
    Format("rustfmt", "lint", "Diff in ", (rf"Diff in {_FILE}\.rs",)),
    Format("rubocop", "lint", " inspected, ",
           (r"\d++ files? inspected, (\d++) offenses? detected(?!, \1 offenses? corr)",),
           (r"\d++ files? inspected, ",)),
    Format("swiftlint", "lint", "Done linting",
           (rf"Done linting! Found \d++ violations?, {_SOME} serious",), ("Done linting!",)),
    Format("dart", "lint", " found", (rf"{_SOME} issues? found\.",), ("No issues found!",)),
    Format("phpcs", "lint", "FOUND ", (rf"FOUND {_SOME} ERRORS? ",)),
    Format("shellcheck", "lint", " SC", (r"\^-*+\^? SC\d{4}",)),
    Format("gradle", "lint", "> Task ",
           (r"> Task \S*:(?:lint|ktlint|detekt|checkstyle|spotless|spotbugs|pmd)\w*+ FAILED",)),
)
_TYPES = (
    Format("tsc", "types", "error TS", (rf"(?:{_FILE}(?:\(\d++,\d++\):|:\d++:\d++ -) )?error TS\d++",)),
    Format("mypy", "types", "source file|: error: |errors prevented",
           (r"Found \d++ errors? in \d++ files? \(", rf"{_FILE}\.pyi?{_AT} error: "), ("Success: no issues found in",)),
    Format("pyright", "types", " information| note", (rf"{_SOME} errors?, \d++ warnings?, \d++ (?:inf|note)",),
           (r"0 errors, \d++ warnings?, \d++ (?:inf|note)",)),
    Format("ty", "types", "Found |All checks", (r"Found \d++ diagnostic",), ("All checks passed!$",), is_telling=False),
    Format("svelte-check", "types", "svelte-check found",
           (f"svelte-check found {_SOME} err",), ("svelte-check found 0",)),
    Format("phpstan", "types", "[ERROR] Found|[OK] No", (r"\[ERROR\] Found \d++ error",), (r"\[OK\] No errors",)),
)
_BUILD = (
    Format("go", "build", ".go:", (rf"# \S++(?: \[\S++\])?\n{_FILE}\.go:\d++:\d++: ",)),
    Format("go", "build", ".go:", (rf"{_FILE}\.go:\d++:\d++: ",), is_telling=False),
    Format("cargo", "build", "could not compile", ("error: could not compile",)),
    Format("cargo", "build", "Finished", (), (r"Finished \S++ ",), is_telling=False),
    Format("maven", "build", "COMPILATION ERROR", ("COMPILATION ERROR",)),
    Format("gradle", "build", "> Task ", (r"> Task \S*:compile\w*+ FAILED",)),
    Format("dotnet", "build", "Build ", (r"Build (?:FAILED\.|failed with \d)",), (r"Build succeeded(?:\.| in| with)",)),
    Format("dotnet", "build", " Error(s)", (rf"{_SOME} Error\(s\)$",), (r"0 Error\(s\)$",), is_telling=False),
    Format("swift", "build", "** BUILD|Build complete!|.swift:",
           (r"\*\* BUILD FAILED", rf"{_FILE}\.swift{_AT} error: "),
           (r"\*\* BUILD SUCCEEDED", "Build complete!")),
    Format("cc", "build", "error: |build stopped",
           (rf"{_FILE}\.(?:c|cc|cpp|cxx|h|hpp){_AT} (?:fatal )?error: ", "ninja: build stopped", "collect2: error: ")),
    Format("javac", "build", ".java:", (rf"{_FILE}\.java{_AT} error: ",)),
    Format("vite", "build", "built in|during build", ("error during build:",), ("✓ built in ",)),
    Format("next", "build", "ompile", (r"Failed to compile\.",), ("✓ Compiled successfully",)),
    Format("next", "build", "(Static)|(Dynamic)",
           (), (r"\S ++\((?:Static|Dynamic)\) ++(?:prerendered|server-rendered)",)),
    Format("docusaurus", "build", "[SUCCESS] Gen", (), (r"\[SUCCESS\] Generated static files",)),
    Format("webpack", "build", " compiled ", (r"webpack \S++ compiled with \d++ error",), (r"webpack \S++ compiled ",)),
    Format("", "build", "BUILD |Built target",
           ("BUILD FAIL(?:ED|URE)",), ("BUILD SUCCESS", r"\[100%\] Built t"), False),
    Format("", "lint", "BUILD ", ("BUILD FAIL(?:ED|URE)",), ("BUILD SUCCESS",), is_telling=False),
)
# fmt: on
FORMATS = _TESTS + _LINT + _TYPES + _BUILD
