"""What is kept of a model's architecture, and what it is told."""

from contextlib import closing

import pytest

from graph.components import Plan, draw
from graph.imports import link
from knowledge.explain import architect
from knowledge.explain.architect.briefing import SIZES, briefing
from knowledge.explain.architect.proposal import checked
from knowledge.map.project_map import ProjectMap
from knowledge.model import ModelError, Models
from knowledge.store import Store
from knowledge.store.inferences import Term
from tests.support.maps import STORE, package, survey_of
from tests.support.model import ScriptedModel


def map_of(texts):
    survey = survey_of(texts)
    return ProjectMap(survey.snapshot, link(survey.snapshot), survey, draw(survey, Plan()), 1, 1)


DRAFT = map_of(STORE)
SIZES_BEFORE = {"database": 4, "mail": 3, "main": 1, "orders": 7, "web": 4}


def plan_from(*components, changed=None):
    return checked({"components": list(components)}, DRAFT, changed).plan


def sizes(plan):
    assert sorted(path for group in plan.groups for path in group.files) == sorted(STORE)
    return {group.id: len(group.files) for group in plan.main}


def names(plan):
    return {group.id: group.name for group in plan.groups if group.authored}


def test_names_change_and_ids_stay():
    plan = plan_from({"id": "Orders", "name": "结账", "summary": "Takes\n money."}, {"name": "mail", "summary": 3})
    assert (sizes(plan), names(plan)) == (SIZES_BEFORE, {"mail": "Mail", "orders": "结账"})
    assert [group.summary for group in plan.groups if group.authored] == ["", "Takes money."]


def test_a_model_moves_no_file_and_makes_no_component():
    plan = plan_from(
        {"id": "web", "name": "Site", "files": ["store/mail"]}, {"id": "x", "name": "X", "files": ["store"]}
    )
    assert (sizes(plan), names(plan)) == (SIZES_BEFORE, {"web": "Site"})


def test_names_are_unique_and_a_summary_said_twice_is_dropped():
    plan = plan_from(
        {"id": "web", "name": "Mail", "summary": "A part."},
        {"id": "orders", "name": "Sales", "summary": "A part."},
        {"id": "database", "name": "sales"},
    )
    assert names(plan) == {"orders": "Sales", "web": "Mail 2"}
    assert {group.summary for group in plan.groups} == {""}


def test_after_turns_the_model_may_have_nothing_to_say():
    assert plan_from(changed={"store/mail/part2.py"}) == DRAFT.plan


def test_an_inferred_edge_joins_only_components_that_no_import_does():
    plan = plan_from({"id": "mail", "name": "Mail", "depends_on": ["Web", "database", "orders", "mail", "tests", "x"]})
    assert plan.inferred == (("mail", "web"),)


def test_the_glossary_holds_only_terms_that_the_project_uses():
    glossary = [
        {"term": "Cart", "meaning": "What a buyer has chosen."},
        {"term": "cart", "meaning": "Said again."},
        {"term": "blockchain", "meaning": "Not in this project at all."},
        {"term": "orders", "meaning": "Orders"},
        "mail",
    ]
    said = {"components": [], "glossary": glossary}
    assert checked(said, DRAFT, {"store/main.py"}).terms == [Term("Cart", "What a buyer has chosen.")]


@pytest.mark.parametrize(
    "components",
    [
        None,
        "web",
        [],
        [None, 3, {"id": ["web"], "name": {"a": 1}}],
        [{"id": "web", "name": "..."}],
        [{"id": "web", "name": "A name that goes on and on and is really a sentence"}],
        [{"id": "web", "name": "```py\nimport os\n```"}],
        [{"id": "tests", "name": "Checks", "files": ["store/web"]}],
        [{"id": "invented", "name": "Invented", "files": ["src/invented.py"]}],
    ],
)
def test_an_answer_with_nothing_sound_is_an_error(components):
    with pytest.raises(ModelError, match="described none"):
        checked({"components": components}, DRAFT, None)


def test_a_briefing_holds_metadata_of_at_most_600_files():
    told = briefing(map_of(STORE | package("store/big", 700)), None, "zh", SIZES[0])
    assert told.count("\n- store/") == 600
    assert "\n- store/orders/__init__.py Turns carts into orders.\n" in told
    assert "\n- store/db/part0.py [store_db_0]\n" in told
    assert "step()" not in told
    assert told.endswith("in Simplified Chinese (简体中文).")


def test_after_a_time_out_the_next_request_is_smaller(monkeypatch):
    draft = map_of(STORE | package("store/big", 150))
    with closing(Store()) as store, ScriptedModel({"components": [{"id": "web", "name": "Site"}]}) as endpoint:
        models = Models(store)
        endpoint.connect(models)
        asking = architect.Architect(models)
        with monkeypatch.context() as patched, pytest.raises(ModelError, match="in time"):
            patched.setattr(architect, "SECONDS", 0)
            asking.consult(draft, "en", None)
        for _ in range(2):
            asking.consult(draft, "en", None)
        assert [request.text.count("\n- store/") for request in endpoint.requests] == [120, 169]
