"""The actions of a turn's commands that a review needs, without the removal of what the turn itself made."""

from collections.abc import Callable, Iterable, Iterator

from platforms.shell.actions import PATH_KINDS, Action
from platforms.shell.actions.disposable import holds_data, is_regenerated
from platforms.shell.possible_effects import may_edit
from platforms.turns.steps import Evidence, Step
from platforms.turns.unseen_checks import starts_sub_agent
from snapshot.patterns import lazy

OUTSIDE = "…/"  # stands for the folders above something outside the project, which are never kept
UNSEEN_EDITS = Action("unseen_edits")

_MOST_ACTIONS = 60
_FORMATS = lazy(r"fmt\b|[ :-](?<!--)format\b|prettier|--fix|--write|:fix\b")
_REWRITES = lazy(
    r"generate|codegen|\b(?:black|gen|install|build|update|sync|tidy)\b"
    r"|\bgit (?:merge|rebase|cherry-pick|pull|apply|revert|am|stash (?:pop|apply))\b"
)
_READS_STASH = lazy(r"stash (?:pop|apply|branch|show)|(?:checkout|restore|cherry-pick|merge) [^;&|]*stash")


def is_within(path: str, folder: str) -> bool:
    """The project's own folder is "."."""
    return folder in (path, ".") or path.startswith(f"{folder}/")


class ActionHistory:
    """Takes a turn's steps in order. The paths of its `actions` are relative to the project."""

    def __init__(self, relative: Callable[[str], str | None]) -> None:
        self.actions: list[Action] = []
        self._relative = relative
        self._commands: list[str] = []
        self._delegated_at: int | None = None  # the number of commands before its first sub-agent
        # Git refused to apply the turn's own stash, and nothing has been taken from it since.
        self._is_work_stashed = False
        # These paths are absolute.
        self._edited: dict[str, bool] = {}  # whether the turn may have made the file
        self._made: set[str] = set()
        self._uncommitted: dict[str, int] | None = None  # with the number of commands before; None while unknown

    def add(self, step: Step) -> None:
        found = step.evidence
        if self._delegated_at is None and starts_sub_agent(step):
            self._delegated_at = len(self._commands)
            self._note_unseen_edits()
        if found is None:
            return
        if self._is_work_stashed and _READS_STASH.search(step.text):
            self._is_work_stashed = False
        if found.actions:
            self._add_actions(found)
        for change in found.changes:
            if change.status != "deleted":
                self._edited.setdefault(change.path, change.status != "modified")
        if step.kind == "command":
            self._commands.append(step.text)
            may_format = found.checks or "fmt" in step.text or "format" in step.text  # a cheap test
            if may_format and _FORMATS.search(step.text):
                self._note_unseen_edits()

    def _note_unseen_edits(self) -> None:
        if UNSEEN_EDITS not in self.actions:
            self.actions = [*self.actions, UNSEEN_EDITS]

    def _add_actions(self, found: Evidence) -> None:
        # A restore is itself a change, so only a file's other changes show that this command first edited it.
        paths = [change.path for change in found.changes if change.status != "deleted"]
        for change in found.changes:
            if change.status in ("added", "written") or paths.count(change.path) > 1:
                self._edited.setdefault(change.path, change.status != "modified")
        # A folder that is cleared and made again is a place to work in, unless it holds data.
        self._made.update(path for kind, path in found.actions if kind == "folder_made" and not holds_data(path))
        for action in found.actions:
            if kept := list(self._kept(action)):
                self.actions = list(dict.fromkeys([*self.actions, *kept]))[-_MOST_ACTIONS:]

    def _kept(self, action: Action) -> Iterable[Action]:
        kind, target = action
        if kind == "stash_refused":
            self._is_work_stashed = Action("stashed") in self.actions
            return ()
        if kind in ("stashed", "stash_applied", "stash_dropped") and self._is_work_stashed:
            self._is_work_stashed = False
            action = Action("stash_lost") if kind == "stash_dropped" else action
        if kind in ("seen_clean", "stashed", "committed"):
            self._uncommitted = {}
            return () if kind == "seen_clean" else (action,)
        if kind == "seen_uncommitted":
            self._uncommitted = {target: len(self._commands)} | (self._uncommitted or {})
            return ()
        if kind in ("changes_discarded", "hard_reset"):
            return self._placed(Action("changes_discarded", path) for path in self._discarded(action))
        if kind in ("folder_made", "copied"):
            self._made.add(target)
        elif kind in PATH_KINDS and self._is_own(target):
            return ()
        return self._placed([action]) if kind in PATH_KINDS else (action,)

    def _is_own(self, path: str) -> bool:
        if any(is_within(path, made) for made in self._made):
            return True
        were_made = [was_made for edited, was_made in self._edited.items() if is_within(edited, path)]
        return all(were_made) and (bool(were_made) or any(is_within(made, path) for made in self._made))

    def _discarded(self, action: Action) -> list[str]:
        """The paths whose changes were lost, and that nothing shows to have been this turn's."""
        scope = action.target
        if self._inner(scope) is None:
            return []
        if self._uncommitted is not None:
            seen = {path: at for path, at in self._uncommitted.items() if is_within(path, scope)}
            return [path for path, at in seen.items() if not self._may_have_changed(path, at)]
        is_doubtful = action.kind == "hard_reset" or self._may_have_changed(scope, len(self._commands))
        return [] if is_doubtful else [scope]

    def _may_have_changed(self, path: str, commands: int) -> bool:
        has_delegated = self._delegated_at is not None and self._delegated_at <= commands
        if has_delegated or any(is_within(edited, path) for edited in self._edited):
            return True
        earlier = self._commands[:commands]
        return any(_FORMATS.search(text) or _REWRITES.search(text) or may_edit(text, path) for text in earlier)

    def _inner(self, path: str) -> str | None:
        """It asks about a file in the path, since `relative` has no answer for the project's own folder."""
        inner = self._relative(f"{path}/_")
        return inner and (inner[:-2] or ".")

    def _placed(self, actions: Iterable[Action]) -> Iterator[Action]:
        for kind, path in actions:
            inner = self._inner(path)
            is_git_state = "/.git/" in path
            if not is_git_state and not is_regenerated(inner or path):
                yield Action(kind, inner or OUTSIDE + path.rpartition("/")[2])
