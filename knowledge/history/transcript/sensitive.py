"""Whether a step shows the contents of a file that holds credentials. The redactor cannot know every value in one."""

import re

from platforms.turns.steps import Evidence, Step
from snapshot.paths import is_sensitive
from snapshot.redact.credential_values import MARKER

_WORD = re.compile(r"[\w./\\~-]+")
_LEFT_OUT = re.compile(r"(?:--(?:exclude|ignore)[\w-]*[= ]|(?:-not|!) -\w+ )\S+")
_LOADED = re.compile(r"(?:\bsource |(?<!\S)\. |--env-file[= ])\S+")
_GIT_STATE = re.compile(r"(?:^|/)\.git(?:$|/(?!.*config))")  # a remote's address in the config may hold a token
_LIKE_AN_ATTRIBUTE = re.compile(r"[\w.]*[\w]\.(?:key|env|secrets?|credentials)")
_ENVIRONMENT = re.compile(r"(?:^|[;&|(] *)(?:printenv\b|(?:env|set|export -p) *(?:$|[|;&)]))", re.MULTILINE)
_TARGET = re.compile(r"""(?:>|\btee (?:-a )?) *["']?([^\s"';&|]+)""")
_EDITS_IN_PLACE = re.compile(r"\b(?:sed|perl) -\w*i|\.write|writeFile|(?:Set|Add)-Content|Out-File")
_FILE_HEADING = re.compile(r"^(?:\+\+\+ b/|--- a/|==> )(\S+)", re.MULTILINE)
_MATCH = re.compile(r"^([^\s:]+?)(?::(?:\d+:)?|-\d+-)(?=.)(.*)", re.MULTILINE)


def is_written(step: Step, command: str) -> bool:
    """Whether the command itself may spell out what goes into such a file."""
    targets = [change.path for change in (step.evidence or Evidence()).changes] + _TARGET.findall(command)
    return any(map(_holds_credentials, targets)) or bool(_EDITS_IN_PLACE.search(command) and _names_one(step, command))


def may_be_printed(step: Step, command: str, output: str) -> bool:
    found = step.evidence or Evidence()
    paths = [*found.reads, *found.failed_writes, *_FILE_HEADING.findall(output)]
    if found.checks:  # tests are often given their settings in this way
        command = _LOADED.sub("", command)
    return any(map(_holds_credentials, paths)) or _names_one(step, command) or bool(_ENVIRONMENT.search(command))


def without_matches(output: str) -> str:
    """A search through a folder prints lines of files that its command does not name."""
    return _MATCH.sub(lambda line: f"{line[1]}: {MARKER}" if _holds_credentials(line[1]) else line[0], output)


def _names_one(step: Step, command: str) -> bool:
    """In a script, `item.key` is no file. So such a name counts only as a plain argument, which the store keeps."""
    return any(
        _holds_credentials(word) and (not _LIKE_AN_ATTRIBUTE.fullmatch(word) or word in step.text.split())
        for word in set(_WORD.findall(_LEFT_OUT.sub("", command)))
    )


def _holds_credentials(path: str) -> bool:
    path = path.replace("\\", "/")
    return is_sensitive(path) and not _GIT_STATE.search(path)
