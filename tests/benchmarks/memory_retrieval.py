"""Measure the notebook's retrieval on memory_questions.toml, by words alone and with an embeddings endpoint.

python3 -m tests.benchmarks.memory_retrieval [--embeddings URL --model NAME] [--thresholds 0.3 0.4]
"""

import argparse
import os
import tempfile
import tomllib
from pathlib import Path

from knowledge.pipeline.observer import Observer
from knowledge.store import Store, timeline
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files

SET = tomllib.loads(Path(__file__).with_name("memory_questions.toml").read_text("utf-8"))
KINDS = ("words", "meaning", "across")


def lay_history(home):
    """Returns the observer, the project, and the id in the set of each event."""
    folder = lay_files(home / "lend", {path: "" for turn in SET["turns"] for path in turn["files"]})
    log = ClaudeLog(home, folder)
    for turn in SET["turns"]:
        with log.turn(turn["ask"], turn["reply"]):
            for path in turn["files"]:
                log.edit(path)
    observer = Observer(Store())
    project = observer.track(str(folder))
    observer.catch_up()
    with observer.store.read() as db:
        events = timeline.page(db, project, timeline.Filter(), 500)[0]
    ids = {turn["ask"]: turn["id"] for turn in SET["turns"]}
    return observer, project, {event.event_id: ids[event.request_text] for event in events}


def measure(label, memory, ids):
    """Only a turn's own entry in the archive counts, not a line about it in another note."""
    ranks, answered = {kind: [] for kind in KINDS}, []
    for question in SET["questions"]:
        found = memory.search(question["text"])
        if found.problem:
            raise SystemExit(found.problem)
        turns = [ids.get(result.event_id) for result in found.results]
        if question["kind"] == "none":
            answered.append(bool(turns))
        else:
            ranks[question["kind"]].append(next((n for n, one in enumerate(turns, 1) if one in question["turns"]), 0))
    every = [rank for own in ranks.values() for rank in own]
    cells = [f"{sum(map(bool, own))}/{len(own)}" for own in (*ranks.values(), every)]
    reciprocal = sum(1 / rank for rank in every if rank) / len(every)
    row = [label, *cells, every.count(1), f"{reciprocal:.2f}", f"{answered.count(False)}/{len(answered)}"]
    print("|", " | ".join(map(str, row)), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embeddings", metavar="URL")
    parser.add_argument("--model", default="embed")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.3, 0.4, 0.5])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.clear()  # so that no agent's real folder is read
        os.environ.update(HOME=scratch, USERPROFILE=scratch)
        observer, project, ids = lay_history(Path(scratch).resolve())
        memory, endpoints = observer.notes_job.memory(project), observer.models.endpoints
        print("| Retrieval | Same words | Other words | Other language | All | First | MRR | Rightly empty |")
        measure("words and links", memory, ids)
        if arguments.embeddings:
            endpoints.save(endpoints.draft(arguments.embeddings, arguments.model, kind="embeddings"))
            memory.reindex()
            for threshold in arguments.thresholds:
                observer.store.settings.update({"memory.vector_threshold": threshold})
                measure(f"with vectors, threshold {threshold}", memory, ids)
        observer.store.close()


if __name__ == "__main__":
    main()
