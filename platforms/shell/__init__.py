"""Read agents' shell commands without running them: what they plainly did, and what of them may be stored."""

from platforms.shell.checks.recognise import stored_test_run
from platforms.shell.display import command_line, shown
from platforms.shell.evidence import ShellEvidence, examine

__all__ = ["ShellEvidence", "command_line", "examine", "shown", "stored_test_run"]
