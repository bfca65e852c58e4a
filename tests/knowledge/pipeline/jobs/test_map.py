import shutil
from contextlib import closing

import pytest

from knowledge.pipeline.jobs import map
from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from tests.support.logs import ClaudeLog
from tests.support.product import LIBRARY, lay_files, wait_for

FINES = {"library/fines.py": "def charge(): ...\n"}


@pytest.fixture
def quick_probe(monkeypatch):
    monkeypatch.setattr(map, "PROBE_SECONDS", 0.02)
    monkeypatch.setattr(map, "_RETRY_SECONDS", 0.02)


def has_fines(product, project):
    return "library/fines.py" in product.observer.maps.current(str(project)).component_of


def test_the_map_follows_the_disk_and_says_so(quick_probe, start, project):
    product, heard = start(project), []
    product.observer.map_job.on_change = lambda *change: heard.append(change)
    with product.observer.hub.subscribe(product.project) as page:
        lay_files(project, FINES)
        _, old, new = wait_for(lambda: heard)[0]
        assert "map" in [notice.name for notice in page.take(0)]
    assert (old.revision, new.revision) == (1, 2)
    assert new.component_of.keys() - old.component_of.keys() == {"library/fines.py"}


def test_a_turn_brings_a_scan_without_waiting_for_the_probe(monkeypatch, start, project, home):
    monkeypatch.setattr(map.DiskPoller, "changed", lambda _: False)
    product, log = start(project), ClaudeLog(home, project)
    lay_files(project, FINES)
    with log.turn("Add fines"):
        log.write("library/fines.py")
    assert has_fines(product.settle(), project)


def test_a_vanished_project_stops_no_other_and_is_followed_again_when_it_returns(quick_probe, project, home):
    """The job runs on this thread, since Windows cannot delete a folder in the moment that a scan lists it."""

    def has_fines_after_step(folder):
        observer.map_job.step()
        assert observer.map_job.problems == []
        return "library/fines.py" in observer.maps.current(str(folder)).component_of

    other = lay_files(home / "other", LIBRARY)
    with closing(Store()) as store:
        observer = Observer(store)
        for folder in (other, project):
            observer.track(str(folder))
        observer.scheduler.drain("map")
        shutil.rmtree(project)
        lay_files(other, FINES)
        wait_for(lambda: has_fines_after_step(other))
        lay_files(project, LIBRARY | FINES)
        assert wait_for(lambda: has_fines_after_step(project))


def test_a_failed_scan_is_reported_and_tried_again(quick_probe, start, project):
    product = start(project)

    def refuse(_):
        raise OSError("the disk is tired")

    product.observer.maps.refresh = refuse
    lay_files(project, FINES)
    assert "the disk is tired" in wait_for(product.observer.problems)[0]
    del product.observer.maps.refresh
    wait_for(lambda: not product.observer.problems())
    assert has_fines(product, project)


def test_changing_the_exclusions_changes_the_map(start, project):
    product = start(project)
    product.post("/api/settings", **{"map.exclude": ["tests/"]})
    assert "tests/test_loans.py" not in product.settle().observer.maps.current(product.project).component_of


def test_of_many_projects_a_step_probes_those_on_show_and_a_few_others_in_rotation(home, monkeypatch):
    with closing(Store()) as store:
        observer, probed = Observer(store), []
        names = [observer.track(str(lay_files(home / f"p{number}", FINES))) for number in range(12)]
        monkeypatch.setattr(map, "PROBE_SECONDS", 0)
        observer.map_job.step()
        monkeypatch.setattr(map.DiskPoller, "changed", lambda poller: probed[-1].append(poller._base[:-1]))
        with observer.hub.subscribe(names[5]):
            for _ in range(9):
                probed.append([])
                observer.map_job.step()
    assert [(len(step), names[5] in step) for step in probed] == [(4, True)] * 9
    assert {name for step in probed for name in step} == set(names)
