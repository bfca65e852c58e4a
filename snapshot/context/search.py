"""Search files for a regular expression, in a process that can be ended.

Python cannot interrupt a match from another thread, and signals reach only the main thread, and not on Windows. So a
pattern that could run away is matched in a child, which a watchdog ends from the inside: it cannot outlive its time
even if the parent is killed.
"""

import faulthandler
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from snapshot.context.hits import Hit, hits_on, matching_lines
from snapshot.context.walk import Walk, read_each
from snapshot.errors import UserError
from snapshot.tokens import estimate_tokens

_EXTRA_SECONDS_PER_CHARACTER = 5e-7  # an honest pattern needs time in proportion to the text
# -I keeps the current folder, which is the project's, off the child's import path.
_CHILD = ("-I", "-S", "-B", "-c", f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as s; s.serve()")


@dataclass(slots=True)
class Found:
    rows: list[str] = field(default_factory=list)  # of the hits that were wanted
    total: int = 0
    files: int = 0
    tokens: list[int] = field(default_factory=list)  # of what each row covers
    redacted: bool = False


def search_here(pattern: re.Pattern[str], walk: Walk, wanted: range) -> Found:
    """Search in this process. This is safe only for a pattern that is plain text."""
    texts = ((name, text) for name, text in walk.texts() if pattern.search(text))
    return _collect((list(hits_on(matching_lines(pattern, text), pattern, name, text)) for name, text in texts), wanted)


def search_apart(pattern: re.Pattern[str], walk: Walk, wanted: range, seconds: float) -> Found:
    job = [
        pattern.pattern,
        pattern.flags,
        str(walk.root),
        walk.names,
        walk.is_folder,
        wanted.start,
        wanted.stop,
        seconds,
    ]
    command = [sys.executable, *_CHILD, str(Path(__file__).parents[2])]
    child = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, check=False)
    if child.returncode and b"Timeout (" in child.stderr:
        advice = "Avoid a repeat inside a repeat, such as (a+)+, or search for fixed text."
        raise UserError("regex_too_slow", f"The pattern was stopped after {seconds:g} seconds of matching. {advice}")
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {child.returncode}"
        raise UserError("search_failed", f"The search failed: {cause}.", 500)
    reply = json.loads(child.stdout)
    if "error" in reply:
        raise UserError(*reply["error"])
    walk.skipped.update(reply["skipped"])
    return Found(**reply["found"])


def serve() -> None:
    """The child's side of `search_apart`."""
    source, flags, root, names, is_folder, start, stop, seconds = json.loads(sys.stdin.buffer.read())
    skipped = Counter[str]()
    texts = read_each(Path(root), names, skipped, lenient=is_folder)
    try:
        found = _collect(_watched(re.compile(source, flags), texts, seconds), range(start, stop))
    except UserError as error:
        json.dump({"error": [error.code, error.message, error.status]}, sys.stdout)
    else:
        json.dump({"found": asdict(found), "skipped": skipped}, sys.stdout)


def _watched(pattern: re.Pattern[str], texts: Iterable[tuple[str, str]], seconds: float) -> Iterator[list[Hit]]:
    """Apply one time limit to all files together, so that many slow files also end the search."""
    left = seconds
    for name, text in texts:
        allowed = max(left, 0.001) + len(text) * _EXTRA_SECONDS_PER_CHARACTER
        began = time.process_time()
        faulthandler.dump_traceback_later(allowed, exit=True)
        numbers = matching_lines(pattern, text)
        left = min(allowed - (time.process_time() - began), seconds)
        if numbers:  # redaction is not the pattern's fault, but the pattern runs again after it
            faulthandler.dump_traceback_later(2 * seconds + 20 * len(text) * _EXTRA_SECONDS_PER_CHARACTER, exit=True)
        hits = list(hits_on(numbers, pattern, name, text))
        faulthandler.cancel_dump_traceback_later()
        yield hits


def _collect(hits_by_file: Iterable[list[Hit]], wanted: range) -> Found:
    found = Found()
    for hits in filter(None, hits_by_file):
        shown = [hit for nth, hit in enumerate(hits, found.total + 1) if nth in wanted]
        found.rows += (hit.row() for hit in shown)
        found.redacted |= any(hit.redacted for hit in shown)
        found.tokens += (estimate_tokens(hit.covered_row() + "\n") for hit in shown)
        found.total += len(hits)
        found.files += 1
    return found
