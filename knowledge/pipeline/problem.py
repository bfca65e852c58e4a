"""Something that is wrong with the server as a whole, such as a failing job."""

from dataclasses import dataclass
from typing import Literal

from knowledge.store.silent_stores import Cause

# The page has a sentence for each, in `web/static/i18n/errors.js`.
Code = Literal["database", "settings", "models", "folder", "data_folder", "job", "map", "review", "log", "turn"] | Cause


@dataclass(frozen=True, slots=True)
class Problem:
    code: Code
    message: str  # in English, with the particulars
