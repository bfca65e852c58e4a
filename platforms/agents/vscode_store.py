"""Reads a VS Code chat, one JSON document or a log of operations that builds it, as a list of small records."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from platforms.base import Record, Stamp
from platforms.readers.beside import text_at
from platforms.readers.documents import DocumentReader, read_document
from platforms.readers.formats import UnknownFormatError
from platforms.readers.lines import parse_record
from snapshot.errors import UserError

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_MAX_LOST = 1000
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)
_STATES = {0: "running", 1: "finished", 2: "interrupted", 3: "failed", 4: "waiting"}
_EDIT_PARTS = ("textEditGroup", "notebookEditGroup", "externalEdit", "workspaceEdit")
# The model's names for the tools whose arguments matter, by the id that a response gives them.
_TOOL_NAMES = {
    "copilot_createFile": "create_file",
    "copilot_replaceString": "replace_string_in_file",
    "copilot_multiReplaceString": "multi_replace_string_in_file",
    "copilot_applyPatch": "apply_patch",
    "copilot_insertEdit": "insert_edit_into_file",
    "copilot_readFile": "read_file",
    "copilot_askQuestions": "ask_questions",
    "vscode_askQuestions": "ask_questions",
}


class ChatReader(DocumentReader):
    """The records are the session; each request's prompt, texts, tools and end; and last the title."""

    only_grows = False

    def is_document(self, path: str) -> bool:
        return True

    def records(self, path: str) -> list[Record]:
        return _records(path, self.stamp(path))


@lru_cache(maxsize=1)  # a transcript asks for one record after another
def _records(path: str, stamp: Stamp) -> list[Record]:
    if not (data := read_document(path)):
        return []
    chat, damaged = (parse_record(data) or {}, 0) if path.endswith(".json") else _replayed(data)
    if not isinstance(chat.get("requests"), list):
        if path.endswith(".jsonl") and b"\n" not in data:
            return []  # the snapshot is still being written
        if chat:
            raise UnknownFormatError("unknown_encoding", "It has no list of requests.")
        raise UserError("damaged", "It is not a whole chat.")
    records: list[Record] = [{"type": "session", "id": chat.get("sessionId") or Path(path).stem}]
    for request in chat["requests"]:
        try:
            records += list(_request_records(request))
        except _WRONG_SHAPE:
            damaged += 1
    return [*records, *[{"type": "damaged"}] * damaged, {"type": "title", "text": chat.get("customTitle")}]


def _replayed(data: bytes) -> tuple[Record, int]:
    """The chat that the operations build, and how many of them could not be applied."""
    top: Record = {"chat": {}}
    lines, damaged = data.split(b"\n"), 0
    for number, line in enumerate(lines, 1):
        try:
            _apply(top, parse_record(line) or {})
        except _WRONG_SHAPE:
            damaged += number < len(lines) and bool(line.strip())  # the last line may be half written
    return top["chat"] if isinstance(top["chat"], dict) else {}, damaged


def _apply(top: Any, operation: Record) -> None:
    kind = operation["kind"]
    *way, last = ["chat"] if kind == _SNAPSHOT else ["chat", operation["k"][0], *operation["k"][1:]]
    for key in way:
        top = top[key]
    if kind in (_SNAPSHOT, _SET):
        top[last] = operation.get("v")
    elif kind == _PUSH:
        items = (top.get(last) if isinstance(top, dict) else top[last]) or []
        kept = items[: operation.get("i")]
        lost = min(operation.get("i", 0) - len(kept), _MAX_LOST)  # by damaged lines; later operations count on them
        top[last] = kept + [{} for _ in range(lost)] + operation.get("v", [])
    elif kind == _DELETE:
        top[last] = None
    else:
        raise ValueError("an unknown kind of operation")


def _request_records(request: Record) -> Iterator[Record]:
    result, state = request.get("result") or {}, _state(request)
    key, at = request["requestId"], request.get("timestamp")
    ended_at = (request.get("modelState") or {}).get("completedAt")
    if not ended_at and at:
        ended_at = at + (result.get("timings") or {}).get("totalElapsed", 0)
    if request.get("isSystemInitiated"):
        yield {"type": "notice"}
    elif not request.get("confirmation"):  # "Continue" is a button
        yield {"type": "prompt", "id": key, "at": at, "text": request["message"]["text"]}
    is_open = state in ("running", "waiting")
    yield from _response_records(request, is_open, ended_at)
    counts = {**(result.get("usage") or {}), **request}
    usage = {name: counts.get(name) for name in ("promptTokens", "completionTokens", "modelTotals")}
    model = text_at(result, "metadata", "resolvedModel") or text_at(request, "modelId").rpartition("/")[2]
    question = _open_question(request.get("response") or ())
    yield {"type": "end", "id": key, "at": ended_at, "state": state, "model": model, "question": question, **usage}


def _response_records(request: Record, is_open: bool, ended_at: object) -> Iterator[Record]:
    """Its texts, and between them the runs of tools."""
    key, at, result = request["requestId"], request.get("timestamp"), request.get("result") or {}
    asked, text = _asked(result.get("metadata") or {}), ""
    work: list[Record] = []  # since the last text
    for number, part in enumerate(request.get("response") or ()):
        kind = part.get("kind")
        if kind in (None, "markdownContent"):
            text += (part.get("content") or part).get("value", "")
        elif kind == "inlineReference":
            text += f"`{_reference_name(part)}`"
        elif kind == "toolInvocationSerialized" or kind in _EDIT_PARTS:
            if spoken := _without_empty_fences(text):
                yield from _work(work, key, at, is_open)
                yield {"type": "text", "at": at, "text": spoken}
                work = []
            text = ""
            work.append({"number": number, **part, **({} if kind in _EDIT_PARTS else _arguments(part, asked))})
    yield from _work(work, key, at, is_open)
    if not is_open and (spoken := _without_empty_fences(text)):  # an open request's last text is still growing
        yield {"type": "text", "at": ended_at, "text": spoken}


def _open_question(parts: Sequence[Record]) -> str | None:
    for part in parts:
        if part.get("kind") == "questionCarousel" and not part.get("isUsed"):
            return _message(part) or " ".join(_message(one) or text_at(one, "title") for one in part["questions"])
    return None


def _message(part: Record) -> str:
    return text_at(part, "message") or text_at(part, "message", "value")


def _work(parts: list[Record], request: str, at: object, is_open: bool) -> Iterator[Record]:
    """Tools and the edits that they streamed go together, because only both show which call worked."""
    if parts:
        yield {"type": "work", "id": request, "at": at, "parts": parts, "is_open": is_open}


def _state(request: Record) -> str:
    result = request.get("result")
    if request.get("modelState"):
        return _STATES[request["modelState"]["value"]]
    if request.get("isCanceled"):
        return "interrupted"
    return "running" if result is None else "failed" if result.get("errorDetails") else "finished"


def _asked(metadata: Record) -> dict[str, deque[Record]]:
    """The model's calls of each tool, in order. They are saved only when the request ends."""
    asked: dict[str, deque[Record]] = defaultdict(deque)
    results = metadata.get("toolCallResults") or {}
    for calls in metadata.get("toolCallRounds") or ():
        for call in calls.get("toolCalls") or ():
            given = parse_record(call["arguments"].encode(errors="replace")) or {}
            said = "".join(_texts(results.get(call["id"])))
            asked[call["name"]].append({"call": call["id"].partition("__vscode")[0], "given": given, "said": said})
    return asked


def _arguments(part: Record, asked: dict[str, deque[Record]]) -> Record:
    """A part and its call share an id only in later releases. Otherwise they pair by their order."""
    name = _TOOL_NAMES.get(part["toolId"]) or part["toolId"]
    calls, key = asked[name], str(part.get("toolCallId")).partition("__vscode")[0]
    if not calls or part.get("subAgentInvocationId") or part.get("fromSubAgent"):
        return {"tool": name}
    call = next((call for call in calls if call["call"] == key), calls[0])
    calls.remove(call)
    return {"tool": name, **call}


def _texts(node: object) -> Iterator[str]:
    """A result is a tree of the pieces that were shown to the model."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from _texts(child)
    elif isinstance(node, dict):
        yield from _texts([node.get(name) for name in ("content", "value", "node", "children", "text")])


def _reference_name(part: Record) -> str:
    target: Any = part.get("inlineReference") or {}
    return str(part.get("name") or target.get("name") or target.get("uri", target).get("path", "").rpartition("/")[2])


def _without_empty_fences(text: str) -> str:
    """The fences that VS Code puts around an edit are left at the ends of the texts beside it."""
    text = text.strip()
    if text.startswith("```\n") and text.count("```") % 2:
        text = text[4:].lstrip()
    before, _, last = text.rpartition("\n")
    if last.startswith("```") and text.count("```") % 2:
        text = before.rstrip()
    return text if text.strip("`\n") else ""
