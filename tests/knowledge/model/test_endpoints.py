import os

import pytest

from snapshot.errors import UserError

HERE, THERE = "https://here.example/v1", "https://there.example/v1"


@pytest.fixture
def endpoints(models):
    return models.endpoints


def save(endpoints, *fields, **named):
    endpoint = endpoints.draft(*fields, **named)
    endpoints.save(endpoint)
    return endpoint


def test_one_endpoint_of_each_kind_is_active(endpoints):
    first = save(endpoints, HERE, "first")
    save(endpoints, HERE, "vectors", kind="embeddings")
    save(endpoints, THERE, "second")
    assert [one.model for one in endpoints.all() if one.active] == ["vectors", "second"]
    assert save(endpoints, f"{HERE}/chat/completions/", " first ").id == first.id
    assert [one.model for one in endpoints.all() if one.active] == ["first", "vectors"]
    endpoints.deactivate(first.id)
    assert endpoints.active() is None


def test_a_key_stays_with_its_address(endpoints):
    saved = save(endpoints, HERE, "m", "the-key\n")
    assert endpoints.draft(HERE, "renamed", edits=saved.id).api_key == "the-key"
    for moved in (THERE, "http://here.example/v1", "https://here.example:8443/v1"):
        assert endpoints.draft(moved, "m", edits=saved.id).api_key == ""


def test_a_removed_key_stays_removed(endpoints):
    saved = save(endpoints, HERE, "m", "the-key")
    save(endpoints, HERE, "other")
    endpoints.remove_key(saved.id)
    save(endpoints, HERE, "renamed", edits=saved.id)
    assert [one.api_key for one in endpoints.all()] == ["", "the-key"]


def test_a_key_is_in_one_private_file_and_goes_with_its_endpoint(endpoints, store):
    saved = save(endpoints, HERE, "m", "the-key")
    assert "the-key" not in repr([saved, saved.shown()])
    file = store.folder / "models.json"
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    endpoints.delete(saved.id)
    assert file.read_text() == "[]"


@pytest.mark.parametrize(
    "fields",
    [
        ("here.example/v1", "m"),
        ("ftp://here.example", "m"),
        ("https://here.example:port", "m"),
        ("https://me:secret@here.example", "m"),
        (HERE, " "),
        (HERE, "m", "two\nlines"),
    ],
)
def test_a_bad_endpoint_is_refused(endpoints, fields):
    with pytest.raises(UserError) as raised:
        endpoints.draft(*fields)
    assert raised.value.code == "bad_model"


def test_a_damaged_file_is_reported_and_not_overwritten(models, store):
    file = store.folder / "models.json"
    file.write_text('[{"api_key": "the-key"')
    assert (models.identity, "Repair or delete it" in models.problem) == (None, True)
    with pytest.raises(UserError):
        save(models.endpoints, HERE, "m")
    assert file.read_text() == '[{"api_key": "the-key"'
