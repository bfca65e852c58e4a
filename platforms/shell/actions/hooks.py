"""Whether git's hooks refused a command, and the ways in which they are kept from running."""

from collections.abc import Iterator, Sequence

from platforms.shell.actions.action import Action, Reader
from platforms.shell.arguments import names
from platforms.shell.checks.tools import starts_hooks
from platforms.shell.flow import LocatedCommand
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from snapshot.patterns import lazy

_SWITCHED_OFF = lazy(
    r"(?:HUSKY|LEFTHOOK)=(?:0|false)$|(?:SKIP|HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE)=."
    r"|(?i:core\.hookspath)=(?:/dev/null)?$"
)
_REFUSAL = lazy(r"husky - [\w-]++ (?:script failed|hook exited)|One or more [\w-]++ hooks failed")
_COMPLAINT = lazy(
    r"(?i)fail|error|problem|violation|offense|warning|issue|must|invalid|abort|block|[✖✗❌]|失败|错误"
    r"|would reformat|not formatted|\w\.[a-z]{1,5}:\d++:\d++"  # the last is a file, a line and a column
)
_GIT_GAVE_UP = 128  # its exit code for faults of its own, such as a lock or a failed signature
_HOOK_FILES = frozenset(
    f"{folder}/{hook}" for folder in (".git/hooks", ".husky") for hook in ("pre-commit", "commit-msg", "pre-push")
)


def switches_off(words: Sequence[Word]) -> bool:
    """Whether one of the words is a variable or a setting of git that turns hooks off."""
    return any(_SWITCHED_OFF.match(word.text) for word in words)


def have_refused(step: LocatedCommand, output: Output, exit_code: int | None) -> bool:
    """Whether a hook of this git command found fault. One that could not start has found none."""
    if step.status.ok or step.status.ran is False or not starts_hooks(step.command.argv):
        return False
    has_failed = exit_code not in (None, 0, _GIT_GAVE_UP) and "[rejected]" not in output.text
    return bool((_COMPLAINT if has_failed else _REFUSAL).search(output.text))


def _off_from_now(step: LocatedCommand, output: Output) -> Iterator[Action]:
    program, *texts = step.command.argv
    if (
        program in ("rm", "export")
        or (program == "mv" and texts[-1] not in _HOOK_FILES)
        or (program == "chmod" and any(text.endswith("-x") for text in texts))
        or (program == "git" and "config" in texts and texts[-1] == "/dev/null")
    ):
        yield Action("hooks_off")


READERS = (
    Reader(names("rm mv chmod"), _off_from_now, _HOOK_FILES),
    Reader(names("export"), _off_from_now, names("HUSKY=0 LEFTHOOK=0")),
    Reader(names("git"), _off_from_now, names("core.hooksPath")),
)
