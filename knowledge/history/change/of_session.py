"""The change of a series of turns: from git for files that nobody else touched meanwhile, else from the logs."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from knowledge.history.change.compared import Compared
from knowledge.history.change.from_logs import LoggedFile
from knowledge.history.change.git_view import GitView, shown_commits
from knowledge.history.change.shapes import Change, ChangeCommit, FileLines
from knowledge.store import change_turns
from knowledge.store.checks import END
from knowledge.store.database import Connection
from knowledge.store.timeline import Event
from platforms.turns.assembler import utc
from snapshot.git.repository import Commit, Worktree

_MOST_OTHER_COMMITS = 20
_MOST_COMMITS = 200


class _Range(NamedTuple):
    base: Commit
    head: str
    target: str | Worktree
    commits: list[Commit]  # from the head back to the base, along first parents


def compare_turns(
    db: Connection,
    project: str,
    git: GitView | None,
    change: Change,
    events: list[Event],
    read_logs: Callable[[set[str]], list[LoggedFile]],
) -> Compared:
    """`read_logs` gives what the logs tell of all files but those that it is given."""
    by_sha: dict[str, ChangeCommit] = {}
    for event in events:
        for each in event.commits:
            key = each.sha[:7] if each.sha else each.subject
            by_sha.setdefault(key, ChangeCommit(each.sha or "", each.subject, [])).turns.append(event.event_id)
    change.commits = list(by_sha.values())
    from_git, known = (git and _from_git(db, project, git, change, events)) or (None, set[str]())
    written = {file.path for event in events for file in event.files}
    logged = {each.file.path: each for each in read_logs(known)} if written - known else {}
    change.files += [each.file for each in logged.values()]
    change.source = "git" if from_git and not logged else "logs"

    def read_lines(paths: Sequence[str]) -> dict[str, FileLines]:
        lines = from_git.read_lines([path for path in paths if path not in logged]) if from_git else {}
        return lines | {path: logged[path].read_lines() for path in paths if path in logged}

    versions = from_git.versions if from_git else {}
    versions |= {path: (path, each.file.content_hash, each.old_hash) for path, each in logged.items()}
    return Compared(change, events, read_lines, versions)


def _from_git(
    db: Connection, project: str, git: GitView, change: Change, events: list[Event]
) -> tuple[Compared, set[str]] | None:
    """Also gives the paths that git has answered for, whether or not they differ."""
    writing = [event for event in events if event.files or event.commits]
    if len({event.worktree for event in writing}) != 1 or (span := _range(git, project, writing)) is None:
        return None
    commits = shown_commits(span.commits, events)
    own = {commit.sha for commit in commits if commit.turns}
    others = [commit for commit in span.commits if commit.sha not in own or len(commit.parents) > 1]
    if len(others) > _MOST_OTHER_COMMITS:
        return None
    is_live = isinstance(span.target, Worktree)
    since = utc(span.base.committed_at) or ""
    until = END if is_live or not span.commits else utc(span.commits[0].committed_at + 1) or END
    event_ids = [event.event_id for event in events]
    shared = change_turns.written_by_others(db, project, event_ids, writing[0].worktree or "", since, until)
    shared.update(path for commit in others for path in git.compare(commit.parents[0], commit.sha).entries)
    written = {file.path for event in events for file in event.files}
    folders = tuple(f"{file.path}/" for event in events for file in event.files if file.additions is None)
    committed = git.compare(span.base.sha, span.head).entries if own else {}
    differing = git.compare(span.base.sha, span.target).entries
    known = {path for path in differing if path in written or path in committed or path.startswith(folders)}
    known = (known | written if is_live else known) - shared
    change.base, change.base_commit, change.head = span.base.sha[:7], span.base.sha, span.head
    change.commits = [commit for commit in commits if commit.turns]
    return git.compared(change, events, span.target, known), known


def _range(git: GitView, project: str, writing: list[Event]) -> _Range | None:
    """From the commit that the turns began on, to their checkout or, if that has moved on, to their last commit."""
    last = writing[-1]
    worktree = git.worktree_at(last.worktree or project)
    is_there = worktree and (last.worktree is None or worktree.top != git.repository.top)
    worktree = worktree if is_there and worktree and last.branch in (None, worktree.branch) else None
    final = git.repository.resolve(last.commits[-1].sha or "") if last.commits else None
    head = final or (worktree and worktree.head)
    if not head:
        return None
    start = int(datetime.fromisoformat(writing[0].occurred_at).timestamp())
    later = {commit.sha: commit for commit in git.repository.commits(head, since=start, limit=_MOST_COMMITS)}
    chain, sha = [], head
    while commit := later.get(sha):
        if not commit.parents:
            return None
        chain.append(commit)
        sha = commit.parents[0]
    [base] = git.repository.commits(sha, limit=1)
    target = worktree if worktree and worktree.head == head else head
    return _Range(base, head, target, chain) if base.committed_at < start else None
