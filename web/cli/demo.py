"""`demo`: the real pipeline on a made-up session, in a temporary folder that is removed afterwards."""

import argparse
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from knowledge.pipeline.jobs.demo import DemoJob
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from platforms.agents.demo import Actor
from web.cli.serve import add_server_options, listen, serve


def configure(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> None:
    with TemporaryDirectory(prefix="topocode-demo-", ignore_cleanup_errors=True) as scratch:
        home = Path(scratch).resolve()
        actor = Actor(home)
        with closing(Store(home / ".TopoCode", demo_home=home)) as store:
            observer = Observer(store)
            observer.track(str(actor.project))
            observer.scheduler.add("demo", DemoJob(actor.perform()).step)
            with listen(observer, arguments.port) as server:
                serve(server, "A demo of TopoCode, with a made-up project and agent, is running", arguments.open)
            observer.stop(5)  # no job may still be writing when the folder goes
