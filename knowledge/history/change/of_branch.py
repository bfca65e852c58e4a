"""A branch's change: its worktree as it is now, or else its tip, against the merge base with the default branch."""

from knowledge.history.change.compared import Compared
from knowledge.history.change.git_view import GitView, shown_commits
from knowledge.history.change.shapes import BranchEntry, Change, Overlap
from knowledge.store import change_turns, timeline
from knowledge.store.database import Connection
from knowledge.store.timeline import Event
from platforms.turns.assembler import utc
from snapshot.git.repository import Worktree

_MOST_WITHOUT_WORKTREE = 15  # branches, the most recent, that are searched for overlaps


def compare_branch(db: Connection, project: str, git: GitView, name: str) -> Compared | None:
    """None when git has no such branch."""
    branch, worktree = git.refs.branches.get(name), git.worktree_on(name)
    tip = branch.tip if branch else None
    if (target := worktree or tip) is None:
        return None
    base = _base(git, tip)
    commits = git.repository.commits(tip, exclude=[base] if base else []) if tip and tip != base else []
    began = (utc(git.repository.commits(base, limit=1)[0].committed_at) or "") if base else ""
    since = began if name == git.refs.default else ""
    rows = change_turns.of_branch(db, project, name, _linked_folder(git, worktree), since)
    rows += change_turns.behind_commits(db, project, [commit.sha for commit in commits]) if commits else []
    rows += change_turns.carried_onto(db, project, rows, git.compare(base, target).entries, git.refs.default, began)
    events = _not_merged(git, timeline.by_rows(db, project, rows), base, began)
    change = Change("branch", name, name, "git", name, git.refs.default, base, tip)
    change.commits, change.merged = shown_commits(commits, events), is_merged(git, name)
    return git.compared(change, events, target)


def is_merged(git: GitView, name: str) -> bool:
    """Whether the default branch holds all of its work, as it does after a squash too, or it has none."""
    if name == git.refs.default or name not in git.refs.branches or not git.refs.default_tips:
        return False
    branch = git.refs.branches[name]
    target, base = git.worktree_on(name) or branch.tip, git.base_of(branch.tip) or branch.tip
    return not git.compare(base, target).entries or git.is_on_default(base, target, branch.committed_at)


def has_landed(git: GitView, name: str, events: list[Event]) -> bool:
    """Whether these turns' branch is merged. One that was deleted is, if the default branch holds their last work."""
    if not any(event.commits for event in events):
        return False
    if name in git.refs.branches:
        return is_merged(git, name)
    last = next(event for event in reversed(events) if event.files or event.commits)
    sha = git.repository.resolve(last.commits[-1].sha or "") if last.commits else None
    return bool(sha and git.base_of(sha) == sha)


def branch_entries(git: GitView) -> list[BranchEntry]:
    """The most recent first. Of older branches with no worktree, just the name and the head are read."""
    touched = touched_files(git)
    entries = []
    for name, branch in git.refs.branches.items():
        worktree, is_default = git.worktree_on(name), name == git.refs.default
        folder, base = str(worktree.folder) if worktree else None, None if is_default else git.refs.default
        merged = name in touched and not touched[name] and not is_default
        entries.append(
            BranchEntry(name, base, folder, branch.tip, merged, overlaps(touched.get(name, set()), touched, name))
        )
    return entries


def touched_files(git: GitView, but: str | None = None) -> dict[str, set[str]]:
    """The files that each live branch changes. A merged one has none."""
    recent = [name for name in git.refs.branches if not git.worktree_on(name)][:_MOST_WITHOUT_WORKTREE]
    touched = {}
    for name, branch in git.refs.branches.items():
        if name != but and ((worktree := git.worktree_on(name)) or name in recent):
            base = _base(git, branch.tip)
            if name == git.refs.default or (base == branch.tip and not worktree) or is_merged(git, name):
                touched[name] = set[str]()
            else:
                touched[name] = set(git.compare(base, worktree or branch.tip).entries)
    return touched


def overlaps(paths: set[str], touched: dict[str, set[str]], own: str | None) -> list[Overlap]:
    return [Overlap(name, sorted(paths & others)) for name, others in touched.items() if name != own and paths & others]


def _base(git: GitView, tip: str | None) -> str | None:
    """Where no merge base is known, as in a shallow clone, only the uncommitted work can be told apart."""
    return tip and (git.base_of(tip) or tip)


def _linked_folder(git: GitView, worktree: Worktree | None) -> str | None:
    return worktree.folder.as_posix() if worktree and worktree.top != git.repository.top else None


def _not_merged(git: GitView, events: list[Event], base: str | None, began: str) -> list[Event]:
    """A branch may go on after it was merged. The turns up to its last merged commit are then no part of it."""
    earlier = [
        (at, commit.sha)
        for at, event in enumerate(events)
        if event.occurred_at[:19] <= began[:19]
        for commit in event.commits
    ]
    if base and earlier and (sha := git.repository.resolve(earlier[-1][1] or "")):
        return events[earlier[-1][0] + 1 :] if git.repository.merge_base(sha, base) == sha else events
    return events
