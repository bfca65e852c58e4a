"""Fold code, JSON and logs before an agent reads them.

Nothing here reads a setting, writes a file or knows who is asking: limits are passed in, and paths arrive checked.
"""

from snapshot.context.answer import Answer
from snapshot.context.request import MODES, Limits, Request
from snapshot.loading import load

__all__ = ["MODES", "Answer", "Limits", "Request", "fold"]

# Each module has `run(request, limits)`. It is loaded when asked for, since a command needs only one.
_MODULES = {
    "read": "read",
    "grep": "grep",
    "refs": "refs",
    "map": "tree",
    "json": "json_values",
    "text": "logs",
    "tokens": "count",
}


def fold(request: Request, limits: Limits) -> Answer:
    answer: Answer = load(f"snapshot.context.{_MODULES[request.operation]}.run")(request, limits)
    return answer
