"""Turn bytes, as people really save them, into text that is safe to store."""

import codecs
import re

from snapshot.patterns import lazy
from snapshot.redact.redactor import redact

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE_BYTES = 8192
_BYTES_PER_STRAY_NUL = 50  # valid UTF-8 with fewer NULs than this is text with a NUL in a literal
_CONTROL_BYTES = bytes([*range(7), *range(14, 26), *range(28, 32)])
_DECLARED_ENCODING = re.compile(rb"""(?:coding|charset)[:= ][ \t"']{0,4}([\w.-]{2,30})""")
_ESCAPE_CODECS = ("unicode-escape", "raw-unicode-escape", "idna", "punycode", "utf-7", "utf-16", "utf-32")
# An encoding is believed when this share of the double bytes is everyday writing in its script.
_LEGACY_ENCODINGS = (
    ("cp932", 0.7, rb"\x82[\x9f-\xf1]|\x83[\x40-\x96]|\x81[\x40-\x7e]|[\x88-\x97][\x40-\xfc]"),
    ("euc_jp", 0.3, rb"[\xa4\xa5][\xa1-\xf6]"),
    ("gb18030", 0.7, rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    ("big5", 0.8, rb"[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]"),
    ("cp1251", 0.7, rb"[\xc0-\xff][\xe0-\xff]"),
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]{2,}")
_ASCII_BYTES = bytes(range(128))

_SURROGATE = re.compile("[\ud800-\udfff]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|[-*+] |[@:]\w|>>>|```|~~~|[=-]{3}|(?:Args|Returns|Usage|Examples?):)")
_SENTENCE_END = lazy(r"[。！？]|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\.\.)[.!?](?= |$|[\u4e00-\u9fff])")
_WRAPPED_CHINESE = lazy(r"(?<=[\u3000-\u9fff，；：])\n[ \t]*(?=[\u3000-\u9fff])")


def decode(data: bytes) -> str | None:
    """The text of a file with "\\n" line ends, or None when it is binary."""
    text = _decode(data)
    if text is not None and "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def well_formed(text: str) -> str:
    """The text with lone surrogates and NUL, which SQLite and UTF-8 refuse or cut at, replaced."""
    if not text.isascii():
        try:
            text.encode()  # many times faster than searching for surrogates
        except UnicodeEncodeError:
            text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


def split_lines(text: str) -> list[str]:
    """Lines as editors and compilers count them: `str.splitlines` would also split at form feeds and U+2028."""
    lines = text.split("\n")
    return lines if lines[-1] else lines[:-1]


def first_sentence(text: str, limit: int = 160) -> str:
    """The first sentence on one line, redacted, in at most `limit` characters."""
    paragraph = _PARAGRAPH_END.split(text.strip(), maxsplit=1)[0]
    line = " ".join(_WRAPPED_CHINESE.sub("", redact(well_formed(paragraph))).split())
    end = _SENTENCE_END.search(line)
    return shorten(line[: end.end()] if end else line, limit)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, ending in an ellipsis when some were dropped. Redact first."""
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…" if limit > 0 else ""


def _decode(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            text = data.decode(encoding, "replace")
            return None if "\0" in text[:_SAMPLE_BYTES] else text
    sample = data[:_SAMPLE_BYTES]
    if sample.count(0) * _BYTES_PER_STRAY_NUL > len(sample):
        return _decode_unmarked_utf16(data)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        if b"\0" in sample or len(sample.translate(None, _CONTROL_BYTES)) < 0.98 * len(sample):
            return _decode_unmarked_utf16(data)
        return _decode_as_declared(data) or _decode_by_guess(data)


def _decode_unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[0:_SAMPLE_BYTES:2], data[1:_SAMPLE_BYTES:2]
    for high_bytes, encoding in ((odd, "utf-16-le"), (even, "utf-16-be")):
        if len(data) >= 8 and high_bytes.count(0) > len(high_bytes) / 2:
            text = _try_decode(data, encoding)
            if text and "".join(text[:_SAMPLE_BYTES].split()).isprintable():
                return text
    return None


def _decode_as_declared(data: bytes) -> str | None:
    declared = _DECLARED_ENCODING.search(data, 0, 400)
    name = declared[1].decode("ascii").lower().replace("_", "-") if declared else ""
    return _try_decode(data, name) if name and not name.startswith(_ESCAPE_CODECS) else None


def _decode_by_guess(data: bytes) -> str:
    high_bytes = len(data.translate(None, _ASCII_BYTES))
    mended = data.decode("utf-8", "replace")
    if mended.count("\ufffd") * 8 < high_bytes:
        return mended  # UTF-8 with a little damage
    if sum(map(len, _HIGH_RUN.findall(data))) * 5 > high_bytes * 2:  # accented Latin letters mostly stand alone
        for encoding, share, everyday in _LEGACY_ENCODINGS:
            pairs = re.findall(b"(" + everyday + rb")|[\x80-\xff].", data)
            if sum(map(bool, pairs)) > share * len(pairs) and (text := _try_decode(data, encoding)):
                return text
    return _try_decode(data, "cp1252") or data.decode("latin-1")


def _try_decode(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError):
        return None


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"
