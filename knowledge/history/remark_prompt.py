"""The open remarks and findings of a change, as a prompt that the user pastes or an agent asks for."""

import re
from collections.abc import Sequence
from functools import cache

from knowledge.history import markdown
from knowledge.history.change.net_diff import shown
from knowledge.history.remarks import ChangeRemarks, Remark
from knowledge.review.rules import detail_of, wording_of
from knowledge.store.remarks import Side
from knowledge.store.reviews import Finding

_MOST_LINES = 30
_LONGEST_LINE = 300
_STATES = {
    "current": "",
    "changed": " (changed since the remark was made; this is the code now)",
    "restored": " (removed when the remark was made, and put back since)",
    "gone": " (the code that the remark was made on is gone)",
}


def remark_prompt(review: ChangeRemarks, remarks: Sequence[Remark]) -> str:
    """Empty when no remark or finding is open."""

    @cache
    def redacted(path: str, side: Side) -> list[str]:
        """A file is redacted whole, since a few lines of a key would not be known for one."""
        return shown(review.lines(path, side))

    items = [
        _remark(
            remark, [] if remark.state == "gone" else redacted(remark.file, remark.side), review.is_numbered(remark)
        )
        for remark in remarks
        if remark.is_open
    ]
    items += map(_finding, review.findings)
    if not items:
        return ""
    subject = f"{review.subject.kind} {markdown.code(review.subject.name)}"
    lead = f"I reviewed the work of {subject}. Address each point below, then say what you did about each."
    return "\n\n".join([lead, *(f"## {number}. {item}" for number, item in enumerate(items, 1))])


def _remark(remark: Remark, lines: list[str], is_numbered: bool) -> str:
    place = f"{remark.file}:{remark.line}" + f"-{remark.end_line}" * (remark.end_line > remark.line)
    removed = " (removed by this change; numbered as before it)" * (remark.side == "old")
    code = lines[remark.line - 1 : remark.end_line]
    return "\n".join(
        [(place if is_numbered else remark.file) + removed + _STATES[remark.state], *_fenced(code), remark.text]
    )


def _fenced(code: list[str]) -> list[str]:
    if not code:
        return []
    quoted = [line[:_LONGEST_LINE].rstrip("\r") + "…" * (len(line) > _LONGEST_LINE) for line in code[:_MOST_LINES]]
    if len(code) > _MOST_LINES:
        quoted.append(f"… {len(code) - _MOST_LINES} more lines")
    fence = max(["``", *re.findall("`+", "\n".join(quoted))], key=len) + "`"
    return [fence, *quoted, fence]


def _finding(finding: Finding) -> str:
    detail = detail_of(finding)
    heading = f"Finding: {wording_of(finding.kind)}" + (f" ({markdown.code(detail)})" if detail else "")
    return f"{heading}\n{finding.follow_up}".rstrip()
