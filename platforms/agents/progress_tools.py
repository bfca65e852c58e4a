"""The tools with which agents keep a to-do list or stop to ask the user, under all their names."""

from collections.abc import Callable
from functools import lru_cache

from platforms.base import Record
from platforms.turns.signals import Call, Todo, TodoUpdate, Waiting
from platforms.turns.titles import title_of
from snapshot.patterns import lazy

_TODO_TEXT = ("content", "step", "title", "description", "subject", "text")
_CHECKBOX = lazy(r"(?m)^[ \t]*+(?:[-*+]|\d++\.) \[([ xX])\] (.++)")


def note_progress(call: Call, given: Record) -> None:
    """Add what the call asks of the user, or does to the to-do list."""
    if note := _note_for(call.tool):
        note(call, given)


def _whole_list(call: Call, given: Record) -> None:
    listed = given.get("todos", given.get("plan"))
    if isinstance(listed, list):
        items = [(_text(item, *_TODO_TEXT), _text(item, "status")) for item in listed]
    elif isinstance(listed, str) and (boxes := _CHECKBOX.findall(listed)):
        items = [(text, "pending" if box == " " else "completed") for box, text in boxes]
    else:
        return  # the call only reads the list
    call.todos = TodoUpdate([Todo(f"#{n}", text, status or "pending") for n, (text, status) in enumerate(items)])


def _one_task(call: Call, given: Record) -> None:
    changed = Todo(str(given.get("taskId")), _text(given, "subject"), _text(given, "status"))
    call.todos = TodoUpdate([changed], is_whole=False)


def _question(call: Call, given: Record) -> None:
    asked = given["questions"] if isinstance(given.get("questions"), list) else [given]
    call.waiting = Waiting(call.id, "question", " ".join(_text(one, "question", "message") for one in asked))


def _plan_approval(call: Call, given: Record) -> None:
    call.waiting = Waiting(call.id, "approval", title_of(_text(given, "plan", "summary")))


# Tools, in lower case and without "_".
_NOTES: dict[str, Callable[[Call, Record], None]] = {
    **dict.fromkeys(("todowrite", "writetodos", "updateplan", "updatetodo", "settodolist", "todolist"), _whole_list),
    **dict.fromkeys(("askuserquestion", "askuser", "requestuserinput", "question"), _question),
    "taskupdate": _one_task,
    "exitplanmode": _plan_approval,
}


@lru_cache(maxsize=256)
def _note_for(tool: str) -> Callable[[Call, Record], None] | None:
    return _NOTES.get(tool.lower().replace("_", ""))


def _text(item: object, *names: str) -> str:
    fields = item if isinstance(item, dict) else {}
    return next((fields[name] for name in names if isinstance(fields.get(name), str)), "")
