"""The one gate to a model: it redacts, counts, keeps to the pause and the daily cap, and remembers what it sent."""

import json
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from knowledge import __version__
from knowledge.model.answers import Answer, Message, read_completion, read_usage, read_vectors
from knowledge.model.dialect import Dialect, was_silently_cut
from knowledge.model.endpoints import Endpoint, Endpoints
from knowledge.model.errors import ModelError, cancelled_error
from knowledge.model.failures import read_reply
from knowledge.model.prompts import Schema
from knowledge.model.traffic import Traffic
from knowledge.store import Store, model_calls
from snapshot.redact.credential_values import MARKER
from snapshot.redact.prose import clean_prose
from snapshot.redact.redactor import redact
from snapshot.text import well_formed
from snapshot.tokens import cut_to_tokens

RETRY_WAITS = (0.5, 2.0)  # seconds before each further try of a request that failed in passing
TEST_SECONDS = 30
_LONGEST_WAIT = 20  # seconds; when a provider asks for a longer wait, the caller retries later
_EMBEDDING_BATCHES = (32, 10, 1)  # texts in one request, fewer after a refusal: DashScope takes 10
_EMBEDDING_SIZES = (480, 200)  # tokens of each text: many models take 512, some 256
_LONGEST_EMBEDDED = 8000  # characters, well over the larger size
_SHORTEST_KEY = 8  # anything shorter is a placeholder such as "ollama", and an ordinary word in a prompt


@dataclass(frozen=True)
class _Call:
    endpoint: Endpoint
    purpose: str
    ends_at: float
    cancelled: threading.Event = field(default_factory=threading.Event)
    is_test: bool = False  # says nothing of any project, so it may pass the pause and the cap


class Models:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.endpoints = Endpoints(store.folder / "models.json")
        self._dialects: dict[str, Dialect] = {}
        self._batches: dict[str, int] = {}  # how many texts an embeddings model was found to take
        self._traffic = Traffic(lambda: one.base_url if (one := self.endpoints.active()) else "")

    @property
    def identity(self) -> str | None:
        """Names the active chat model, for the keys of caches. None when there is none."""
        endpoint = self.endpoints.active()
        return endpoint.identity if endpoint else None

    def require_identity(self) -> str:
        if (identity := self.identity) is None:
            raise _no_model()
        return identity

    @property
    def embedding_identity(self) -> str | None:
        """Names the embeddings model while it may be called. Vectors of different models must not be compared."""
        endpoint = self.endpoints.active("embeddings")
        return endpoint.identity if endpoint and not self._store.settings["model.paused"] else None

    @property
    def problem(self) -> str | None:
        """Why the saved endpoints cannot be read, if they cannot."""
        self.endpoints.all()
        return self.endpoints.problem

    @property
    def usable(self) -> bool:
        """Whether `chat` would send a request now."""
        return self.refusal() is None

    def refusal(self) -> ModelError | None:
        """Why `chat` would send nothing now."""
        if self.endpoints.active() is None:
            return _no_model()
        with self._store.read() as db:
            return self._held_back(model_calls.capped_today(db))

    def background_turn(self) -> AbstractContextManager[None]:
        """A job holds this while it calls `chat`. It may have to wait, so it chooses its work afterwards."""
        return self._traffic.turn()

    def cancel(self, purpose: str) -> int:
        """Make the `chat` calls of this purpose that are under way raise `model_cancelled`. Returns their number."""
        return self._traffic.cancel(purpose)

    def chat(
        self,
        messages: Sequence[Message],
        purpose: str,
        *,
        schema: Schema | None = None,
        max_tokens: int = 800,
        seconds: float = 90,
        model: str = "",
    ) -> Answer:
        """Ask the active model, or another `model` of its endpoint, within `seconds` in all. Raises ModelError.

        `purpose` labels the call in the usage figures. A `schema` is a wish that not every provider grants, so the
        prompt must describe the JSON too, and the caller must check `Answer.json()`.
        """
        endpoint = self.endpoints.active()
        if endpoint is None:
            raise _no_model()
        with self._traffic.call(endpoint.base_url, purpose, seconds) as use:
            call = _Call(replace(endpoint, model=model or endpoint.model), purpose, use.ends_at, use.cancelled)
            return self._chat(call, messages, max_tokens, schema)

    def embed(self, texts: Sequence[str], *, seconds: float = 60) -> list[list[float]]:
        """One vector for each text, of which a few hundred tokens of prose count. Raises ModelError."""
        endpoint = self.endpoints.active("embeddings")
        if endpoint is None:
            raise ModelError("no_model", "No embeddings endpoint is set. Add one in Settings.")
        call = _Call(endpoint, model_calls.EMBEDDING, time.monotonic() + seconds)
        vectors: list[list[float]] = []
        most = self._batches.get(endpoint.identity, _EMBEDDING_BATCHES[0])
        while batch := texts[len(vectors) : len(vectors) + most]:
            try:
                vectors += self._embed(call, batch)
            except ModelError as error:
                if not error.about_request or len(batch) == 1:
                    raise
                most = next(size for size in _EMBEDDING_BATCHES if size < len(batch))
            else:
                self._batches[endpoint.identity] = most
        return vectors

    def test(self, endpoint: Endpoint) -> None:
        """Send a greeting to an endpoint, saved or not. Raises the ModelError that names what is wrong."""
        call = _Call(endpoint, "test", time.monotonic() + TEST_SECONDS, is_test=True)
        if endpoint.kind == "embeddings":
            self._embed(call, ["Hello."])
        else:
            self._chat(call, [Message("user", "Reply with the word OK.")], 32, None)

    def _chat(self, call: _Call, messages: Sequence[Message], cap: int, schema: Schema | None) -> Answer:
        endpoint = call.endpoint
        sent = tuple(Message(message.role, self._scrub(message.content, endpoint)) for message in messages)
        dialect = self._dialects.get(endpoint.identity) or Dialect.of(endpoint.base_url)
        while True:  # every further round gives something up, so there are only a few
            body = dialect.body(endpoint.model, sent, cap, schema)
            try:
                payload = self._send(call, body, sent[0].content)
            except ModelError as error:
                plainer = dialect.after_refusal(error.message, "response_format" in body)
                if error.code != "model_refused" or plainer is None:
                    raise
                dialect = plainer
                continue
            completion, usage = read_completion(payload), read_usage(payload)
            if was_silently_cut(sent, usage):
                cause = f"The model read only {usage.prompt_tokens} tokens of the request. Raise its context window."
                raise ModelError("model_context_exceeded", cause)
            lacks_answer = not completion.text or (completion.cut_off and completion.reasoned)
            if lacks_answer and (other := dialect.after_no_answer(completion.cut_off, "response_format" in body)):
                dialect = other
            elif completion.text:
                self._dialects[endpoint.identity] = dialect
                return Answer(completion.text, sent, usage, endpoint.model, completion.cut_off)
            else:
                cause = "spent all its output on reasoning" if completion.cut_off else "gave an empty answer"
                raise ModelError("model_bad_answer", f"The model {cause}.")

    def _embed(self, call: _Call, texts: Sequence[str], sizes: Sequence[int] = _EMBEDDING_SIZES) -> list[list[float]]:
        words = (clean_prose(self._scrub(text, call.endpoint), _LONGEST_EMBEDDED) for text in texts)
        sent = [cut_to_tokens(text, sizes[0]).strip() or "-" for text in words]
        try:
            return read_vectors(self._send(call, {"model": call.endpoint.model, "input": sent}, sent[0]), len(sent))
        except ModelError as error:
            if error.code != "model_context_exceeded" or len(sizes) == 1:
                raise
        return self._embed(call, texts, sizes[1:])

    def _send(self, call: _Call, body: dict[str, object], opening: str) -> object:
        headers = {
            "Content-Type": "application/json",
            "User-Agent": f"TopoCode/{__version__}",
            "x-opencode-session": blake2b(opening.encode(), digest_size=16).hexdigest(),
        }
        text = json.dumps(body, ensure_ascii=False)
        for least in RETRY_WAITS:
            try:
                return self._send_once(call, headers, text)
            except ModelError as error:
                wait = max(least, error.retry_after or 0)
                if error.retry_after is None or wait > min(_LONGEST_WAIT, call.ends_at - time.monotonic() - 1):
                    raise
            call.cancelled.wait(wait)
        return self._send_once(call, headers, text)

    def _send_once(self, call: _Call, headers: dict[str, str], body: str) -> object:
        from knowledge.model.transport import post

        endpoint, seconds = call.endpoint, call.ends_at - time.monotonic()
        if call.cancelled.is_set():
            raise cancelled_error()
        if seconds <= 0:
            raise ModelError("model_timeout", "The model did not finish its answer in time.")
        self._admit(call, headers, body)
        key = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
        try:
            reply = post(endpoint.url, headers | key, body.encode(), seconds, call.cancelled)
        except ModelError as error:
            if error.code in ("model_unreachable", "model_proxy"):  # it never reached the provider
                with self._store.write() as db:
                    model_calls.count(db, call.purpose, calls=-1)
            raise
        payload = read_reply(reply.status, reply.body, reply.retry_after, lambda text: self._scrub(text, endpoint))
        usage = read_usage(payload)
        with self._store.write() as db:
            model_calls.count(db, call.purpose, 0, usage.prompt_tokens, usage.completion_tokens, usage.cached_tokens)
        return payload

    def _admit(self, call: _Call, headers: dict[str, str], body: str) -> None:
        """Checks and counts in one transaction, so that two processes cannot both take the day's last call."""
        with self._store.write() as db:
            used = None if call.purpose == model_calls.EMBEDDING else model_calls.capped_today(db)
            if not call.is_test and (refusal := self._held_back(used)):
                raise refusal
            model_calls.count(db, call.purpose, calls=1)
            model_calls.remember(db, call.purpose, call.endpoint.url, headers, body)

    def _held_back(self, used: int | None) -> ModelError | None:
        settings = self._store.settings
        if settings["model.paused"]:
            return ModelError("model_paused", "The model is paused. Resume it in Settings.")
        if used is not None and used >= (cap := settings["model.daily_calls"]):
            return ModelError("model_daily_cap", f"Today's {cap} model calls are used up. Raise the cap in Settings.")
        return None

    def _scrub(self, text: str, endpoint: Endpoint) -> str:
        """Remove the saved keys by their exact text, and other credentials with the redactor."""
        for one in (endpoint, *self.endpoints.all()):
            if len(one.api_key) >= _SHORTEST_KEY:
                text = text.replace(one.api_key, MARKER)
        return redact(well_formed(text), wary=True)


def _no_model() -> ModelError:
    return ModelError("no_model", "No model is set. Add one in Settings.")
