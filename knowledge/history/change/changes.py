"""Read a branch or a session as one change. Every front door comes through `Changes`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, partial
from pathlib import Path

from knowledge.history import viewed
from knowledge.history.change import evidence, net_diff, of_branch, reading_order
from knowledge.history.change.compared import Compared
from knowledge.history.change.file_cache import FileCache
from knowledge.history.change.from_logs import LoggedFiles
from knowledge.history.change.git_view import GitView
from knowledge.history.change.later_edits import with_later_edits
from knowledge.history.change.net_facts import net_facts
from knowledge.history.change.net_impact import net_impact
from knowledge.history.change.of_session import compare_turns
from knowledge.history.change.renames import count_as_moved, follow_renames
from knowledge.history.change.shapes import BranchEntry, Change, ChangeDiff, Subject
from knowledge.history.change.system_cache import SystemCache
from knowledge.history.diffs import MAX_FILE_LINES
from knowledge.map.cache import MapCache
from knowledge.store import change_turns, checkouts, timeline
from knowledge.store.reviews import Finding
from platforms.turns.attribution import Projects
from platforms.turns.check_history import CheckResult
from snapshot.errors import UserError
from snapshot.git.cache import GitCache
from snapshot.git.repository import Repository
from snapshot.git.runner import GitError

_MOST_LINES_IN_WHOLE = 50_000


class Changes:
    """Keeps only ids, counts and names between requests, so that each answer is of the files as they are now."""

    def __init__(self, maps: MapCache, projects: Callable[[], Projects]) -> None:
        self._maps, self._store, self._projects = maps, maps.store, projects
        self._git_cache, self._logged_files = GitCache(), LoggedFiles()
        self._facts, self._systems = FileCache(net_facts), SystemCache()
        self._moves = FileCache(count_as_moved)
        self._git: Callable[[str], GitView | None] = self._look_at_git

    def asking_git_once(self) -> "Changes":
        """A copy that looks at the repository and its worktrees only once, for a request with many questions."""
        fixed = copy(self)
        fixed._git = cache(self._look_at_git)
        return fixed

    def of(self, project: str, subject: Subject) -> Change:
        git = self._git(project)
        compared = self._compare(project, subject, git)
        change, current = self.summarise(project, subject, compared), self._maps.current(project)
        facts = self._facts.of(compared.across_moves(), (file for file in change.shown_files if not file.generated))
        for file in change.files:
            file.generated |= file.path in facts and facts[file.path].is_generated
        with self._store.read() as db:
            evidence.note_rewritten_turns(db, self._projects(), project, change, facts)
        reading_order.place_on_map(change.files, current)
        reading_order.put_in_order(change, current, {path for path, each in facts.items() if each.packages_added})
        change.impact = net_impact(change.files, facts, current)
        change.impact.system = self._systems.of(compared, current)
        if git and not change.merged:
            paths = {file.path for file in change.files}
            with suppress(GitError):  # another branch that cannot be read must not keep this one from review
                change.overlaps = of_branch.overlaps(paths, of_branch.touched_files(git, change.branch), change.branch)
        return change

    def summarise(self, project: str, subject: Subject, compared: Compared) -> Change:
        """Adds what the store knows to a comparison, once. Left out are the files' order, the impact and overlaps."""
        change, marked = compared.change, viewed.viewed_files(self._store, project, subject.key)
        with self._store.read() as db:
            evidence.add_evidence(db, self._projects(), project, compared)
        moves = self._moves.of(compared.across_moves(), (file for file in change.files if file.moved_from))
        for file in change.files:
            file.as_moved = moves.get(file.path)
            file.generated = reading_order.is_generated(file)
            file.viewed = marked.get(file.path) == file.content_hash
            file.changed_since_viewed = file.path in marked and not file.viewed
        for file in change.shown_files:
            change.additions += (file.as_moved or file).additions or 0
            change.deletions += (file.as_moved or file).deletions or 0
            change.uncommitted += file.uncommitted
            change.partial |= file.partial
        return change

    def summary_with_system(self, project: str, subject: Subject) -> Change:
        """As `summarise`, with what it does to the application. It never waits for the project's first scan."""
        compared = self.compare(project, subject)
        if current := self._maps.peek(project):
            compared.change.impact.system = self._systems.of(compared, current)
        return self.summarise(project, subject, compared)

    def compare(self, project: str, subject: Subject) -> Compared:
        """The changed files, with a reader of their old and new lines."""
        return self._compare(project, subject, self._git(project))

    def branches(self, project: str) -> list[BranchEntry]:
        git = self._git(project)
        return of_branch.branch_entries(git) if git else []

    def subject_for(self, project: str, session_id: str, branch: str | None) -> Subject:
        """What a session's work is reviewed as: its branch while that has work of its own, and else itself."""
        if branch and self.has_own_work(project, branch):
            return Subject("branch", branch)
        return Subject("session", session_id)

    def has_own_work(self, project: str, branch: str) -> bool:
        return _has_own_work(self._git(project), branch)

    def has_landed(self, project: str, branch: str, since: str) -> bool:
        """Whether turns committed on the branch after that time, and the default branch now holds their work."""
        git = self._git(project)
        if git is None or branch == git.refs.default or _has_own_work(git, branch):
            return False
        with self._store.read() as db:
            events = timeline.by_rows(db, project, change_turns.of_branch(db, project, branch, None, since))
        try:
            return of_branch.has_landed(git, branch, events)
        except GitError:
            return False

    def of_checkout(self, project: str, folder: str | Path) -> Subject | None:
        """The change of the checkout that holds a folder: its branch, or else its latest session."""
        git = self._git(project)
        worktree = git and git.worktree_at(folder)
        if worktree and worktree.branch and _has_own_work(git, worktree.branch):
            return Subject("branch", worktree.branch)
        checkout = worktree.folder.as_posix() if git and worktree and worktree.top != git.repository.top else ""
        with self._store.read() as db:
            session = checkouts.latest_session(db, project, checkouts.Place(checkout, None))
        return Subject("session", session) if session else None

    def checks_now(self, project: str, folder: Path, results: Sequence[CheckResult]) -> list[CheckResult]:
        """The results of a checkout, stale too where its change was edited in ways that no log shows."""
        if not results or (subject := self.of_checkout(project, folder)) is None:
            return list(results)
        return self.with_later_edits(project, self.compare(project, subject), results)

    def with_later_edits(self, project: str, compared: Compared, results: Sequence[CheckResult]) -> list[CheckResult]:
        with self._store.read() as db:
            return with_later_edits(db, self._projects(), project, compared, results)

    def is_undone(self, project: str, branch: str | None, finding: Finding) -> bool:
        """Whether the branch's review no longer has this finding, because its file is as it was."""
        if not (branch and evidence.can_be_undone(finding) and self.has_own_work(project, branch)):
            return False
        return evidence.is_undone(finding, self.compare(project, Subject("branch", branch)))

    def shown_lines(self, project: str, subject: Subject, path: str) -> list[str]:
        """The file's new lines, redacted."""
        return net_diff.shown(self.compare(project, subject).lines(path).new)

    def diffs(
        self, project: str, subject: Subject, paths: Sequence[str], context: int, whole: bool = False
    ) -> list[ChangeDiff]:
        """A path that has left the change gets a gap, so that it does not fail the others."""
        compared = self.compare(project, subject).across_moves()
        files = {file.path: file for file in compared.change.files}
        lines = compared.read_lines([path for path in paths if path in files])
        marked = viewed.viewed_files(self._store, project, subject.key)
        most_lines = _MOST_LINES_IN_WHOLE if whole else MAX_FILE_LINES
        with self._store.read() as db:
            reader = net_diff.DiffReader(db, self._projects(), project, compared)
            found = {path: reader.read(files[path], each, context, most_lines) for path, each in lines.items()}
        for path, diff in found.items():
            if marked.get(path, diff.content_hash) != diff.content_hash:
                diff.new_since_viewed = viewed.new_since_viewed(
                    self._store, project, subject.key, path, lines[path].new
                )
        gone = f"This {subject.kind} does not change"
        return [
            found.get(path) or ChangeDiff(path, "", gap="not_in_change", message=f"{gone} {path}.") for path in paths
        ]

    def _look_at_git(self, project: str) -> GitView | None:
        repository = Repository.find(Path(project))
        try:
            return GitView(repository, self._git_cache) if repository else None
        except GitError:  # the logs still tell a session's change
            return None

    def _compare(self, project: str, subject: Subject, git: GitView | None) -> Compared:
        """If git fails partway, the logs tell what they can, and the change's `source` says so."""
        try:
            compared = self._read(project, subject, git)
        except GitError as failure:
            try:
                compared = self._read(project, subject, None)
            except UserError:
                raise failure from None
        with self._store.read() as db:
            follow_renames(db, self._projects(), project, compared)
        return compared

    def _read(self, project: str, subject: Subject, git: GitView | None) -> Compared:
        """A branch that is merged or gone is told by its turns, as a session is."""
        name, is_branch = subject.name, subject.kind == "branch"
        with self._store.read() as db:
            live = of_branch.compare_branch(db, project, git, name) if git and is_branch else None
            if live and (live.change.files or not live.change.merged):
                return live
            if is_branch:
                rows = change_turns.of_branch(db, project, name, None)
            else:
                rows = change_turns.of_session(db, project, name)
            events = timeline.by_rows(db, project, rows)
            if live and not any(event.commits for event in events):
                live.change.merged = False  # it has no work yet, or all of that was undone
                return live
            if not events:
                what = f"no branch named {name}" if is_branch else f"no session with the id {name}"
                cause = ", and no repository that git can read" if is_branch and git is None else ""
                raise UserError(f"unknown_{subject.kind}", f"This project has {what}{cause}.", 404)
            branch = name if is_branch else events[-1].branch
            merged = bool(git and branch and of_branch.has_landed(git, branch, events))
            change = Change(subject.kind, name, title=name, source="logs", branch=branch, merged=merged)
            read_logs = partial(self._logged_files.of, db, self._projects(), project, events)
            return compare_turns(db, project, git, change, events, read_logs)


def _has_own_work(git: GitView | None, branch: str) -> bool:
    if git is None or branch == git.refs.default or branch not in git.refs.branches:
        return False
    try:
        return not of_branch.is_merged(git, branch)
    except GitError:  # its turns still tell it
        return True
