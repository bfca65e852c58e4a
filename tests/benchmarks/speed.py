"""Measure the server as a user runs it, each cost against a floor taken in the same run. Linux only: it reads /proc.

python3 -m tests.benchmarks.speed logs --megabytes 300 [--share 0.1]
python3 -m tests.benchmarks.speed map (--modules 50000 | --project DIR)
python3 -m tests.benchmarks.speed page --turns 30000 [--keep DIR]
"""

import argparse
import ast
import json
import os
import re
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.corpus import lay_logs, lay_repository, lay_small_turns
from tests.support.browser import Browser
from tests.support.logs import ClaudeLog
from tests.support.process import Launched

_IDLE_SECONDS = 30
_RUNS = 5
# Runs in the page before its own scripts, so that the times are the page's and leave out the driver's.
_STOPWATCH = """
    window.untilShown = (selector, began) => new Promise((resolve) => {
        const stop = () => resolve((performance.now() - began) / 1000);
        const look = () => (document.querySelector(selector) ? stop() : requestAnimationFrame(look));
        look();
    });
    window.firstCard = untilShown(".turn", 0);
    window.type = (field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input"));
"""
# What the reader does, and what then has to show.
_ACTS = {
    "select a turn": ("document.querySelector('.turn-title').click()", ".map-impact .chip"),
    "filter": ("document.querySelector('.filters .chip:nth-child(3)').click()", "#timeline > .empty"),
    "search with Ctrl-K": (
        "document.querySelector('.search-button').click(); type(document.querySelector('.palette input'), 'refund')",
        "#palette-results[aria-busy=false] .option",
    ),
}


class Measured(Launched):
    def __init__(self, home, project):
        self.started, self.project = time.monotonic(), project
        super().__init__("--project", project, HOME=str(home))

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) / 1024

    def seconds_until(self, condition, every):
        while not condition():
            time.sleep(every)
        return time.monotonic() - self.started

    def seconds_until_idle(self):
        return self.seconds_until(lambda: self.get("/api/status")["idle"], 0.25)

    def seconds_for(self, route, **query):
        started = time.monotonic()
        self.get(route, project=self.project, **query)
        return time.monotonic() - started

    def idle_percent(self):
        time.sleep(3)
        before = self.cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        return 100 * (self.cpu_seconds() - before) / _IDLE_SECONDS

    def live_delays(self, log):
        with self.open("/api/events/stream", project=self.project) as stream:
            pushed = (json.loads(stream.readline()[5:]) for line in stream if line == b"event: turn\n")
            for number in range(21):
                time.sleep(0.1 + number / 90)
                with log.turn(f"Live {number}"):
                    log.write("live.py")
                written = time.monotonic()
                next(turn for turn in pushed if turn["is_completed"] and turn["request_text"] == f"Live {number}")
                yield time.monotonic() - written


def cpu_seconds_of(work, items):
    started = time.process_time()
    for item in items:
        work(item)
    return time.process_time() - started


def parse_lines(path):
    with path.open("rb") as lines:
        for line in lines:
            json.loads(line)


def measure_logs(home, arguments):
    project = home / "project"
    lay_repository(project, 200)
    logs, turns = lay_logs(home, project, arguments.megabytes, arguments.share)
    floor = cpu_seconds_of(parse_lines, logs)
    yield from (("the project's turns", turns), ("json.loads, s", floor))
    with Measured(home, project) as server:
        newest = server.seconds_until(lambda: server.get("/api/events", project=project, limit=1)["events"], 0.05)
        yield from (("first turns on show, s", newest), ("idle after, s", server.seconds_until_idle()))
        yield from (("cold CPU / json.loads", server.cpu_seconds() / floor), ("peak MB", server.peak_megabytes()))
        yield "idle, % of a core", server.idle_percent()
        yield "median live delay, s", statistics.median(server.live_delays(ClaudeLog(home, project)))
        for route in ("/api/status", "/api/events", "/api/sessions", "/api/catch_up"):
            yield f"{route}, s", server.seconds_for(route)
        yield "a first search, s", server.seconds_for("/api/search", q="refund")
        yield "a later search, s", server.seconds_for("/api/search", q="ticket")
    with Measured(home, project) as server:
        server.seconds_until_idle()
        yield "warm CPU / json.loads", server.cpu_seconds() / floor
    yield "data folder, MB", sum(path.stat().st_size for path in home.glob(".TopoCode/**/*")) / 2**20


def measure_map(home, arguments):
    project = arguments.project or home / "project"
    if not arguments.project:
        lay_repository(project, arguments.modules)
    floor = cpu_seconds_of(lambda path: ast.parse(path.read_bytes()), project.rglob("*.py"))
    yield "ast.parse, s", floor
    for start in ("cold", "warm"):
        with Measured(home, project.resolve()) as server:
            yield f"{start}: idle after, s", server.seconds_until_idle()
            yield f"{start}: /api/map, s", server.seconds_for("/api/map")
            yield f"{start}: CPU / ast.parse", server.cpu_seconds() / floor
            yield f"{start}: peak MB", server.peak_megabytes()
            yield f"{start}: idle, % of a core", server.idle_percent()


def measure_page(home, arguments):
    project = home / "project"
    if not project.exists():
        lay_repository(project, 200)
        lay_small_turns(home, project, arguments.turns)
    with Measured(home, project) as server, TemporaryDirectory() as profile:
        server.seconds_until_idle()
        browser = Browser(profile)
        try:
            browser.devtools("Page.addScriptToEvaluateOnNewDocument", {"source": _STOPWATCH})
            visits = [dict(time_visit(browser, server.url)) for _ in range(_RUNS)]
        finally:
            browser.quit()
        for name in visits[0]:
            yield f"{name}, s", statistics.median(visit[name] for visit in visits)
        yield "usage of all time, s", server.seconds_for("/api/usage", by="day,model,agent,branch,component")


def time_visit(browser, url):
    browser.devtools("Network.clearBrowserCache", {})
    browser.open(url)
    yield "first card", browser.run("return firstCard")
    yield "cards of new work", browser.run("return untilShown('.work', 0)")
    for name, (act, shown) in _ACTS.items():
        yield name, browser.run(f"const began = performance.now(); {act}; return untilShown({shown!r}, began)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    measures = {"logs": measure_logs, "map": measure_map, "page": measure_page}
    parser.add_argument("what", choices=measures)
    parser.add_argument("--megabytes", type=int, default=300)
    parser.add_argument("--share", type=float, default=1, help="of the logs that are the project's")
    parser.add_argument("--modules", type=int, default=1000, help="in a generated repository")
    parser.add_argument("--project", type=Path, help="a real Python project instead")
    parser.add_argument("--turns", type=int, default=30_000, help="behind the page")
    parser.add_argument("--keep", type=Path, help="a folder in which `page` keeps its inputs and data for the next run")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = arguments.keep if arguments.keep and arguments.what == "page" else Path(scratch)
        for name, figure in measures[arguments.what](home.resolve(), arguments):
            print(f"{name:28}{figure:10.3f}", flush=True)


if __name__ == "__main__":
    main()
