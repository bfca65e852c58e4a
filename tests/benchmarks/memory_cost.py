"""What the notebook costs on a long, made-up history, in CPU seconds.

python3 -m tests.benchmarks.memory_cost [--turns 25000]
"""

import argparse
import os
import random
import resource
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from knowledge.pipeline.jobs import notes as notes_job
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from tests.benchmarks.corpus import lay_repository, module_path
from tests.support import logs


def lay_turns(home, project, count):
    """A turn every ten minutes, of about 100 words and one edit."""
    chance = random.Random(count)
    words = ["".join(chance.choices("aeioubcdfglmnprst", k=chance.randint(3, 8))) for _ in range(3000)]
    start = datetime.now(UTC) - timedelta(minutes=10 * count)
    for number in range(count):
        if number % 25 == 0:
            log = logs.ClaudeLog(home, project)
        log.fields["timestamp"] = f"{start + timedelta(minutes=10 * number):%Y-%m-%dT%H:%M:%S}.000Z"
        with log.turn(*(" ".join(chance.choices(words, k=length)) + "." for length in (20, 80))):
            log.edit(module_path(chance.randrange(200)))
    return " ".join(words[:5])


def timed(label, work):
    started = time.process_time()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{label}: {time.process_time() - started:.2f} s, peak so far {peak} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=25_000)
    count = parser.parse_args().turns
    notes_job._LONGEST_WAIT = -1  # the jobs run one after another here
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.clear()  # so that no agent's real folder is read
        os.environ.update(HOME=scratch, USERPROFILE=scratch)
        home = Path(scratch).resolve()
        lay_repository(home / "shop", 200)
        query = lay_turns(home, home / "shop", count)
        observer = Observer(Store())
        memory = observer.notes_job.memory(observer.track(str(home / "shop")))
        timed("first scan, without notes", lambda: (observer.catch_up(), observer.scheduler.drain("map", "review")))
        timed("its summarisation", observer.notes_job.step)
        timed("archiving the rest", memory.folder)
        timed("indexing it all", memory.reindex)
        timed("a search", lambda: memory.search(query))
        memory.snapshot()
        lay_turns(home, home / "shop", 3)
        observer.projects_changed()
        observer.catch_up()
        timed("summarising three more turns", observer.notes_job.step)
        notes = memory.notebook.stamps().values()
        print(f"{len(notes)} notes, {sum(note.size for note in notes) / 1e6:.0f} MB")
        observer.store.close()


if __name__ == "__main__":
    main()
