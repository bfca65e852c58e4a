"""A check is stale too after changes that no log shows: the user's own edits, a merge or a rebase."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from knowledge.history.change.compared import Compared
from knowledge.history.change.net_diff import DiffReader
from knowledge.store.database import Connection
from knowledge.store.timeline import Event
from platforms.turns.attribution import Projects
from platforms.turns.check_history import CheckResult
from snapshot.git.cache import GitCache
from snapshot.git.comparison import Comparison
from snapshot.git.moves import merges_into
from snapshot.git.repository import Repository
from snapshot.git.runner import GitError
from snapshot.languages import language_of

_MOST_FILES = 20  # the last saved, whose lines are looked at
_MOST_MERGES = 3


def with_later_edits(
    db: Connection, projects: Projects, project: str, compared: Compared, results: Sequence[CheckResult]
) -> list[CheckResult]:
    """Only what came after a check's turn counts, since the check itself may have written files."""
    ends = {event.event_id: seconds_at_end(event) for event in compared.events if event.is_completed}
    fresh = {each.check: ends[each.event_id] for each in results if each.event_id in ends and not each.is_stale}
    if not fresh:
        return list(results)
    since = min(fresh.values())
    edits = [*_merged_in(project, compared, since), *_saved(db, projects, project, compared.across_moves(), since)]

    def updated(result: CheckResult) -> CheckResult:
        folder = f"{result.check.folder}/".lstrip("/")
        later = (path for path, seconds in edits if seconds > fresh[result.check] and path.startswith(folder))
        return replace(result, edited_since=tuple(later))

    return [updated(each) if each.check in fresh else each for each in results]


def seconds_at_end(event: Event) -> float:
    return datetime.fromisoformat(event.occurred_at).timestamp() + (event.duration_seconds or 0)


def _merged_in(project: str, compared: Compared, since: float) -> Iterator[tuple[str, float]]:
    change = compared.change
    merges = merges_into(Path(project), change.name) if change.kind == "branch" and change.source == "git" else []
    recent = [merge for merge in merges[-_MOST_MERGES:] if merge.seconds > since]
    if recent and (repository := Repository.find(Path(project))):
        for merge in recent:
            with suppress(GitError):  # git may have pruned the commits that a rebase replaced
                paths = Comparison(repository, merge.before, merge.after, GitCache()).entries
                yield from ((path, merge.seconds) for path in paths if language_of(path))


def _saved(
    db: Connection, projects: Projects, project: str, compared: Compared, since: float
) -> Iterator[tuple[str, float]]:
    """A file's time alone proves nothing, as git sets it too. It must also have a line that no turn changed."""
    folder = compared.change.worktree
    code = [file.path for file in compared.change.files if language_of(file.path)]
    times = {path: at for path in code if (at := _saved_at(Path(folder, path))) > since} if folder else {}
    latest = sorted(times, key=times.__getitem__)[-_MOST_FILES:]
    reader = DiffReader(db, projects, project, compared)
    for path, lines in (compared.read_lines(latest) if latest else {}).items():
        marked = lines.marked()
        authors = reader.authors(compared.file(path), marked)
        if any(line[0] != " " and line[1:].strip() and not turn for line, turn in zip(marked, authors, strict=True)):
            yield path, times[path]


def _saved_at(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except OSError:  # it was deleted
        return 0
