"""The optional model. Every request leaves through `Models`, the one gate:

    if models.usable:
        try:
            answer = models.chat([Message("system", rules), Message("user", facts)], "purpose", schema=SHAPE)
            summary = prose(answer.json().get("summary"), 400)
        except ModelError as error:
            ...  # keep the evidence, and show error.message

The gate removes credentials. Keeping source out of the messages is the caller's part.
A background job makes its calls within `models.background_turn()`.
"""

from knowledge.model.answers import Answer, Message, Usage, objects_in, own_words, prose, texts_in
from knowledge.model.errors import ModelError
from knowledge.model.gate import Models
from knowledge.model.prompts import LANGUAGE_NAMES, first_that_fits, language_for, list_of, object_of, text_of

__all__ = [
    "LANGUAGE_NAMES",
    "Answer",
    "Message",
    "ModelError",
    "Models",
    "Usage",
    "first_that_fits",
    "language_for",
    "list_of",
    "object_of",
    "objects_in",
    "own_words",
    "prose",
    "text_of",
    "texts_in",
]
