"""One list of tables from models and migrations, each with the files that use it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from graph.system.index import FactIndex, Name
from graph.system.migrations import migrated_tables, spelling, with_columns
from graph.system.model import Table, TableUse
from snapshot import system_facts as facts
from snapshot.frameworks.base import constant
from snapshot.frameworks.table_names import snake_case
from snapshot.patterns import lazy

_MOST_ANCESTORS = 50
_COLUMN_CASE = constant(facts.COLUMN_CASE, "")
_CONTAINER_FOLDER = lazy(r"(?:^|/)(?:\.[^/]+|docker)/")

Model = tuple[str, facts.Table]  # with its file


def join_tables(index: FactIndex) -> tuple[Table, ...]:
    """A table that both declare is spelled as its migration has it, and placed at its model, where it is edited."""
    tables: dict[str, Table] = {}
    for table in migrated_tables(index):
        tables[spelling(table.name)] = with_columns(tables.get(spelling(table.name), table), table.columns)
    models: dict[Name, str] = {}
    placed = set()
    generated = {path for path, _ in index.all(facts.Migration)}
    with_schema = {index.home(table.file) for table in tables.values()}
    for path, model, declared in _modelled_tables(index):
        table = replace(declared, name=index.text(declared.file, declared.name))
        if index.text(path, _COLUMN_CASE) == "snake":
            table = replace(table, columns=tuple(map(snake_case, table.columns)))
        key = spelling(table.name)
        if not table.columns and key not in tables and index.home(path) in with_schema:
            continue  # its name is only a guess from the class, and the schema has no such table
        known = tables[key] if key in tables and tables[key].file not in generated else replace(table, columns=())
        if key not in placed:
            known = replace(known, file=table.file, line=table.line)
        tables[key] = with_columns(known, table.columns)
        placed.add(key)
        if model.model:
            models[Name(path, model.model)] = key
    uses = _uses(index, models)
    found = tuple(replace(tables[key], uses=tuple(uses[key].values())) for key in sorted(tables))
    return tuple(table for table in found if not _only_sets_up_a_container(table)) or found


def _only_sets_up_a_container(table: Table) -> bool:
    """Such a script often holds another program's tables, which nothing else here names."""
    return all(_CONTAINER_FOLDER.search(place) for place in (table.file, *(use.file for use in table.uses)))


def _modelled_tables(index: FactIndex) -> Iterator[tuple[str, facts.Table, Table]]:
    """Each model with the table that its columns go to, which may be that of another model."""
    models = [(path, model, _ancestors(index, path, model)) for path, model in _named_models(index)]
    bases = {base for _, _, ancestors in models for base in ancestors}
    used = {index.resolve(path, use.model) for path, use in index.all(facts.TableUse) if use.model}
    for path, model, ancestors in models:
        columns = [column for _, owner in [*reversed(ancestors), (path, model)] for column in owner.columns]
        home: Model | None = path, model
        root = next((base for base in reversed(ancestors) if base[1].name and base[1].subclasses), None)
        naming = next((base.names_subclasses for _, base in ancestors if base.names_subclasses), "")
        # A base that another ORM reads does not make it a model of this one.
        if model.needs_base and all(
            base.needs_base or base.links_to_parent != model.links_to_parent for _, base in ancestors
        ):
            continue
        if model.links_to_parent:
            columns = _columns_with_key([model, *(base for _, base in ancestors)])
        elif naming and not model.name and not model.belongs_to and (path, model) not in bases:
            home = path, model._replace(name=snake_case(model.model) if naming == "snake" else model.model.lower())
        elif model.belongs_to:
            home = _model(index, path, model.belongs_to)
        elif root and model.name and root[1].subclasses == "share":
            home, columns = root, [*columns, root[1].discriminator]
        elif root and model.name:
            columns = ["id", *model.columns]
        elif model.needs and Name(path, model.model) not in used:
            # One that adds fields to a queried model only holds the rows of a join.
            extends_a_table = any(Name(file, base.model) in used for file, base in ancestors)
            is_table = model.needs == "key" and "id" in columns and home not in bases and not extends_a_table
            home = home if is_table else None
        if home and home[1].name:
            yield path, model, Table(home[1].name, tuple(filter(None, columns)), home[0], home[1].line)


def _named_models(index: FactIndex) -> Iterator[Model]:
    """With the names that other files give them."""
    models = {Name(path, model.model): model for path, model in index.all(facts.Table)}
    named: dict[Name, facts.Table] = {}
    for path, given in index.all(facts.TableName):
        name = index.resolve(path, given.model)
        model = named.get(name) or models.get(name)
        if model and (given.origin == "given" or not model.name):
            named[name] = model._replace(name=given.name)
    yield from ((path, model) for path, model in index.all(facts.Table) if Name(path, model.model) not in named)
    yield from ((name.file, model) for name, model in named.items())


def _columns_with_key(lineage: list[facts.Table]) -> list[str]:
    """A parent that has a table keeps its own columns, and those of its bases."""
    parent = next((at for at, base in enumerate(lineage) if at and base.name), None)
    columns = [column for owner in reversed(lineage[:parent]) for column in owner.columns]
    if parent:
        return [f"{lineage[parent].model.lower()}_ptr_id", *columns]
    return [lineage[0].default_key, *columns] if all(base.default_key for base in lineage) else columns


def _model(index: FactIndex, path: str, ref: facts.Ref) -> Model | None:
    name = index.resolve(path, ref)
    found = index.definition(name, facts.Table)
    return (name.file, found) if found else None


def _ancestors(index: FactIndex, path: str, model: facts.Table) -> list[Model]:
    """The nearest first."""
    found = [(path, model)]
    for file, child in found:
        for base in child.bases:
            if (parent := _model(index, file, base)) and parent not in found and len(found) < _MOST_ANCESTORS:
                found.append(parent)
    return found[1:]


def _uses(index: FactIndex, models: dict[Name, str]) -> dict[str, dict[tuple[str, str], TableUse]]:
    """By table, one use for each file and kind of access."""
    uses: dict[str, dict[tuple[str, str], TableUse]] = defaultdict(dict)
    for path, use in index.all(facts.TableUse):
        key = models.get(index.resolve(path, use.model), "") if use.model else spelling(use.table)
        uses[key].setdefault((path, use.access), TableUse(path, use.line, use.access))
    names = {model.name for model in models}
    for path, file in sorted(index.snapshot.files.items()) if names else ():
        for imported in file.facts.imports if file.role == "source" else ():
            for name in sorted(names.intersection((*imported.names, imported.module.rpartition(".")[2]))):
                if key := models.get(index.resolve(path, name), ""):
                    uses[key].setdefault((path, "model"), TableUse(path, imported.line, "model"))
    return uses
