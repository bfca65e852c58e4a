from graph.components import Plan, draw, realise
from graph.components.entry_points import Start
from graph.components.reading_order import Stop, reading_route
from graph.imports.rank import rank_files
from tests.support.maps import STORE, module, survey_of


def route(texts):
    survey = survey_of(texts)
    return reading_route(survey, realise(draw(survey, Plan()).groups, survey).components)


def test_the_route_runs_from_the_entry_point_inward():
    stops = route(STORE)
    assert stops[:3] == [
        Stop("store/main.py", "entry_point", 1),
        Stop("store/web/part0.py", "imported_by", 1),
        Stop("store/orders/part0.py", "imported_by", 4),
    ]
    assert 4 <= len({stop.path for stop in stops}) == len(stops) <= 7


def test_a_library_starts_at_its_face_and_an_empty_project_nowhere():
    assert route({"kit/__init__.py": "import kit.a\n", "kit/a.py": module()})[0] == Stop(
        "kit/__init__.py", "public_api", 1
    )
    assert route({}) == []


def test_a_library_with_no_index_starts_at_its_namesake():
    texts = {"go.mod": "module example.com/kit/v2\n", "a/a.go": "package a\nfunc A() {\n}\n"}
    texts |= {f"{name}.go": 'package kit\nimport "example.com/kit/v2/a"\nfunc B() {\n}\n' for name in ("big", "kit")}
    assert route(texts)[0] == Stop("kit.go", "public_api", 1)


def test_a_file_with_no_import_either_way_is_no_stop():
    assert route({"a.py": module(), "b.py": module()}) == []
    assert [stop.path for stop in route({"a.py": module("b"), "b.py": module(), "c.py": module()})] == ["a.py", "b.py"]


def test_a_manifest_may_name_a_module_or_a_built_file():
    entries = survey_of(
        {
            "pyproject.toml": '[project.scripts]\nkit = "kit.run:go"\n',
            "src/kit/run.py": module(),
            "ui/package.json": '{"bin": "dist/cjs/start.js"}',
            "ui/src/start.ts": "run();\n",
        }
    ).entries
    assert entries == {"src/kit/run.py": Start.DECLARED, "ui/src/start.ts": Start.DECLARED}


def test_rank_flows_to_what_is_imported():
    texts = {"a.py": module("b"), "c.py": module("b"), "b.py": module("d"), "d.py": module(), "e.py": module()}
    rank = rank_files(survey_of(texts).links)
    assert {path: round(score, 2) for path, score in rank.items()} == {
        "a.py": 1,
        "b.py": 2.4,
        "c.py": 1,
        "d.py": 2.68,
        "e.py": 1,
    }
