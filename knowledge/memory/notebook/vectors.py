"""Search by meaning, with the embeddings endpoint. Chunks get their vectors as queries come, the most useful first."""

import heapq
import math
import re
import time
from array import array
from collections.abc import Sequence
from operator import mul

from knowledge.model import Models
from knowledge.store import Store, note_index
from knowledge.store.note_index import Passage

MOST_VECTORS = 2000  # of a notebook; comparing them all takes a few hundredths of a second
_AT_ONCE = 32
_SEARCH_SECONDS, _REINDEX_SECONDS = 20, 180  # for one call; a busy local model may need the longer
# Times, labels and marks are alike in every passage, and would pull all vectors together.
_FRAME = re.compile(r"^[0-9: -]{16} UTC · .*|^(?:Request|Reply):$|^[>-] |[0-9]{4}-[0-9: -]{11}", re.MULTILINE)


def embed_chunks(store: Store, models: Models, namespace: str, seconds: float) -> int:
    """Embed what lacks a vector, for about `seconds`. Returns how many chunks still do. Raises ModelError."""
    model, deadline = models.embedding_identity or "", time.monotonic() + seconds
    time_limit = _REINDEX_SECONDS if math.isinf(seconds) else _SEARCH_SECONDS
    with store.read() as db:
        lacking = note_index.without_vectors(db, namespace, model, MOST_VECTORS)
    while lacking and time.monotonic() < deadline:
        batch, lacking = dict(lacking[:_AT_ONCE]), lacking[_AT_ONCE:]
        with store.read() as db:
            passages = note_index.passages(db, batch)
        found = models.embed(list(map(_gist, passages.values())), seconds=time_limit)
        with store.write() as db:
            kept = [(batch[chunk], _unit(vector).tobytes()) for chunk, vector in zip(passages, found, strict=True)]
            note_index.keep_vectors(db, namespace, model, kept)
            if not lacking:
                note_index.drop_stale_vectors(db, namespace)
    return len(lacking)


def nearest(store: Store, models: Models, namespaces: Sequence[str], query: str, limit: int) -> dict[int, float]:
    """The cosine of the chunks that pass the threshold, the best first. Raises ModelError."""
    model, threshold = models.embedding_identity or "", store.settings["memory.vector_threshold"]
    sought = _unit(models.embed([query], seconds=_SEARCH_SECONDS)[0])
    with store.read() as db:
        scores = [
            (score, chunk)
            for namespace in namespaces
            for chunk, data in note_index.vectors(db, namespace, model)
            if len(vector := array("f", data)) == len(sought) and (score := sum(map(mul, vector, sought))) >= threshold
        ]
    return {chunk: score for score, chunk in heapq.nlargest(limit, scores)}


def _gist(passage: Passage) -> str:
    """The title of a turn only repeats its request."""
    return " ".join(_FRAME.sub("", passage.text if passage.event_id else f"{passage.title}: {passage.text}").split())


def _unit(vector: Sequence[float]) -> "array[float]":
    length = math.hypot(*vector) or 1
    return array("f", [number / length for number in vector])
