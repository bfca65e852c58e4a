"""`report`: what the agents did, as Markdown for a pull request."""

import argparse

from knowledge.history.catch_up import active_since, catch_up, parse_since
from knowledge.history.report import markdown
from web.cli.common import add_common_options, caught_up, show


def configure(parser: argparse.ArgumentParser) -> None:
    explanation = "a date, a time, 2h, 3d, today or yesterday (default: since you last looked)"
    parser.add_argument("--since", metavar="WHEN", help=explanation)
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> None:
    since = None if arguments.since is None else parse_since(arguments.since)
    with caught_up(arguments.project) as (observer, project):
        names = {component.id: component.name for component in observer.maps.current(project).components}
        summary = catch_up(observer.store, project, names, active_since(since))
    show(arguments, summary, markdown(summary))
