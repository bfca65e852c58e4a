"""What git held of a project when a turn began."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from snapshot.git.objects import Entry
from snapshot.git.repository import Repository
from snapshot.git.runner import GitError


@dataclass(frozen=True, slots=True)
class Committed:
    repository: Repository
    files: dict[str, Entry]
    at: int  # the time of the commit

    def has_folder(self, path: str) -> bool:
        return any(file.startswith(f"{path}/") for file in self.files)

    def text_of(self, path: str) -> str | None:
        """The text is not redacted."""
        if path not in self.files:
            return None
        blob = self.files[path].id
        content = self.repository.blobs([blob]).get(blob)
        return None if content is None else content.decode(errors="replace")


def committed_before(checkout: Path, moment: str) -> Committed | None:
    """The last commit by that moment, or the oldest listed if history was rewritten since. None without git."""
    if (repository := Repository.find(checkout)) is None:
        return None
    try:
        head = repository.resolve("HEAD")
        if head is None:
            return Committed(repository, {}, 0)
        sha = repository.commit_at(head, datetime.fromisoformat(moment).timestamp())
        commit = repository.commits(sha, limit=1)[0] if sha else repository.commits(head)[-1]
        return Committed(repository, repository.tree(commit.sha), commit.committed_at)
    except GitError:  # a review must do without a repository that git refuses
        return None
