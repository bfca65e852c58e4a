"""The paths by which middleware decides whom to check."""

import re
from collections.abc import Iterator

from snapshot.frameworks.node.script import Script
from snapshot.patterns import lazy

_PATH = lazy(r"""["'](/[\w/()-]*+)(?:\.\*\))?["']""")
_LISTED_AS = lazy(r"(?:const|let) (\w++)[^=\n]*+= *+(?:(?:[\w ]++\()?\[[^\]]*+)?\Z")
_OPEN_NAME = lazy(r"(?i)public|open|unprotected|^(?:is)?auth(?:routes?|pa)|allow|white|guest|exclu|ignor")
_TESTED = lazy(r"(!?)[\w.?]*+(?<=startsWith)\(\Z|([!=])== ?\Z")
_LETS_THROUGH = lazy(
    r"(?:[^{};]*+\{\s*+|[^{};\n]{0,200}?\) )"  # the rest of the condition
    r"return(?: (?:NextResponse\.next|(?:await )?(?:resolve|next)|new Response)\b|;|\n)"
)
_SIGN_IN = lazy(r"(?i)log-?in|sign-?(?:in|up)|register|/auth\b")


def tested_paths(script: Script, start: int, end: int) -> Iterator[str]:
    """The paths that the code lists or compares: those it guards, and after a "!" those it lets through."""
    for found in _PATH.finditer(script.text, start, end):
        if script.code[found.start()] != '"':
            continue
        before = script.code[max(found.start() - 600, 0) : found.start()]
        listed, tested = _LISTED_AS.search(before), _TESTED.search(before[-80:])
        path = found[1].rstrip("(/")
        if _SIGN_IN.search(path):
            is_open = True
        elif listed:
            is_open = bool(_OPEN_NAME.search(listed[1])) or _checks_all_but(script, listed[1])
        elif tested:
            is_negated = "!" in (tested[1], tested[2])
            is_open = is_negated != bool(_LETS_THROUGH.match(script.code, found.end()))
        else:
            continue
        if "(" not in path and (path or is_open):
            yield "!" * is_open + (f"{path}/**" if path else "/")


def _checks_all_but(script: Script, matcher: str) -> bool:
    """As in `if (!(isDocs(request) || isApi(request))) protect()`."""
    negated = re.search(rf"!(?:\((?:\w++\(\w++\) \|\| )*?)?{matcher}\(", script.code)
    return bool(negated and not _LETS_THROUGH.match(script.code, negated.end()))
