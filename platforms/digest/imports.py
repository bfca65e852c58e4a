"""The imports that an edit adds and removes. The language's reader runs only when a changed line may touch one."""

import re

from platforms.digest.edit_lines import EditLines, TextPair
from platforms.digest.edits import Hunk
from snapshot.facts import Import
from snapshot.languages import read_facts

_SCRIPT_WORDS = ("import", "require", "from ")
_IMPORT_WORDS = {
    **dict.fromkeys(("python", "go", "java", "kotlin"), ("import",)),
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte", "astro"), _SCRIPT_WORDS),
    **dict.fromkeys(("c", "cpp"), ("include", "import")),
    "rust": ("use ", "mod ", "extern crate"),
}
_OTHER_WORDS = ("import", "require", "include", "use ", "using ", "source ", "alias ")
_OPENS_BLOCK = re.compile(r"\s*+(?:import|from|export|(?:pub\S*+ )?use)\b[^(){}]*+[({][^)}]*+\Z")
# One or more names, or one of Go's quoted paths.
_BLOCK_MEMBER = re.compile(r'[\w\s,:*]*+(?:[(){};,\s]*+|"[^"]*+"\s*+)(?:(?:#|//).*+)?\Z')
_GO_MEMBERS = re.compile(r'(?:\s*+(?:[\w.]++ )?"[\w./~-]++"[ \t]*+(?://[^\n]*+)?\n)++\s*+(?:\)|\Z)')
_MAX_BLOCK = 80  # lines

_Key = tuple[str, str, bool]


def changed_imports(change: EditLines, language: str) -> tuple[tuple[Import, ...], tuple[Import, ...]]:
    """Those added and those removed.

    In Python and Rust an imported name may be a module, which only a resolver can tell. So an import whose names
    changed is in both, as it is now and as it was, and the files that both resolve to cancel out.
    """
    if not _may_touch_imports(change, language):
        return (), ()
    old: list[Import] = []
    new: list[Import] = []
    for view in change.views():
        opener = _missing_opener(view, language)
        old += _imports_in(change.edit.path, opener + view.old, language, view.from_top)
        shift = None if view.first_line is None else view.first_line - 1 - opener.count("\n")
        for found in _imports_in(change.edit.path, opener + view.new, language, view.from_top):
            new.append(found._replace(line=0 if shift is None else max(0, found.line + shift)))
    were, are = _by_module(old), _by_module(new)
    by_name = language in ("python", "rust")
    return _differing(are, were, by_name), tuple(found._replace(line=0) for found in _differing(were, are, by_name))


def _imports_in(path: str, text: str, language: str, from_top: bool) -> list[Import]:
    imports = list(read_facts(path, text).imports) if text else []
    if from_top or language not in ("python", "rust"):
        return imports
    lines = text.split("\n")
    return [found._replace(deferred=True) if _is_nested(lines, found.line, language) else found for found in imports]


def _is_nested(lines: list[str], number: int, language: str) -> bool:
    """A fragment does not show the function or test module around an import, but its indentation does."""
    line, below = [*lines[number - 1 : number + 1], "", ""][:2]
    if language == "rust" and line[:1].isspace():
        return line.lstrip().startswith("use ")
    # An edit may begin after the indentation of its first line.
    return number == 1 and below[:1].isspace() and bool(below.strip()) and not _OPENS_BLOCK.match(line)


def _by_module(imports: list[Import]) -> dict[_Key, list[Import]]:
    groups: dict[_Key, list[Import]] = {}
    for found in imports:
        groups.setdefault((found.module, found.form, found.deferred), []).append(found)
    return groups


def _differing(these: dict[_Key, list[Import]], those: dict[_Key, list[Import]], by_name: bool) -> tuple[Import, ...]:
    differing: list[Import] = []
    for key, group in these.items():
        if key not in those or (by_name and _names(group) != _names(those[key])):
            differing += {found.names: found for found in reversed(group)}.values()
    return tuple(differing)


def _names(group: list[Import]) -> set[str]:
    return {name for found in group for name in found.names}


def _may_touch_imports(change: EditLines, language: str) -> bool:
    for word in _IMPORT_WORDS.get(language, _OTHER_WORDS):
        if word in change.added_text or word in change.removed_text:
            return True
    return language in ("python", "go", "rust") and any(_is_in_block(change, hunk, language) for hunk in change.hunks)


def _is_in_block(change: EditLines, hunk: Hunk, language: str) -> bool:
    """Whether the hunk changes the inside of a bracketed import that spans lines."""
    context: list[str] = []
    for line in hunk.lines:
        if line[:1] == " ":
            context.append(line[1:])
        elif line[1:].strip():
            if not _BLOCK_MEMBER.match(line, 1):
                return False
            break
    if language == "go":
        return True  # `_missing_opener` can tell a block by its members alone
    above = change.lines_above(hunk)
    before = change.before[max(0, above - _MAX_BLOCK) : above] if above else []
    for line in reversed([hunk.heading, *before, *context]):
        if _OPENS_BLOCK.match(line):
            return True
        if not _BLOCK_MEMBER.match(line):
            break
    return False


def _missing_opener(view: TextPair, language: str) -> str:
    """The line that opened the import block in which a fragment starts."""
    if view.from_top:
        return ""
    if language == "go":
        return "import (\n" if _GO_MEMBERS.match(view.new or view.old) else ""
    first = (view.new or view.old).partition("\n")[0]
    is_inside = _OPENS_BLOCK.match(view.heading) and first[:1].isspace() and _BLOCK_MEMBER.match(first)
    return view.heading + "\n" if is_inside else ""
