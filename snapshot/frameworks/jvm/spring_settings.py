"""Spring's configuration: the paths in its property files, and the classes that bind properties."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.jvm.classes import Class, parsed
from snapshot.frameworks.jvm.spring import CONTROLLERS
from snapshot.frameworks.table_names import snake_case
from snapshot.patterns import lazy
from snapshot.system_facts import Constant, Mount, Setting

_PROPERTY = lazy(r"(?m)^( *+)([\w.-]++) *+[=:] *+(.*+)")
_NAMES_A_PATH = lazy(r"(?i)(?!.*(?:secret|token|key|hook|password)).*(?:api|path|prefix|base|url|uri|mapping|endpoint)")
_PLAIN_PATH = lazy(r"""["']?(?:\$\{[\w.-]++:)?((?:/[a-z][a-z\d_-]{0,30}+)++)/?\}?["']? *+""")
_CONTEXT_PATH = lazy(
    r"(?m)^[ \t]*(?:server\.(?:servlet\.)?)?context-?[pP]ath *[=:] *[\"']?(?:\$\{[\w.-]+:)?(/[\w/.-]*)"
    r"|^spring\.webflux\.base-path *= *(/[\w/.-]*)"
)


def _read_settings(file: SourceFile) -> Iterator[Mount | Constant]:
    """The context path, and the properties that hold a path, which a mapping may name."""
    above: list[tuple[int, str]] = []  # in YAML, the keys around a line with their indents
    for indent, key, value in _PROPERTY.findall(file.text):
        above = [*(each for each in above if each[0] < len(indent)), (len(indent), key)]
        name = ".".join(key for _, key in above)
        if _NAMES_A_PATH.match(name) and (path := _PLAIN_PATH.fullmatch(value)):
            yield Constant(f"@{name}", path[1])
    if found := _CONTEXT_PATH.search(file.text):
        yield Mount("", CONTROLLERS, file.text.count("\n", 0, found.start()) + 1, found[1] or found[2])


def _read_properties(file: SourceFile) -> Iterator[Setting]:
    """A field whose type is a class of the same file is a group of further properties."""
    classes = {each.name: each for each in parsed(file)[1]}

    def properties(owner: Class, prefix: str, above: tuple[str, ...]) -> Iterator[Setting]:
        for member in owner.members:
            if member.is_method or "static" in member.words or member.name.isupper():
                continue
            name = f"{prefix}.{snake_case(member.name).replace('_', '-')}".lstrip(".")
            group = next((classes[word] for word in member.words if word in classes and word not in above), None)
            inner = list(properties(group, name, (*above, group.name))) if group else []
            yield from inner or [Setting(name, owner.line)]

    for owner in classes.values():
        if bound := owner.annotations.get("ConfigurationProperties"):
            yield from properties(owner, bound.text("prefix") or bound.text("value"), (owner.name,))


SPRING_PROPERTIES = Framework("Spring properties", (".java", ".kt"), ("@ConfigurationProperties",), _read_properties)
SPRING_SETTINGS = Framework(
    "Spring settings", ("application.properties", "application.yml", "application.yaml"), ("/",), _read_settings
)
