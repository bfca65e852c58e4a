"""`why FILE:LINE`: the turn and the prompt that last wrote a line."""

import argparse
import re
import textwrap
from collections.abc import Collection
from contextlib import closing
from datetime import datetime
from pathlib import Path

from knowledge.history.authors import Author, blame
from knowledge.history.checkouts import checkout_holding
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.store import Store
from platforms.agents.registry import agent_named
from snapshot.errors import UserError
from snapshot.paths import real_path, safe_path
from web.api.exchange import fields_of
from web.cli.common import add_common_options, caught_up, show

_PLACE = re.compile(r"(.+?):([0-9]{1,9})(?::[0-9]{1,9})?:?", re.DOTALL)  # compilers and grep add a column or a colon


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE:LINE", help="a path from the current folder, or an absolute one")
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> None:
    place = _PLACE.fullmatch(arguments.place)
    if not place:
        raise UserError("usage", f"Give a file and a line, such as src/app.py:12, not {arguments.place}.")
    with closing(Store()) as store:
        known = tracked_projects(store)
    file, line = _find(place[1], arguments.project, known.names), int(place[2])
    holder = known.locate(file.as_posix())
    with caught_up(holder[0] if holder else arguments.project) as (observer, project):
        projects = tracked_projects(observer.store)
        if not (relative := projects.relative(project, file.as_posix())):
            raise UserError("outside_project", f"{file} is not in {project}; name its project with --project.")
        path = safe_path(file.parents[relative.count("/")], relative)  # in the project itself, or in a worktree of it
        found = blame(observer.store, projects, path, line, line)
    author = next(iter(found.turns.values()), None)
    data = {"event_id": None, "file": path.relative, "line": line, **(fields_of(author) if author else {})}
    show(arguments, data, _told(f"{path.relative}:{line}", author))


def _find(name: str, project: str, tracked: Collection[str]) -> Path:
    """Look for the file in the named project, the current folder, and then the top of the checkout above."""
    named, given = real_path(Path(project).expanduser()), Path(name).expanduser()
    for folder in (named, Path.cwd(), checkout_holding(named, tracked)):
        if (folder / given).exists():
            return real_path(folder / given)
    raise UserError("file_not_found", f"There is no file at {named / given}.", 404)


def _told(place: str, author: Author | None) -> str:
    if author is None:
        return f"No observed turn is known to have written {place}."
    when = datetime.fromisoformat(author.occurred_at).astimezone()
    heading = f"{place} was written by {agent_named(author.agent_id).name} on {when:%Y-%m-%d at %H:%M}"
    return f"{heading} (turn {author.event_id}), for this prompt:\n\n{textwrap.indent(author.request_text, '    ')}"
