"""What to call a turn."""

import re

from snapshot.patterns import lazy
from snapshot.redact.pasted_code import OMITTED
from snapshot.text import shorten

MAX_TITLE_CHARS = 200

_LEAD_IN = lazy(r"[^\n]{0,120}(?:\bplan\b|计划|方案)[^\n]{0,200}[:：.]\s*\n\s*#{1,3} +(?=\S)", re.IGNORECASE)
_HEADING_MARK = lazy(r"#{1,6} +")
# A heading that could stand above any text, so the line below it says more.
_GENERIC = lazy(
    r"(?:context|summary|overview|background|goal|task|plan|背景|概述|目标|任务)[:：]?\s*\n\s*#* *(?=\S)", re.IGNORECASE
)
_PLAN_LABEL = lazy(r"(?:(?:Implementation )?[Pp]lan|(?:实施|实现)?计划) ?(?:[:：]|[-–—] ) *(?=\S)")
_ATTACHED = lazy(r"(?:\[(?:Image|Pasted) [^\]\n]{1,30}\]\s*+)++(?=\S)")
_SAYS_NOTHING = lazy(rf">|{re.escape(OMITTED)}$|[\W\d]*+$")  # a quotation, pasted code, or no word at all
_ONLY_INTRODUCES = lazy(r"/[\w:-]++|.{1,30}[:：]")  # a slash command with no arguments, or a few words and a colon


def title_of(prompt: str) -> str:
    """The first line that has the user's own words. One that only leads into a plan gives way to the plan's heading."""
    text = prompt.lstrip()
    if attached := _ATTACHED.match(text):
        text = text[attached.end() :]
    if heading := _LEAD_IN.match(text) or _HEADING_MARK.match(text):
        text = text[heading.end() :]
        if label := _GENERIC.match(text) or _PLAN_LABEL.match(text):
            text = text[label.end() :]
    first = text.partition("\n")[0].strip()
    worded = (line for line in map(str.strip, text.split("\n")) if not _SAYS_NOTHING.match(line))
    title = next(worded, first)
    if _ONLY_INTRODUCES.fullmatch(title):
        introduced = next((line for line in worded if not line.startswith("#")), "")
        title = f"{title} {introduced.lstrip('-* ')}".rstrip()
    return shorten(title, MAX_TITLE_CHARS)
