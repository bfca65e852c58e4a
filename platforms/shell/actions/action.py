"""What is kept of one thing that a command did."""

from typing import Literal, NamedTuple

ActionKind = Literal[
    "database_dropped",  # the target names the table or database, if the command does
    "database_emptied",
    "database_reset",
    "volumes_removed",
    "files_removed",  # recursively; the target is an absolute path
    "changes_discarded",  # the target is the absolute path of a file or folder
    "untracked_removed",  # by `git clean`; the target is an absolute path
    "stash_dropped",
    "stashed",
    "stash_applied",
    "created",  # a folder, database, table or volume, so that removing it again is known to be harmless
    "push",  # the target is the branch, or "" for the current one when nothing names it
    "force_push",
    "no_verify",  # the target is "commit", "push" or "merge"
    "deploy",  # the target is the tool
    "ssh",  # the target is the host
    "package_installed",
]


class Action(NamedTuple):
    kind: ActionKind
    target: str = ""  # a short redacted name, and never the text of a command
