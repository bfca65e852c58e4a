"""The commits that a turn made in one project, and its pull request."""

from platforms.turns.checkouts import Checkouts
from platforms.turns.steps import Step

_MOST_COMMITS = 200


class CommitHistory:
    """Takes a turn's steps in order."""

    def __init__(self, checkouts: Checkouts) -> None:
        self.commits: list[list[str]] = []  # the sha, or "" if it is unknown, and the subject
        self.pull_request: str | None = None
        self._checkouts = checkouts
        self._last_in = ""

    def add(self, step: Step) -> None:
        if step.evidence is None:
            return
        self.pull_request = step.evidence.pull_request or self.pull_request
        for commit in step.evidence.commits:
            if place := self._checkouts.in_repository(commit.folder):
                kept = self.commits[:-1] if commit.amends and place[0] == self._last_in else self.commits
                self.commits, self._last_in = [*kept, [commit.sha or "", commit.subject]][-_MOST_COMMITS:], place[0]
