"""Find the project that a typed path means, and remember the folders that the user does not want offered."""

from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.store import Store, projects
from snapshot.errors import UserError
from snapshot.paths import real_path


def known_project(store: Store, path: str) -> str:
    """The project need not be tracked, and its folder may be gone."""
    with store.read() as db:
        known = projects.known(db)
    if path in known or (path := str(real_path(pasted_folder(path)))) in known:
        return path
    raise UserError("unknown_project", f"Nothing is stored for {path}.", 404)


def set_ignored(store: Store, path: str, ignored: bool) -> str:
    """Returns the path as it is stored."""
    with store.write() as db:
        if path not in projects.ignored(db):  # one that is ignored may be gone by now
            path = str(real_path(pasted_folder(path)))
        projects.set_ignored(db, path, ignored)
    return path
