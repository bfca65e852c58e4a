"""Values that follow a credential's label and are none: templates, patterns, names and messages.

These tests run only on a value that would otherwise be hidden, so ordinary text does not pay for them.
"""

import unicodedata

from snapshot.patterns import lazy
from snapshot.redact.credential_values import HOLE, TIMESTAMP, looks_random

_AROUND_HOLES = lazy(r"[A-Za-z_=;:/ .&?,-]*+|[\w.:-]*+/[\w.:/-]*+")
_REGULAR_EXPRESSION = lazy(r"\(\?[:=!i]|\[\^?(?:a-z|A-Z|0-9|\\)|\\[sdw][*+{]|^/?\^.*\$(?:/[a-z]*)?$|^/\^?[\[(\\].*/")
_VERSION_RANGE = lazy(r"(?:[\^~]|[<>=]=)[0-9]+(?:\.[0-9x*]+){1,2}")
_OPTION = lazy(r"-(?:-[a-z]{2,12}+)++")
_FOLDER = lazy(r"(?:[\w.-]++/){2,}+")
_CREDENTIAL = r"(?i:key|token|secret|password|credentials?)"
_VARIABLE_NAME = lazy(rf"(?:[A-Z]++_)++{_CREDENTIAL}")
_SETTING_NAME = lazy(rf"(?:[a-z][A-Za-z-]*+\.){{2,}}+[A-Za-z_-]*{_CREDENTIAL}")
_NOT_A_LETTER = lazy(r"[\W_]+")
_PUNCTUATION = frozenset(" .,:'’()-，。：（）、")


def is_ordinary(value: str, label: str, *, is_password: bool) -> bool:
    """A password may be any word, so less is let through after a label that announces one."""
    if _REGULAR_EXPRESSION.search(value) or _VERSION_RANGE.fullmatch(value):
        return True
    if looks_random(TIMESTAMP.sub("", value)):
        return False
    return bool(
        _is_template(value)
        or _is_message(value)
        or _repeats_label(value, label)
        or _SETTING_NAME.fullmatch(value)
        or _OPTION.fullmatch(value)
        or (not is_password and (len(value) == 1 or _VARIABLE_NAME.fullmatch(value) or _FOLDER.fullmatch(value)))
    )


def _is_template(value: str) -> bool:
    """Whether it is filled in later, as `{name}={value}` and `runs/<id>` are, and the rest is words or a path."""
    rest, holes = HOLE.subn("", TIMESTAMP.sub("", value))
    return holes > 0 and _AROUND_HOLES.fullmatch(rest) is not None


def _is_message(value: str) -> bool:
    """Whether it is a caption or a sentence, in any script. Words in lower-case ASCII may be a passphrase."""
    has_words = " " in value or _is_wide(value[-1:])
    if not has_words or (value.isascii() and value.islower()):
        return False
    return all(sign in _PUNCTUATION or unicodedata.category(sign)[0] in "LM" for sign in value)


def _is_wide(sign: str) -> bool:
    """Whether it belongs to a script that is written without spaces."""
    return bool(sign) and unicodedata.east_asian_width(sign) in ("W", "F")


def _repeats_label(value: str, label: str) -> bool:
    """As in `StripeSecret => "stripe_secret"`. One word, as in `SECRET=secret`, is a weak password."""
    is_compound = not value.isalpha() or not (value.islower() or value.isupper())
    return is_compound and _NOT_A_LETTER.sub("", value).lower() == _NOT_A_LETTER.sub("", label).lower()
