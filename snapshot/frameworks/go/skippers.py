"""Middleware of Echo and Fiber may be given a function that lets some requests pass unchecked."""

from snapshot.frameworks.go.values import url_path
from snapshot.patterns import lazy
from snapshot.system_facts import Ref, UrlPath

ANY_PATH: tuple[UrlPath, ...] = ("/**",)

SETS_SKIPPER = lazy(r"\bSkipper\s*[:=](?!=|\s*(?:nil|[\w.]*Default\w*(?:\.Skipper)?)\b)")

_PATH = r"\w+\.(?:Path\(\)|Request\(\)\.URL\.Path)"
_KEEPS_PATH = lazy(rf"(\w+) := ({_PATH})")
_PATH_TEST = lazy(rf'{_PATH} == "(/[^"]*)"|strings\.HasPrefix\({_PATH}, "(/[^"]*)"\)')
# A body without its white space, in which each test of the path is a T.
_ONLY_PATH_TESTS = lazy(r"(?:ifT(?:\|\|T)*\{returntrue\})*return(?:T(?:\|\|T)*|false)")
_NAME = lazy(r'"[^"]*"|(?<![.\w])\w+')


def is_skipper_field(name: str, of: Ref) -> bool:
    return name == "Skipper" or (name in ("Next", "Filter") and "gofiber" in of)


def skipped_paths(body: str) -> tuple[UrlPath, ...]:
    """As patterns. A function that does more than compare the path with literals may let any request pass."""
    body = body.strip().removeprefix("{").removesuffix("}").strip()
    if kept := _KEEPS_PATH.match(body):
        body = _NAME.sub(lambda name: kept[2] if name[0] == kept[1] else name[0], body[kept.end() :])
    if not _ONLY_PATH_TESTS.fullmatch("".join(_PATH_TEST.sub("T", body).split())):
        return ANY_PATH
    return tuple(url_path(whole) if whole else _starting_with(start) for whole, start in _PATH_TEST.findall(body))


def _starting_with(start: str) -> UrlPath:
    return f"{start}**" if start.endswith("/") else f"{start}*/**"
