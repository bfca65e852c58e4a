"""List prices of models: the table that ships with TopoCode, and the user's own in the data folder."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from pathlib import Path

from knowledge.store.responses import ModelUsage

FILE_NAME = "prices.toml"
_MOST_DOLLARS = 10**6
# What routers and clouds put around a model's name: a provider, a release date, a version or a context size.
_DECORATION = re.compile(r"^.*/|^(\w+\.)?anthropic\.|([-@](\d{8}|\d{4}-\d\d-\d\d))?(-v\d+:\d+)?(\[\w+])?$")


@dataclass(frozen=True, slots=True)
class Price:
    """In US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_hour: float

    def of(self, used: ModelUsage) -> float:
        for_an_hour = min(used.cache_write_hour, used.cache_write)
        return (
            used.input * self.input
            + used.output * self.output
            + used.cache_read * self.cache_read
            + (used.cache_write - for_an_hour) * self.cache_write
            + for_an_hour * self.cache_write_hour
        ) / 1e6


@dataclass(frozen=True, slots=True)
class Prices:
    date: str  # of the shipped table
    listed: Mapping[str, Price]
    own: Mapping[str, Price]
    error: str | None = None  # why the user's table is not in use

    def find(self, model: str | None) -> Price | None:
        """A similar name is never taken, since neighbouring models differ severalfold in price."""
        whole, plain = _spellings(model or "")
        return self.own.get(whole) or self.own.get(plain) or self.listed.get(plain)


def load_prices(data_folder: Path) -> Prices:
    """The user's table is read each time, so an edit holds at once. A faulty one leaves the shipped prices in use."""
    path = data_folder / FILE_NAME
    try:
        return _extended(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return _shipped()
    except (OSError, ValueError) as error:
        return replace(_shipped(), error=f"{path}: {error}")


@cache
def _shipped() -> Prices:
    table = tomllib.loads(Path(__file__).with_name(FILE_NAME).read_text("utf-8"))
    return Prices(str(table["date"]), _models(table), {})


@lru_cache(maxsize=1)
def _extended(text: str) -> Prices:
    return replace(_shipped(), own=_models(tomllib.loads(text)))


def _models(table: Mapping[str, object]) -> dict[str, Price]:
    models = table.get("models", {})
    if not isinstance(models, dict) or table.keys() - {"date", "models"}:
        raise ValueError("prices belong under the heading [models]")
    return {_spellings(name)[0]: _price(name, given) for name, given in models.items()}


def _price(model: str, given: object) -> Price:
    if not isinstance(given, dict) or not {"input", "output"} <= given.keys():
        raise ValueError(f'"{model}" needs an input and an output price, and a name with a dot needs quotes')
    known = [field.name for field in fields(Price)]
    for name, value in given.items():
        if name not in known:
            raise ValueError(f'"{model}" has the field "{name}", which is none of {", ".join(known)}')
        if type(value) not in (int, float) or not 0 <= value < _MOST_DOLLARS:
            raise ValueError(f'{name} of "{model}" must be a number from 0 to under a million')
    write = given.get("cache_write", given["input"])
    return Price(**{"cache_read": given["input"], "cache_write": write, "cache_write_hour": write, **given})


@lru_cache(maxsize=512)
def _spellings(model: str) -> tuple[str, str]:
    """The name with and without its decoration. Agents write a version as either 4.5 or 4-5."""
    name = model.lower()
    return name.replace(".", "-"), _DECORATION.sub("", name).replace(".", "-")
