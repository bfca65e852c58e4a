"""What a file's text says about routes, tables, calls, settings and resources. `registry.py` lists the readers."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from snapshot.facts import FileFacts
from snapshot.frameworks.base import Framework, SourceFile
from snapshot.languages import normalized


def concerns_a_framework(path: str) -> bool:
    return path.endswith(_endings())


def with_system_facts(path: str, text: str, facts: FileFacts) -> FileFacts:
    """Adds to the facts that `read_facts` gave for the same text."""
    readers = [
        framework.read
        for framework in _frameworks()
        if path.endswith(framework.endings) and (not framework.marks or any(map(text.__contains__, framework.marks)))
    ]
    if not readers:
        return facts
    source = SourceFile(path, normalized(text), facts)
    found = {(type(fact), fact): fact for read in readers for fact in read(source)}
    return replace(facts, system=tuple(found.values()))


@cache
def _frameworks() -> list[Framework]:
    """Loaded on first use, so that a start at which no file has changed does not pay for them."""
    frameworks: list[Framework] = import_module("snapshot.frameworks.registry").FRAMEWORKS
    return frameworks


@cache
def _endings() -> tuple[str, ...]:
    return tuple({ending for framework in _frameworks() for ending in framework.endings})
