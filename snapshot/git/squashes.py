"""Whether a branch was squashed or rebased onto another, which leaves none of its commits there."""

from collections import Counter
from collections.abc import Callable, Sequence

from snapshot.git.comparison import ComparedLines, Comparison
from snapshot.git.repository import Repository
from snapshot.line_diff import with_marks

_MOST_PATHS = 20  # by which commits are looked for
_MOST_COMMITS = 5  # that are compared, since later ones may have rewritten the lines


def was_squashed(
    repository: Repository, own: Comparison, since: int, tips: Sequence[str], compare: Callable[[str], Comparison]
) -> bool:
    """Whether a tip, or one of the first commits towards it that changed the same files, holds all of `own`.

    `since` is the time of the branch's last commit, and `compare` gives what a commit changed since the same base.
    """
    later = repository.commits(*tips, since=since, changing=list(own.entries)[:_MOST_PATHS])
    candidates = [commit.sha for commit in later[::-1][:_MOST_COMMITS]]
    return bool(candidates) and any(_holds(compare(sha), own) for sha in dict.fromkeys([*candidates, *tips]))


def _holds(landed: Comparison, own: Comparison) -> bool:
    """A file that others changed too is held if each of its lines was added or removed there as well."""
    if not own.entries.keys() <= landed.entries.keys():
        return False
    differing = [path for path, sides in own.entries.items() if landed.entries[path] != sides]
    ours, theirs = own.lines(differing), landed.lines(differing)
    return all(
        path in ours and path in theirs and Counter() < _changed(ours[path]) <= _changed(theirs[path])
        for path in differing
    )


def _changed(lines: ComparedLines) -> Counter[str]:
    return Counter(line for line in with_marks(lines.marks, lines.old, lines.new) if line[0] != " ")
