"""Puts a row of OpenCode 2's `session_message` in the shape of a 1.x message, so that one adapter reads both."""

from platforms.agents.tools import texts
from platforms.agents.usage import fields
from platforms.base import Record


def as_message(kind: str, row: Record) -> Record | None:
    """None if the row is not of the expected shape."""
    try:
        return row | {"role": kind, "is_v2": True} | _CONTENTS.get(kind, _no_parts)(row)
    except (AttributeError, LookupError, TypeError):
        return None


def _no_parts(row: Record) -> Record:
    return {"parts": []}


def _user(row: Record) -> Record:
    return {"parts": [{"type": "text", "text": row["text"]}, *({"type": "file"} for _ in row.get("files") or ())]}


def _assistant(row: Record) -> Record:
    items = row["content"]
    parts = [
        (_tool(item) if item["type"] == "tool" else item) | {"id": str(number), "is_whole": number < len(items)}
        for number, item in enumerate(items, 1)
    ]
    return {"parts": parts, "modelID": fields(row.get("model")).get("id")}


def _tool(item: Record) -> Record:
    state, output = item["state"], "\n".join(texts(item["state"].get("content")))
    details = dict(fields(state.get("metadata")))
    if item["name"] == "write":
        details.setdefault("exists", not output.startswith("Created file"))
    elif item["name"] == "edit" and details.get("files"):
        details["diff"] = details["files"][0].get("patch")
    told = {
        "status": "pending" if state["status"] == "streaming" else state["status"],
        "input": state.get("input"),
        "output": output,
        "error": fields(state.get("error")).get("message", ""),
        "metadata": details,
        "time": {"start": fields(item.get("time")).get("created")},
    }
    return {"type": "tool", "tool": item["name"], "callID": item["id"], "state": told}


_CONTENTS = {"user": _user, "assistant": _assistant}
