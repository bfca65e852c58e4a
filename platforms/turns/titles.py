"""What to call a turn."""

import re

from snapshot.patterns import lazy
from snapshot.text import shorten

MAX_TITLE_CHARS = 200

_LEAD_IN = lazy(r"[^\n]{0,120}(?:\bplan\b|计划|方案)[^\n]{0,200}[:：.]\s*\n\s*#{1,3} +(?=\S)", re.IGNORECASE)
_HEADING_MARK = lazy(r"#{1,6} +")
_PLAN_LABEL = lazy(r"(?:(?:Implementation )?[Pp]lan|(?:实施|实现)?计划) ?(?:[:：]|[-–—] ) *(?=\S)")


def title_of(prompt: str) -> str:
    """The first line. One that only leads into a plan gives way to the plan's heading."""
    text = prompt.lstrip()
    if heading := _LEAD_IN.match(text) or _HEADING_MARK.match(text):
        text = text[heading.end() :]
        text = text[label.end() :] if (label := _PLAN_LABEL.match(text)) else text
    return shorten(text.partition("\n")[0].strip(), MAX_TITLE_CHARS)
