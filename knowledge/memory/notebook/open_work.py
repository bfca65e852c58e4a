"""What is left to do in a project: the latest session's open to-dos, failing checks and open findings."""

from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.names import TASK
from knowledge.memory.notebook.retrieval import Result
from knowledge.model import language_for
from knowledge.review.checks.standing import standing
from knowledge.review.rules import wording_of
from knowledge.store import note_evidence, reviews
from knowledge.store.database import Connection
from snapshot.patterns import lazy

_LISTED = 15  # of each kind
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
    session = next((one.session_id for one in note_evidence.latest_requests(db, project, 1)), None)
    results = [*standing(db, project), *(standing(db, project, session=session) if session else ())]
    failures = [each.check.run.command for each in reversed(results) if each.check.run.outcome == "failed"]
    findings = [
        wording_of(one.kind) + (f" ({one.path})" if one.path else "") for one in reviews.open_findings(db, project)
    ]
    lines = []
    for label, found in zip(labels, (note_evidence.open_todos(db, project), failures, findings), strict=True):
        texts = list(dict.fromkeys(found))
        shown = texts[:_LISTED] + [more.format(len(texts) - _LISTED)] * (len(texts) > _LISTED)
        lines += [f"- {label}: {text}" for text in shown]
    return title, "\n".join(lines) or _NOTHING[language]
