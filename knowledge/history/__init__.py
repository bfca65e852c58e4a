"""What happened and who did it: diffs, authors of lines, the catch-up and reports."""
