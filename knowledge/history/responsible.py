"""Which turns are responsible for a change of the architecture."""

from dataclasses import replace

from graph.components.history import Changes
from knowledge.store import file_history, reviews
from knowledge.store.database import Connection
from knowledge.store.file_history import ResponsibleTurn


def responsible_turns(db: Connection, project: str, changes: Changes, since: str, until: str) -> list[ResponsibleTurn]:
    """Those between two times that made or removed one of the files, or changed an import behind a dependency.

    To have edited such a file in some other way counts only where no patch in any log explains the change.
    """
    causes = changes.causes()
    folders = {path[:cut] for path in causes for cut, letter in enumerate(path) if letter == "/"}  # removed whole
    importers = {path for edge in changes.dependencies_added + changes.dependencies_removed for path in edge.importers}
    ends = {(edge.source, edge.target) for edge in changes.dependencies_added + changes.dependencies_removed}
    turns = file_history.responsible(db, project, causes | folders, since, until)
    proven: dict[str, set[str]] = {}
    for turn in turns:
        reshaped, without_patch, imports = reviews.structural_changes(db, project, turn.event_id)
        import_changes = {path for path, pair in imports if pair in ends or None in pair}
        proven[turn.event_id] = reshaped | (importers & (without_patch | import_changes))
    unexplained = importers.difference(*proven.values())
    narrowed = (replace(turn, files=sorted({*turn.files} & (proven[turn.event_id] | unexplained))) for turn in turns)
    return [turn for turn in narrowed if turn.files]
