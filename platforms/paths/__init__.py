"""The paths in logs: their spellings, and the links and worktrees that lead to a project."""
