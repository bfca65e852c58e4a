"""Every framework that is read. Most projects use one or two stacks, so each is loaded when a file of it is met."""

from functools import lru_cache

from snapshot.frameworks.base import Framework
from snapshot.frameworks.connections import CONNECTIONS
from snapshot.frameworks.environment import ENVIRONMENT
from snapshot.frameworks.openapi import OPENAPI
from snapshot.frameworks.sql import SQL_SCRIPTS, SQL_STRINGS
from snapshot.loading import load

# The module that lists a stack's `FRAMEWORKS`, and endings that cover all of theirs.
STACKS: dict[str, tuple[str, ...]] = {
    "python.registry": (".py",),
    "node.registry": (
        ".js",
        ".jsx",
        ".mjs",
        ".cjs",
        ".ts",
        ".tsx",
        ".mts",
        ".cts",
        ".vue",
        ".svelte",
        ".html",
        ".prisma",
    ),
    "go.registry": (".go",),
    "jvm.registry": (".java", ".kt", ".xml", ".properties", "application.yml", "application.yaml"),
    "axum": (".rs",),
    "rails.registry": (".rb", ".rake", "Gemfile", "database.yml"),
    "laravel.registry": (".php",),
    "dotnet.registry": (".cs", ".cshtml", ".razor"),
}
_OF_ANY_STACK = [SQL_SCRIPTS, SQL_STRINGS, *ENVIRONMENT, *CONNECTIONS, *OPENAPI]


def frameworks_for(path: str) -> list[Framework]:
    name = path.rpartition("/")[2]
    return [each for each in _with_suffix(name[max(name.rfind("."), 0) :]) if path.endswith(each.endings)]


@lru_cache(maxsize=256)
def _with_suffix(suffix: str) -> list[Framework]:
    """Those that may read a file with this suffix, or with this name if it has none."""

    def may_fit(endings: tuple[str, ...]) -> bool:
        return any(ending.endswith(suffix) for ending in endings)

    own = [each for stack, endings in STACKS.items() if may_fit(endings) for each in frameworks_of(stack)]
    return [framework for framework in (*own, *_OF_ANY_STACK) if may_fit(framework.endings)]


def frameworks_of(stack: str) -> list[Framework]:
    frameworks: list[Framework] = load(f"snapshot.frameworks.{stack}.FRAMEWORKS")
    return frameworks
