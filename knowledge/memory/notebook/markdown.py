"""The Markdown of a note: front matter, links, relations and items, and how outside text is kept from forging them.

Reading is lenient, since people edit these files: what does not parse is plain text.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from knowledge.store.note_index import Link
from snapshot.patterns import lazy
from snapshot.text import shorten

LINK = lazy(r"\[\[(?P<target>[^\[\]|\n]{1,300})(?:\|(?P<label>[^\[\]\n]{0,300}))?\]\]")
HEADING = lazy(r"(#{1,6})[ \t]+(\S.*)")
ARROW = lazy(r" *--\(([^()\n]{1,60})\)--> *")
ITEM = lazy(r"[ \t]*(?:[-*+]|[0-9]{1,3}[.)])(?:[ \t\xa0\u3000]+|$)")
TITLE_DEPTH, LINE_DEPTH = 1, 7

_FRONT_MATTER = lazy(r"---[ \t]*\n(?:\w[\w -]*:.*\n(?:(?:[ \t#]|- ).*\n|\n)*+)*+---[ \t]*(?:\n|\Z)")
_BLOCK_ID = lazy(r"(?<=[ \t])\^([A-Za-z0-9-]{1,64})[ \t]*$", re.MULTILINE)
# What would open a link, a tag of HTML, a comment or a block id, and a backslash that would undo the escape.
_STRUCTURE = r"[\[(:](?:(?<=\[\[)|(?<=\][(:]))|<(?=[A-Za-z!/?])|%(?=%)|\^(?<!\S\^)|\\(?=[!-/:-@\[-`{-~]|$)"
# What would be emphasis, code, maths, a tag, a footnote, an entity, a Dataview field, or a bare address made a link.
_STYLE = (
    r"[`*$~\[\]^]|_(?:(?<![^\W_]_)|(?![^\W_]))|#(?<![^\W_]#)|=(?==)|&(?=#?\w+;)|:(?=:|//)|\.(?<=[Ww]{3}\.)|@(?<=\w@)"
)
_IN_TYPED = lazy(_STRUCTURE)
_IN_LOGGED = lazy(rf"(?=[\[\](:<%^\\`*$~_#=&.@])(?:{_STRUCTURE}|{_STYLE})")
_OPENS_BLOCK = lazy(r"[0-9]{1,9}(?=[.)](?: |$))|(?=[-+>=|:])")
_ESCAPED = lazy(r"\\([!-/:-@\[-`{-~])")
_UNSEEN = lazy("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_IN_LABELS = str.maketrans("[]|<\\`%$", "()¦‹∖'％＄")


class Entry(NamedTuple):
    depth: int  # a heading's level; after those come plain lines, then items by their indent
    text: str


def escape(text: str, limit: int = 300) -> str:
    """Redacted words that the user typed, as part of one line, which they cannot leave. They must not begin it."""
    return _IN_TYPED.sub(_escaped, _one_line(text, limit))


def inert(text: str, limit: int = 300) -> str:
    """As `escape`, for the text of a log, a project or a model, in which no markup at all may work."""
    return _IN_LOGGED.sub(_escaped, _one_line(text, limit))


def quoted(text: str) -> list[str]:
    """Logged text as the lines of a quotation."""
    lines = (inert(line, len(line)) for line in text.splitlines())
    return [f"> {_without_block(line)}" for line in lines if line]


def link(note: str, label: str, anchor: str = "") -> str:
    """Nothing can be escaped in a label, so a few characters become their look-alikes."""
    target, words = f"{note.removesuffix('.md')}{'#^' if anchor else ''}{anchor}", _one_line(label, 200)
    return f"[[{target}|{words.translate(_NOT_IN_LABELS)}]]"


def relation(subject: str, kind: str, target: str) -> str:
    return f"{subject} --({kind})--> {target}"


def front_matter(fields: Mapping[str, str]) -> str:
    """A JSON string is a YAML string, whatever it holds."""
    lines = (f"{name}: {json.dumps(' '.join(value.split()), ensure_ascii=False)}\n" for name, value in fields.items())
    return f"---\n{''.join(lines)}---\n"


def split_front_matter(text: str) -> tuple[str, str]:
    end = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    return text[:end], text[end:]


def field(head: str, name: str) -> str:
    """One value of front matter, quoted or not."""
    found = re.search(rf"^{name}:(.*)", head, re.MULTILINE)
    value = found[1].strip() if found else ""
    try:
        return str(json.loads(value)) if value.startswith('"') else value.strip("'")
    except ValueError:
        return value.strip('"')


def without_comments(text: str) -> str:
    """Only a comment that fills its line counts, so that a stray `<!--` hides nothing."""
    return "\n".join(line for line in text.split("\n") if not is_comment(line))


def is_comment(line: str) -> bool:
    return line.startswith("<!--") and line.rstrip().endswith("-->")


def block_id(text: str) -> str | None:
    found = _BLOCK_ID.search(text) if "^" in text else None
    return found[1] if found else None


def plain(text: str) -> str:
    """The words that a reader sees."""
    text = _BLOCK_ID.sub("", text) if "^" in text else text
    text = LINK.sub(lambda found: found["label"] or found["target"], text) if "[[" in text else text
    return _ESCAPED.sub(lambda found: found[1], text)


def target_of(found: re.Match[str]) -> tuple[str, str]:
    """The name that a link gives, as `folded` spells it, and its block id."""
    name, _, place = found["target"].partition("#")
    return folded(name), place[1:].strip() if place.startswith("^") else ""


def folded(name: str) -> str:
    """Links find a note whatever its case, with or without its ending."""
    return name.strip().casefold().removesuffix(".md")


def links(text: str) -> Iterator[Link]:
    previous = None
    for found in LINK.finditer(text):
        if previous and (arrow := ARROW.fullmatch(text, previous.end(), found.start())):
            yield Link(*target_of(found), arrow[1].strip(), target_of(previous)[0])
        else:
            yield Link(*target_of(found))
        previous = found


def outline(text: str) -> list[Entry]:
    """A note's headings, its items with their indented lines, and each other line that is no rule."""
    found: list[Entry] = []
    for line in without_comments(split_front_matter(text)[1]).split("\n"):
        if not line.strip("-*_= \t"):
            continue
        if heading := HEADING.fullmatch(line):
            found.append(Entry(TITLE_DEPTH + len(heading[1]) - 1, heading[2].strip()))
        elif marker := ITEM.match(line):
            indent = line.removesuffix(line.lstrip()).expandtabs(4)
            found.append(Entry(LINE_DEPTH + 1 + len(indent) // 2, line[marker.end() :].strip()))
        elif found and found[-1].depth >= LINE_DEPTH and line[0] in " \t":
            found[-1] = Entry(found[-1].depth, f"{found[-1].text} {line.strip()}".strip())
        else:
            found.append(Entry(LINE_DEPTH, line.strip()))
    return [entry for entry in found if entry.text]


def items(text: str) -> list[str]:
    return [entry.text for entry in outline(text) if entry.depth >= LINE_DEPTH]


def _one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return shorten(line if line.isprintable() else _UNSEEN.sub("\ufffd", line), limit)


def _escaped(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _without_block(line: str) -> str:
    found = _OPENS_BLOCK.match(line)
    return f"{found[0]}\\{line[found.end() :]}" if found else line
