"""Judge a value that stands where a credential might: is it a reference, a placeholder, or the real thing?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from snapshot.patterns import lazy

MARKER = "[redacted]"
# The place in a template or a naming pattern where something is filled in.
HOLE = lazy(r"[$#]?\{[A-Za-z_][\w.\[\]'()!:]*+\}|<[A-Za-z][\w -]*+>|%(?:\(\w++\))?s\b")
TIMESTAMP = lazy(r"20[0-9]{2}-?[01][0-9]-?[0-3][0-9](?:T[0-9:-]{4,8}Z?|\b)")

_REFERENCE = lazy(
    r"""\$[{(].*|\$(?:[A-Z_][A-Z0-9_]*|[a-z_][a-zA-Z_]*|[0-9]|env:\w+)|%\w+%|(?:(?:%(?:\(\w+\))?[srv]|\{\w*\}):?)+|\{[{%].*|<%.*|\#\{.*
    |\{[\w.\[\]'"()!:]*\}|[a-z]{2,4}[-_](?:[a-z]{2,4}[-_])?(?:\.\.\.|…)|<[^<>]*>|<[A-Za-z_-]+|[*.…•xX_-]+""",
    re.VERBOSE,
)
_PLACEHOLDER = lazy(
    r"example|sample|dummy|fake|mock|placeholder|change[-_]?(?:me|this|it)|replace|your|redacted|insecure|xxxx|\*\*\*"
    r"|\.\.\.|…|00000000|passw|hunter2|foobar|not[-_]?a?[-_]?real|(?<![a-z])(?:test|demo|todo|dev[-_]|my[-_]|secret)"
    r"|abc123|[-_]here|\$\{|\{\{",
    re.IGNORECASE,
)
_SIGN_OF_CODE = lazy(r"[ ,]|\(.*\)")
# Where a secret is kept, or what it is called there: `prod/Shop/db2`, `shop-Api2-credentials`.
_SEPARATED_WORDS = lazy(r"(?:(?:(?:[A-Z]?[a-z]++)++[0-9]{0,2}+|[A-Z]++[0-9]{0,2}+|[0-9]++)(?:[-_/.:]++|$)){3,}+")
_SIGN_OF_NAME = lazy(r"/|key|token|cred|cert", re.IGNORECASE)
_PIECE = lazy(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD = lazy(r"[A-Za-z0-9]{8,}")


class Credential(NamedTuple):
    start: int
    end: int
    is_real: bool  # no placeholder or example: sure enough to warn the user about


def occurrences(text: str, needle: str) -> Iterator[int]:
    position = text.find(needle)
    while position >= 0:
        yield position
        position = text.find(needle, position + len(needle))


def is_reference(value: str) -> bool:
    """Whether it only points at a credential, or has been masked already: `$TOKEN`, `{{ key }}`, `<key>`, `***`."""
    return MARKER[:-1] in value or _REFERENCE.fullmatch(value) is not None


def looks_random(value: str) -> bool:
    """Whether some stretch of it reads as no word or identifier would."""
    for word in _WORD.findall(value[:200]):
        pieces = _PIECE.findall(word)
        has_digits, is_one_case = not word.isalpha(), word.islower() or word.isupper()
        if has_digits and len(pieces) >= 4 and len(word) / len(pieces) < (4.5 if is_one_case else 3.5):
            return True
        if len(word) >= 16 and (len(word) / len(pieces) < 3 or (is_one_case and len(set(word)) >= 13)):
            return True
        if len(word) >= 24 and len(pieces) == 1:
            return True
    return False


def is_noise(value: str) -> bool:
    """Whether all of it is as jumbled as random letters of both cases are. Hashes in hex, paths and names are not."""
    if value.islower():
        return False
    capitals, small = sum(map(str.isupper, value)), sum(map(str.islower, value))
    is_jumbled = 6 * min(capitals, small) > len(value) and len(value) < 2.9 * len(_PIECE.findall(value))
    return is_jumbled and looks_random(value)


def looks_real(value: str) -> bool:
    """Whether it could be in use: varied, without spaces, and with nothing that marks an example."""
    value = TIMESTAMP.sub("0", value[:200])
    if len(set(value)) < 7 or _SIGN_OF_CODE.search(value) or not value.isascii() or _PLACEHOLDER.search(value):
        return False
    if HOLE.search(value) or (_SIGN_OF_NAME.search(value) and _SEPARATED_WORDS.fullmatch(value)):
        return False
    has_both_cases = value not in (value.lower(), value.upper())
    is_mixed = has_both_cases and len(value) >= 10 and len(_PIECE.findall(value)) >= 4
    return looks_random(value) or (is_mixed and any(map(str.isdigit, value)))
