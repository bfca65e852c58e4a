"""What a file's text says about routes, tables, calls, settings and resources. `registry.py` lists the readers."""

from dataclasses import replace

from snapshot.facts import FileFacts
from snapshot.frameworks.base import Framework, SourceFile
from snapshot.languages import normalized
from snapshot.system_facts import SystemFact


def concerns_a_framework(path: str) -> bool:
    return bool(_frameworks_for(path))


def with_system_facts(path: str, text: str, facts: FileFacts) -> FileFacts:
    """Adds to the facts that `read_facts` gave for the same text."""
    found = system_facts(path, text, facts)
    return replace(facts, system=found) if found else facts


def system_facts(path: str, text: str, facts: FileFacts | None = None) -> tuple[SystemFact, ...]:
    readers = [
        framework.read
        for framework in _frameworks_for(path)
        if not framework.marks or any(map(text.__contains__, framework.marks))
    ]
    if not readers:
        return ()
    source = SourceFile(path, normalized(text), facts)
    found = {(type(fact), fact): fact for read in readers for fact in read(source)}
    return tuple(found.values())


def _frameworks_for(path: str) -> list[Framework]:
    from snapshot.frameworks.registry import frameworks_for  # a start at which no file has changed needs none

    return frameworks_for(path)
