"""What is left to do in a project: the latest sessions' open to-dos, failing checks and open findings."""

import os
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

from knowledge.history.catch_up import stored_time
from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.names import TASK
from knowledge.memory.notebook.retrieval import Result
from knowledge.model import language_for
from knowledge.review.checks.standing import standing
from knowledge.review.rules import detail_of, wording_of
from knowledge.store import note_evidence, progress, recent_turns, reviews
from knowledge.store.database import Connection
from knowledge.store.sessions import title as session_title
from platforms.agents.registry import agent_named
from platforms.paths.worktrees import head_branch
from platforms.turns.checkouts import OWN
from platforms.turns.steps import branch_name
from snapshot.patterns import lazy

_LISTED = 15  # of each kind
_SIDE_BY_SIDE = timedelta(days=1)  # a session that stopped longer before the latest turn has been left behind
_QUESTION = lazy(
    r"(?i)\bwhat(?:['’]?s| is| else is| work is)? (?:still )?(?:left|remain(?:s|ing)|next|open|outstanding|pending)"
    r"(?: to (?:do|be done|fix|finish))?(?: here| now)?\W*$|\b(?:left|remains|still needs?) to (?:do|be done)\b"
    r"|\banything left\W*$|\b(?:open|remaining|unfinished|outstanding) (?:work|tasks|to-?dos)\b|^\W*to-?dos?\W*$"
    r"|\bwhat should (?:I|we) do next\b|\bwhere did (?:I|we) leave off\b"
    r"|还[有剩]下?(?:什么|哪些|啥)\w{0,3}[没未要]|还剩下?(?:什么|哪些|啥)|还需?要做(?:什么|哪些)|待办|[接剩]下来?[要该]?做什么"
)
_WORDS = {
    "en": ("Left to do", "To do", "Still failing", "Open finding", "and {} more"),
    "zh": ("待办事项", "待办", "仍未通过", "未处理的发现", "另有 {} 项"),
}
_NOTHING = {
    "en": "The logs show no open to-do, failing check or open finding. Work that no agent listed is not known.",
    "zh": "日志中没有未完成的待办、未通过的检查或未处理的发现。智能体没有列出的工作无从得知。",
}


def open_work_for(notebook: Notebook, question: str, lang: str) -> list[Result]:
    """The one passage that answers "What is left to do?", or none for any other question."""
    if notebook.project is None or not _QUESTION.search(question):
        return []
    language = language_for(lang or notebook.store.settings["language"], question)
    with notebook.store.read() as db:
        title, text = _left_to_do(db, notebook.project, language)
    return [Result(notebook.scope, TASK, 1, title, text, None, str(notebook.folder / TASK), "words")]


def _left_to_do(db: Connection, project: str, language: str) -> tuple[str, str]:
    """A title, and a list under it."""
    title, *labels, more = _WORDS[language]
    sessions = _latest_sessions(db, project)
    todos = [
        todo.text + label
        for session, label in sessions.items()
        for todo in progress.session_todos(db, session)
        if not todo.done
    ]
    findings = [
        wording_of(one.kind) + (f" ({detail})" if (detail := detail_of(one)) else "")
        for one in reviews.open_findings(db, project)
    ]
    lines = []
    for label, found in zip(labels, (todos, _failures(db, project, sessions), findings), strict=True):
        texts = list(dict.fromkeys(found))
        shown = texts[:_LISTED] + [more.format(len(texts) - _LISTED)] * (len(texts) > _LISTED)
        lines += [f"- {label}: {text}" for text in shown]
    return title, "\n".join(lines) or _NOTHING[language]


def _latest_sessions(db: Connection, project: str) -> dict[str, str]:
    """The latest first. Where there are several, each has the words that tell its lines from the others'."""
    latest = next(note_evidence.latest_requests(db, project, 1), None)
    if latest is None:
        return {}
    moment = stored_time(datetime.fromisoformat(latest.occurred_at) - _SIDE_BY_SIDE)
    earliest = {turn.session_id: turn for turn in recent_turns.since(db, project, moment)}
    if len(earliest) == 1:
        return dict.fromkeys(earliest, "")
    return {
        session: f" ({agent_named(turn.agent_id).name}: {session_title(db, project, session)})"
        for session, turn in earliest.items()
    }


def _failures(db: Connection, project: str, sessions: Mapping[str, str]) -> list[str]:
    """Those of the latest sessions and of today's branch. One in a worktree that is gone can never be mended."""
    labels = {each.check: label for one, label in sessions.items() for each in standing(db, project, session=one)}
    branch = branch_name(head_branch(Path(project))) or None
    checks = {each.check for each in standing(db, project, branch=branch, checkout=OWN)}.union(labels)
    return [
        check.run.command + labels.get(check, "")
        for check in sorted(checks, key=lambda check: (check.at, check.run.command), reverse=True)
        if check.run.outcome == "failed" and (check.checkout == OWN or os.path.isdir(check.checkout))
    ]
