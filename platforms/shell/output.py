"""What a command's output says about its parts: which programs complained, and about which arguments."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from platforms.shell.checks.not_run import found_no_tests
from platforms.shell.checks.tools import NamedCheck, named_check, runs_nothing
from platforms.shell.checks.verdicts import Verdicts
from platforms.shell.parser import Command
from snapshot.patterns import lazy

_HEAD, _TAIL = 16_000, 48_000  # characters that are read of a long output
_LAST_LINES = 600  # characters
_COLOUR = lazy(r"\x1b\[[0-9;?]*+[A-Za-z]")
_SHELL = "the shell"
_MISSING = "programs that the shell could not start"
_BUILTINS = frozenset({"cd", "pushd", "popd", "source", "."})
_COMPLAINT = lazy(
    r"\n(?:Error: |[Ss]tderr: )?(?:"
    r"(?:[\w/]{0,30}/)?(?P<shell>bash|sh|zsh|dash|\(eval\)):"
    r"|(?P<git>fatal:|error: (?=pathspec|patch|corrupt|the following|No valid|unrecognized input"
    r"|unknown (?:option|switch)|\S++ (?:patch|No su)))"
    r"|(?P<perl>Can't (?=open|do inplace|remove|rename)|(?=[^\n]{0,200} at -e line \d))"
    r"|(?P<patch>(?=Hunk #\d++ FAILED|\d++ out of \d++ hunks? |can't find file to patch|No file to patch))"
    r"|(?:/[\w/]{0,30}/)?(?P<program>[A-Za-z][\w-]{0,20}) ?: (?!warning|-i used)"
    r")(?P<message>[^\n]{0,600})"
)
_SUBJECTS = (
    lazy(r"['‘`]([^'‘’`]++)['’]"),
    lazy(r'"([^"]++)"'),
    lazy(r"(?:can't read|can't open|cannot create|rename) ((?:(?! to )[^:])++)"),
    lazy(r"([^\s:]++)"),
)
_NOT_FOUND = ("not found", "No such file", "no such file", "Permission denied", "permission denied")
PATCH_PROGRAMS = ("apply_patch", "applypatch")
_PATCH_APPLIED = "Success. Updated the following files:"
_PATCH_FAILED = lazy(
    r"^(?:apply_patch verification failed|Invalid patch|Failed to (?:find|read|write|delete|apply))", re.MULTILINE
)


class Output:
    """Each question is answered on first need, since most commands raise none."""

    def __init__(self, text: str, commands: list[Command]) -> None:
        self._raw = text
        self._commands = commands

    @cached_property
    def text(self) -> str:
        text = self._raw if len(self._raw) <= _HEAD + _TAIL else f"{self._raw[:_HEAD]}\n{self._raw[-_TAIL:]}"
        if "\x1b" in text:
            text = _COLOUR.sub("", text)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def named_checks(self) -> dict[Command, NamedCheck]:
        able = (command for command in self._commands if not runs_nothing(command.program))
        return {command: named for command in able if (named := named_check(command.argv))}

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.text, self._commands, self.named_checks)

    def as_typed(self, command: Command) -> Command:
        """A command in a container's shell is followed as a copy of the parsed one."""
        return next(one for one in self._commands if one.words is command.words) if command.is_remote else command

    def check_passed(self, command: Command) -> bool | None:
        """By what was printed alone. None also for a command that names no check."""
        return self.verdicts.passed(command) if command in self.named_checks else None

    def echoed_success(self, command: Command) -> bool | None:
        """By an `echo "exit: $?"` straight after the command."""
        following = self._commands[self._commands.index(command) + 1 :]
        if not following or following[0].program != "echo":
            return None
        label, code, _ = " ".join(following[0].argv[1:]).partition("$?")
        found = re.findall(rf"(?m)^{re.escape(label)}(\d{{1,3}})\b", self.text) if code else []
        return found[0] == "0" if len(found) == 1 else None

    def shows_echo(self, command: Command) -> bool:
        """Whether the words of this `echo` are a line of the output, which proves `tsc && echo ok`."""
        words = " ".join(command.argv[1:])
        if not words or f"\n{words}\n" not in f"\n{self.text}\n" or self.is_repeated(command):
            return False
        return all(self.check_passed(check) is not False for check in self.named_checks)  # it may print such a line

    @cached_property
    def says_no_tests(self) -> bool:
        return found_no_tests(self._raw[-_LAST_LINES:])

    @cached_property
    def patched_paths(self) -> frozenset[str]:
        """The paths that `apply_patch` listed as done."""
        listed = self.text.partition(_PATCH_APPLIED)[2].split("\n")
        return frozenset(line[2:].strip().replace("\\", "/") for line in listed if line[:2] in ("A ", "M ", "D "))

    @cached_property
    def patch_failed(self) -> bool:
        return _PATCH_FAILED.search(self.text) is not None

    def blames(self, program: str, argument: str) -> bool:
        """Whether an error line of this program names this argument."""
        return argument in self._subjects.get(program, ())

    def shell_blames(self, name: str) -> bool:
        """Whether the shell could not open this file or start this program."""
        return self.blames(_SHELL, name)

    def lacks_program(self, command: Command) -> bool:
        return bool(command.words) and self.blames(_MISSING, command.words[0].text)

    def names_failure_of(self, command: Command) -> bool:
        """Whether an error line is about this very command."""
        if not self._subjects:
            return False
        if self.lacks_program(command):
            return True
        speaker = _speaker(command)
        return any(self.blames(speaker, word.text) for word in command.arguments) or any(
            self.shell_blames(redirect.target.text) for redirect in command.redirects if "&" not in redirect.operator
        )

    def is_repeated(self, command: Command) -> bool:
        """Whether it is typed more than once, so that an error line could be about either."""
        return bool(command.arguments) and not command.redirects and self._typed[_spelling(command)] > 1

    @cached_property
    def _typed(self) -> Counter[str]:
        return Counter(map(_spelling, self._commands))

    def may_blame(self, command: Command) -> bool:
        """Whether its program printed an error that names no command in particular."""
        return command.program in self._vague

    @cached_property
    def _vague(self) -> frozenset[str]:
        named = {command.program for command in self._commands if self.names_failure_of(command)}
        return frozenset(self._subjects.keys() - named)

    @cached_property
    def _subjects(self) -> dict[str, set[str]]:
        """For each program that complained, all that could be a name in its complaints."""
        subjects: dict[str, set[str]] = defaultdict(set)
        for found in _COMPLAINT.finditer("\n" + self.text):  # a line break is found much faster than `^`
            message = found["message"]
            named = {name.strip() for pattern in _SUBJECTS for name in pattern.findall(message)}
            named.update(part.strip() for part in message.split(":"))
            if found["shell"]:
                # The message's own words and its line number must not pass for files.
                named = {name for name in named if not name.isdigit() and name not in ("line", "file", "command")}
                subjects[_SHELL] |= named
                if any(sign in message for sign in _NOT_FOUND):
                    subjects[_MISSING] |= named - _BUILTINS
            else:
                speaker = found["program"] or next(name for name in ("git", "perl", "patch") if found[name] is not None)
                subjects[speaker.lower()] |= named
        return dict(subjects)


def _spelling(command: Command) -> str:
    return " ".join(word.text for word in command.words)


def _speaker(command: Command) -> str:
    return _SHELL if command.program in _BUILTINS else command.program
