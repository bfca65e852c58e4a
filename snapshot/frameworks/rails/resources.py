"""Resources that Rails loads with no `require`: the gems of a Gemfile, and the adapter in `database.yml`."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.frameworks.rails.calls import Call, calls_in
from snapshot.patterns import lazy
from snapshot.resources import BY_DIALECT, BY_DRIVER, BY_PACKAGE
from snapshot.system_facts import ResourceUse

_ADAPTER = lazy(r"(?m)^[ \t]++adapter: *+(\w++)")
_NOT_DEPLOYED = {"development", "test"}


def _gems(calls: list[Call]) -> Iterator[ResourceUse]:
    for call in calls:
        groups = call.texts if call.name == "group" else call.listed("group")
        if groups and _NOT_DEPLOYED.issuperset(groups):
            continue
        gem = next(iter(call.texts), "") if call.name == "gem" else ""
        if resource := BY_DRIVER.get(gem) or BY_PACKAGE.get(gem):
            yield ResourceUse(resource, call.line)
        yield from _gems(call.body)


def _adapters(source: SourceFile) -> Iterator[ResourceUse]:
    return (
        ResourceUse(BY_DIALECT[match[1]], line) for match, line in in_code(_ADAPTER, source) if match[1] in BY_DIALECT
    )


RAILS_RESOURCES = (
    Framework("Bundler", ("Gemfile",), (), lambda source: _gems(calls_in(source))),
    Framework("Rails", ("config/database.yml",), (), _adapters),
)
