"""What a language must offer, and the ways in which it may differ from the others."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from snapshot.facts import FileFacts, Import
from snapshot.languages.definition_lines import COMMON_DEFINITION
from snapshot.languages.lexer import SpanFinder


@dataclass(frozen=True, slots=True)
class ImportSyntax:
    """How to find the imports that an edit changes. This runs for every edit, so it reads as little as it can."""

    line: re.Pattern[str]  # is found in changed lines that may add or remove an import; each line follows a "\n"
    read: Callable[[str], Iterable[Import]]  # gives the same imports as `Language.read`
    opens_block: re.Pattern[str] | None = None  # matches the first line of a bracketed import that spans lines
    names_may_be_modules: bool = False  # if so, a changed name inside such a block can change what is imported
    # The next two help with a fragment of a patch, which does not show what stands around it.
    missing_opener: Callable[[str], str] = lambda fragment: ""  # the line that opened the block it starts in
    is_nested: Callable[[list[str], int], bool] = lambda lines, index: False  # whether that import is in a function


@dataclass(frozen=True, slots=True)
class Language:
    """`read` takes text with "\\n" line ends. It accepts half-edited files and patch fragments, and never raises."""

    name: str
    spans: SpanFinder
    read: Callable[[str], FileFacts]
    exact_spans: bool = True  # False when `spans` may take code for a comment, so it must not be used to delete text
    imports: ImportSyntax | None = None
    definition: re.Pattern[str] | None = COMMON_DEFINITION  # see `definition_lines.py`
    multiline_marks: tuple[tuple[str, str], ...] = (("/*", "*/"), ('"""', '"""'))  # around long strings and comments
    directive: str = ""  # a pattern for comments that a compiler or tool obeys
    indents_blocks: bool = False  # a change of indentation changes the meaning
    has_docstrings: bool = False  # a string under a signature documents it
    asserts_with_if: bool = False  # a test has no assertions, and reports a failure inside an `if`
    shares_folder: bool = False  # the files of a folder are one package, and see each other's names with no import
    is_imported_by_folder: bool = False  # an import names a folder, so no file can stand apart from it
    imports_are_members: bool = False  # what a module imports, and a package's modules, can be imported from it
    heads_its_folder: bool = False  # `store.rs` is the top of the folder `store/` beside it
    has_inline_tests: bool = False  # tests stand in the same files as the code
    has_test_libraries: bool = False  # a nested `test` folder is usually a library for the tests of others
    has_package_files: bool = False  # a file marks a folder as a package, and a library lies only inside one
    test_setup_files: tuple[str, ...] = ()  # these hold no tests, so a skip in one switches off none in particular
    fixture_marks: tuple[str, ...] = ()  # the function below such a line is no test, whatever its name
    has_implicit_this: bool = False  # a bare name may mean a method of the same class
    has_scripts: bool = False  # a start-up block is common in files that are not programs
    library_depth: int = 0  # how many folders below the root or `src/` a library's public file may lie
    is_component: bool = False  # the file itself is what gets defined, as in Vue
    assigns_functions: bool = False  # `app.use = function` is a definition of its own, not a member of `app`
    exports_by_capital: bool = False  # a name that starts in lower case is private
    package_comment_starts: tuple[str, ...] = ()  # a file whose summary starts so describes its whole folder
    is_left_out_of_build: Callable[[str], bool] = lambda header: False
    is_imported_with_folder: Callable[[str], bool] = lambda path: False
    is_module_tree: Callable[[str, str], bool] = lambda source, target: False  # a parent module and its child
