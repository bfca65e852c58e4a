"""Lets a registry name its entries, so that a start loads only those that the project needs."""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def load(dotted_name: str) -> Any:
    """The object that "package.module.name" stands for."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(import_module(module), name)
