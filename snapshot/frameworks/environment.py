"""Settings: reads of environment variables, and the classes and schemas that declare them. Only names are kept."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.patterns import lazy
from snapshot.system_facts import Setting

# Most YAML files concern no framework, so only those of the usual profiles are opened.
_PROFILES = ("", "-dev", "-local", "-prod", "-production", "-docker")
SPRING_ENDINGS = (".properties", *(f"application{name}.{ending}" for name in _PROFILES for ending in ("yml", "yaml")))

_NAME = r"([A-Za-z_]\w*+)"
_CAPITALS = r"([A-Z][A-Z0-9_]++)"
_QUOTED = rf"""\s*+["'`]{_NAME}["'`](?!\s*+[+%])"""
# `getEnv("PORT")`, `env.bool("DEBUG")` and the like. Capitals tell a variable's name from other text.
_WRAPPER = rf"""(?<!Set)(?<!set)(?<!put)(?<!Unset)(?:env|Env|ENV)\w*+(?:\.(?!set|pop)\w++)?\(\s*+["']{_CAPITALS}["']"""
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".astro")

_PYTHON = lazy(
    rf"environ(?:\.get\(|\[(?![^\]\n]*+\]\s*+=[^=])){_QUOTED}|getenv\({_QUOTED}|{_WRAPPER}"
    rf"""|config\(\s*+["']{_CAPITALS}["']"""
)
_SCRIPT = lazy(
    rf"env\??\.{_CAPITALS}\b(?!\s*+=[^=])|(?:process|meta)\.env\[{_QUOTED}|{_WRAPPER}"
    rf"""|onfig(?:Service)?\.get\w*+(?:<[^<>()]*+>)?\(\s*+["']{_CAPITALS}["']"""
)
_GO = lazy(
    rf"""(?:Getenv|LookupEnv)\({_QUOTED}|{_WRAPPER}|env(?:config)?:"{_NAME}|mapstructure:"{_CAPITALS}["," ]"""
    rf'|viper\.Get\w*+\("{_CAPITALS}"'
)
_JVM = lazy(
    rf'getenv\({_QUOTED}|@Value\(\s*+(?:value ?= ?)?"\\?\$\{{([\w.-]++)|nv\w*+\.get(?:Required)?Property\("([\w.-]++)"'
)
_RUST = lazy(rf'env::var(?:_os)?\({_QUOTED}|dotenvy?::var\({_QUOTED}|\benv = "{_CAPITALS}"')
_OTHERS = lazy(rf"(?:ENV\[|ENV\.fetch\(|getenv\(|\benv\(|GetEnvironmentVariable\(|get_env\(|fetch_env!\(){_QUOTED}")
_SWIFT_AND_DART = lazy(rf"(?:\.environment\[|\.fromEnvironment\(|Environment\.get\(|dotenv\.(?:env\[|get\()){_QUOTED}")
_PLACEHOLDER = lazy(rf"^[^#\n]*?\$\{{{_CAPITALS}[:}}]", re.MULTILINE)
_PRISMA = lazy(rf"env\({_QUOTED}")

_OWN_ENV = lazy(r"""const env = \{|import [^;"']{0,80}?\benv\b[^;"']{0,80}+["'](?!\$env|node:|process|cloudflare:)""")
_TAKEN_APART = lazy(r"\{([^{}]*+)\}\s*+(?:=\s*+(?:process|import\.meta)\.env\b(?!\.)|from\s*+.\$env/static)")
_LISTED = lazy(rf"(?:^|,)\s*+{_CAPITALS}\b")
_IS_SCHEMA = lazy(r"createEnv\(|cleanEnv\(|[pP]arse\(\s*+(?:process|import\.meta|Bun)\.env|validationSchema")
_SCHEMA_KEY = lazy(rf"\b{_CAPITALS}:\s*+(?:(?:z|v|Joi|yup)\s*+\.|(?:str|bool|num|port|host|url|email|json)\()")
# A Go package that walks the whole environment names its options in a table or a switch.
_GO_OPTION = lazy(r'(?:case |^\s++)"([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)*+)":(?:\s*+\{|$)', re.MULTILINE)

_CLASS = lazy(r"^class (\w++)\(([^)]*+)\):.*+((?:\n(?:[ \t].*+)?(?=\n|\Z))*+)", re.MULTILINE)
_FIELD = lazy(r"^    (?!model_config)([A-Za-z]\w*+): *+(?!ClassVar)\S.*+(?:\n {5}.*+)*+", re.MULTILINE)
_ENV_PREFIX = lazy(r"""env_prefix\s*+=\s*+["'](\w*+)""")
_ALIAS = lazy(r"""\b(?:(?:validation_)?alias|env)=(?:AliasChoices\()?["'](\w++)""")
_DOCSTRING = lazy(r'""".*?"""', re.DOTALL)


def _reads(pattern: re.Pattern[str], source: SourceFile) -> Iterator[Setting]:
    return (Setting(match[match.lastindex or 0], line) for match, line in in_code(pattern, source))


def _read_script(source: SourceFile) -> Iterator[Setting]:
    has_own_env = _OWN_ENV.search(source.text)  # its members are the project's names, not the environment's
    for match, line in in_code(_SCRIPT, source):
        if not (has_own_env and match[1]) or source.text.endswith(("process.", "meta.", "Bun."), 0, match.start()):
            yield Setting(match[match.lastindex or 0], line)
    for match, line in in_code(_TAKEN_APART, source):
        for name in _LISTED.finditer(match[1]):
            yield Setting(name[1], line + match[1].count("\n", 0, name.end()))
    if _IS_SCHEMA.search(source.text):
        yield from _reads(_SCHEMA_KEY, source)


def _read_go(source: SourceFile) -> Iterator[Setting]:
    yield from _reads(_GO, source)
    if "os.Environ()" in source.text or source.facts.package == "config" or "/config/" in f"/{source.path}":
        options = list(_reads(_GO_OPTION, source))
        yield from options if any("_" in option.name for option in options) else ()


def _read_pydantic(source: SourceFile) -> Iterator[Setting]:
    prefixes = {"BaseSettings": ""}
    for match, line in in_code(_CLASS, source):
        base = next((name for name in re.findall(r"\w+", match[2]) if name in prefixes), None)
        if base is None:
            continue
        body = _DOCSTRING.sub(lambda docstring: "\n" * docstring[0].count("\n"), match[3])
        own = _ENV_PREFIX.search(match[0])
        prefix = prefixes[match[1]] = own[1] if own else prefixes[base]
        for field in _FIELD.finditer(body):
            alias = _ALIAS.search(field[0])
            yield Setting((alias[1] if alias else prefix + field[1]).upper(), line + body.count("\n", 0, field.start()))


def _read_spring_file(source: SourceFile) -> Iterator[Setting]:
    return _reads(_PLACEHOLDER, source) if is_spring_configuration(source.path) else iter(())


def is_spring_configuration(path: str) -> bool:
    return path.rpartition("/")[2].startswith(("application.", "application-"))


def _reader(pattern: re.Pattern[str], endings: tuple[str, ...], *marks: str) -> Framework:
    return Framework("environment", endings, marks, lambda source: _reads(pattern, source))


ENVIRONMENT = (
    _reader(_PYTHON, (".py",), "environ", "getenv", "env(", "env.", "decouple", "starlette.config"),
    Framework("pydantic-settings", (".py",), ("BaseSettings",), _read_pydantic),
    Framework("environment", _SCRIPTS, (".env", "env.", "Env", "$env/", "ConfigService", "ConfigModule"), _read_script),
    Framework("environment", (".go",), ("env", "Env", "viper", "mapstructure", "package config"), _read_go),
    _reader(_JVM, (".java", ".kt", ".scala"), "getenv", "@Value", "Environment"),
    _reader(_RUST, (".rs",), "::var", "env = "),
    _reader(_OTHERS, (".rb", ".php", ".cs", ".c", ".cc", ".cpp", ".ex", ".exs"), "ENV", "env(", "env!(", "GetEnv"),
    _reader(_SWIFT_AND_DART, (".swift", ".dart"), "nvironment", "dotenv"),
    _reader(_PRISMA, (".prisma",), "env("),
    Framework("Spring", SPRING_ENDINGS, ("${",), _read_spring_file),
)
