"""What is kept of one thing that a command did, and what a reader of commands is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output

ActionKind = Literal[
    # The target is a name, or "" when the command gives none.
    "database_dropped",  # a database, a schema, a table or a collection
    "database_emptied",
    "database_reset",
    "volumes_removed",
    "remote_files_removed",
    "cloud_removed",  # a bucket, a namespace, a volume or all that a tool had set up
    "created",  # a database, a table or a volume
    "stashed",
    "stash_applied",
    "stash_refused",  # git applied none of it
    "stash_dropped",
    "stash_lost",  # dropped after it was refused
    "committed",
    "unseen_edits",  # a formatter or a sub-agent ran, and may have changed files that no log names
    "push",  # the branch
    "force_push",
    "no_verify",  # "commit", "push" or "merge"
    "hooks_off",  # for later commands too
    "hook_refused",
    "deploy",  # the tool
    "ssh",  # the host
    "package_added",  # to the project's manifest
    "package_installed",  # anywhere else
    # The target is a path.
    "database_file_removed",
    "env_file_removed",
    "files_removed",  # by a recursive `rm`, or by `find`
    "untracked_removed",  # by `git clean`
    "changes_discarded",
    "hard_reset",  # to another commit, which is mostly done with nothing uncommitted
    "seen_uncommitted",  # `git status` listed it as modified
    "seen_clean",
    "folder_made",
    "copied",
]
PATH_KINDS: frozenset[ActionKind] = frozenset(
    {
        "database_file_removed",
        "env_file_removed",
        "files_removed",
        "untracked_removed",
        "changes_discarded",
        "hard_reset",
        "seen_uncommitted",
        "seen_clean",
        "folder_made",
        "copied",
    }
)


class Action(NamedTuple):
    kind: ActionKind
    target: str = ""  # a path or a short redacted name, and never the text of a command


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads the actions of some programs."""

    programs: frozenset[str]
    read: Callable[[LocatedCommand, Output], Iterable[Action]]
    verbs: frozenset[str] | None = None  # a cheap test: one of these must be among the arguments
