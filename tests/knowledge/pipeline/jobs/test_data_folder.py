import os
import shutil
from contextlib import closing

import pytest

from knowledge.pipeline.jobs import data_folder
from knowledge.store import Store, facts, projects
from knowledge.store.locks import FileLock
from tests.support.logs import ClaudeLog
from tests.support.product import wait_for


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted")
@pytest.mark.parametrize("delete", [shutil.rmtree, lambda folder: (folder / "topocode.db").unlink()])
def test_deleted_data_is_reported_and_rebuilt(start, home, project, monkeypatch, delete):
    monkeypatch.setattr(data_folder, "POLL_SECONDS", 0.02)
    with ClaudeLog(home, project).turn("Lend a book") as log:
        log.edit("library/loans.py")
    product = start(project).settle()
    folder = product.observer.store.folder
    with product.observer.hub.subscribe(product.project) as page:
        delete(folder)
        wait_for(lambda: "resync" in [notice.name for notice in page.take(0)])
    product.settle()

    [problem] = product.get("/api/status")["problems"]
    assert f"The data folder {folder} or its database was deleted" in problem
    assert [event["request_text"] for event in product.events()] == ["Lend a book"]
    assert not FileLock(folder / "logs.lock").try_acquire()
    assert "Lend a book" in next(folder.glob("memory/*/task.md")).read_text(encoding="utf-8")
    with closing(Store()) as store, store.read() as db:
        assert projects.tracked(db) == [product.project]
        assert "library/loans.py" in facts.load(db, product.project)


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted")
def test_a_request_before_the_rebuild_names_the_cause(start, project, monkeypatch):
    monkeypatch.setattr(data_folder.DataFolderJob, "step", lambda _: None)
    product = start(project)
    shutil.rmtree(product.observer.store.folder)
    status, answer = product.try_get("/api/memory")
    assert (status, answer["error"]["code"]) == (503, "data_folder_deleted")
