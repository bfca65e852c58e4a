"""Hybrid retrieval: BM25, vectors when an embeddings endpoint is set, then one hop along the links."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from knowledge.memory.notebook import vectors
from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.names import by_name, names_of
from knowledge.memory.notebook.profile import CONCEPTS, PROFILE
from knowledge.model import ModelError, Models
from knowledge.store import Store, note_index
from knowledge.store.database import Connection
from knowledge.store.note_index import Passage
from knowledge.store.search import GLOBAL
from knowledge.store.search_words import best_line

_CANDIDATES = 60
_EMBEDDING_SECONDS = 6  # that one query spends on chunks that have no vector yet
_ENTITIES = ("files/", "components/")
_SEEDS = 3  # the best passages, from which the hop starts


@dataclass(frozen=True, slots=True)
class Result(Passage):
    file: str  # the note's whole path
    via: str  # "words", "meaning", "link" or "pin"
    match: str = ""  # the line of `text` that holds the query's words


@dataclass(frozen=True)
class Found:
    results: list[Result]
    problem: str | None  # why search by meaning failed or is incomplete


def retrieve(store: Store, models: Models | None, notebooks: Sequence[Notebook], query: str, limit: int) -> Found:
    """The first notebook is the one asked about. A quarter of the places are kept for the hop."""
    namespaces, folders = [one.namespace for one in notebooks], {one.scope: one.folder for one in notebooks}
    by_meaning, problem = _by_meaning(store, models, namespaces, query)
    with store.read() as db:
        by_words = note_index.matching(db, namespaces, query, _CANDIDATES)
        scores = _fused(by_words, by_meaning)
        passages = note_index.passages(db, scores)
        ranked = sorted(passages, key=lambda chunk: -scores[chunk] * _weight(passages[chunk]))
        ranked = [chunk for chunk in ranked if namespaces[0] == GLOBAL or not _is_about_the_reader(passages[chunk])]
        direct = [(passages[chunk], "words" if chunk in by_words else "meaning") for chunk in ranked]
        seeds = {chunk: passages[chunk] for chunk in ranked[:_SEEDS]}
        linked = [(passage, "link") for passage in _one_hop(db, namespaces[0], seeds, scores)]
    chosen: dict[object, Result] = {}
    for candidates, room in ((direct, limit - limit // 4), (linked, limit), (direct, limit)):
        for passage, via in candidates:
            if len(chosen) < room and _subject(passage) not in chosen:
                whole = _with_siblings(passage, [passages[chunk] for chunk in ranked])
                file = str(folders[passage.scope] / passage.path)
                chosen[_subject(passage)] = Result(
                    **asdict(whole), file=file, via=via, match=best_line(whole.text, query)
                )
    return Found(list(chosen.values()), problem)


def _subject(passage: Passage) -> object:
    """A turn, a file or a component takes one place, however many of its passages match."""
    return passage.event_id or ((passage.scope, passage.path) if passage.path.startswith(_ENTITIES) else passage)


def _with_siblings(passage: Passage, matching: Sequence[Passage]) -> Passage:
    """The sections of a file's or a component's note are short, so its best ones go together."""
    siblings = [one for one in matching if one != passage and _subject(one) == (passage.scope, passage.path)]
    if not siblings:
        return passage
    joined = sorted([passage, *siblings[:2]], key=lambda one: one.line)
    return replace(passage, title=passage.title.partition(" › ")[0], text="\n".join(one.text for one in joined))


def _by_meaning(
    store: Store, models: Models | None, namespaces: Sequence[str], query: str
) -> tuple[dict[int, float], str | None]:
    if models is None or models.embedding_identity is None:
        return {}, None
    try:
        lacking = sum(vectors.embed_chunks(store, models, one, _EMBEDDING_SECONDS) for one in namespaces)
        found = vectors.nearest(store, models, namespaces, query, _CANDIDATES)
    except ModelError as error:
        return {}, f"Searched by words only. {error.message}"
    return found, f"{lacking} passages have no vector yet; each search adds more." if lacking else None


def _fused(by_words: Mapping[int, float], by_meaning: Mapping[int, float]) -> dict[int, float]:
    """Each way gives its best chunk 1 and the others their share of that."""
    scores: dict[int, float] = {}
    for found in (by_words, by_meaning):
        best = max(found.values(), default=0) or 1
        for chunk, score in found.items():
            scores[chunk] = scores.get(chunk, 0) + score / best
    return scores


def _weight(passage: Passage) -> float:
    """BM25 favours what is short, so lists that merely name things would crowd out the turns that explain them."""
    return 0.6 if passage.path.startswith(_ENTITIES) or passage.title.startswith("Context › ") else 1


def _is_about_the_reader(passage: Passage) -> bool:
    return passage.scope == "global" and passage.path in (PROFILE, CONCEPTS)


def _one_hop(
    db: Connection, namespace: str, seeds: Mapping[int, Passage], scores: Mapping[int, float]
) -> list[Passage]:
    """Neighbours of the seeds. Those that several lead to come first, and those that match the query too."""
    votes: Counter[int] = Counter()
    for place, (chunk, seed) in enumerate(seeds.items()):
        for neighbour in dict.fromkeys(_neighbours(db, GLOBAL if seed.scope == "global" else namespace, chunk, seed)):
            votes[neighbour] += len(seeds) - place
    ranked = sorted(votes, key=lambda chunk: -votes[chunk] * (0.5 + scores.get(chunk, 0)))[:_CANDIDATES]
    passages = note_index.passages(db, ranked)
    return [passages[chunk] for chunk in ranked]


def _neighbours(db: Connection, namespace: str, chunk: int, seed: Passage) -> Iterator[int]:
    """What a chunk links to, what its note is related to, and what links to its note."""
    notes, links = by_name(note_index.notes(db, namespace)), note_index.links_in(db, chunk)
    if not seed.event_id:  # the rest of a day's note is about other turns
        others = note_index.chunks_of(db, namespace, seed.path)[:_CANDIDATES]
        links += [link for other in others for link in note_index.links_in(db, other) if link.kind]
    for link in links:
        if link.anchor and (archived := note_index.archived_at(db, namespace, link.anchor)):
            yield archived[0]
        elif notes.get(link.target, seed.path) != seed.path:
            yield from note_index.chunks_of(db, namespace, notes[link.target])[:1]
    if not seed.event_id:
        yield from (other for other, _ in note_index.linking_to(db, namespace, names_of(seed.path), _CANDIDATES))
