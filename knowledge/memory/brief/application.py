"""The lines about the application that lead a hand-over brief."""

from graph.system.describe import overview
from knowledge.map.cache import MapCache
from snapshot.errors import UserError


def about_application(maps: MapCache, project: str) -> list[str]:
    """None when the project's folder is gone, since its history outlives it."""
    try:
        return overview(maps.current(project).system)
    except UserError as error:
        if error.code != "project_missing":
            raise
        return []
