"""`grep`: matching lines as `path:line:text`."""

import re
import warnings

from snapshot.context.answer import LIFT_THE_CAP, Answer, answer, fit
from snapshot.context.request import Limits, Request
from snapshot.context.search import search_apart, search_here
from snapshot.context.walk import Walk
from snapshot.errors import UserError
from snapshot.text import counted
from snapshot.tokens import estimate_tokens

MAX_PATTERN_LENGTH = 2000

_SPECIAL = frozenset(".^$*+?{}[]\\|()")
_POSIX_CLASS = re.compile(r"\[:(?:alnum|alpha|blank|digit|lower|punct|space|upper|word|xdigit):\]")


def run(request: Request, limits: Limits) -> Answer:
    is_plain = request.fixed or _SPECIAL.isdisjoint(request.query)
    pattern = _compile(request.query, is_plain=is_plain, flags=re.IGNORECASE if request.ignore_case else 0)
    walk, first = Walk(request.place, limits), request.offset or 1
    wanted = range(first, first + (request.limit or limits.max_results))
    found = (
        search_here(pattern, walk, wanted) if is_plain else search_apart(pattern, walk, wanted, limits.regex_seconds)
    )
    request.window(found.total, "matches")  # refuses an offset past the end
    body, count = fit(found.rows, limits.budget)
    share = f"{count} of {counted(found.total, 'match', 'matches')} in {counted(found.files, 'file')}"
    return answer(
        "grep",
        sum(found.tokens[:count]) if count else estimate_tokens(body),
        body,
        notes=(share if found.total else "no matches", walk.note),
        rest=LIFT_THE_CAP if found.rows and not count else "",
        next_offset=first + count if count and first + count <= found.total else None,
        held_secrets=found.redacted,
    )


def _compile(query: str, *, is_plain: bool, flags: int) -> re.Pattern[str]:
    if not 0 < len(query) <= MAX_PATTERN_LENGTH:
        raise UserError("bad_pattern", f"A pattern has 1 to {MAX_PATTERN_LENGTH:,} characters.")
    if not is_plain and (posix := _POSIX_CLASS.search(query)):  # Python would quietly read it as a set of letters
        raise UserError("bad_pattern", rf"Patterns are Python's, which lack {posix[0]}; use \w, \d, \s or a range.")
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(re.escape(query) if is_plain else query, flags)
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        raise UserError("bad_pattern", f"The pattern is not a regular expression: {error}.") from error
