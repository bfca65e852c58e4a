"""The signals that every adapter yields and the assembler takes.

Signals carry a log's raw text and patches. They are never stored: the assembler keeps names and counts.
A time is whatever the log gives: ISO 8601 text, or seconds or milliseconds since 1970.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from platforms.digest.edits import Edit, Hunk

MAX_BACKGROUND = 10  # commands that run on, and whose later result is still taken

Outcome = Literal["finished", "interrupted", "failed"]
# "stopped": cut off while it ran. "void": other calls in the log tell what it did.
# "attempted": the log cannot show whether it worked, so it changes no file and is no check.
CallStatus = Literal["ok", "failed", "refused", "stopped", "void", "attempted"]


@dataclass(slots=True)
class Session:
    """The session of the records that follow. With a `parent` it is a sub-agent's, whose prompts are tasks."""

    id: str
    parent: str | None = None


@dataclass(slots=True)
class Branch:
    """The log names another branch than it did before. A log may lag, so repeating a name would undo a switch."""

    name: object  # as logged; "HEAD" when detached
    cwd: str
    is_followed: bool = True  # False if the log names it only when a session starts


@dataclass(slots=True)
class Prompt:
    id: str  # unique among all of this agent's logs, and the same wherever a resume or fork replays it
    text: str
    at: object
    cwd: str
    queued: bool = False  # typed while the turn before was still running
    tentative: bool = False  # a turn only if the model responds, as with a slash command


@dataclass(slots=True)
class Steering:
    """Typed while the agent works, with no id to start a turn. It is added to the running turn's prompt."""

    text: str
    is_held: bool = False  # it waits in a queue, until a `Released`


@dataclass(slots=True)
class Released:
    """The oldest held `Steering` leaves the queue: for the running turn, or else to come again as a prompt."""

    to_running_turn: bool
    at: object
    is_all: bool = False


@dataclass(slots=True)
class Notice:
    """A program has told the agent something, such as that a task ended. The answer is not the turn's summary."""


@dataclass(slots=True)
class Reply:
    text: str
    at: object
    may_be_last: bool = False  # the log will not say whether the turn ends here, so it ends once the log is still


@dataclass(slots=True)
class Waiting:
    """The agent cannot go on until the user acts. It ends with a `Resumed` or `Result` of this id, or with the turn."""

    id: str
    kind: Literal["question", "approval"]
    text: str


@dataclass(slots=True)
class Resumed:
    id: str


@dataclass(slots=True)
class Todo:
    id: str
    text: str = ""  # empty if it stays as it was, as is the status
    status: str = ""  # "pending", "in_progress", "completed" or "done", "cancelled" or "deleted"


@dataclass(slots=True)
class TodoUpdate:
    todos: Sequence[Todo]
    is_whole: bool = True  # False if it adds or changes these and leaves the others


@dataclass(slots=True)
class Title:
    """The session's name. The user's outranks the agent's."""

    text: str
    by_user: bool = False


@dataclass(slots=True)
class Call:
    """A tool was asked for. Asking again under the id of a waiting call replaces what was known."""

    id: str
    tool: str
    at: object
    cwd: str
    command: str | None = None
    edits: Sequence[Edit] = ()
    reads: Sequence[str] = ()
    detached: bool = False  # a command sent to the background, whose success only means that it began
    waiting: Waiting | None = None  # only the user can give its result
    todos: TodoUpdate | None = None  # applied unless the call fails
    repeats: str | None = None  # the name from an `Alias`, which the log gives in place of the command


@dataclass(slots=True)
class Alias:
    """A short name by which a later call can run this one's command again. It comes before the call's result."""

    id: str
    name: str


@dataclass(slots=True)
class Result:
    """The first result for a call settles it, and later ones are ignored, unless it `goes_on`."""

    id: str
    status: CallStatus
    exit_code: int | None = None
    output: str = ""
    edits: Sequence[Edit] | None = None  # replaces the call's, where the result says more
    created: bool | None = None  # whether a file that was written whole is new, where only the result says
    hunks: Sequence[Hunk] | None = None  # replaces those of the call's one edit
    seen_edits: Sequence[Edit] = ()  # what the agent saw change while a command ran, by whichever process
    goes_on: bool = False  # the command is still running in the background


@dataclass(slots=True)
class Usage:
    """What one response of a model used, as logged. Of several with one id, the one that counts most holds."""

    id: str  # unique among all of this agent's logs, and the same wherever a resume or fork replays it
    model: object
    at: object
    input: object = 0  # without cached tokens
    output: object = 0  # with reasoning
    cache_read: object = 0
    cache_write: object = 0
    cache_write_hour: object = 0  # the part of `cache_write` that is kept for an hour
    cost: object = None  # in US dollars
    is_delegated: bool = False  # a sub-agent's, in its parent's log


@dataclass(slots=True)
class Delegated:
    """The open turn gave work to the sub-agent with this session id."""

    session: str


@dataclass(slots=True)
class PullRequest:
    """The agent itself has noted a pull request of the session, for the first time."""

    address: str  # one that `pull_request_address` accepts


@dataclass(slots=True)
class Ended:
    outcome: Outcome = "finished"


@dataclass(slots=True)
class Aside:
    """Something that is no prompt has begun, such as a compaction. A finished turn does not take its reply."""


@dataclass(slots=True)
class Rewound:
    """The user undid the turn `since` and all after it, or else the last `count` turns."""

    since: str | None = None
    count: int = 0


@dataclass(slots=True)
class Unknown:
    """A type of record that the adapter does not know. It may mean that the format has changed."""

    type: str


Signal = (
    Session
    | Branch
    | Prompt
    | Steering
    | Released
    | Notice
    | Reply
    | Call
    | Result
    | Usage
    | Delegated
    | PullRequest
    | Ended
    | Aside
    | Alias
    | Rewound
    | Unknown
    | Waiting
    | Resumed
    | TodoUpdate
    | Title
)
