"""Steps that may have run a check, or mended one, without the log showing it."""

from functools import lru_cache

from platforms.shell.checks.tools import may_start_checks, named_check, runs_nothing
from platforms.shell.parser import commands_in, parse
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


def hides_no_check(command: str) -> bool:
    """Whether each of its programs is known either to run no check or to be one, whose run was then recorded."""
    parts = list(commands_in(parse(command)))
    return bool(parts) and all(
        runs_nothing(part.program) or named_check(part.argv) or not may_start_checks(part.argv) or part.program == "git"
        for part in parts
    )


@lru_cache(maxsize=512)  # agents repeat their commands
def _is_opaque(command: str) -> bool:
    """A call with no command may repeat an earlier one."""
    return not command or may_test(command) or bool(_SCRIPT.search(command))
