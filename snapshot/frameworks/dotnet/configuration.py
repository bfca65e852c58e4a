"""The settings that .NET code reads, by name, and the databases that it connects to."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.patterns import lazy
from snapshot.system_facts import ResourceUse, Setting

_KEY = lazy(
    r'(?:onfig(?:uration)?(?:\[|\.GetValue<[\w?]++>\()|\.Get(?:Required)?Section\(|(GetConnectionString)\()"([\w:.-]++)"'
)
_RESOURCES = {
    "UseSqlServer": "sqlserver",
    "UseNpgsql": "postgres",
    "UseSqlite": "sqlite",
    "UseMySql": "mysql",
    "UseMySQL": "mysql",
    "AddStackExchangeRedisCache": "redis",
}
_PROVIDER = lazy(rf"\.({'|'.join(_RESOURCES)})\(")


def _read_settings(file: SourceFile) -> Iterator[Setting]:
    for found, line in in_code(_KEY, file):
        yield Setting(f"ConnectionStrings:{found[2]}" if found[1] else found[2], line)


def _read_resources(file: SourceFile) -> Iterator[ResourceUse]:
    return (ResourceUse(_RESOURCES[found[1]], line) for found, line in in_code(_PROVIDER, file))


DOTNET_CONFIGURATION = (
    Framework(".NET settings", (".cs",), ("onfig", "GetConnectionString"), _read_settings),
    Framework(".NET providers", (".cs",), tuple(_RESOURCES), _read_resources),
)
