"""Each project's share of a turn: the files that it changed there, and its trace."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from platforms.turns.attribution import NetChange, Projects, attribute
from platforms.turns.checkouts import Checkouts
from platforms.turns.steps import Step
from platforms.turns.trace import Trace, Tracer


@dataclass(frozen=True, slots=True)
class Share:
    project: str
    files: list[NetChange]
    trace: Trace


class ShareBuilder:
    """Remembers its last answer for one turn, so that further steps that change no file cost only themselves."""

    def __init__(self, cwd: str, projects: Projects) -> None:
        self.cwd, self.projects = cwd, projects
        self._steps: list[Step] = []
        self._files: dict[str, list[NetChange]] = {}
        self._tracers: dict[str, Tracer] = {}

    def shares(self, steps: list[Step]) -> list[Share]:
        """`steps` are all those of the turn."""
        added = steps[len(self._steps) :]
        if not any(self._files.values()) or _changes_files(added) or steps[: len(self._steps)] != self._steps:
            added, self._files = steps, attribute(steps, self.cwd, self.projects)
            self._tracers = {
                project: Tracer(
                    files, partial(self.projects.relative, project), self.cwd, Checkouts(project, self.projects)
                )
                for project, files in self._files.items()
            }
        self._steps = steps
        return [Share(project, files, self._tracers[project].add(added)) for project, files in self._files.items()]


def _changes_files(steps: Sequence[Step]) -> bool:
    return any(step.evidence and step.evidence.changes for step in steps)
