"""The checks that a turn ran and the edits between them, in order, and what they add up to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from platforms.shell.checks.formatting import formatted_scopes, may_format
from platforms.shell.checks.run import CheckRun, covers
from platforms.shell.display import GAP
from platforms.shell.possible_effects import follow_stash
from platforms.turns.checkouts import OWN, Checkouts
from platforms.turns.steps import Change, Evidence, Step
from snapshot.languages import language_of
from snapshot.patterns import lazy

_MOST_FORMATTED = 5
_QUOTED = lazy(r"\"[^\"]*+\"|'[^']*+'")
_HIDES_STATUS = lazy(r"[;|\n]")
_CHANGES_FOLDER = lazy(r"\b(?:cd|pushd) ")
_SWITCH = lazy(r"\b(?:git (?:-C \S++ )?|gh pr )(?:switch|checkout)\b(?![^;&|\n]* -- )")


class Edited(NamedTuple):
    """A file's edits between two checks, as one. The step is that of the last."""

    path: str  # within the project
    is_code: bool  # False for docs and data, and for a change of white space or comments
    step: str  # its key
    at: str
    checkout: str = OWN
    branch: str | None = None


class Checked(NamedTuple):
    run: CheckRun
    step: str  # its key
    at: str
    folder: str = ""  # within the checkout
    checkout: str = OWN  # for a run outside the project, its folder
    branch: str | None = None
    is_stashed: bool = False  # it ran under `git stash`, so it is about the code as it was before
    exit_code: int | None = None  # of the whole command

    def covers(self, other: "Checked") -> bool:
        """Whether this run checked all that the other did, whatever came of either."""
        return same_place(self, other) and covers(self.run, other.run)

    def is_affected_by(self, edit: Edited) -> bool:
        """Whether the edit, if it came later, makes this result stale."""
        in_folder = not self.folder or edit.path.startswith(f"{self.folder}/")
        return edit.is_code and in_folder and same_place(self, edit)


Entry = Checked | Edited


@dataclass(frozen=True, slots=True)
class CheckResult:
    """The last word on one scope."""

    check: Checked
    edited_since: tuple[str, ...] = ()  # code in its scope
    event_id: str | None = None  # of the turn that ran it; None within a turn's own results

    @property
    def is_stale(self) -> bool:
        return bool(self.edited_since) or self.check.run.wrote_after


def same_place(first: Entry, second: Entry) -> bool:
    """An unknown branch is no evidence of another one."""
    is_same_branch = first.branch == second.branch or not (first.branch and second.branch)
    return first.checkout == second.checkout and is_same_branch


def last_results(checks: Iterable[Checked]) -> list[Checked]:
    """The last run of each scope, less those that a later pass covered. An unknown outcome ends no failure.

    Passing tests end a failed build, but a passed build stays beside them, or it would read as never run.
    """
    kept: dict[object, Checked] = {}
    for check in checks:
        key, outcome = (check.checkout, check.branch, check.run.scope), check.run.outcome
        if check.is_stashed or (outcome == "unknown" and key in kept and kept[key].run.outcome == "failed"):
            continue
        kept.pop(key, None)
        if outcome == "passed":
            kept = {scope: earlier for scope, earlier in kept.items() if not _replaces(check, earlier)}
        kept[key] = check
    return list(kept.values())


def _replaces(passed: Checked, earlier: Checked) -> bool:
    return (earlier.run.kind == passed.run.kind or earlier.run.outcome != "passed") and passed.covers(earlier)


def results_of(history: Sequence[Entry]) -> list[CheckResult]:
    """What a turn's own checks had shown by its end, the oldest first."""
    positions = {id(entry): at for at, entry in enumerate(history)}
    return [
        CheckResult(check, affecting(check, history[positions[id(check)] + 1 :]))
        for check in last_results(entry for entry in history if isinstance(entry, Checked))
    ]


def affecting(check: Checked, entries: Iterable[Entry]) -> tuple[str, ...]:
    """The paths of those edits that make the check stale."""
    return tuple({e.path: None for e in entries if isinstance(e, Edited) and check.is_affected_by(e)})


def entry_to_json(entry: Entry) -> list[Any]:
    return [entry.run.to_json(), *entry[1:]] if isinstance(entry, Checked) else list(entry)


def entry_from_json(stored: list[Any]) -> Entry:
    return Edited(*stored) if isinstance(stored[0], str) else Checked(CheckRun.from_json(stored[0]), *stored[1:])


class HistoryBuilder:
    """Builds the history of one turn in one project, from its steps in order."""

    def __init__(self, cwd: str, checkouts: Checkouts, kept: set[str]) -> None:
        """`kept` are the files of the turn's net change."""
        self._cwd, self._checkouts, self._kept = cwd, checkouts, kept
        self._entries: list[Entry] = []
        self._edits: dict[tuple[str, str], Edited] = {}  # since the last check
        self._edits_in: Counter[str] = Counter()
        self._last_in = (checkouts.locate(cwd) or (OWN,))[0]
        self._is_stashed = False
        self._hook_failures: dict[object, CheckRun] = {}
        self._format_failures: dict[object, CheckRun] = {}
        self._failed_commands: dict[str, Sequence[CheckRun]] = {}  # by the whole command line
        self.formatted: list[Checked] = []  # the format checks that its formatters made pass, though none ran

    @property
    def entries(self) -> list[Entry]:
        return [*self._entries, *self._edits.values()]

    @property
    def checkout(self) -> str:
        """Where it edited most, or else where it last ran a check or git, or else where it began."""
        return self._edits_in.most_common(1)[0][0] if self._edits_in else self._last_in

    def add(self, step: Step) -> None:
        found = step.evidence
        if self._hook_failures and found:
            self._note_silent_hooks(step, found)
        if found and step.kind == "command":
            if self._failed_commands or found.exit_code:
                self._note_repeat(step, found)
            if may_format(step.text):
                self._note_formatters(step, found)
        if not (step.branches or (found and (found.checks or found.changes or "git stash" in step.text))):
            return
        runs = found.checks if found else ()
        changes = found.changes if found else ()
        is_late = any(run.wrote_after for run in runs)
        done = self._follow_branches(step, 0, 0 if runs else None)
        for change in () if is_late else changes:
            self._edit(step, change)
        position = 0
        for run in runs:
            at = step.text.find(run.command, position) if run.command else -1
            position = at + 1 if at >= 0 else position
            before = step.text[:at] if at >= 0 else None
            done = self._follow_branches(step, done, None if before is None else len(_SWITCH.findall(before)))
            self._check(step, run, self._ran_stashed(step.text, before))
        self._follow_branches(step, done, None)
        for change in changes if is_late else ():
            self._edit(step, change)
        if "git stash" in step.text and step.kind == "command":
            self._is_stashed = follow_stash(step.text, self._is_stashed)[1]

    def _note_silent_hooks(self, step: Step, found: Evidence) -> None:
        """A hook that passes may print nothing, but the commit or push that it had stopped now goes through."""
        if found.exit_code != 0 or any(action.kind == "no_verify" for action in found.actions):
            return
        for run in list(self._hook_failures.values()):
            _, is_repeated, rest = step.text.partition(run.command)
            is_hidden = _HIDES_STATUS.search(_QUOTED.sub("", rest))
            if is_repeated and not is_hidden and all(each.scope != run.scope for each in found.checks):
                self._end_failure(step, run)

    def _note_repeat(self, step: Step, found: Evidence) -> None:
        """A task whose failure only its output showed has passed when it ends well and shows none."""
        runs = self._failed_commands.pop(step.text, ())
        if found.exit_code and found.checks and GAP not in step.text:  # two scripts look alike once they are left out
            failed = [run for run in found.checks if run.outcome == "failed" and not run.by_hook]
            self._failed_commands[step.text] = failed
        elif found.exit_code == 0 and not found.checks and not found.checks_go_on:
            for run in runs:
                self._end_failure(step, run)

    def _note_formatters(self, step: Step, found: Evidence) -> None:
        """A formatter that ran well leaves nothing for its check to find, be that of this turn or an earlier one."""
        for run in list(self._format_failures.values()):
            start = self._cwd if _CHANGES_FOLDER.search(step.text) else run.folder  # a shell may keep its folder
            if any(covers(each, run) for each in formatted_scopes(step.text, start, found.exit_code)):
                self._end_failure(step, run)
        if not self._is_stashed:
            runs = formatted_scopes(step.text, self._cwd, found.exit_code)
            self.formatted = [*self.formatted, *(self._placed(step, run, False) for run in runs)][-_MOST_FORMATTED:]

    def _end_failure(self, step: Step, run: CheckRun) -> None:
        passed = replace(run, outcome="passed", passed=None, failed=None, failed_names=(), failed_files=())
        self._check(step, passed, self._is_stashed)

    def _ran_stashed(self, command: str, before: str | None) -> bool:
        if "git stash" not in command:
            return self._is_stashed
        if before is None:
            return follow_stash(command, self._is_stashed)[0]
        return follow_stash(before, self._is_stashed)[1]

    def _follow_branches(self, step: Step, done: int, switches: int | None) -> int:
        """Take the step's notes from `done` on, as far as that many switches. Returns how many are now taken."""
        made = 0
        for at, note in enumerate(step.branches):
            made += note.basis in ("switched", "created")
            if switches is not None and made > switches:
                return max(at, done)
            if at >= done:
                left = self._checkouts.branches.copy()
                checkout = self._checkouts.note(note)
                if checkout is not None and note.basis == "created":
                    self._move_work(checkout, left.get(checkout), note.name or None)
                    self._last_in = checkout
                elif checkout is not None and note.basis == "seen" and left.get(checkout) is None:
                    self._move_work(checkout, None, note.name or None)
        return len(step.branches)

    def _move_work(self, checkout: str, old: str | None, new: str | None) -> None:
        """What the turn did so far turns out to be this branch's."""
        place = (checkout, old)
        self._entries = [e._replace(branch=new) if (e.checkout, e.branch) == place else e for e in self._entries]
        for key, edit in self._edits.items():
            if (edit.checkout, edit.branch) == place:
                self._edits[key] = edit._replace(branch=new)

    def _edit(self, step: Step, change: Change) -> None:
        place = self._checkouts.locate(change.path)
        if not place or place[1] not in self._kept:
            return
        checkout, path = place
        earlier = self._edits.pop(place, None)
        is_code = bool(language_of(path)) and not change.digest.is_cosmetic
        self._is_stashed &= not is_code
        is_code |= bool(earlier and earlier.is_code)
        self._edits[place] = Edited(path, is_code, step.key, step.at, checkout, self._checkouts.branches.get(checkout))
        self._edits_in[checkout] += 1

    def _placed(self, step: Step, run: CheckRun, is_stashed: bool) -> Checked:
        place = self._checkouts.locate(run.folder) if run.folder else (self.checkout, "")
        checkout, folder = place or (run.folder, "")
        branch, exit_code = self._checkouts.branches.get(checkout), step.evidence.exit_code if step.evidence else None
        return Checked(run, step.key, step.at, folder, checkout, branch, is_stashed, exit_code)

    def _check(self, step: Step, run: CheckRun, is_stashed: bool) -> None:
        checked = self._placed(step, run, is_stashed)
        if not run.folder or self._checkouts.locate(run.folder):
            self._last_in = checked.checkout
        self._entries += [*self._edits.values(), checked]
        self._edits = {}
        self._hook_failures.pop(run.scope, None)
        if run.by_hook and run.outcome == "failed":
            self._hook_failures[run.scope] = run
        self._format_failures.pop(run.scope, None)
        if run.outcome == "failed" and run.is_format_check:
            self._format_failures[run.scope] = run
