"""What the commands share: their common options, their project, and how they print."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.history.checkouts import checkout_holding
from knowledge.store import Store
from knowledge.store.settings import Settings
from snapshot.errors import UserError
from snapshot.paths import real_path
from web.api.exchange import to_json

if TYPE_CHECKING:
    from knowledge.pipeline.observer import Observer

_TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", metavar="DIR", default=".", help="the project (default: the current folder)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def real_folder(typed: str) -> Path:
    real = real_path(os.path.expanduser(typed))
    if not real.is_dir():
        raise UserError("no_such_folder", f"There is no folder at {real}.", 404)
    return real


def project_holding(folder: str, tracked: list[str]) -> Path:
    """The most specific tracked project that holds a folder, or else the folder itself."""
    real = real_folder(folder)
    return next((path for path in (real, *real.parents) if str(path) in tracked), real)


def checkout_of(folder: str, tracked: list[str]) -> Path:
    """As `project_holding`, but within a worktree it is the project's folder there."""
    return checkout_holding(real_folder(folder), tracked)


@contextmanager
def caught_up(folder: str) -> Iterator[tuple["Observer", str]]:
    """An observer that has read the logs, and the project that `folder` means. A new project is tracked from now on."""
    from knowledge.pipeline.observer import Observer  # here, so that a command that reads no logs starts quickly

    with closing(Store()) as store:
        observer = Observer(store)
        project = observer.aliases_job.project_of(project_holding(folder, observer.projects()))
        if project not in observer.projects():
            observer.track(folder)
        observer.catch_up()
        yield observer, project
        mention_problem(store.settings)


def mention_problem(settings: Settings) -> None:
    """Warn when an error in the settings file made a default apply."""
    settings.all()
    if settings.problem:
        print(f"topocode: {settings.problem.removesuffix('.')}. Defaults were used instead.", file=sys.stderr)


def show(arguments: argparse.Namespace, data: object, text: str) -> None:
    """Print `data` for --json, or else `text`, which cannot steer the terminal whatever a log put in it."""
    if arguments.json:
        print(json.dumps(json.loads(to_json(data)), ensure_ascii=False))
    else:
        print(_TERMINAL_CONTROLS.sub("\ufffd", text))
