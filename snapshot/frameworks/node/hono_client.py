"""The calls of Hono's typed client, which spells a path as members: `client.items[":id"].$get()`."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile, in_braces
from snapshot.frameworks.matches import in_code
from snapshot.frameworks.node.script import script_of
from snapshot.patterns import lazy
from snapshot.system_facts import HttpCall

_VERBS = ("get", "post", "put", "patch", "delete")
MARKS = tuple(f".${verb}(" for verb in _VERBS)

_MEMBER = lazy(r"""\s*+\.(\w++)|\[\s*+["']([\w:.?-]++)["']\s*+\]""")
# Nuxt's axios has methods of the same names, which take a path.
_CALL = lazy(
    r"(?<![\w$.])(?:this\.)?(?P<client>\w++)"
    rf"(?P<path>(?:{_MEMBER.pattern})++)\s*+\.\$(?P<verb>{'|'.join(_VERBS)})\((?=\s*+[{{)\w])"
)


def read(source: SourceFile) -> Iterator[HttpCall]:
    for call, line in in_code(_CALL, source):
        segments = (name or quoted for name, quoted in _MEMBER.findall(call["path"]))
        path = in_braces("".join(f"/{segment}" for segment in segments if segment != "index"))
        yield HttpCall(call["verb"].upper(), path or "/", line, script_of(source).ref_of([call["client"]]))
