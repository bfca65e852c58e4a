"""Whether the turns that a model was shown bear out what it says of them."""

import re

_PATH = re.compile(r"(?<![\w./-])[\w-]++(?:/[\w-]++)++\.\w++", re.ASCII)


def names_only_files_of(claim: str, told: str) -> bool:
    return all(path.casefold() in told.casefold() for path in _PATH.findall(claim))


def shares_words_with(claim: str, told: str) -> bool:
    """It is a sentence, and a third of its words were told. A small model's echo of its instructions fails this."""
    own = _stems(claim)
    return len(own) >= 2 and 3 * len(own & _stems(told)) >= len(own)


def _stems(text: str) -> set[str]:
    return {*re.findall(r"\b[^\W\u3400-\u9fff]{4}", text.casefold()), *re.findall(r"(?=([\u3400-\u9fff]{2}))", text)}
