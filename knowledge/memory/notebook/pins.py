"""The text of pinned.md. A pin is read with the headings and items that it stands under, since they may say "never"."""

import re
from itertools import pairwise

from knowledge.memory.notebook import markdown
from snapshot.redact.prose import clean_prose

_ENTRY = re.compile(r".*\n?(?:[ \t]+(?![-*+] |[0-9]+[.)] )\S.*\n?)*")  # a line, with those that continue it
_TITLE = re.compile(r"(?:\s*+# .*\n)?\n*+")


def pins_in(text: str) -> list[str]:
    """Without code or credentials."""
    entries = markdown.outline(clean_prose(text, len(text) * 2 + 100))
    if entries and entries[0].depth == markdown.TITLE_DEPTH:
        del entries[0]
    pins, above = [], list[markdown.Entry]()
    for entry, following in pairwise([*entries, markdown.Entry(markdown.TITLE_DEPTH, "")]):
        above = [lead for lead in above if lead.depth < entry.depth]
        may_lead = entry.depth != markdown.LINE_DEPTH or entry.text.rstrip("*_").endswith((":", "："))
        if may_lead and following.depth > entry.depth:
            above.append(entry)
        else:
            pins.append(markdown.plain("".join(f"{lead.text.rstrip(':：')}: " for lead in above) + entry.text))
    return pins


def with_pin(text: str, item: str) -> str:
    """At the end, or at the top if the end is under a heading or a lead-in that is about other pins."""
    appended = text.removesuffix("\n") + f"\n- {item}\n"
    if pins_in(appended) == [*pins_in(text), *pins_in(f"- {item}")]:
        return appended
    head, body = markdown.split_front_matter(text)
    rest = _TITLE.sub("", body, count=1)
    gap = "" if markdown.ITEM.match(rest) else "\n"
    return f"{head}{body.removesuffix(rest)}- {item}\n{gap}{rest}"


def without_pin(text: str, pin: str) -> str:
    """A lead-in goes with its last pin, or it would become a pin itself."""
    before = pins_in(text)

    def is_unwanted(other: str) -> bool:
        return other == pin or (other not in before and pin.startswith(other.rstrip(":：")))

    while unwanted := next(filter(is_unwanted, pins_in(text)), None):
        if (shorter := _without_entry(text, unwanted)) is None:
            break
        text = shorter
    return text


def _without_entry(text: str, pin: str) -> str | None:
    head, body = markdown.split_front_matter(text)
    count = pins_in(text).count(pin)
    for entry in reversed(list(_ENTRY.finditer(body))):  # so a pin is met before its lead-in
        if any(
            pin.endswith(markdown.plain(own.text)) for own in markdown.outline(clean_prose(entry[0], len(text) * 2))
        ):
            shorter = head + body[: entry.start()] + body[entry.end() :]
            if pins_in(shorter).count(pin) < count:
                return shorter
    return None
