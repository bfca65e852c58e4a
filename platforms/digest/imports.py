"""The imports that an edit adds and removes. The language's reader runs only when a changed line may touch one."""

from platforms.digest.edit_lines import EditLines, TextPair
from platforms.digest.edits import Hunk
from snapshot.facts import Import
from snapshot.languages import read_imports
from snapshot.languages.base import ImportSyntax
from snapshot.patterns import lazy

# A line of names, as in the middle or at the end of a bracketed import.
_BLOCK_MEMBER = lazy(r"[\w\s,:*]*+[(){};,\s]*+(?:(?:#|//).*+)?\Z")
_MAX_BLOCK = 80  # lines

_Key = tuple[str, str, bool]


def changed_imports(change: EditLines, syntax: ImportSyntax | None) -> tuple[tuple[Import, ...], tuple[Import, ...]]:
    """Those added and those removed.

    Where an imported name may be a module, only a resolver can tell. So an import whose names changed is in both,
    as it is now and as it was, and the files that both resolve to cancel out.
    """
    if syntax is None or not _may_touch_imports(change, syntax):
        return (), ()
    old: list[Import] = []
    new: list[Import] = []
    for view in change.views():
        opener = _missing_opener(view, syntax)
        old += _imports_in(opener + view.old, syntax, view.from_top)
        shift = None if view.first_line is None else view.first_line - 1 - opener.count("\n")
        for found in _imports_in(opener + view.new, syntax, view.from_top):
            new.append(found if shift == 0 else found._replace(line=0 if shift is None else max(0, found.line + shift)))
    were, are = _by_module(old), _by_module(new)
    by_name = syntax.names_may_be_modules
    return _differing(are, were, by_name), tuple(found._replace(line=0) for found in _differing(were, are, by_name))


def _imports_in(text: str, syntax: ImportSyntax, from_top: bool) -> list[Import]:
    imports = read_imports(syntax, text)
    if from_top or not imports:
        return imports
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [found._replace(deferred=True) if syntax.is_nested(lines, found.line - 1) else found for found in imports]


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


def _may_touch_imports(change: EditLines, syntax: ImportSyntax) -> bool:
    if syntax.line.search(f"\n{change.added_text}\n{change.removed_text}"):
        return True
    return syntax.names_may_be_modules and any(_is_in_block(change, hunk, syntax) for hunk in change.hunks)


def _opens_block(line: str, syntax: ImportSyntax) -> bool:
    return syntax.opens_block is not None and syntax.opens_block.match(line) is not None


def _is_in_block(change: EditLines, hunk: Hunk, syntax: ImportSyntax) -> bool:
    """Whether the hunk changes the inside of a bracketed import that spans lines."""
    context: list[str] = []
    for line in hunk.lines:
        if line[:1] == " ":
            context.append(line[1:])
        elif line[1:].strip():
            if not _BLOCK_MEMBER.match(line, 1):
                return False
            break
    above = change.lines_above(hunk)
    before = change.before[max(0, above - _MAX_BLOCK) : above] if above else []
    for line in reversed([hunk.heading, *before, *context]):
        if _opens_block(line, syntax):
            return True
        if not _BLOCK_MEMBER.match(line):
            break
    return False


def _missing_opener(view: TextPair, syntax: ImportSyntax) -> str:
    """The line that opened the import block in which a fragment starts."""
    if view.from_top:
        return ""
    fragment = view.new or view.old
    first = fragment.partition("\n")[0]
    is_inside = _opens_block(view.heading, syntax) and first[:1].isspace() and _BLOCK_MEMBER.match(first)
    return view.heading + "\n" if is_inside else syntax.missing_opener(fragment)
