"""Recognise checks (tests, builds, linters and type checkers) in commands and in what they printed."""
