"""The description of a pull request."""

from knowledge.history.description import Description, describe
from web.api.change import subject_of
from web.api.exchange import Request


def of_change(request: Request) -> Description:
    return describe(request.observer.changes.of(request.project, subject_of(request)))
