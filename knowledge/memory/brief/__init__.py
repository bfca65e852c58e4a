"""The hand-over brief: a session's history within a token budget."""
