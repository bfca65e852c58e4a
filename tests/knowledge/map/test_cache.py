import threading
from contextlib import closing

import pytest

from knowledge.explain.architect import Architect
from knowledge.map.cache import MapCache
from knowledge.map.guides import Guides
from knowledge.model import Models
from knowledge.revision import Reviser
from knowledge.store import Store, architecture, projects
from snapshot import take
from snapshot.paths import safe_path
from tests.support.model import ScriptedModel, analyst
from tests.support.product import lay_files, wait_for


@pytest.fixture
def store(project):
    with closing(Store()) as store:
        with store.write() as db:
            projects.track(db, str(project))
        yield store


@pytest.fixture
def parsed(monkeypatch):
    paths, read_facts = [], take.read_facts
    monkeypatch.setattr(take, "read_facts", lambda path, text: paths.append(path) or read_facts(path, text))
    return paths


def test_a_map_is_built_on_first_use_and_its_version_follows_change(store, project):
    maps = MapCache(store)
    assert maps.peek(str(project)) is None
    first = maps.current(str(project))
    assert (first.component_of["library/loans.py"], first.revision) == ("loans", 0)
    assert maps.refresh(str(project)).version == first.version
    (project / "library/shelf.py").write_text("def put(): ...\n")
    assert maps.refresh(str(project)).version > first.version


def test_a_warm_start_parses_only_what_changed(store, project, parsed):
    MapCache(store).current(str(project))
    (project / "library/shelf.py").write_text("def put(): ...\n")
    (project / "library/app.py").unlink()
    for expected in (["library/shelf.py"], []):
        parsed.clear()
        assert "library/app.py" not in MapCache(store).current(str(project)).snapshot.files
        assert parsed == expected


def test_damaged_facts_are_read_again(store, project):
    components = MapCache(store).current(str(project)).components
    with store.write() as db:
        db.execute("UPDATE file_facts SET encoded = '[1'")
    assert MapCache(store).current(str(project)).components == components


def test_excluded_files_and_the_data_folder_are_not_mapped(project):
    with closing(Store(project / "state")) as store:
        store.settings.update({"map.exclude": ["tests/", "*.md"]})
        assert {path.partition("/")[0] for path in MapCache(store).current(str(project)).snapshot.files} == {"library"}


def test_a_crowded_snapshot_is_the_same_after_a_restart(store, project):
    lay_files(project, {f"library/extra{n}.py": "import library.shelf\n" for n in range(12)})
    maps = MapCache(store, max_files=10)
    maps.current(str(project))
    files = maps.refresh(str(project)).snapshot.files
    assert len(files) == 10
    assert MapCache(store, max_files=10).current(str(project)).snapshot.files == files


def test_the_revision_rises_only_with_the_structure(store, project):
    def revision(mode, files):
        lay_files(project, files)
        return Reviser(MapCache(store)).revise(str(project), mode).revision

    assert revision("incremental", {}) == 1
    assert revision("full", {}) == 1
    assert revision("incremental", {"library/shelf.py": '"""Holds them."""\ndef take(book): ...\n'}) == 1
    assert revision("incremental", {"library/shelf.py": "import library.loans\ndef take(book): ...\n"}) == 2
    assert revision("incremental", {"library/fines.py": "def charge(): ...\n"}) == 3


def test_old_revisions_are_dropped(store, project, monkeypatch):
    monkeypatch.setattr(architecture, "KEPT_REVISIONS", 2)
    reviser = Reviser(MapCache(store))
    for number in range(4):
        reviser.revise(str(lay_files(project, {f"tests/test_{number}.py": ""})), "incremental")
    with store.read() as db:
        assert [kept.revision for kept in architecture.history(db, str(project), 10)] == [4, 3]


def test_a_users_revision_waits_for_an_automatic_one(store, project):
    reviser, models = Reviser(MapCache(store)), Models(store)
    with ScriptedModel(analyst()) as endpoint:
        endpoint.connect(models).open.clear()
        options = {"automatic": True, "architect": Architect(models)}
        holder = threading.Thread(target=reviser.revise, args=(str(project), "full"), kwargs=options)
        holder.start()
        wait_for(lambda: endpoint.requests)
        assert reviser.busy(str(project))
        threading.Timer(0.05, endpoint.open.set).start()
        assert "Lending" in {part.name for part in reviser.revise(str(project), "incremental").components}
        holder.join()


def test_a_guide_is_kept_until_its_file_changes_it_ages_or_32_others_follow(project):
    now = [0.0]
    guides, entry = Guides(lambda: now[0]), safe_path(project, "library/shelf.py")

    def crowd():
        for name in lay_files(project / "more", {f"{n}.py": "" for n in range(32)}).iterdir():
            guides.of(safe_path(project, f"more/{name.name}"))

    for disturb in (lambda: entry.real.write_text("x = 1\n"), lambda: now.insert(0, 5.0), crowd):
        kept = guides.of(entry)
        assert guides.of(entry) is kept
        disturb()
        assert guides.of(entry) is not kept
