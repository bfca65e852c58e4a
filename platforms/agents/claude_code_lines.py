"""Reads Claude Code's lines without decoding what no adapter looks at.

Much of a log is the results of reads and searches, each logged twice over. All that matters of such a record is which
call succeeded, and its raw bytes show that: a quote inside a JSON string is escaped, so these markers cannot be text.
Pasted images are passed over in the same way, and so are progress records, but for a sub-agent's response: its own log
may be missing, and its tokens count.
"""

import re

from platforms.agents.usage import fields
from platforms.base import Record
from platforms.readers.lines import LineReader, parse_record

LOOKED = "topocode:looked"  # the type of the record that stands in for such a result
DELEGATED = "topocode:delegated"  # the type given to a sub-agent's response within a progress record

_ONE_RESULT = re.compile(rb'"content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"')
_DETAILS = b',"toolUseResult":{'
# How the details of a successful Read, Grep, Glob and TodoWrite begin. Those of a failure are a string.
_ONLY_LOOKED = (b'"type":"text","file":', b'"mode":"', b'"filenames":', b'"oldTodos":')
_TEXT_BESIDE = b'},{"type":"text"'  # a prompt may ride beside a result
_HEAD_BYTES = 800
_PROGRESS = b'"type":"progress"'
_RESPONSE = b'"data":{"message":{"type":"assistant"'
_HISTORY = b',"normalizedMessages":['
_IMAGE = re.compile(rb'"type":"base64","media_type":"[\w/+.-]+","data":"')
_LONG_LINE = 50_000
_WHOLE = (b"}\n", b"}\r\n")


class ClaudeLineReader(LineReader):
    def parse(self, line: bytes) -> Record | None:
        at = line.find(_PROGRESS, 0, _HEAD_BYTES)
        if at > 0 and line.rfind(b"{", 0, at) == 0 and line.endswith(_WHOLE):  # the record's own type, not an inner one
            return None if _is_joined(line) else _response_in(line) or {"type": "progress"}
        if result := _ONE_RESULT.search(line, 0, _HEAD_BYTES):
            details = line.find(_DETAILS, result.end())
            if details > 0 and line.startswith(_ONLY_LOOKED, details + len(_DETAILS)) and line.endswith(_WHOLE):
                if line.find(_TEXT_BESIDE, result.end(), details) > 0:
                    return parse_record(line)
                return None if _is_joined(line) else {"type": LOOKED, "id": result[1].decode()}
        return parse_record(_without_images(line) if len(line) > _LONG_LINE else line)


def _is_joined(line: bytes) -> bool:
    """Whether another message was written onto this line. A record that is passed over must not hide it."""
    return line.find(b'{"parentUuid":', 1) > 0 and parse_record(line) is None


def _response_in(progress: bytes) -> Record | None:
    """The sub-agent's whole history may follow its response, and is left undecoded."""
    start = progress.find(_RESPONSE, 0, _HEAD_BYTES)
    if start < 0:
        return None
    end = progress.find(_HISTORY, start)
    record = parse_record(progress if end < 0 else progress[:end] + b"}}")
    return fields(fields(record.get("data")).get("message")) | {"type": DELEGATED} if record else None


def _without_images(line: bytes) -> bytes:
    """Base64 holds no quote, so its end is found without reading it."""
    kept, done = [], 0
    while image := _IMAGE.search(line, done, done + _LONG_LINE):
        end = line.find(b'"', image.end())
        if end < 0:
            break
        kept.append(line[done : image.end()])
        done = end
    return b"".join([*kept, line[done:]]) if kept else line
