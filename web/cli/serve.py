"""Start the server, or hand the projects to the one that is running."""

import argparse
import errno
import gc
import http.client
import json
import logging
import os
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

from knowledge import __version__
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from knowledge.store.folder import prepare_data_folder, write_atomically
from knowledge.store.locks import FileLock
from snapshot.errors import UserError
from web.api.http import Server

DEFAULT_PORT = 8765
_PORTS_TRIED = 10
_HAND_OVER_SECONDS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", metavar="DIR", action="append", default=[], help="a folder to observe; repeatable")
    add_server_options(parser)
    parser.add_argument("--version", action="version", version=f"TopoCode {__version__}")


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help=f"default {DEFAULT_PORT} or the next free one; 0 takes any")
    parser.add_argument("--open", action="store_true", help="open the page in a browser")


def run(arguments: argparse.Namespace) -> None:
    folders = [_existing(folder) for folder in arguments.project]
    data = prepare_data_folder()
    instance = FileLock(data / "server.lock")
    if not instance.try_acquire():
        port, version = _hand_over(data, folders)
        _announce(f"TopoCode {version} is already running", port, arguments.open)
        return
    (data / "server.json").unlink(missing_ok=True)  # left by a server that was killed
    observer = Observer(Store(data))
    with listen(observer, arguments.port) as server:
        for folder in reversed(folders or ([] if observer.projects() else ["."])):
            observer.track(folder)
        _register(instance, data, server.server_port)
        observer.data_folder_job.on_rebuilt += [instance.release, lambda: _register(instance, data, server.server_port)]
        serve(server, f"TopoCode {__version__} is running", arguments.open)


def _register(instance: FileLock, data: Path, port: int) -> None:
    """Let a second start find this server. In a rebuilt data folder, another server may have come first."""
    if instance.try_acquire():
        write_atomically(data / "server.json", json.dumps({"port": port}).encode(), durable=False)


def _existing(typed: str) -> str:
    folder = os.path.expanduser(typed)  # unlike `Path.expanduser`, it does not raise for an unknown user
    if not os.path.isdir(folder or "."):
        raise UserError("no_such_folder", f"There is no folder at {folder}.")
    return str(Path(folder).absolute())


def listen(observer: Observer, port: int | None) -> Server:
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return Server(observer, candidate)
        except OSError as error:
            cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
    raise UserError("port_taken", f"Cannot listen on port {candidate}: {cause}. Choose another with --port.")


def serve(server: Server, greeting: str, open_browser: bool) -> None:
    """Run until Ctrl-C or SIGTERM. Stopping waits for nothing, since any moment is safe for the store."""
    logging.basicConfig(format="topocode: %(message)s")
    for stop in (signal.SIGINT, signal.SIGTERM):  # a shell's background job starts with the first ignored
        signal.signal(stop, signal.default_int_handler)
    gc.freeze()  # what was loaded stays, so it need not be searched for cycles
    with suppress(KeyboardInterrupt):
        server.observer.start()
        _announce(greeting, server.server_port, open_browser)
        for problem in server.observer.problems():
            logging.warning("%s", problem)
        server.serve_forever(poll_interval=1)
    server.observer.stop()


def _announce(greeting: str, port: int, open_browser: bool) -> None:
    url = f"http://localhost:{port}"
    print(f"{greeting} at {url}", flush=True)
    if open_browser:
        import threading
        import webbrowser

        threading.Thread(target=webbrowser.open, args=(url,)).start()  # a text browser would block


def _hand_over(data: Path, folders: list[str]) -> tuple[int, str]:
    """Give the folders to the running server, which may still be starting. Returns its port and version."""
    deadline = time.monotonic() + _HAND_OVER_SECONDS
    while True:
        try:
            port = json.loads((data / "server.json").read_bytes())["port"]
            for folder in reversed(folders):
                _ask(port, "POST", "/api/projects/track", json.dumps({"path": folder}))
            return port, _ask(port, "GET", "/api/status")["version"]
        except (OSError, ValueError, http.client.HTTPException) as error:
            if time.monotonic() > deadline:
                raise UserError("no_answer", f"Another TopoCode holds {data} but does not answer: {error}") from error
            time.sleep(0.1)


def _ask(port: int, method: str, route: str, body: str | None = None) -> dict[str, str]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=_HAND_OVER_SECONDS)) as link:
        link.request(method, route, body, {"Content-Type": "application/json"})
        reply = link.getresponse()
        answer = json.loads(reply.read())
    if reply.status != 200:
        raise UserError(answer["error"]["code"], answer["error"]["message"])
    return dict(answer)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
