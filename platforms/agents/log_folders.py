"""Makes log roots of a folder that the user named: a home folder, an agent's own folder, or its log folder itself.

Several agents keep `projects` or `sessions`, and a copy may have any name. So a folder is an agent's only if it is
spelled as that agent's is, or if the agent's adapter finds a prompt in a log there.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from platforms.base import Agent
from platforms.turns.tailer import finds_a_prompt

_MAX_FOLDERS = 100
_MAX_SAMPLES = 8
_IMPOSSIBLE = re.compile(r"[\0\ud800-\udfff]")
_DRIVE = re.compile(r"([A-Za-z]):(?:[\\/]|$)")


def typed_folder(text: str) -> Path | None:
    """A folder as people paste it: in quotes, with `~` or a variable, or from Windows into WSL. None if invalid."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    if not text or _IMPOSSIBLE.search(text):
        return None
    text = os.path.expanduser(os.path.expandvars(text))
    if sys.platform != "win32" and (drive := _DRIVE.match(text)):
        text = f"/mnt/{drive[1].lower()}/" + text[drive.end() :].replace("\\", "/")
    return Path(os.path.normpath(Path.home() / text))


def roots_in(folder: Path, agents: Sequence[Agent]) -> list[tuple[Agent, Path]]:
    """A folder of no known kind counts as a home folder, which may yet be mounted or filled."""
    as_home = [(agent, root) for agent in agents for root in agent.roots({}, folder)]
    if any(os.path.isdir(root) for _, root in as_home):
        return as_home
    for find in (_spelled_as, _filled_by):
        if found := [(agent, root) for agent in agents for root in find(agent, folder)]:
            # Forks read each other's databases, so only the file's name tells whose one is.
            return [(agent, root) for agent, root in found if agent.is_log(root.name)] or found
    return as_home


def own_folder(agent: Agent, root: Path) -> Path:
    """Where an agent keeps its plans and the like: above a log folder of the usual name, but not above any other."""
    if agent.id.startswith(root.name):  # such as `.local/share/kilo`, whose parent is everyone's
        return root
    return root.parent if any(root.name == way[-1] for way in _ways(agent)) else root


def _ways(agent: Agent) -> list[tuple[str, ...]]:
    """From a home folder to each of the agent's log folders."""
    return [root.parts for root in agent.roots({}, Path())]


def _spelled_as(agent: Agent, folder: Path) -> list[Path]:
    return [
        folder.joinpath(*way[known:])
        for way in _ways(agent)
        for known in range(1, len(way) + 1)
        if folder.parts[-known:] == way[:known]
    ]


def _filled_by(agent: Agent, folder: Path) -> list[Path]:
    ways = _ways(agent)
    for known in range(1, max(map(len, ways)) + 1):
        roots = list(dict.fromkeys(folder.joinpath(*way[known:]) for way in ways))
        if any(finds_a_prompt(agent, log) for root in roots for log in islice(_logs(agent, root), _MAX_SAMPLES)):
            return roots
    return []


def _logs(agent: Agent, root: Path) -> Iterator[str]:
    if os.path.isfile(root) and agent.reader.holds_many:
        yield str(root)
    for folder, inner, names in islice(os.walk(root, followlinks=True), _MAX_FOLDERS):
        way = Path(folder).relative_to(root).parts
        if len(way) >= agent.depth:
            inner.clear()
        paths = (os.path.join(folder, name) for name in names if agent.is_log("/".join((*way, name))))
        yield from filter(os.path.isfile, paths)
