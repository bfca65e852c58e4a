"""Take the two parts out of a model's answer. Weak models echo the prompt, loop, and ignore the format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from knowledge.bank.terms import normalise
from knowledge.explain.prompt import HEADINGS, RULES
from knowledge.memory.notebook.profile import READING_LEVELS
from knowledge.model import Answer, ModelError, prose
from snapshot.redact.pasted_code import OMITTED

_LONGEST_PART = 1500
_FEWEST_LETTERS = 8
_TOO_LONG_FOR_CHANCE = 20  # characters
_LEAST_OWN_SHARE = 0.25
_JSON_START = re.compile(r'^\s*[{\[]|\{\s*"')
_SENTENCE = re.compile(r".+?(?:[.!?](?=\s|$)|[。！？]|$)\s*", re.MULTILINE)
_MARKDOWN = re.compile(r"^#{1,6} |(?<![\w*/])\*\*(?=\w)(.+?)(?<![/ ])\*\*", re.MULTILINE)
_LOOP = re.compile(r"(\w.{0,59}?)\1{4}")
_INSTRUCTIONS = normalise(" ".join([RULES, *READING_LEVELS.values()]))


@dataclass(frozen=True)
class ExplanationParts:
    general: str
    role: str


def read_reply(answer: Answer, given: Iterable[str]) -> ExplanationParts:
    """`given` holds the reader's own words. One part may be empty. Raises ModelError when neither says anything."""
    # Plain text cannot be split, and may speak of this project, so none of it may pass for the general part.
    said = answer.json() if _JSON_START.search(answer.text) else {"project": answer.text}
    known = sorted(map(normalise, [*given, *HEADINGS.values()]), key=len, reverse=True)
    general, role = (_part(said.get(key), known) for key in ("general", "project"))
    if not general and not role:
        raise ModelError("model_bad_answer", "The model's answer held no explanation.")
    return ExplanationParts(general, "" if role == general else role)


def _part(value: object, known: Sequence[str]) -> str:
    """Its sentences, less those that repeat the question or each other."""
    kept, seen = [], set[str]()
    for sentence in _SENTENCE.findall(_MARKDOWN.sub(r"\1", prose(value, _LONGEST_PART))):
        words = normalise(sentence)
        is_cut_short = sentence[-1].isalnum() and any(earlier.startswith(words) for earlier in seen)
        if not (words in seen or is_cut_short or _is_loop(words) or _is_echo(words, known)):
            kept.append(sentence)
        seen.add(words)
    text = "".join(kept).strip()
    return text if _letters(text.replace(OMITTED, "")) >= _FEWEST_LETTERS else ""


def _is_loop(words: str) -> bool:
    return any(len(loop[0]) >= _TOO_LONG_FOR_CHANCE for loop in _LOOP.finditer(words))


def _is_echo(words: str, known: Sequence[str]) -> bool:
    """Whether the text mostly repeats the prompt, or is itself an instruction."""
    own = words
    for phrase in known:
        own = own.replace(phrase, "")
    return _letters(own) < _LEAST_OWN_SHARE * _letters(words) or _is_instruction(words) or _is_instruction(own)


def _is_instruction(words: str) -> bool:
    shared = SequenceMatcher(None, words, _INSTRUCTIONS, autojunk=False).find_longest_match().size
    return shared >= max(_TOO_LONG_FOR_CHANCE, (1 - _LEAST_OWN_SHARE) * len(words))


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
