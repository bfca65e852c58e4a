"""Explain a selection: at once from what is kept and known, and by a model only when the reader asks for it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from knowledge.bank import load_bank
from knowledge.bank.terms import normalise
from knowledge.explain import prompt, similarity
from knowledge.explain.context import Context, gather
from knowledge.explain.references import Reference
from knowledge.explain.reply import read_reply
from knowledge.explain.selection import Selection, quotes_source
from knowledge.explain.symbol_details import details_of
from knowledge.map.cache import MapCache
from knowledge.map.project_map import ProjectMap
from knowledge.memory.notebook import profile
from knowledge.model import Answer, Models, first_that_fits
from knowledge.store import explanations
from knowledge.store.database import Connection
from knowledge.store.explanations import Key, Meaning, Record
from platforms.turns.attribution import Projects
from snapshot.errors import UserError
from snapshot.redact.pasted_code import OMITTED

ANSWER_SECONDS = 87  # the page waits 90, and should hear the cause rather than give up itself
_ANSWER_TOKENS = 600
_LONGEST_CONCEPT = 60
_CONCEPTS_NOTED = 3


@dataclass(frozen=True)
class Explanation:
    text: str  # the selection as a model would get it
    references: list[Reference]
    general: str = ""
    project: str = ""
    question: str = ""  # the one that `project` answers
    model: str | None = None  # who wrote the two parts; None when they come from the bank and the map
    cached: bool = False  # a model wrote them earlier
    similar_to: str | None = None  # the other text that `general` was written for
    cached_tokens: int | None = None  # of this request, by the provider's own count
    held_back: str | None = None  # the code of what keeps this selection from a model now
    thread: list[Record] = field(default_factory=list)  # every kept answer about this text here, the oldest first


class Explainer:
    def __init__(self, maps: MapCache, models: Models, projects: Callable[[], Projects]) -> None:
        self._projects = projects
        self._maps, self._store, self._models = maps, maps.store, models
        self._asking: dict[Key, Future[Explanation]] = {}
        self._lock = threading.Lock()

    def look_up(self, selection: Selection) -> Explanation:
        """Waits for neither a model nor a scan, and writes nothing."""
        return self._with_details(self._look_up(selection), selection.project)

    def _with_details(self, explanation: Explanation, project: str) -> Explanation:
        """A signature is code, so it joins an answer only after all that is sent or stored."""
        code = self._maps.peek(project)

        def detailed(one: Reference) -> Reference:
            if code and one.path and one.kind == "symbol" and (symbol := code.uses.find(one.path, one.title)):
                return replace(one, details=details_of(symbol, code, self._store, self._projects()))
            return one

        return replace(explanation, references=list(map(detailed, explanation.references)))

    def _look_up(self, selection: Selection) -> Explanation:
        selection, context, key = self._prepare(selection, self._maps.peek(selection.project))
        refusal = _refusal_of_code(selection) or self._models.refusal()
        blank = replace(_blank(selection, context), held_back=refusal.code if refusal else None)
        entry = load_bank().lookup(selection.text)
        with self._store.read() as db:
            blank = replace(blank, thread=explanations.thread(db, key))
            if record := explanations.answer(db, key) if key.question else next(reversed(blank.thread), None):
                return replace(_with_record(blank, record), cached=True)
            # What was written for another place or text never stands in for the bank or the project's own facts.
            if not entry and not _names_own(context) and (borrowed := _borrowed(db, key, blank)):
                return borrowed
        facts = "\n".join(f"{fact.title}: {fact.text}" for fact in context.named if not fact.inferred)
        return replace(blank, general=entry.summary.in_language(selection.language) if entry else "", project=facts)

    def ask(self, selection: Selection, *, refresh: bool = False) -> Explanation:
        """The saved answer to this question, or a new one with `refresh`. Without a model it only looks up.

        Raises ModelError, and then keeps nothing. Readers who ask the same at once share one call.
        """
        code = self._maps.current(selection.project)
        if self._models.identity is None:
            return self.look_up(selection)
        selection, context, key = self._prepare(selection, code)
        if refusal := _refusal_of_code(selection):
            raise refusal
        own: Future[Explanation] = Future()
        with self._lock:
            shared = self._asking.setdefault(key, own)
        if shared is own:
            try:
                own.set_result(self._answer(selection, context, key, refresh))
            except BaseException as error:  # noqa: BLE001 - raised below, to everyone who waits
                own.set_exception(error)
            with self._lock:
                del self._asking[key]
        return self._with_details(shared.result(), selection.project)

    def forget(self, selection: Selection) -> None:
        """Remove the kept answer to this question."""
        _, _, key = self._prepare(selection, self._maps.peek(selection.project))
        with self._store.write() as db:
            explanations.forget(db, key)

    def _prepare(self, selection: Selection, code: ProjectMap | None) -> tuple[Selection, Context, Key]:
        project = selection.project
        context, level = gather(self._store, selection, code), profile.reading_level(self._store)
        if code and not context.says(selection.text) and quotes_source(selection.text, code.snapshot, context.near):
            selection = replace(selection, text=OMITTED)
            context = gather(self._store, selection, code)
        key = Key(
            selection.language, level, normalise(selection.text), project, context.fingerprint, selection.question
        )
        return selection, context, key

    def _answer(self, selection: Selection, context: Context, key: Key, refresh: bool) -> Explanation:
        with self._store.read() as db:
            thread, kept = explanations.thread(db, key), explanations.answer(db, key)
        blank = _blank(selection, context)
        if kept and not refresh:
            return replace(_with_record(blank, kept), cached=True, thread=thread)
        earlier = [one for one in thread if key.question and one != kept]
        reader = prompt.Audience(key.level, profile.asked_concepts(self._store), earlier)
        answer = self._call(selection, context, reader)
        reply = read_reply(answer, [selection.text, selection.question, *reader.asked_before])
        record = Record(key.question, reply.general, reply.role, answer.model)
        with self._store.write() as db:
            explanations.keep_answer(db, key, record)
            # A question colours the general part too, so such an answer never replaces another.
            has_room = not key.question or explanations.meaning(db, key) is None
            if has_room and _holds_anywhere(reply.general, selection, context):
                explanations.keep_meaning(db, key, Meaning(selection.text, reply.general, answer.model))
            thread = explanations.thread(db, key)
        for term in _concepts_asked(selection, context):
            profile.note_asked(self._store, term)
        return replace(_with_record(blank, record), cached_tokens=answer.usage.cached_tokens, thread=thread)

    def _call(self, selection: Selection, context: Context, reader: prompt.Audience) -> Answer:
        ends_at = time.monotonic() + ANSWER_SECONDS

        def ask(size: prompt.Size) -> Answer:
            messages, left = prompt.messages(selection, context, reader, size), ends_at - time.monotonic()
            return self._models.chat(messages, "explain", schema=prompt.SHAPE, max_tokens=_ANSWER_TOKENS, seconds=left)

        return first_that_fits(prompt.SIZES, ask)


def _refusal_of_code(selection: Selection) -> UserError | None:
    if selection.is_only_code:
        return UserError("only_code", "The selection is code, which is never sent to a model.", 422)
    return None


def _blank(selection: Selection, context: Context) -> Explanation:
    return Explanation(selection.text, context.named + context.concepts)


def _with_record(blank: Explanation, record: Record) -> Explanation:
    return replace(blank, general=record.general, project=record.role, question=record.question, model=record.model)


def _with_meaning(blank: Explanation, meaning: Meaning) -> Explanation:
    return replace(blank, general=meaning.general, model=meaning.model, cached=True)


def _borrowed(db: Connection, key: Key, blank: Explanation) -> Explanation | None:
    """The general meaning that was written elsewhere for this text, or for one with the same words."""
    if meaning := explanations.meaning(db, key):
        return _with_meaning(blank, meaning)
    words = similarity.words_of(key.wording)
    others = explanations.wordings(db, key, similarity.possible_lengths(key.wording))
    wording = next((other for other in others if similarity.words_of(other) == words), None)
    meaning = explanations.meaning(db, replace(key, wording=wording)) if wording else None
    return replace(_with_meaning(blank, meaning), similar_to=meaning.text) if meaning else None


def _concepts_asked(selection: Selection, context: Context) -> list[str]:
    """A short selection counts as one concept, and a longer one as the bank's terms in it."""
    if len(selection.text) <= _LONGEST_CONCEPT:
        return [selection.text]
    return [concept.title for concept in context.concepts[:_CONCEPTS_NOTED]]


def _holds_anywhere(general: str, selection: Selection, context: Context) -> bool:
    """Whether other projects may reuse the answer. They may not if it is about this project's own things."""
    names_path = any(path in general and path not in selection.text for path in context.paths)
    return bool(general) and not names_path and not _names_own(context)


def _names_own(context: Context) -> bool:
    return any(not fact.inferred for fact in context.named)
