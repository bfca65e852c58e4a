"""A model's part in a revision. It is given the components that the rules drew, and names and describes them.

`briefing` words the request from the files' metadata, and `proposal` keeps what is sound of the answer.
"""

import time
from collections.abc import Collection

from knowledge.explain.architect.briefing import SHAPE, SIZES, Size, briefing
from knowledge.explain.architect.proposal import Proposal, checked
from knowledge.map.project_map import ProjectMap
from knowledge.model import Answer, Message, ModelError, Models, first_that_fits

__all__ = ["Architect", "Proposal"]

SECONDS = 180


class Architect:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._timeouts: dict[object, int] = {}  # in a row, by project and model; each makes the next request smaller

    def consult(self, draft: ProjectMap, language: str, changed: Collection[str] | None) -> Proposal:
        """Ask the model about the whole project, or only about the `changed` source files. Raises ModelError."""
        ends_at = time.monotonic() + SECONDS

        def ask(size: Size) -> Answer:
            messages, left = [Message("user", briefing(draft, changed, language, size))], ends_at - time.monotonic()
            return self._models.chat(messages, "architecture", schema=SHAPE, max_tokens=size.answer, seconds=left)

        key = (draft.snapshot.root, self._models.identity)
        timeouts = self._timeouts.pop(key, 0)
        try:
            answer = first_that_fits(SIZES[timeouts:] or SIZES[-1:], ask)
        except ModelError as error:
            self._timeouts[key] = timeouts + (error.code == "model_timeout")
            raise
        return checked(answer.json(), draft, changed)
