"""Find the turns behind a commit that no log shows: the user's own, or one that was amended, rebased or squashed."""

from collections.abc import Sequence

from knowledge.history.authors import Write, writes_to
from knowledge.history.line_matching import is_distinctive, writers
from knowledge.store import Store, commits
from knowledge.store.commits import Ties
from platforms.shell.actions.commits import subject_of
from platforms.turns.assembler import utc
from platforms.turns.attribution import Projects
from snapshot.git.cache import GitCache
from snapshot.git.comparison import Comparison
from snapshot.git.repository import Commit, Repository

_SHORTEST_SHA = 7
_MOST_FILES = 100
_MOST_NAMESAKES = 10


class CommitTies:
    """`live` are the commits that the branches hold now."""

    def __init__(
        self, store: Store, projects: Projects, project: str, repository: Repository, live: Sequence[Commit]
    ) -> None:
        self._store, self._projects, self._project, self._repository = store, projects, project, repository
        with store.read() as db:
            logged = commits.logged(db, project)
        starts = {commit.sha[:_SHORTEST_SHA] for commit in live}
        self._shown = {each.sha[:_SHORTEST_SHA] for each in logged}
        self._unplaced = [each for each in logged if each.sha[:_SHORTEST_SHA] not in starts]
        self._writes: dict[tuple[str, frozenset[str]], list[Write]] = {}  # commits in a row often touch the same files

    def of(self, commit: Commit) -> Ties:
        # Git drops the fraction of a second.
        ties = Ties(commit.sha, subject_of(commit.subject), commit.committed_at, utc(commit.committed_at + 1) or "")
        namesakes = [each for each in self._unplaced if each.subject == ties.subject][-_MOST_NAMESAKES:]
        # A rebase or an amend keeps the author's time, so each turn that made an earlier form of it leads here.
        rewritten = [each for each in namesakes if self._authored_at(each.sha) == commit.authored_at]
        is_shown = commit.sha[:_SHORTEST_SHA] in self._shown
        authored = utc(commit.authored_at + 1) or ""
        makers = rewritten or [each for each in namesakes if each.occurred_at <= authored and not is_shown][-1:]
        was_only_quiet = makers and not makers[-1].sha and commit.authored_at == commit.committed_at
        if len(commit.parents) < 2 and not was_only_quiet and (rewritten or not is_shown):
            ties.turns.update(dict.fromkeys(self._by_lines(commit, ties.until), "lines"))
        for maker in makers:
            self._unplaced.remove(maker)
            ties.turns[maker.event_id] = "subject"
        return ties

    def _authored_at(self, logged_sha: str) -> int | None:
        """None once git has pruned the commit."""
        sha = self._repository.resolve(logged_sha)
        return self._repository.commits(sha, limit=1)[0].authored_at if sha else None

    def _by_lines(self, commit: Commit, until: str) -> set[str]:
        comparison = Comparison(self._repository, next(iter(commit.parents), None), commit.sha, GitCache())
        with self._store.read() as db:
            candidates = commits.turns_changing(db, self._project, comparison.entries, until)
        found: set[str] = set()
        for path, lines in (comparison.lines(list(candidates)[:_MOST_FILES]) if candidates else {}).items():
            # A brace, or a line that the file already had elsewhere, could be anyone's.
            had = set(map(str.strip, lines.old))
            added = [at for at, line in enumerate(lines.new) if line.strip() not in had and is_distinctive(line)]
            if not added:
                continue
            writes = [write for write in self._writes_to(path, frozenset(candidates[path])) if write.order[0] <= until]
            owners = writers(lines.new, [write.change.digest for write in writes], added)
            found.update(writes[owner].event_id for at in added if (owner := owners[at]) is not None)
        return found

    def _writes_to(self, path: str, among: frozenset[str]) -> list[Write]:
        if (path, among) not in self._writes:
            with self._store.read() as db:
                self._writes[path, among] = list(writes_to(db, self._projects, self._project, path, among))
        return self._writes[path, among]
