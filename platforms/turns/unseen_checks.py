"""Steps that may have run a check, or mended one, without the log showing it."""

from functools import lru_cache

from platforms.shell.checks.tools import may_start_checks, named_check, runs_nothing
from platforms.shell.parser import Command, commands_in, parse
from platforms.shell.possible_effects import START, may_test
from platforms.turns.steps import Step
from snapshot.patterns import lazy

_SUB_AGENT = r"^(?:task|agent)$|_agent|subagent"
_RUNS_COMMANDS = r"exec|shell|bash|terminal|(?<![a-z])run(?![a-z])"  # such as an MCP server's sandbox
_DELEGATES = lazy(rf"(?i:{_SUB_AGENT})")
_TOOL = lazy(rf"(?i:test|lint|build|diagnos|{_RUNS_COMMANDS}|{_SUB_AGENT})")
_SCRIPT = lazy(
    rf"{START}(?:(?:make|just|task|mise|nox|tox|rake|fastlane|ssh|act|gh run|docker(?: compose)? (?:exec|run))\b"
    r"|(?:(?:ba)?sh |pwsh )?[\w./-]++(?<=\.sh)|pwsh )"
)
# These run several kinds of check, and print little for those that pass.
_RUNS_EVERYTHING = lazy(r"\b(?:make|just|task|mise|run|yarn|pnpm) (?:check|ci|verify|validate|all|pre-?commit)\b(?!:)")
_NAMES_A_CHORE = lazy(
    r"(?<![a-z])(?:dev|start|serve|(?:run)?server|uvicorn|gunicorn|seed|migrate|(?:make)?migrations?"
    r"|install|add|sync|tidy|format|fmt|prettier|black)(?![a-z])"
)
_NAMES_A_CHECK = lazy(r"(?i)test|spec|check|lint|build|compile|verify")


def starts_sub_agent(step: Step) -> bool:
    return step.kind == "tool" and bool(_DELEGATES.search(step.text))


def may_have_checked(step: Step) -> bool:
    if step.kind == "tool":
        return bool(_TOOL.search(step.text))
    if step.kind == "command" and (step.status == "attempted" or (step.evidence and step.evidence.checks_go_on)):
        return True
    if step.kind != "command" or step.status != "ok":
        return False
    if not (checks := step.evidence.checks if step.evidence else ()):
        return _is_opaque(step.text)
    if any(check.outcome == "failed" for check in checks):
        return False
    return any(check.by_hook for check in checks) or bool(_RUNS_EVERYTHING.search(step.text))


def may_hide_check(line: str) -> bool:
    """Whether a command line has an unknown program, which may be a runner whose output is not recognised."""
    commands = list(commands_in(parse(line)))
    return not commands or any(map(_is_unknown, commands))


def _is_unknown(command: Command) -> bool:
    if command.program == "git" or runs_nothing(command.program) or named_check(command.argv):
        return False
    words = " ".join(command.argv)
    is_chore = _NAMES_A_CHORE.search(words) and not _NAMES_A_CHECK.search(words)
    return may_start_checks(command.argv) and not is_chore


@lru_cache(maxsize=512)  # agents repeat their commands
def _is_opaque(command: str) -> bool:
    """A call with no command may repeat an earlier one."""
    return not command or may_test(command) or bool(_SCRIPT.search(command))
