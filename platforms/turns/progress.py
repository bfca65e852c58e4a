"""Where a session stands: its to-do list, what it waits for, and its title. The assembler remembers this."""

from dataclasses import dataclass, field
from functools import lru_cache

from platforms.turns.signals import Title, TodoUpdate, Waiting
from platforms.turns.titles import MAX_TITLE_CHARS
from snapshot.redact.prose import clean_prose

_MAX_TODOS = 100
_MAX_TODO_CHARS = 300
_MAX_QUESTION_CHARS = 600
_MAX_WAITS = 16
_DROPPED = ("deleted", "cancelled", "canceled")


@dataclass
class Progress:
    """Each method returns whether anything changed. Fields are replaced, never altered, so a shallow copy is safe."""

    todos: list[list[str]] = field(default_factory=list)  # id, text and status
    waits: list[list[str]] = field(default_factory=list)  # id, kind and text, the oldest first
    title: str = ""
    is_named_by_user: bool = False

    def update_todos(self, update: TodoUpdate) -> bool:
        known = {key: [key, text, status] for key, text, status in self.todos}
        kept = {} if update.is_whole else known
        for todo in update.todos:
            _, text, status = known.get(todo.id, ("", "", "pending"))
            kept[todo.id] = [todo.id, _line(todo.text, _MAX_TODO_CHARS) or text, todo.status[:20] or status]
        before = self.todos
        self.todos = [todo for todo in kept.values() if todo[1] and todo[2] not in _DROPPED][-_MAX_TODOS:]
        return self.todos != before

    def wait(self, waiting: Waiting) -> bool:
        wait = [waiting.id, waiting.kind, _line(waiting.text, _MAX_QUESTION_CHARS)]
        is_new = all(known[0] != waiting.id for known in self.waits)
        if is_new:
            self.waits = [*self.waits[-_MAX_WAITS:], wait]
        return is_new

    def stop_waiting(self, only: str | None = None) -> bool:
        before, self.waits = self.waits, [wait for wait in self.waits if only not in (None, wait[0])]
        return self.waits != before

    def name(self, title: Title) -> bool:
        text = _line(title.text, MAX_TITLE_CHARS)
        if not text or (self.is_named_by_user and not title.by_user):
            return False
        before, self.title, self.is_named_by_user = self.title, text, title.by_user
        return text != before


@lru_cache(maxsize=512)  # agents write the whole list again for every tick, and repeat their titles
def _line(text: str, limit: int) -> str:
    return " ".join(clean_prose(text, limit).split())
