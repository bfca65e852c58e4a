"""What a turn's edits loosened or left unfinished, less what the turn itself put right again."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from platforms.digest.shape import Digest, Shortcut
from platforms.digest.suite import is_test_path
from platforms.shell.actions import Action
from platforms.turns.steps import Change, Evidence, Step
from snapshot.languages import language_of
from snapshot.patterns import lazy

_MOST_LOOSENED = 100
_TEMPORARY = lazy(r"(?i)^(?:/private)?/(?:tmp|var/tmp|var/folders|dev|run)/|/(?:AppData/Local|Windows)/Temp/")
# Where agents keep their plans, memories and worktrees, and where tools keep their state.
_HOUSEKEEPING = lazy(
    r"/\.(?:git|cache)/|/\.[\w-]++/(?:agent/)?(?:plans?|projects|memory|memories|todos|tasks|teams|jobs|tmp|sessions?"
    r"|session-state)/|worktrees?/|/(?:tmp|scratch|scratchpad)/"
)
_INSTRUCTIONS = lazy(
    r"(?:^|/)(?:(?:AGENTS?|CLAUDE|GEMINI|QWEN)(?:\.local|\.override)?\.md|\.(?:cursor|windsurf|cline)rules(?:/.*)?"
    r"|\.github/(?:copilot-instructions\.md|instructions/.*)"
    r"|\.(?:claude|codex|cursor|gemini|agents|opencode|windsurf|kiro)/"
    r"(?:(?:rules|skills|agents?|commands?|hooks|steering)/.*|settings[\w.]*\.json|config\.toml|hooks\.json))\Z"
)
_RUNS_HOOKS = lazy(r"\bgit (?:-[cC] \S++ )*+(commit|push|merge)\b")


def is_instructions_path(path: str) -> bool:
    """Whether agents take their standing orders from this file."""
    return _INSTRUCTIONS.search(path) is not None


class Loosened(NamedTuple):
    """A digest's `Loosening` in its place in the turn. Skipping git's hooks is one too, with no path."""

    path: str
    kind: str
    name: str
    line: int | None
    check: str  # for a setting or a hook, the kind of check that it governs, or "any"; "" for an assertion
    at: str
    checks_before: int  # how many of the turn's checks had run
    refused_at: str | None = None  # when the same git command last failed with its hooks on


@dataclass
class EditNotes:
    loosened: list[Loosened] = field(default_factory=list)
    tightened: dict[str, list[str]] = field(default_factory=dict)  # tests and settings, by path
    shortcuts: dict[str, list[Shortcut]] = field(default_factory=dict)
    shrunk: list[str] = field(default_factory=list)  # code, other than tests, of which an edit took lines away
    has_outside_edits: bool = False

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "EditNotes":
        notes = cls(**fields)
        notes.loosened = [Loosened(*each) for each in notes.loosened]
        notes.shortcuts = {path: [Shortcut(*each) for each in found] for path, found in notes.shortcuts.items()}
        return notes


class EditNotesBuilder:
    """Builds the notes of one turn in one project, from its steps in order."""

    def __init__(self, cwd: str, kept: set[str], relative: Callable[[str], str | None]) -> None:
        self.notes = EditNotes()
        self._cwd, self._kept, self._relative = cwd.replace("\\", "/"), kept, relative
        self._checks = 0
        self._refused: dict[str, str] = {}
        self._are_hooks_off = False
        self._earlier: dict[str, list[Change]] = {}

    def add(self, step: Step) -> None:
        if step.evidence:
            self._add_evidence(step, step.evidence)
        if step.kind == "command" and "git " in step.text:
            for verb in _RUNS_HOOKS.findall(step.text)[:1]:
                was_refused = step.evidence and Action("hook_refused") in step.evidence.actions
                self._refused[verb] = step.at if was_refused and "--no-verify" not in step.text else ""

    def _forget(self, path: str) -> None:
        """The file is as it was before the turn, or gone."""
        self.notes.loosened = [each for each in self.notes.loosened if each.path != path]
        self.notes.shortcuts.pop(path, None)

    def _add_evidence(self, step: Step, found: Evidence) -> None:
        for change in found.changes:
            path = self._relative(change.path)
            if path is None:
                self.notes.has_outside_edits |= self._is_outside(change.path)
            elif path in self._kept:
                self._add_change(path, change, step.at, self._checks + len(found.checks) * found.wrote_after_tests)
        self._checks += len(found.checks)
        for verb in self._without_hooks(found):
            refused_at = self._refused.get(verb) or None
            skipped = Loosened("", "no_verify", verb, None, "any", step.at, self._checks, refused_at)
            self.notes = replace(self.notes, loosened=[*self.notes.loosened, skipped])  # earlier traces keep theirs

    def _without_hooks(self, found: Evidence) -> Iterator[str]:
        """The git commands that skipped their hooks. With hooks switched off, only one that they had refused counts."""
        for kind, target in found.actions:
            self._are_hooks_off |= kind == "hooks_off"
            verb = "commit" if kind == "committed" else kind
            if kind == "no_verify":
                yield target
            elif self._are_hooks_off and self._refused.get(verb):
                yield verb

    def _add_change(self, path: str, change: Change, at: str, checks_before: int) -> None:
        notes, patch = self.notes, change.digest
        if change.status != "modified" or (patch.additions is None and change.proof == "shell"):
            self._forget(path)  # with no patch to go by, it may have been restored
        if patch.tightened:
            notes.loosened = [each for each in notes.loosened if each.path != path or each.name not in patch.tightened]
        for kind, name, line, replaced, check in patch.loosened:
            if len(notes.loosened) < _MOST_LOOSENED and not self._is_own(path, name, replaced):
                notes.loosened.append(Loosened(path, kind, name, line, check, at, checks_before))
        if patch.tightened:
            notes.tightened[path] = list(dict.fromkeys([*notes.tightened.get(path, ()), *patch.tightened]))
        for shortcut in patch.shortcuts:
            self._add_shortcut(path, shortcut)
        if change.status == "modified" and _takes_code_away(patch) and _is_code(path) and path not in notes.shrunk:
            notes.shrunk.append(path)
        self._earlier.setdefault(path, []).append(change)

    def _is_own(self, path: str, name: str, replaced: str) -> bool:
        """Whether the turn itself wrote what it now loosens, which is only getting it right."""
        return any(
            change.status != "modified"
            or name in (*change.digest.tests_added, *change.digest.tightened)
            or (change.digest.tests_added and replaced and bytes.fromhex(replaced) in change.digest.line_hashes)
            for change in self._earlier.get(path, ())
        )

    def _add_shortcut(self, path: str, new: Shortcut) -> None:
        known = {each.kind: each for each in self.notes.shortcuts.get(path, ())}
        if old := known.get(new.kind):
            new = Shortcut(new.kind, old.gained + new.gained, new.line or old.line)
        self.notes.shortcuts[path] = list((known | {new.kind: new}).values())

    def _is_outside(self, path: str) -> bool:
        if path.startswith(f"{self._cwd}/") or _HOUSEKEEPING.search(path, 1):
            return False
        around = posixpath.dirname(self._cwd)  # the neighbours of a project in a temporary folder are not scratch
        return not _TEMPORARY.search(path) or (around.count("/") > 2 and path.startswith(f"{around}/"))


def _takes_code_away(patch: Digest) -> bool:
    """Where tests stand in the same file as the code, more than tests must have gone."""
    names = {symbol.rpartition(".")[2] for symbol in patch.symbols}
    is_only_tests = bool(patch.tests_removed) and names <= {*patch.tests_removed, "tests"}
    return (patch.deletions or 0) > (patch.additions or 0) and not patch.is_cosmetic and not is_only_tests


def _is_code(path: str) -> bool:
    return bool(language_of(path)) and not is_test_path(path)
