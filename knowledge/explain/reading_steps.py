"""A model's suggested order for reading one file. It sees the guide's names only, and may point only at those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from knowledge.model import (
    LANGUAGE_NAMES,
    Message,
    ModelError,
    Models,
    first_that_fits,
    list_of,
    object_of,
    objects_in,
    own_words,
    prose,
    text_of,
)
from knowledge.store import Store, inferences
from snapshot.errors import UserError
from snapshot.guide import Guide, GuideSymbol

_MOST_STEPS = 7
_LONGEST_NOTE = 300
_SYMBOLS_GIVEN = (120, 25)
_CALLS_GIVEN = 6
_RULES = f"""\
Suggest an order for reading one source file. You are given its outline, not its code, so claim no more than the \
names show.
Answer with one JSON object. Its key reading_steps holds at most {_MOST_STEPS} objects, each with two keys:
symbol: one name from the list of symbols, spelled exactly.
note: one plain sentence on what to look for there."""


@dataclass(frozen=True)
class ReadingStep:
    symbol: str
    line: int
    note: str


def kept_steps(store: Store, project: str, guide: Guide, language: str) -> list[ReadingStep] | None:
    """The steps that were given for the file's outline as it is now, if any were."""
    with store.read() as db:
        steps = inferences.reading_steps(db, project, guide.path, language, _fingerprint(guide))
    return None if steps is None else _placed(steps, guide)


def ask_for_steps(store: Store, models: Models, project: str, guide: Guide, language: str) -> list[ReadingStep]:
    if not guide.symbols:
        raise UserError("no_symbols", f"{guide.path} has no symbols to put in order.", 422)
    steps = first_that_fits(_SYMBOLS_GIVEN, lambda most: _ask(models, guide, _chosen(guide, most), language))
    with store.write() as db:
        inferences.keep_reading_steps(db, project, guide.path, language, _fingerprint(guide), steps)
    return _placed(steps, guide)


def _ask(models: Models, guide: Guide, symbols: Sequence[GuideSymbol], language: str) -> list[tuple[str, str]]:
    names = list(dict.fromkeys(symbol.name for symbol in symbols))
    step = object_of(symbol={**text_of(), "enum": names}, note=text_of())
    prompt = f"{_RULES}\n\n{_outline(guide, symbols)}\n\nWrite the notes in {LANGUAGE_NAMES[language]}."
    shape = object_of(reading_steps=list_of(step, _MOST_STEPS))
    said = models.chat([Message("user", prompt)], "reading_steps", schema=shape, max_tokens=700).json()
    notes: dict[str, str] = {}
    for item in objects_in(said.get("reading_steps")):
        name = str(item.get("symbol")).strip("` ").removesuffix("()")
        note = own_words(prose(item.get("note"), _LONGEST_NOTE), _RULES)
        if name in names and note:
            notes.setdefault(name, note)
    if not notes:
        raise ModelError("model_bad_answer", "The model's answer named none of this file's symbols.")
    return list(notes.items())[:_MOST_STEPS]


def _chosen(guide: Guide, most: int) -> list[GuideSymbol]:
    """The symbols to show the model. When not all fit, the outer ones are kept."""
    kept = sorted(guide.symbols, key=lambda symbol: symbol.name.count("."))[:most]
    return sorted(kept, key=lambda symbol: symbol.start)


def _outline(guide: Guide, symbols: Iterable[GuideSymbol]) -> str:
    lines = [f"File: {guide.path}", guide.summary, "Symbols:"]
    for symbol in symbols:
        calls = ", ".join(call.name for call in symbol.calls[:_CALLS_GIVEN])
        lines.append(f"- {symbol.name} ({symbol.kind}{calls and f'; calls {calls}'})")
    return "\n".join(filter(None, lines))


def _fingerprint(guide: Guide) -> str:
    return blake2b(_outline(guide, guide.symbols).encode(errors="replace"), digest_size=10).hexdigest()


def _placed(steps: Iterable[Sequence[str]], guide: Guide) -> list[ReadingStep]:
    lines = {symbol.name: symbol.start for symbol in reversed(guide.symbols)}
    return [ReadingStep(symbol, lines[symbol], note) for symbol, note in steps]
