"""What needs the user, across all tracked projects."""

from web.api.exchange import Request


def listing(request: Request) -> object:
    return request.observer.inbox.listing()
