"""Put logged text into Markdown so that it stays text, on GitHub too."""

import re

# A backslash does not stop a host from notifying @name, closing #12 or linking an address. A code span does.
_LIVE = re.compile(r"((?:@[\w/-]+|#[0-9]+|\bGH-[0-9]+|(?:\b[a-z]{2,10}://|\bwww\.)[!#-'+-;=?-Z_a-z~]*)++)", re.I)
_MARKUP = re.compile(r"[\\*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w+-]{1,40}:)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "&#96;"})
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BACKTICKS = re.compile("`+")


def text(logged: str, longest: int = 160) -> str:
    """On one line and cut to length. It must not begin a line, where `-` or `1.` would start a list."""
    line = " ".join(_UNPRINTABLE.sub(" ", logged).split())
    pieces = _LIVE.split(line if len(line) <= longest else line[: longest - 1].rstrip() + "…")
    return "".join(
        code(piece) if index % 2 else _MARKUP.sub(r"\\\g<0>", piece).translate(_ENTITIES)
        for index, piece in enumerate(pieces)
    )


def code(logged: str) -> str:
    """A code span, fenced by more backticks than it holds. It must not stand in a table, where `|` ends a cell."""
    line = _UNPRINTABLE.sub(" ", logged)
    fence = "`" * (max(map(len, _BACKTICKS.findall(line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def section(title: str, items: list[str], total: int) -> str:
    rest = [f"and {total - len(items):,} more"] if total > len(items) else []
    return "\n".join([f"### {title}", "", *(f"- {item}" for item in items + rest)]) if items else ""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
