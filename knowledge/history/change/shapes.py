"""A change, its files and its diff, in the shape that the routes give them."""

from dataclasses import dataclass, field
from typing import Literal

from knowledge.store.checks import ShownCheck
from knowledge.store.reviews import Finding, Impact
from snapshot.errors import UserError
from snapshot.line_diff import diff_lines, with_marks

Kind = Literal["branch", "session"]
Group = Literal["first", "component", "generated"]


@dataclass(frozen=True, slots=True)
class Subject:
    """The branch or session whose change is wanted."""

    kind: Kind
    name: str

    @classmethod
    def of(cls, branch: str | None, session: str | None) -> "Subject":
        if bool(branch) == bool(session):
            raise UserError("bad_parameter", "Give either a branch or a session.")
        return cls("branch", branch) if branch else cls("session", session or "")

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.name}"


@dataclass(frozen=True, slots=True)
class LineCounts:
    additions: int
    deletions: int


@dataclass(slots=True)
class ChangeFile:
    path: str
    status: str  # "added", "modified" or "deleted"; from the logs also "written", when what it replaced is unknown
    additions: int | None  # None for a binary file, and where the logs do not tell
    deletions: int | None
    content_hash: str  # changes whenever the file's new text does
    turns: list[str] = field(default_factory=list)  # event ids, the oldest first
    group: Group = "component"
    reason: str | None = None  # why it is read first: finding, tests_weakened, migration, dependencies or pipeline
    component: str | None = None
    component_name: str | None = None
    generated: bool = False
    binary: bool = False
    uncommitted: bool = False
    partial: bool = False  # the logs tell only part of what happened to it
    moved_from: str | None = None  # on the added half of a rename
    moved_to: str | None = None  # on the deleted half
    as_moved: LineCounts | None = None  # on the added half, against the deleted one, when both can be read
    viewed: bool = False
    changed_since_viewed: bool = False


@dataclass(slots=True)
class ChangeTurn:
    event_id: str
    agent_id: str
    session_id: str
    occurred_at: str
    title: str
    task: str  # its title or, for a prompt such as "yes", that of the last real request before it
    request_text: str
    result_text: str
    is_completed: bool
    files: list[str]  # those of the change that it wrote
    undone: bool  # it changed files, and nothing of that is left


@dataclass(frozen=True, slots=True)
class ChangeCommit:
    sha: str
    subject: str
    turns: list[str]


@dataclass(frozen=True, slots=True)
class ChangeMark:
    kind: str
    details: list[str]
    paths: list[str]
    turns: list[str]


@dataclass(frozen=True, slots=True)
class Overlap:
    branch: str
    paths: list[str]


@dataclass(slots=True)
class Change:
    kind: Kind
    name: str  # of the branch, or the session's id
    title: str  # from its session, its first request or its first commit
    source: Literal["git", "logs"]
    branch: str | None = None  # for a session, the one that it was last on
    base: str | None = None  # the name of the default branch; for a session, the commit that it began from
    base_commit: str | None = None
    head: str | None = None  # the last commit
    worktree: str | None = None  # the folder that is compared, if one is
    merged: bool = False
    uncommitted: int = 0  # of `shown_files`, as are the next two
    additions: int = 0
    deletions: int = 0
    partial: bool = False  # some file is
    pull_request: str | None = None
    files: list[ChangeFile] = field(default_factory=list)  # in reading order
    turns: list[ChangeTurn] = field(default_factory=list)  # the oldest first, as are commits
    commits: list[ChangeCommit] = field(default_factory=list)
    checks: list[ShownCheck] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # open, and about what is still there
    marks: list[ChangeMark] = field(default_factory=list)
    impact: Impact = field(default_factory=Impact)
    overlaps: list[Overlap] = field(default_factory=list)

    @property
    def shown_files(self) -> list[ChangeFile]:
        """A rename is one file here, as it is for git."""
        origins = {file.moved_from for file in self.files if file.as_moved}
        return [file for file in self.files if file.path not in origins]


@dataclass(frozen=True, slots=True)
class BranchEntry:
    name: str
    base: str | None  # None for the default branch itself
    worktree: str | None
    head: str
    merged: bool
    overlaps: list[Overlap]


@dataclass(frozen=True, slots=True)
class FileLines:
    """Both sides of a file, not redacted, so they may be neither shown nor stored as they are."""

    old: list[str]
    new: list[str]
    gap: str | None = None  # why there are no lines: one of `net_diff.GAPS`
    is_whole: bool = True  # otherwise they are only the pieces that patches in the logs show
    marks: str | None = None  # of each line of the diff, where git's comparison gave them
    is_moved: bool = False  # the old side is that of the file that it was renamed from

    def marked(self) -> list[str]:
        """All lines of both sides, each starting with "+", "-" or " "."""
        return diff_lines(self.old, self.new) if self.marks is None else with_marks(self.marks, self.old, self.new)


@dataclass(frozen=True, slots=True)
class ChangeHunk:
    old_start: int
    new_start: int
    heading: str  # the enclosing definition
    lines: list[str]  # each starts with "+", "-" or " "
    authors: list[str | None]  # for each line, the turn that added or removed it


@dataclass(slots=True)
class ChangeDiff:
    path: str
    content_hash: str
    language: str | None = None
    hunks: list[ChangeHunk] = field(default_factory=list)
    new_lines: int = 0  # the length of the new text, up to which context unfolds
    numbered: bool = True  # false when the logs show only pieces of the file, whose line numbers are unknown
    truncated: bool = False
    gap: str | None = None
    message: str | None = None
    new_since_viewed: list[int] | None = None
