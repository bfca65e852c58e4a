"""The product, running in this process on a scratch home, and a small project for it to observe."""

import http.client
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from knowledge.pipeline.observer import Observer
from knowledge.store import Store, timeline
from web.api.http import Server

ROOT = Path(__file__).resolve().parents[2]

LIBRARY = {
    "README.md": "# Library\n\nLends books to members.\n",
    "library/__init__.py": "",
    "library/app.py": (
        '"""Starts the desk."""\nfrom library import loans\n\nif __name__ == "__main__":\n    loans.lend(1)\n'
    ),
    "library/loans.py": (
        '"""Lends books."""\nfrom library import shelf\n\n\ndef lend(book):\n    return shelf.take(book)\n'
    ),
    "library/shelf.py": '"""Keeps the books."""\n\n\ndef take(book):\n    return book\n',
    "tests/test_loans.py": "from library.loans import lend\n\n\ndef test_lend():\n    assert lend(1) == 1\n",
}


def lay_files(folder, files):
    """`files` maps relative paths to text, or lists paths to leave empty."""
    for name, text in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def wait_for(condition, seconds=30):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def command_environment():
    """For a child process: the scratch home, and nothing that could lead it to an agent's real folder."""
    return {name: os.environ[name] for name in ("HOME", "USERPROFILE", "PATH", "SYSTEMROOT") if name in os.environ}


def run_command(*words, cwd=None, stdin=""):
    return subprocess.run(
        [sys.executable, str(ROOT / "server.py"), *map(str, words)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=command_environment(),
        cwd=cwd or os.environ["HOME"],
        timeout=60,
    )


class Product:
    """Requests name the first project unless they are given another."""

    def __init__(self, *projects):
        self.observer = Observer(Store())
        for folder in reversed(projects):
            self.observer.track(str(folder))
        self.project = str(Path(projects[0]).resolve()) if projects else self.observer.projects()[0]
        self._server = Server(self.observer, 0)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        self.observer.start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        self.observer.stop(10)

    def request(self, method, route, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as link:
            link.request(method, route, body, headers or {})
            reply = link.getresponse()
            return reply.status, reply.read()

    def try_get(self, route, **query):
        status, body = self.request("GET", f"{route}?{urlencode({'project': self.project, **query})}")
        return status, json.loads(body)

    def get(self, route, **query):
        status, answer = self.try_get(route, **query)
        assert status == 200, answer
        return answer

    def post(self, route, **fields):
        body = json.dumps({"project": self.project, **fields})
        status, reply = self.request("POST", route, body, {"Content-Type": "application/json"})
        return status, json.loads(reply)

    def settle(self):
        """Wait until all that is in the logs by now has been dealt with."""
        self.observer.projects_changed()
        wait_for(lambda: self.observer.scheduler.idle)
        assert self.observer.scheduler.problems == []
        return self

    def events(self, **query):
        """Oldest first."""
        return self.get("/api/events", limit=500, **query)["events"][::-1]


def observe(*projects):
    """Read the logs as a freshly started process would, with no threads. The first project's events, oldest first."""
    with closing(Store()) as store:
        observer = Observer(store)
        names = [observer.track(str(folder)) for folder in projects]
        observer.catch_up()
        with store.read() as db:
            return timeline.page(db, names[0], timeline.Filter(), 10_000)[0][::-1]


def outline(events):
    """Each turn's prompt with the paths that it changed."""
    return [(event.request_text, [file.path for file in event.files]) for event in events]


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)
