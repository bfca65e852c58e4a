"""What a command did besides editing files and running checks."""

from platforms.shell.actions.action import Action, ActionKind

__all__ = ["Action", "ActionKind"]
