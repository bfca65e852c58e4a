"""Order a change's files: what to read first, then component by component, and generated files last."""

from collections.abc import Mapping, Sequence

from knowledge.history.change.shapes import Change, ChangeFile
from knowledge.map.project_map import ProjectMap
from platforms.digest.gates import is_ci_path
from snapshot.paths import folder_of
from snapshot.patterns import lazy
from snapshot.roles import role_of

_REASONS = ("finding", "tests_weakened", "migration", "dependencies", "pipeline")
_GROUPS = ("first", "component", "generated")
_MIGRATION = lazy(
    r"(?:^|/)(?:migrations?|migrate|alembic/versions)/(?:.*/)?[Vv]?\d[^/]*(?:/[^/]+\.sql)?$|alembic/versions/\w"
)


def is_generated(file: ChangeFile) -> bool:
    """An agent's edit of vendored code is to be read like any other."""
    role = role_of(file.path)
    is_edited = bool(file.turns) and file.status == "modified"
    return role == "generated" or (role == "vendored" and not is_edited) or file.path.endswith(".snap")


def place_on_map(files: Sequence[ChangeFile], current: ProjectMap) -> None:
    """A file that is not on the map goes with the files of its folder, or of the nearest one above."""
    owners, names = current.component_of, {part.id: part.name for part in current.components}
    is_all_known = all(file.path in owners for file in files)
    by_folder = {} if is_all_known else _folder_owners(owners)
    for file in files:
        owner, folder = owners.get(file.path), folder_of(file.path)
        while not (owner := owner or by_folder.get(folder)) and "/" in folder:
            folder = folder_of(folder)
        file.component, file.component_name = owner, names.get(owner or "")


def put_in_order(change: Change, current: ProjectMap, adding_packages: set[str]) -> None:
    found = {finding.path for finding in change.findings if finding.kind != "tests_weakened"}
    weakened = {finding.path for finding in change.findings} - found
    weakened.update(path for mark in change.marks if mark.kind == "tests_removed" for path in mark.paths)
    for file in change.files:
        path, is_written = file.path, not file.generated
        names = (path, file.moved_from or path)
        applies = (
            not found.isdisjoint(names),
            not weakened.isdisjoint(names),
            _MIGRATION.search(path) is not None and role_of(path) not in ("vendored", "test"),
            is_written and path in adding_packages,
            is_written and is_ci_path(path),
        )
        file.reason = next((reason for reason, is_so in zip(_REASONS, applies, strict=True) if is_so), None)
        file.group = "first" if file.reason else "component" if is_written else "generated"
    alongside = {part.id for part in current.components if part.layer == "alongside"}
    change.files.sort(
        key=lambda file: (
            _GROUPS.index(file.group),
            _REASONS.index(file.reason) if file.reason else 0,
            (file.component is None, file.component in alongside, file.component_name or ""),
            file.moved_to or file.path,
            file.path,
        )
    )


def _folder_owners(owners: Mapping[str, str]) -> dict[str, str]:
    """Each folder with the component that holds most of its own files."""
    held: dict[str, list[str]] = {}
    for path, owner in owners.items():
        held.setdefault(folder_of(path), []).append(owner)
    return {folder: max(sorted(set(each)), key=each.count) for folder, each in held.items()}
