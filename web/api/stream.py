"""Server-sent events. Every connection opens with `resync`, so a client that was away reloads what it missed."""

from collections.abc import Generator

from knowledge.history.timeline import Timeline
from knowledge.pipeline.hub import Hub, Notice
from web.api.exchange import Request, Stream, to_json

HEARTBEAT_SECONDS = 15  # writing is the only way to learn that a client has gone


def stream(request: Request) -> Stream:
    return Stream(_chunks(request.observer.hub, request.timeline))


def _chunks(hub: Hub, timeline: Timeline) -> Generator[bytes, None, None]:
    with hub.subscribe(timeline.project) as subscription:
        yield b"retry: 1000\n" + _message(timeline, Notice("resync"))
        while True:
            notices = subscription.take(HEARTBEAT_SECONDS)
            yield b"".join(_message(timeline, notice) for notice in notices) or b": still here\n\n"


def _message(timeline: Timeline, notice: Notice) -> bytes:
    name, data = notice.name, {"key": notice.key}
    if name == "turn":
        if event := timeline.find(notice.key):
            return b"event: turn\ndata: %s\n\n" % to_json(event)
        name = "removed"  # fuller evidence gave the turn to another project
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data))
