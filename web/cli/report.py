"""`report`: a branch or a session as the description of a pull request, or what the agents did in a period."""

import argparse
from pathlib import Path

from knowledge.history.catch_up import active_since, catch_up, parse_since
from knowledge.history.change.shapes import Subject
from knowledge.history.description import describe
from knowledge.history.report import markdown
from knowledge.pipeline.observer import Observer
from snapshot.errors import UserError
from snapshot.text import well_formed
from web.api.exchange import fields_of
from web.cli.common import add_common_options, caught_up, checkout_of, show


def configure(parser: argparse.ArgumentParser) -> None:
    explanation = "a date, a time, 2h, 3d, today or yesterday (default: since you last looked)"
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--since", metavar="WHEN", help=explanation)
    which.add_argument("--branch", metavar="NAME", nargs="?", const="", help="describe a branch (default: this one)")
    which.add_argument("--session", metavar="ID", help="describe a session")
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> None:
    since = None if arguments.since is None else parse_since(arguments.since)
    with caught_up(arguments.project) as (observer, project):
        root = checkout_of(arguments.project, observer.projects())
        if arguments.branch is not None or arguments.session is not None:
            description = describe(observer.changes.of(project, _subject(arguments, observer, project, root)))
            show(arguments, description, description.markdown)
            return
        names = {component.id: component.name for component in observer.maps.current(project).components}
        summary = catch_up(observer.store, project, names, active_since(since))
        if since is None and root != Path(project) and (subject := observer.changes.of_checkout(project, root)):
            description = describe(observer.changes.of(project, subject))
            show(arguments, fields_of(summary) | fields_of(description), description.markdown)
        else:
            show(arguments, summary, markdown(summary))


def _subject(arguments: argparse.Namespace, observer: Observer, project: str, root: Path) -> Subject:
    if arguments.branch != "":
        return Subject.of(well_formed(arguments.branch or ""), well_formed(arguments.session or ""))
    if subject := observer.changes.of_checkout(project, root):
        return subject
    raise UserError("no_session", f"{root} has no branch with work of its own, and no session was observed there.", 404)
