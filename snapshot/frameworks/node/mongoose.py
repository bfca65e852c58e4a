"""Mongoose's models, as the collections that hold them."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.script import Script, Step, script_of
from snapshot.frameworks.table_names import plural
from snapshot.patterns import lazy
from snapshot.system_facts import Table

_MODEL = lazy(r"(?<![\w$])model[(<]")


def read(source: SourceFile) -> Iterator[Table]:
    script = script_of(source)
    for step, *_ in script.chains(_MODEL):
        model = script.literal(step.argument(0))
        if model and step.argument(1):  # without a schema, it only looks a model up
            made = script.chain(script.value(step.argument(1)))
            schema = next((each for each in made if each.name == "Schema"), Step("Schema", None, 0))
            given = script.fields(schema.argument(1)).get("collection") or step.argument(2)
            name = script.literal(given) or plural(model.lower())
            yield Table(name, script.line(step.start), tuple(dict.fromkeys(_fields(script, schema))), model)


def _fields(script: Script, schema: Step) -> Iterator[str]:
    yield "_id"
    yield from (key for key in script.fields(schema.argument(0)) if not key.startswith("..."))
    if script.written(script.fields(schema.argument(1)).get("timestamps", [])) == "true":
        yield from ("createdAt", "updatedAt")
