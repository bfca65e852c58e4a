"""VS Code's Copilot chat: `User/workspaceStorage/<hash>/chatSessions/<id>.jsonl`, and earlier `<id>.json`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from platforms.agents import vscode_tools
from platforms.agents.prompts import ATTACHMENT
from platforms.agents.vscode_store import ChatReader
from platforms.base import Adapter, Agent, Facts, Record, settings_folders
from platforms.paths.spelling import absolute
from platforms.readers import beside
from platforms.turns.signals import Ended, Notice, Prompt, Reply, Resumed, Session, Signal, Title, Usage, Waiting

_LOG = re.compile(r"(?:[^/]+/)?chatSessions/[^/]+\.jsonl?")
_EDITORS = ("Code", "Code - Insiders", "VSCodium")


@dataclass
class VsCodeCopilot(Adapter):
    cwd: str = ""

    def read(self, record: Record) -> Iterator[Signal]:
        match record["type"]:
            case "session":
                yield Session(record["id"])
            case "prompt":
                yield Prompt(record["id"], record["text"] or ATTACHMENT, record["at"], self.cwd)
            case "notice":
                yield Notice()
            case "text":
                yield Reply(record["text"], record["at"])
            case "work":
                yield from vscode_tools.work(record, self.cwd)
            case "end":
                yield from _usage(record)
                yield from _ending(record)
            case "title":
                if record["text"]:
                    yield Title(record["text"])
            case _:
                raise ValueError("a part of the chat could not be read")


def _ending(end: Record) -> Iterator[Signal]:
    if end["state"] not in ("running", "waiting"):
        yield Ended(end["state"])
        return
    yield Waiting(end["id"], "approval" if end["question"] is None else "question", end["question"] or "")
    if end["state"] == "running":
        # A chat is read anew after each change, and only a wait that is seen to end clears a stored one.
        yield Resumed(end["id"])


def _usage(end: Record) -> Iterator[Usage]:
    """Without totals, only the request's last call of the model is counted."""
    for total in end["modelTotals"] or ():
        key, cached = f"{end['id']}_{total['model']}", total.get("cachedTokens", 0)
        yield Usage(key, total["model"], end["at"], total["inputTokens"] - cached, total["outputTokens"], cached)
    if end["promptTokens"] and not end["modelTotals"]:
        yield Usage(end["id"], end["model"], end["at"], end["promptTokens"], end["completionTokens"])


def _facts(path: str, known_folders: Sequence[str]) -> Facts:
    """A workspace of several folders stands for the folder of its `.code-workspace` file."""
    workspace = beside.read_json(Path(path).parent.parent / "workspace.json")
    uri = beside.text_at(workspace, "folder") or beside.text_at(workspace, "workspace").rpartition("/")[0]
    if uri.startswith("vscode-remote://"):
        uri = "/" + unquote(uri.removeprefix("vscode-remote://").partition("/")[2])
    return {"cwd": absolute(uri)}


def _roots(environment: Mapping[str, str], home: Path) -> list[Path]:
    folders = settings_folders(environment, home)
    return [folder / name / "User/workspaceStorage" for folder in folders for name in _EDITORS]


AGENT = Agent(
    id="vscode-copilot",
    name="VS Code Copilot",
    version=2,
    roots=_roots,
    is_log=lambda path: bool(_LOG.fullmatch(path)),
    depth=2,
    reader=ChatReader("requests"),
    adapter=VsCodeCopilot,
    facts=_facts,
)
