"""JPA: entities as tables, named as Spring Boot's default naming strategy names them."""

from collections.abc import Iterator
from dataclasses import replace

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.chains import strings_in
from snapshot.frameworks.jvm.classes import Annotation, Class, Member, annotations_in, parsed
from snapshot.languages.braces import Token
from snapshot.patterns import lazy
from snapshot.system_facts import Table

_WORD_START = lazy(r"(?<=[a-z\d])(?=[A-Z][a-z\d])")
_NESTED_COLUMN = lazy(r'Column\((?:[^()]*?, *+)?name *+= *+"(\w++)"')
_NOT_STORED = frozenset(("Transient", "Formula", "static", "transient", "const"))


def _read(file: SourceFile) -> Iterator[Table]:
    for owner in parsed(file)[1]:
        if owner.annotations.keys() & {"Entity", "MappedSuperclass", "Embeddable"}:
            yield from _tables(owner)


def _tables(owner: Class) -> Iterator[Table]:
    marks = owner.annotations
    name = _physical(_table_name(owner) or _name(marks, "Entity") or owner.name) if "Entity" in marks else ""
    columns, bases = list[str](), list(owner.bases)
    for member in _stored(owner):
        on = member.annotations
        if on.keys() & {"OneToMany", "ManyToMany", "ElementCollection", "JoinTable"}:
            yield from _collection(owner, name, member)
        elif on.keys() & {"AttributeOverride", "AttributeOverrides", "JoinColumns"}:
            columns += _nested_names(on)
        elif on.keys() & {"Embedded", "EmbeddedId"}:
            bases.append(member.words[-1])
        elif relation := on.get("ManyToOne") or on.get("OneToOne"):
            if "mappedBy" not in relation.arguments:
                columns.append(_name(on, "JoinColumn") or f"{member.name}_id")
        else:
            columns.append(_name(on, "Column") or member.name)
    table = Table(name, owner.line, tuple(map(_physical, columns)), owner.name, tuple(bases))
    strategy = [item[-1].text for item in marks["Inheritance"].items("strategy")] if "Inheritance" in marks else []
    if strategy == ["JOINED"]:
        table = table._replace(subclasses="join")
    elif strategy != ["TABLE_PER_CLASS"]:
        table = table._replace(
            subclasses="share", discriminator=_physical(_name(marks, "DiscriminatorColumn") or "dtype")
        )
    yield table


def _table_name(owner: Class) -> str:
    """As `@Table` gives it, in place or as a constant of the class."""
    table = owner.annotations.get("Table")
    if not table or not (given := table.arguments.get("name")):
        return ""
    named = next((member.value for member in owner.members if member.name == given[-1].text), given)
    return "".join(strings_in(table.source, named))


def _stored(owner: Class) -> Iterator[Member]:
    """Its fields, or its getters where `@Id` is on one."""
    by_getters = any(member.is_method and "Id" in member.annotations for member in owner.members)
    for member in owner.members:
        if member.is_method != by_getters or _NOT_STORED.intersection((*member.annotations, *member.words)):
            continue
        name = member.name.removeprefix("get" if member.name.startswith("get") else "is") if by_getters else member.name
        if member.words and (not by_getters or name != member.name):
            yield replace(member, name=name)


def _collection(owner: Class, table: str, member: Member) -> Iterator[Table]:
    on = member.annotations
    if any("mappedBy" in annotation.arguments for annotation in on.values()):
        return
    own_key = f"{owner.name}_id"
    if "JoinColumn" in on:
        key = _name(on, "JoinColumn") or f"{member.name}_id"
        yield Table("", owner.line, (_physical(key),), belongs_to=member.words[-1])
        return
    declared = on.get("JoinTable") or on.get("CollectionTable")
    if "ElementCollection" in on:
        table, others = owner.name, [_name(on, "Column") or member.name]
    else:
        others = _keys(declared, "inverseJoinColumns") or [f"{member.name}_id"]
    name = (declared and declared.text("name")) or (table and f"{table}_{member.name}")
    columns = (*(_keys(declared, "joinColumns") or [own_key]), *others)
    yield Table(_physical(name), declared.line if declared else owner.line, tuple(map(_physical, columns)))


def _keys(declared: Annotation | None, name: str) -> list[str]:
    if not declared:
        return []
    # Kotlin writes a nested annotation without its "@".
    nested = ([Token("@", item[0].start, item[0].start), *item[-2:]] for item in declared.items(name))
    return list(filter(None, (_name(annotations_in(declared.source, item), "JoinColumn") for item in nested)))


def _nested_names(annotations: dict[str, Annotation]) -> Iterator[str]:
    """Of the columns that are declared inside other annotations."""
    for annotation in annotations.values():
        for given in filter(None, annotation.arguments.values()):
            yield from _NESTED_COLUMN.findall(annotation.source.text, given[0].start, given[-1].end)


def _name(annotations: dict[str, Annotation], name: str) -> str:
    return annotations[name].text("name") if name in annotations else ""


def _physical(name: str) -> str:
    return _WORD_START.sub("_", name.strip('\\"`[]')).lower()


JPA = Framework("JPA", (".java", ".kt"), (".persistence.",), _read)
