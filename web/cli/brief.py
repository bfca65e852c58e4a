"""`brief`: a session in a few tokens, to hand to the next agent."""

import argparse
import sys

from knowledge.history.checkouts import latest_session
from knowledge.memory.brief import tags
from knowledge.memory.brief.hand_over import hand_over
from snapshot.errors import UserError
from snapshot.text import well_formed
from web.cli.common import add_common_options, caught_up, checkout_of, show

_CHOICE_HELP = {"keep": "keep an item to the last", "drop": "leave an item out", "auto": "undo --keep or --drop"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="default: the latest in this checkout")
    parser.add_argument("--budget", metavar="TOKENS", type=int, help="default: the setting memory.token_budget")
    for choice, told in _CHOICE_HELP.items():
        parser.add_argument(f"--{choice}", metavar="TAG", type=_tag, action="append", default=[], help=told)
    parser.add_argument("--tag", metavar="TAG", type=_tag, help="print the turn that a tag leads back to instead")
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.budget is not None and arguments.budget < 1:
        raise UserError("usage", "The budget must be at least 1 token.")
    with caught_up(arguments.project) as (observer, project):
        if choices := {tag: choice for choice in tags.CHOICES for tag in getattr(arguments, choice)}:
            tags.choose(observer.store, project, choices)
        if arguments.tag:
            turn = tags.turn_of(observer.store, project, arguments.tag)
            files = "".join(f"\n{file.status} {file.path}" for file in turn.files)
            show(arguments, turn, f"{turn.occurred_at}\nUser: {turn.request_text}\nAgent: {turn.result_text}{files}")
            return
        root = checkout_of(arguments.project, observer.projects())
        session = well_formed(arguments.session or "") or latest_session(observer.store, project, root)
        memory = hand_over(observer.maps, observer.changes, project, session, observer.models)
        brief = memory.build_context_summary(arguments.budget)
    show(arguments, brief, brief.text)
    if not arguments.json:  # beside the text, so that a pipe gets the brief alone
        print(
            f"{brief.original_tokens} tokens before, {brief.tokens} after. {brief.problem or ''}".strip(),
            file=sys.stderr,
        )


def _tag(text: str) -> int:
    digits = text.strip("§")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 18 and int(digits)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a tag such as 12 or §12§")
    return int(digits)
