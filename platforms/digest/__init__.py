"""What is kept of a patch: names, counts and hashes of lines, never the lines.

This runs for every edit in every log, so each reader first makes a cheap test of whether it has anything to find.
"""

from platforms.digest.assertions import as_statements, changed_assertions
from platforms.digest.cosmetic import is_cosmetic
from platforms.digest.edit_lines import EditLines
from platforms.digest.edits import Edit
from platforms.digest.gates import changed_gates
from platforms.digest.imports import changed_imports
from platforms.digest.packages import added_packages
from platforms.digest.runs import line_runs
from platforms.digest.shape import Digest, line_hash, line_hashes
from platforms.digest.shortcuts import changed_shortcuts
from platforms.digest.suite import is_test_path, suite_change
from platforms.digest.symbols import touched_symbols
from snapshot.languages import traits_of
from snapshot.redact.redactor import real_credentials

__all__ = ["Digest", "digest", "line_hash"]


def digest(edit: Edit) -> Digest:
    if edit.hunks is None:
        return _of_excerpts(edit) if edit.excerpts else Digest()
    change = EditLines(edit, edit.hunks)
    language = traits_of(edit.path)
    imports_added, imports_removed = changed_imports(change, language.imports)
    suite = suite_change(change, language)
    loosened, tightened = changed_gates(change) or changed_assertions(change, language, suite)
    return Digest(
        additions=change.additions,
        deletions=change.deletions,
        line_hashes=line_hashes(change.added_text),
        line_runs=line_runs(change),
        imports_added=imports_added,
        imports_removed=imports_removed,
        symbols=touched_symbols(change, language),
        packages_added=added_packages(change),
        tests_removed=suite.tests_removed,
        tests_added=suite.tests_added,
        skips_added=suite.skips_added,
        skips_removed=suite.skips_removed,
        has_credential=_adds_credential(change),
        loosened=loosened,
        tightened=tightened,
        shortcuts=changed_shortcuts(change, language),
        is_cosmetic=is_cosmetic(change, language),
    )


def _of_excerpts(edit: Edit) -> Digest:
    """Parts of lines show only what was loosened or tightened."""
    change, language = EditLines(edit, list(map(as_statements, edit.excerpts))), traits_of(edit.path)
    suite = suite_change(change, language)
    loosened, tightened = changed_gates(change) or changed_assertions(change, language, suite)
    return Digest(
        loosened=loosened, tightened=tightened, skips_added=suite.skips_added, skips_removed=suite.skips_removed
    )


def _adds_credential(change: EditLines) -> bool:
    """One that the same edit removes elsewhere was only moved."""
    added = real_credentials(change.added_text)
    if added and is_test_path(change.edit.path.rpartition("/")[2]):
        # Tests are full of made-up passwords and signed tokens. Only what a vendor issued is known by its shape alone.
        added = {value for value in added if real_credentials(value) and not value.startswith("eyJ")}
    return bool(added and added - real_credentials(change.removed_text))
