"""The record of checks: what stands for a checkout, a branch or a session, and how to say it."""
