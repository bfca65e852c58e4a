import random
import string

from knowledge.history.diff_redaction import redact_hunks
from platforms.digest.edits import Edit, Hunk
from snapshot.redact.credential_values import MARKER


def noise(length, seed):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


def shown(*marked, before=None):
    return redact_hunks(Edit("/p/a.py", "modified", [Hunk(marked)], before))[0]


def test_both_sides_are_redacted_and_keep_their_marks():
    lines = shown(" import os", f'-token = "ghp_{noise(36, 1)}"', f'+token = "ghp_{noise(36, 2)}"')
    assert lines == [" import os", f'-token = "{MARKER}"', f'+token = "{MARKER}"']


def test_a_hunk_that_begins_inside_a_private_key():
    end = " -----END RSA PRIVATE KEY-----"
    lines = shown(f" {noise(64, 1)}", f"-{noise(64, 2)}", f"+{noise(64, 3)}", f" {noise(10, 4)}==", end)
    assert lines[:4] == [f" {MARKER}", f"-{MARKER}", f"+{MARKER}", f" {MARKER}"]


def test_a_secret_whose_label_lies_above_the_hunk():
    secret = noise(24, 1)
    before = f"-----BEGIN PRIVATE KEY-----\n{noise(64, 2)}\n{secret}\n{noise(64, 3)}\n-----END PRIVATE KEY-----\n"
    assert shown(f" {secret}", "+# a note", before=before) == [f" {MARKER}", "+# a note"]


def test_ordinary_code_is_left_alone():
    lines = [" def check(token):", "-    return token", "+    return token.strip()", "+", " SomeRatherLongClassName"]
    assert shown(*lines) == lines
