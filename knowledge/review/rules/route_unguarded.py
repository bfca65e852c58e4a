"""A route lost its guard, or a new one lacks the guard that all its neighbours have."""

from collections.abc import Iterator
from dataclasses import dataclass

from graph.system.changes import SystemChange, route_name
from knowledge.review.context import ReviewContext
from knowledge.review.impact import system_of
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.checkouts import OWN
from snapshot.patterns import lazy
from snapshot.system_facts import Middleware, Mount

_MOST_WATCHED = 50
_AUTH = r"(?:auth\w*|log(?:ging)?[- ]?in|sign(?:ing)?[- ]?in|guard)\b"
_PUBLIC = r"(?:public(?:ly)?|unauthenticated|anonymous(?:ly)?)\b"
_ASKED_FOR = lazy(
    rf"(?i)\b(?:make|expose|add|create|should be)\b(?:(?!not |n't|never|sure)[^.\n]){{0,60}}\b{_PUBLIC}"
    rf"|\b(?:without|remove|drop|disable|skip|(?:not|n't) (?:need|require))\b(?: \w+){{0,2}} (?:{_AUTH}|an account)"
    rf"|(?<!is )(?<!get )(?<!has )(?<!'s )\bno(?: \w+){{0,2}} {_AUTH}"
    r"|\b(?:let|allow|open)\b[^.\n]{0,40}\b(?:guests?|visitors|everyone|anyone|anonymous|logged.out)\b"
    r"|(?:无需|不需要|不要求|不用|免|去掉|移除|取消)(?:登录|认证|鉴权)|公开(?:接口|路由|访问)"
    r"|(?:让|允许)(?:游客|匿名|未登录|所有人)"
)
_DENIED = lazy(r"(?i)\b(?:not|never|don't|nobody|no one|reject\w*|block\w*|den(?:y|ied)|prevent|sure)\b|不要|不能|禁止")


@dataclass(frozen=True)
class Evidence:
    routes: list[str]  # all of one file, such as "POST /api/tickets"
    file: str  # where they are declared
    declared_at: int  # the line of the first
    line: int | None  # the same, if that file is the one that changed
    guards: list[str]  # those that are missing
    neighbours: int  # how many have them; 0 when the routes themselves had them


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    groups: dict[tuple[str, bool], list[SystemChange]] = {}
    for change in system_of(turn):
        if change.missing_guards:
            groups.setdefault((change.file, bool(change.neighbours)), []).append(change)
    if not groups or _was_asked_for(turn.prompt):
        return
    for (path, is_new), changes in groups.items():
        guards = list(dict.fromkeys(guard for change in changes for guard in change.missing_guards))
        names = [change.name for change in changes]
        line = changes[0].line
        evidence = Evidence(names, path, line, line if path in turn.files else None, guards, changes[0].neighbours)
        watched = list(dict.fromkeys([path, *turn.files, *_files_that_guard(context)]))[:_MOST_WATCHED]
        yield Detection(f"{path}\n{'new' if is_new else 'lost'}", evidence, _cause(turn, evidence, context), watched)


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """The first turn after which each route is guarded or gone. One that left no patch is judged by today's code."""
    left, last = set(evidence.routes), None
    for turn in later:
        left -= {change.name for change in system_of(turn) if change.guards or change.change == "removed"}
        if not left:
            return turn
        last = turn if turn.trace.checkout == OWN else last
    return last if last and left <= {route_name(route) for route in context.system.routes if route.guards} else None


def _cause(turn: ReviewedTurn, evidence: Evidence, context: ReviewContext) -> str:
    """The changed file whose diff shows it. A guard may have gone from the handler or a router, in another file."""
    if evidence.file in turn.files:
        return evidence.file
    handlers = [route.handler_file for route in context.system.routes if route_name(route) in evidence.routes]
    return next((path for path in (*handlers, *_files_that_guard(context)) if path in turn.files), min(turn.files))


def _was_asked_for(prompt: str) -> bool:
    sentences = prompt.replace("。", "\n").replace(". ", "\n").split("\n")
    return any(_ASKED_FOR.search(each) and not _DENIED.search(_ASKED_FOR.sub("", each)) for each in sentences)


def _files_that_guard(context: ReviewContext) -> Iterator[str]:
    """A guard may come back on a router or for the whole app."""
    for path, file in context.code.snapshot.files.items():
        if any(isinstance(fact, Mount | Middleware) for fact in file.facts.system):
            yield path


def _follow_up(evidence: Evidence, path: str) -> str:
    guards = ", ".join(evidence.guards)
    why = f"the routes beside it use {guards}" if evidence.neighbours else f"your change took {guards} away"
    return (
        f"No guard protects {', '.join(evidence.routes)} in {evidence.file}: {why}. "
        "Add the guard, or tell me why anyone may call this without logging in."
    )


RULE = Rule(
    kind="route_unguarded",
    severity="high",
    wording="a route was left without a guard",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: ", ".join(evidence.routes),
    follow_up=_follow_up,
)
