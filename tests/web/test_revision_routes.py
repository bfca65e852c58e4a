"""Earlier maps, going back to one, and the user's own words."""

import shutil

from knowledge.explain.architect.proposal import checked
from tests.support.maps import STORE
from tests.support.product import lay_files


class Renaming:
    """An architect that gives these names, by id."""

    def __init__(self, **names):
        self._said = {"components": [{"id": key, "name": name, "summary": f"{name}."} for key, name in names.items()]}

    def consult(self, draft, language, changed):
        return checked(self._said, draft, changed)


def words(product, **query):
    return {c["id"]: (c["name"], c["summary"]) for c in product.get("/api/map", **query)["architecture"]["components"]}


def test_an_earlier_map_has_its_own_files_and_arrows(start, home):
    product = start(lay_files(home / "store", STORE))
    shutil.rmtree(home / "store/store/mail")
    product.post("/api/architecture/revise")
    then = product.get("/api/map", revision=1)["architecture"]
    assert "mail" not in words(product)
    assert [len(c["files"]) for c in then["components"] if c["id"] == "mail"] == [3]
    assert {"source": "orders", "target": "mail", "weight": 6, "inferred": False} in then["edges"]
    assert (then["revision"], product.try_get("/api/map", revision=99)[0]) == (1, 404)


def test_a_models_revision_is_undone_and_the_users_words_outlast_everything(start, home):
    product = start(lay_files(home / "store", STORE))
    product.post("/api/architecture/label", component="mail", name="Post room", summary="Sends\nletters.")
    product.observer.reviser.revise(product.project, "full", architect=Renaming(web="Blob", mail="Spam"))
    assert (words(product)["web"], words(product)["mail"]) == (("Blob", "Blob."), ("Post room", "Sends letters."))
    product.post("/api/architecture/restore", revision=1)
    assert (words(product)["web"], words(product, revision=3)["web"]) == (("Web", ""), ("Blob", "Blob."))
    product.post("/api/architecture/revise", mode="full")
    product.stop()
    product = start(home / "store")
    assert words(product)["mail"] == ("Post room", "Sends letters.")
    product.post("/api/architecture/label", component="mail", name="")
    assert words(product)["mail"] == ("Mail", "Sends letters.")


def test_inside_a_component_the_map_says_what_uses_each_part(start, home):
    product = start(lay_files(home / "store", STORE))
    assert product.get("/api/map", inside="database")["used_from_outside"] == [
        {"part": "part0", "by": "orders", "name": "Orders", "weight": 6},
        {"part": "part1", "by": "mail", "name": "Mail", "weight": 3},
    ]
