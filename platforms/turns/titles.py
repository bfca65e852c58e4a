"""What to call a turn, or a series of turns."""

import re
from collections.abc import Sequence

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
_LINK = lazy(r"\[([^][\n]{1,300})\]\([^()\s]{1,500}\)")  # in Markdown, as some agents write a pasted address
# A card has room for few words, and of a path it is the end that tells.
_FOLDERS_OF_LONG_PATH = lazy(r"(?<![^\s@`(])(?=[^\s`]{45})/?(?:[\w.~-]++/){2,}+(?=[\w.-])")
_SAYS_NOTHING = lazy(rf">|{re.escape(OMITTED)}$|[\W\d]*+$")  # a quotation, pasted code, or no word at all
_ONLY_INTRODUCES = lazy(r".{1,30}[:：]")
_BARE_COMMAND = lazy(r"\s*/[\w:-]+\s*")
_FILLER_WORDS = lazy(
    r"(?i)\b(?:carry on|continue|go(?: on| ahead)?|keep going|proceed|resume|next|try again"
    r"|retry|again|do (?:it|that|this)|and|now|then"
    r"|yes|yeah|yep|y|no|ok(?:ay)?|sure|please|thanks?(?: you)?|good|great|sounds|looks|lgtm|done|let['’]?s"
    r"|from where you left off|hi|hello|hey|commit|push|it|this|that|the changes|can you"
    r"|what['’]?s|that['’]?s (?:correct|right)|implement|approved|option|both|[a-e]"
    r"|fix|apply|address|all|them|those|these|everything|changes|(?<=\w )first|to me)\b|@\S++"
    r"|继续|接着[做来]?|好的?|可以|是的|[对行嗯请吧]|谢谢|你好|下一步|重试|提交|[\W\d_]"
)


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
    if _BARE_COMMAND.fullmatch(title) or _ONLY_INTRODUCES.fullmatch(title):
        introduced = next((line for line in worded if not line.startswith("#")), "")
        title = f"{title} {introduced.lstrip('-* ')}".rstrip()
    title = _LINK.sub(r"\1", title) if "](" in title else title
    return shorten(_FOLDERS_OF_LONG_PATH.sub("…/", title) if "/" in title else title, MAX_TITLE_CHARS)


def names_a_task(prompt: str) -> bool:
    """False for "carry on", "yes please" and the like, which mean nothing without the turn before."""
    return len(prompt) > 80 or bool(_FILLER_WORDS.sub("", prompt))


def is_bare_command(prompt: str) -> bool:
    """A slash command with nothing after it says how to work, but not on what."""
    return bool(_BARE_COMMAND.fullmatch(prompt))


def stands_alone(prompt: str) -> bool:
    """Whether it tells what the work is about to someone who has read no other turn."""
    return names_a_task(prompt) and not is_bare_command(prompt)


def title_among(prompts: Sequence[str]) -> str:
    """The title of the first prompt that stands alone, or else of the first."""
    return title_of(next(filter(stands_alone, prompts), prompts[0]))
