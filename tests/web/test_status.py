from types import SimpleNamespace

from knowledge.pipeline.jobs.logs import Progress
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from web.api import status


def test_during_a_scan_the_status_is_renewed_each_second_and_for_a_new_project(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "shop").mkdir()
    observer = Observer(Store(tmp_path / "data"))

    def scan_shown(progress, seconds):
        observer.logs_job.progress = progress
        monkeypatch.setattr(status, "monotonic", lambda: seconds)
        return status.status(SimpleNamespace(observer=observer)).scan

    assert scan_shown(Progress(1, 9), 5.1) == Progress(1, 9)
    assert scan_shown(Progress(2, 9), 5.9) == Progress(1, 9)
    assert scan_shown(Progress(3, 9), 6.0) == Progress(3, 9)
    observer.track(str(tmp_path / "shop"))
    assert scan_shown(Progress(4, 9), 6.1) == Progress(4, 9)
    assert scan_shown(None, 6.2) is None
