from dataclasses import replace

from graph.components import Group, Plan, draw, follow
from tests.support.maps import STORE, module, package, survey_of

BEFORE = survey_of(STORE)
PLAN = draw(BEFORE, Plan())


def followed(texts, plan=PLAN):
    return follow(plan, survey_of(texts), BEFORE.files)


def renamed(old, new):
    return {
        p.replace(old, new): text.replace(old.replace("/", "."), new.replace("/", ".")) for p, text in STORE.items()
    }


def test_an_edit_changes_nothing_even_if_it_adds_an_import_that_runs_upward():
    assert followed({**STORE, "store/db/part0.py": module("store.orders.part1", lines=900)}) == PLAN


def test_a_new_file_joins_its_neighbours_and_no_other_file_moves():
    plan = followed({**STORE, "store/mail/digest.py": module("store.db.part0")})
    assert plan.owners() == {**PLAN.owners(), "store/mail/digest.py": "mail"}


def test_a_new_folder_becomes_a_component():
    plan = followed({**STORE, **package("store/search", 3, "store.db.part0")})
    assert plan.owners() == {**PLAN.owners(), **dict.fromkeys(package("store/search", 3), "search")}


def test_a_component_goes_with_its_last_file():
    plan = followed({path: text for path, text in STORE.items() if "/mail/" not in path})
    assert [group.id for group in plan.main] == ["database", "main", "orders", "web"]


def test_a_renamed_folder_keeps_its_id_and_takes_its_new_name_also_in_a_full_drawing():
    texts = renamed("store/mail", "store/notify")
    for plan in (followed(texts), draw(survey_of(texts), followed(texts))):
        assert [(group.id, group.name) for group in plan.main if "store/notify/part0.py" in group.files] == [
            ("mail", "Notify")
        ]


def test_a_renamed_module_is_recognised_by_its_symbols():
    texts = {f"{name}.py": module(name=name) for name in ("cart", "tax", "stock", "post")}
    before = survey_of(texts)
    texts["basket.py"] = texts.pop("cart.py")
    plan = follow(draw(before, Plan()), survey_of(texts), before.files)
    assert (plan.groups[0].id, plan.groups[0].name, plan.groups[0].files) == ("cart", "Basket", ("basket.py",))


def test_a_project_that_outgrows_its_plan_is_drawn_afresh():
    texts = {**STORE, **package("store/orders/carts", 20), **package("store/orders/returns", 20)}
    plan = followed(texts)
    assert {"Carts", "Returns"} <= {group.name for group in plan.main}
    assert (plan.drift, plan.owners()["store/db/part0.py"]) == (0, "database")


def test_authored_names_outlast_growth_and_a_full_drawing():
    groups = [replace(g, name="Post room", authored=True) if g.id == "mail" else g for g in PLAN.groups]
    texts = {**STORE, **package("store/orders/carts", 20), **package("store/mail/queue", 1)}
    plan = followed(texts, Plan(tuple(groups)))
    for result in (plan, draw(survey_of(texts), plan)):
        assert [group.name for group in result.groups if group.id == "mail"] == ["Post room"]


def test_a_project_may_begin_and_end_empty():
    assert followed(STORE, Plan()) == PLAN
    assert followed({}).groups == ()


def test_a_map_of_format_1_keeps_its_ids_and_a_models_names_where_a_real_folder_corresponds():
    mail, db, web = (tuple(path for path in sorted(STORE) if f"/{name}/" in path) for name in ("mail", "db", "web"))
    old = (
        Group("post", "Post room", "base", mail, "store/mail", authored=True, summary="Sends letters."),
        Group("plumbing", "Plumbing", "core", db + web, "store/db", authored=True),
    )
    found = {group.home: (group.id, group.name, group.summary) for group in followed(STORE, Plan(old)).main}
    assert found["store/mail"] == ("post", "Post room", "Sends letters.")
    assert (found["store/db"], found["store/web"]) == (("plumbing", "Database", ""), ("web", "Web", ""))
