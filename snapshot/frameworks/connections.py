"""Resources that a file names without importing them: in connection strings, dialects, hosts and lists of drivers."""

import re
from collections.abc import Iterator
from functools import partial

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.environment import SPRING_ENDINGS, is_spring_configuration
from snapshot.frameworks.matches import in_code
from snapshot.patterns import lazy
from snapshot.resources import BY_DIALECT, BY_DRIVER, BY_SITE, resource_at
from snapshot.system_facts import ResourceUse

_CODE = (".py", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".jsx", ".go", ".rs", ".java", ".kt", ".rb", ".php", ".cs")
_MANIFESTS = ("package.json", "pyproject.toml", "requirements.txt", "pom.xml", "build.gradle", "build.gradle.kts")

_SCHEME = lazy(r"""["'`](?:jdbc:)?(\w++)(?:\+\w++)?(?:://|::memory:)""")
_DIALECT = lazy(
    r"""(?:dialect|provider|client|type)\s*+[:=]\s*+["']([\w-]++)["']"""
    r"""|django\.(?:contrib\.gis\.)?db\.backends\.(\w++)["']|django\.core\.mail\.backends\.(smtp)\."""
)
_GO_DRIVER = lazy(r'(?:sqlx?|gorm|ent)\.(?:Must)?(?:Open|Connect)\("(\w++)"')
_AWS_CLIENT = lazy(r"""\.(?:client|resource)\(\s*+(?:service_name=)?["'](\w++)["']""")
_CARGO_FEATURE = lazy(r'(?:sqlx-)?(postgres|mysql|sqlite)"')
_CONFIGURED = lazy(r"^[^#\n]*?(?:(?:jdbc|r2dbc):(\w++):|\b(\w++)(?:\+srv)?://)", re.MULTILINE)
_ADDRESS = lazy(r"""["'`]https://([a-z0-9.-]++)(/[\w/-]*+)?""")
_CALLERS = (
    r"(?:requests|httpx|axios|ky|got|http|reqwest|[cC]lient|session)(?:\.|::)(?i:get|post|put|patch|delete)",
    r"(?:get|post)For(?:Object|Entity)|(?:Rest|Web)Client\.create",
    r"fetch|urlopen|NewRequest\w*+\([^()\n]*+",
    r"\bsuper(?=\()|base_?(?i:url)\s*+[:=]",  # a client's base
)
_IS_CALLED = lazy(rf"(?:{'|'.join(_CALLERS)})\s*+\(?\s*+f?\Z")
_NO_REAL_HOST = lazy(r"(?:^|\.)(?:example\.\w+|test|local|localhost|invalid)$|^[\d.]++$|^[^.]*+$|[.-]$")
_LISTED = lazy(r"""(?:^|["'>:])([A-Za-z][\w-]*+)(?=["'<:\[=>~ ]|$)""", re.MULTILINE)
_LIST_ITEM = lazy(r"""\s++(?:["']?\w++["']?\s*+:\s*+)?""")
_FEWEST_CHOICES = 3
_LOOK_BACK = 80


def _read_configuration(source: SourceFile) -> Iterator[ResourceUse]:
    return _named(_CONFIGURED, source) if is_spring_configuration(source.path) else iter(())


def _named(pattern: re.Pattern[str], source: SourceFile) -> Iterator[ResourceUse]:
    def resource(match: re.Match[str]) -> str:
        return BY_DIALECT.get(match[match.lastindex or 0], "")

    return (ResourceUse(resource(match), line) for match, line in in_code(pattern, source, resource))


def _read_hosts(source: SourceFile) -> Iterator[ResourceUse]:
    """A known service counts wherever its address stands; any other host only in a call, since most are links."""
    found = in_code(_ADDRESS, source, _resource_of)
    return (ResourceUse(_resource_of(match), line) for match, line in found)


def _resource_of(address: re.Match[str]) -> str:
    host, start = address[1], address.start()
    if _is_a_choice(address):
        return ""
    if known := resource_at(host, address[2] or ""):
        return known
    is_whole = not address.string.startswith((":", "@", "$", "{"), address.end(1))  # it could be a user's name
    is_called = is_whole and _IS_CALLED.search(address.string, max(start - _LOOK_BACK, 0), start)
    site = host.removeprefix("www.")
    return BY_SITE.get(site, site) if is_called and not _NO_REAL_HOST.search(host) else ""


def _is_a_choice(address: re.Match[str]) -> bool:
    """Whether it is one of a list of addresses, such as the presets of a form. Their lines all start alike."""
    text, start = address.string, address.start()
    lead = text[text.rfind("\n", 0, start) + 1 : start]
    return bool(_LIST_ITEM.fullmatch(lead)) and text.count(f"\n{lead}{address[0][0]}http") >= _FEWEST_CHOICES


def _read_drivers(source: SourceFile) -> Iterator[ResourceUse]:
    for match, line in in_code(_LISTED, source):
        if resource := BY_DRIVER.get(match[1].lower()):
            yield ResourceUse(resource, line)


CONNECTIONS = (
    Framework("connections", _CODE, ("://",), partial(_named, _SCHEME)),
    Framework("hosts", (*_CODE, ".vue", ".svelte"), ("https://",), _read_hosts),
    Framework("Django", (".py",), ('"ENGINE"', "'ENGINE'", "backends.smtp"), partial(_named, _DIALECT)),
    Framework("Go drivers", (".go",), ('Open("', 'Connect("'), partial(_named, _GO_DRIVER)),
    Framework("boto3", (".py",), ("boto",), partial(_named, _AWS_CLIENT)),
    Framework(
        "dialects",
        (".js", ".cjs", ".ts", ".prisma"),
        ("dialect", "datasource", "typeorm", "knex"),
        partial(_named, _DIALECT),
    ),
    Framework("Spring", SPRING_ENDINGS, (), _read_configuration),
    Framework("Cargo", ("Cargo.toml",), ("sqlx", "diesel", "sea-orm"), partial(_named, _CARGO_FEATURE)),
    Framework("drivers", _MANIFESTS, (), _read_drivers),
)
