"""Pushes, skipped hooks, and the git commands that throw work away or show that there is some."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from platforms.shell.actions import hooks
from platforms.shell.actions.action import Action, ActionKind, Reader
from platforms.shell.actions.files import path_of
from platforms.shell.arguments import Arguments, names, split_arguments
from platforms.shell.chain_status import hides_errors
from platforms.shell.flow import LocatedCommand
from platforms.shell.git_command import git_parts
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from platforms.shell.paths import join, looks_like_file
from snapshot.patterns import lazy

_VALUED = names("-m --message -F --file -C -c -o --push-option -s --source -e --exclude -b -B --branch --depth")
_PUSH_REPORT = lazy(r"(?m)^To \S++\n((?:[ \t]*+(?:[-+*!=] |[0-9a-f]{7,}\.\.)[^\n]*+\n?)++)")
_PUSHED_REF = lazy(r"(?m)^[ \t]*+(?:([-+*!=]) ++)?(?:\[([\w ]++)\]|[0-9a-f.]{16,}) ++\S++ -> (\S++)")
_NOT_PUSHED = lazy(r"Everything up-to-date|error: failed to push|fatal: |\[(?:remote )?rejected\]")
_FAILED = lazy(r"(?m)^(?:fatal: |error: pathspec)")
_MODIFIED = lazy(r"(?m)^(?:(?:[ M]M|M |\AM) |\tmodified: ++)(\S++)$")  # agents trim the first space
_CLEANED = lazy(r"(?m)^Removing (\S[^\n]*+)")
_MOST_PATHS = 12


@dataclass(frozen=True, slots=True)
class _Git:
    arguments: Arguments  # after the verb
    folder: str | None
    output: Output
    has_separator: bool  # `--` stands before the paths

    @property
    def operands(self) -> list[str]:
        return [word.text for word in self.arguments.operands]

    def on_paths(self, kind: ActionKind, words: Iterable[Word]) -> list[Action]:
        return [Action(kind, path) for word in words if (path := path_of(word, self.folder))]

    def on_names(self, kind: ActionKind, paths: list[str]) -> list[Action]:
        return [Action(kind, path) for name in paths[:_MOST_PATHS] if (path := join(self.folder, name))]


def is_refused_stash(step: LocatedCommand, output: Output) -> bool:
    """Unlike a conflict, which leaves the stash's changes in the files, this leaves them only in the stash."""
    typed = {word.text for word in step.command.arguments}
    return "stash" in typed and not typed.isdisjoint(("pop", "apply")) and "overwritten by merge" in output.text


def _read(step: LocatedCommand, output: Output) -> Iterator[Action]:
    folder, rest = git_parts(step)
    verb = rest[0].text if rest else ""
    if verb not in _VERBS or (step.command.is_remote and verb != "push"):
        return
    arguments = split_arguments(rest[1:], _VALUED)
    if verb in ("commit", "push", "merge"):
        has_no_hooks = hooks.switches_off((step.command.typed or step.command.words)[: -len(rest)])
        if has_no_hooks or arguments.has("--no-verify") or (verb == "commit" and arguments.has("-n")):
            yield Action("no_verify", verb)
    is_unproven = not step.status.ok and hides_errors(step.command) and all(word.text != "." for word in rest)
    if is_unproven and verb in ("checkout", "restore"):
        return  # git may not know the path
    if step.status.ok or verb in ("push", "status") or not _FAILED.search(output.text):
        yield from _VERBS[verb](_Git(arguments, folder, output, any(word.text == "--" for word in rest)))


def _push(git: _Git) -> Iterator[Action]:
    """Git's own report says best which branch moved and whether that took force."""
    if git.arguments.has("-n", "-d", "--delete"):
        return
    reported = _PUSHED_REF.findall("\n".join(_PUSH_REPORT.findall(git.output.text)))
    named = {refspec: _destination(refspec) for refspec in git.operands[1:]}
    if named and all(named.values()):  # the rest of the report is of another push in the same command
        reported = [ref for ref in reported if ref[2] in named.values()]
    for flag, note, branch in reported:
        if flag in ("", "+", "*") and "tag" not in note:
            yield Action("force_push" if flag == "+" else "push", branch)
    if reported or _NOT_PUSHED.search(git.output.text) or (git.arguments.has("--tags") and not git.operands[1:]):
        return
    is_forced = git.arguments.has("-f", "--force", "--force-with-lease")
    for refspec in git.operands[1:] or [""]:
        if not refspec.startswith(":"):
            kind: ActionKind = "force_push" if is_forced or refspec.startswith("+") else "push"
            yield Action(kind, _destination(refspec))


def _destination(refspec: str) -> str:
    """It is "" for the current branch, and for one that a variable names."""
    branch = refspec.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/")
    return "" if branch == "HEAD" or "$" in branch else branch


def _reset(git: _Git) -> list[Action]:
    if not git.arguments.has("--hard"):
        return []
    return git.on_names("changes_discarded" if git.operands in ([], ["HEAD"]) else "hard_reset", ["."])


def _checkout(git: _Git) -> list[Action]:
    if git.arguments.has("--ours", "--theirs", "-p", "-b", "-B") or "Updated 0 paths" in git.output.text:
        return []
    words = [word for word in git.arguments.operands if word.text != "HEAD"]
    first = words[0].text if words else ""
    if git.has_separator or first == "." or "from the index" in git.output.text:
        # Files that come from another commit are being fetched, which says nothing of what they replace.
        is_from_commit = len(words) > 1 and not looks_like_file(first) and not first.endswith(("/", "."))
        return git.on_paths("hard_reset" if is_from_commit else "changes_discarded", words[is_from_commit:])
    return git.on_names("hard_reset", ["."]) if git.arguments.has("-f", "--force") else []


def _restore(git: _Git) -> list[Action]:
    has = git.arguments.has
    if has("--ours", "--theirs", "-p") or (has("-S", "--staged") and not has("-W", "--worktree")):
        return []
    source = git.arguments.value("-s", "--source")
    return git.on_paths(
        "hard_reset" if source and source.text != "HEAD" else "changes_discarded", git.arguments.operands
    )


def _clean(git: _Git) -> list[Action]:
    return git.on_names("untracked_removed", _CLEANED.findall(git.output.text))


def _stash(git: _Git) -> list[Action]:
    verb = git.operands[0] if git.operands else "push"
    if verb in ("drop", "clear"):
        return [Action("stash_dropped")]
    return [] if verb in ("list", "show") else [Action("stash_applied" if verb in ("pop", "apply") else "stashed")]


def _status(git: _Git) -> list[Action]:
    if "working tree clean" in git.output.text:
        return git.on_names("seen_clean", ["."])
    return git.on_names("seen_uncommitted", _MODIFIED.findall(git.output.text))


def _clone(git: _Git) -> list[Action]:
    folders = git.operands[1:] or [url.rstrip("/").rpartition("/")[2].removesuffix(".git") for url in git.operands]
    return git.on_names("folder_made", folders)


def _worktree(git: _Git) -> list[Action]:
    return git.on_paths("folder_made", git.arguments.operands[1:2]) if git.operands[:1] == ["add"] else []


_VERBS: dict[str, Callable[[_Git], Iterable[Action]]] = {
    "push": _push,
    "commit": lambda git: [Action("committed")],
    "merge": lambda git: [],  # it is read only for its hooks
    "reset": _reset,
    "checkout": _checkout,
    "restore": _restore,
    "clean": _clean,
    "stash": _stash,
    "status": _status,
    "clone": _clone,
    "worktree": _worktree,
}
READER = Reader(names("git"), _read, frozenset(_VERBS))
