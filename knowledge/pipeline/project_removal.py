"""Stop observing a project, and remove all that is kept of it."""

from knowledge.memory.notebook.folder import Notebook
from knowledge.pipeline.jobs.aliases import logs_about
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.observer import Observer
from knowledge.store import erasure, projects

_LONGEST_WAIT_SECONDS = 5  # a job that waits for a model is not waited for; the store refuses what it brings back


def untrack(observer: Observer, project: str) -> None:
    """Its data stays, and is on show again when it is tracked."""
    with observer.aliases_job.between_steps():
        with observer.store.write() as db:
            projects.untrack(db, project)
        observer.projects_changed()


def forget(observer: Observer, project: str) -> dict[str, int]:
    """The agents' logs are not touched, so tracking it again brings back whatever they still hold.

    Returns the number of its turns that stay in each other project: one that shares them, or a tracked folder above.
    """
    store = observer.store
    untrack(observer, project)
    observer.scheduler.await_next_steps(_LONGEST_WAIT_SECONDS)
    Notebook(store, project).erase()  # first: while its row is there, a failure can be tried again
    with observer.aliases_job.between_steps(), erasure.sparing_memory(store):
        others = tracked_projects(store)
        with store.write() as db:
            kept_in = erasure.erase(db, project, others)
            partly_erased = erasure.partly_erased_logs(db)
        unneeded = {log for log, _, _ in partly_erased} - logs_about(others.spellings, partly_erased)
        with store.write() as db:
            erasure.drop_emptied(db, unneeded)
        observer.all_logs_job.start_over()
        erasure.scrub(store)
        observer.projects_changed()
    for other in others.names:
        observer.hub.publish(other, "resync")
    return kept_in
