"""The commits that a command made and the pull request that it opened. Of a message, only the subject is kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from platforms.paths.spelling import absolute
from platforms.shell.arguments import names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.git_command import git_parts
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from platforms.shell.parser import Command
from platforms.shell.streams import text_into
from snapshot.patterns import lazy
from snapshot.redact.prose import clean_prose
from snapshot.redact.redactor import redact

_COMMITTING = names("commit cherry-pick revert")
_NO_EFFECT = names("--dry-run --help --abort --no-commit")
_VALUED = names("-m --message -F --file -C -c --author --date --trailer")
_OPENING = (["gh", "pr", "create"], ["gh", "pr", "new"], ["glab", "mr", "create"], ["glab", "mr", "new"])
_REPORT = lazy(r"(?m)^\[(?:detached HEAD|[^\s\]]++) (?:\(root-commit\) )?([0-9a-f]{7,64})\] ([^\n]*+)")
_ONE_LINE = lazy(r"(?m)^([0-9a-f]{7,64}) (?:\((?:HEAD|tag: |origin/)[^)\n]*+\) )?([^\n]++)")
_REFUSED = lazy(
    r"(?m)^(?:nothing (?:added )?to commit(?!, working tree clean)|no changes added to commit|Aborting commit"
    r"|fatal: |error: pathspec|- hook id: |husky - [\w-]++ (?:script failed|hook exited))"
)
_HEREDOC = lazy(r"\s*+\$\(\s*+cat\s*+<<[^\n]*+\n")
_PULL_REQUEST = lazy(
    r"(?a)https?://[\w.-]{1,100}(?::\d{1,5})?(?:/[\w.~-]{1,100}){1,8}?/(?:pulls?|merge_requests|pull-requests)/\d{1,9}"
)
_LONGEST_SUBJECT = 200
_MOST_COMMITS = 50


class LoggedCommit(NamedTuple):
    folder: str  # where git ran
    sha: str | None  # as short as git printed it; None when it was quiet
    subject: str
    amends: bool


def may_commit_or_open(command: Command) -> bool:
    """A cheap test."""
    if command.program == "git":
        return any(word.text in _COMMITTING for word in command.words)
    return _opens_pull_request(command)


def commits_of(steps: Sequence[LocatedCommand], output: Output, cwd: str) -> list[LoggedCommit]:
    """Git's own report proves a commit. Without one, the command must have succeeded."""
    committing = [step for step in steps if step.command.program == "git" and may_commit_or_open(step.command)]
    if not committing:
        return []
    reports, found = _REPORT.findall(output.text)[:_MOST_COMMITS], []
    for step in committing:
        folder, words = git_parts(step)
        if not words or words[0].text not in _COMMITTING or step.command.is_remote or step.status.ran is False:
            continue
        if any(word.text in _NO_EFFECT for word in words) or (folder is None and _makes_repository(steps)):
            continue
        made = list(_made(step, words, reports, output, is_last=step is committing[-1]))
        amends = any(word.text == "--amend" for word in words)
        found += [LoggedCommit(absolute(folder or cwd), sha, subject_of(text), amends) for sha, text in made]
    return found


def pull_request_of(steps: Sequence[LocatedCommand], output: Output) -> str | None:
    """Both tools print its address last, also when the branch already has one."""
    is_asked = any(step.status.ran is not False and _opens_pull_request(step.command) for step in steps)
    printed = _PULL_REQUEST.findall(output.text) if is_asked else []
    return pull_request_address(printed[-1]) if printed else None


def pull_request_address(logged: object) -> str | None:
    """It becomes a link, so only a plain http or https address of a pull request will do."""
    found = _PULL_REQUEST.match(logged) if isinstance(logged, str) else None
    return found[0] if found and redact(found[0]) == found[0] else None


def subject_of(message: str) -> str:
    return clean_prose(message.strip().partition("\n")[0], _LONGEST_SUBJECT).strip()


def _made(
    step: LocatedCommand, words: Sequence[Word], reports: list[tuple[str, str]], output: Output, is_last: bool
) -> Iterator[tuple[str | None, str]]:
    """Takes the reports that are this step's out of the list."""
    typed = _typed_subject(step, words) if words[0].text == "commit" else ""
    own = [report for report in reports if typed and report[1].startswith(typed)][:1]
    is_quiet = any(word.text in ("-q", "--quiet") for word in words)
    if is_last and not is_quiet:  # a loop or a range makes several
        own = reports.copy()
    elif not own and not typed and not is_quiet:
        own = reports[:1]
    for report in own:
        reports.remove(report)
        yield report
    if own or not typed or step.status.ok is False:
        return
    listed = next((sha for sha, subject in _ONE_LINE.findall(output.text) if subject.strip() == typed), None)
    if listed or step.status.ok or (step.status.ran and _looks_committed(output.text, is_quiet)):
        yield listed, typed


def _looks_committed(printed: str, is_quiet: bool) -> bool:
    """For a commit whose exit code is hidden by a pipe or a later command."""
    is_clean = "nothing to commit" in printed
    return not _REFUSED.search(printed) and not is_clean and (is_quiet or " changed, " in printed)


def _typed_subject(step: LocatedCommand, words: Sequence[Word]) -> str:
    """Empty if the command does not spell it out. Of several `-m`, the first holds it."""
    splits = (split_arguments(words[1:end], _VALUED) for end in range(2, min(len(words), 40) + 1))
    given = next((each for each in splits if each.value("-m", "--message", "-F", "--file")), None)
    if given is None:
        return ""
    if message := given.value("-m", "--message"):
        heredoc = _HEREDOC.match(message.text)
        text = message.text[heredoc.end() :] if heredoc else message.text if message.literal else ""
    else:
        file = given.value("-F", "--file")
        text = (text_into(step) or "") if file and file.text in ("-", "/dev/stdin") else ""
    return text.strip().partition("\n")[0].strip()


def _opens_pull_request(command: Command) -> bool:
    return command.program in ("gh", "glab") and [command.program, *command.argv[1:3]] in _OPENING


def _makes_repository(steps: Sequence[LocatedCommand]) -> bool:
    return any(step.command.program == "git" and {"init", "clone"} & {*step.command.argv[1:4]} for step in steps)
