"""Keep the words of a prompt or reply and drop its code and credentials."""

import re

from snapshot.patterns import lazy
from snapshot.redact.pasted_code import OMITTED, omit_pasted_code
from snapshot.redact.redactor import redact
from snapshot.text import shorten, well_formed

_FENCE = re.compile(r"```+|~~~+")
_BLOCK_START = re.compile(r"[ \t>]*+(?:(?:[-*+]|[0-9]{1,3}[.)]) +)?")
_LANGUAGE = re.compile(r"[A-Za-z][\w+#.-]*+\s*+")
# HTML's, and those in which editors and harnesses attach files and output to a prompt.
_CODE_TAG = lazy(
    r"<(pre|code|diff|patch|snippet|source|file(?:[_-]contents?)?|(?:ide_)?selection|system-reminder|stdout|stderr)"
    r"(?: [^<>\n]{0,300}+)?>"
)
_NAME_TAGS = ("code", "file", "source")
_LONGEST_INLINE_CODE = 80
_LONGEST_INLINE_COMMAND = 500
# Routes have folders such as `(shop)` and `[id]`, and a shell's pattern may list names in braces.
_PATH = r"(?:[\w./\\:@~#%?&=+*$-]|(?<=/)(?:\([\w.-]++\)|\[++[\w.-]++\]++)|(?<=[/.])\{[\w.,/-]++\})++"
_PATH_OR_URL = lazy(_PATH)
_ARGUMENT = rf"""(?:{_PATH}|[|<>]|,(?! )|"[^"(){{}};=\n]*+"|'[^'(){{}};=\n]*+')++"""
_KEYWORD = r"(?:import|from|export|return|const|let|var|if|for|while|assert|select|use) "
_COMMAND = lazy(
    rf"(?!{_KEYWORD})(?!.* [-+*/:=]?= )"
    rf"(?=.*(?: --?[A-Za-z]|\w[/\\]\w| && ))(?:[A-Z_0-9]++=\S*+ )*+(?:[a-z.~/]|[A-Z]:)[\w./\\:-]*+(?: {_ARGUMENT})++"
)
_SIGN_OF_CODE = lazy(rf"^{_KEYWORD}|[(){{}}\[\]=<>|$\n]| [-+*/] |;$|\b(?:where|else|is (?:not )?(?:None|null))\b")
_PLAIN_WORD = lazy(r"[A-Z]?[a-z]++[,.;]?")


def clean_prose(text: str, limit: int) -> str:
    """The text without code or credentials, in at most `limit` characters. Ordinary prose comes back unchanged."""
    text = well_formed(text)
    if "```" in text or "~~~" in text:
        text = _omit_fenced_code(text)
    if "</" in text:
        text = _omit_tagged_code(text)
    text = omit_pasted_code(redact(text, wary=True))
    if "`" in text and max(map(len, text.split("`")[1::2])) > _LONGEST_INLINE_CODE:
        text = "\n\n".join(map(_omit_long_inline_code, text.split("\n\n")))
    return shorten(text, limit)


def _omit_fenced_code(text: str) -> str:
    kept: list[str] = []
    block: _Block | None = None
    are_paired = text.count("```") % 2 == 0
    for line in text.split("\n"):
        if block is None:
            line, block = _open_block(line, are_paired)
            kept.append(line)
        elif (rest := block.close(line)) is not None:
            rest, block = _open_block(rest, are_paired)
            kept[-1] += rest.rstrip()
    return "\n".join(kept)


class _Block:
    """A fenced block being read. Models nest blocks without lengthening the outer fence, so depth is counted."""

    def __init__(self, fence: str, column: int) -> None:
        self._fence, self._column, self._depth = fence, column, 1

    def close(self, line: str) -> str | None:
        """What follows the block on this line, or None while it stays open."""
        before, fence, after = line.partition(self._fence)
        if not fence:
            return None
        after = after.lstrip(fence[0])
        if before.strip(" \t>"):
            is_closing = not after.strip() or (self._column > 0 and after[0] == " ")
        elif _LANGUAGE.fullmatch(after):
            self._depth += 1
            return None
        else:
            is_closing = self._depth > 1 or len(before) < self._column + 4
        self._depth -= is_closing
        return None if self._depth else after


def _open_block(line: str, are_paired: bool) -> tuple[str, _Block | None]:
    """The prose of a line outside any block, and the block that it leaves open.

    A fence within a sentence may be only talked about, unless all the text's fences `are_paired`.
    """
    kept: list[str] = []
    done = 0
    while fence := _FENCE.search(line, done):
        start, end = fence.span()
        starts_line = not done and _BLOCK_START.fullmatch(line, 0, start)
        is_backticks = fence[0][0] == "`"
        closing = line.find(fence[0], end) if is_backticks else -1
        if closing >= 0:
            kept += (line[done:start], OMITTED)
            done = closing + len(fence[0])
        elif starts_line or (is_backticks and (are_paired or line[end : end + 1] not in tuple(" .,)\"'"))):
            return "".join(kept) + line[done:start] + OMITTED, _Block(fence[0], start)
        else:
            kept.append(line[done:end])
            done = end
    return "".join(kept) + line[done:], None


def _omit_tagged_code(text: str) -> str:
    """An element that may hold just a name stays if it is short and on one line, as with backticks."""
    kept: list[str] = []
    done, read, unclosed = 0, 0, set[str]()
    for tag in _CODE_TAG.finditer(text):
        closing = f"</{tag[1]}>"
        if tag.start() < read or closing in unclosed or text.endswith("`", 0, tag.start()):
            continue
        end = text.find(closing, tag.end())
        if end < 0:
            unclosed.add(closing)
            continue
        read = end + len(closing)
        held = text[tag.end() : end]
        if tag[1] not in _NAME_TAGS or len(held) > _LONGEST_INLINE_CODE or "\n" in held:
            kept += (text[done : tag.start()], OMITTED)
            done = read
    return "".join(kept) + text[done:]


def _omit_long_inline_code(paragraph: str) -> str:
    pieces = paragraph.split("`")
    kept = [pieces[0]]
    for code, after in zip(pieces[1::2], pieces[2::2], strict=False):
        is_long = len(code) > _LONGEST_INLINE_CODE and not (_is_path_or_command(code) or _is_sentence(code))
        kept += (OMITTED if is_long else f"`{code}`", after)
    if len(pieces) % 2 == 0:
        kept += ("`", pieces[-1])
    return "".join(kept)


def _is_path_or_command(code: str) -> bool:
    """A command counts only if its arguments are plain, so one that carries a script does not."""
    return len(code) <= _LONGEST_INLINE_COMMAND and bool(_PATH_OR_URL.fullmatch(code) or _COMMAND.fullmatch(code))


def _is_sentence(code: str) -> bool:
    """Agents also put a commit's subject or a message in backticks."""
    words = code.split()
    plain = sum(_PLAIN_WORD.fullmatch(word) is not None for word in words)
    return len(code) <= _LONGEST_INLINE_COMMAND and 3 * plain >= 2 * len(words) and not _SIGN_OF_CODE.search(code)
