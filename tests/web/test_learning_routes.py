from tests.support.product import lay_files


def test_explaining_with_no_model_and_with_bad_input(project, start):
    product = start(project)

    def explain(**fields):
        return product.post("/api/knowledge/explain", **{"text": "Idempotent", **fields})

    status, answer = explain(lang="en", cache_only=True)
    assert (status, answer["cached"], answer["model"], answer["held_back"]) == (200, False, None, "no_model")
    assert [(one["id"], one["text"]) for one in answer["references"]] == [("idempotent", answer["general"])]
    assert explain() == explain(file="gone.py", component="gone", question=None) == (200, answer)
    assert explain(lang="zh-CN")[1]["references"] == explain(text="幂等")[1]["references"] != answer["references"]
    assert explain(text="x" * 2000)[0] == explain(text="a\ud800b")[0] == 200

    refused = [
        ({"text": "x" * 2001}, 400, "bad_parameter"),
        ({"text": None}, 400, "bad_parameter"),
        ({"text": " … "}, 400, "no_selection"),
        ({"question": "x" * 501}, 400, "bad_parameter"),
        ({"lang": "fr"}, 400, "bad_parameter"),
        ({"event_id": "none"}, 404, "unknown_event"),
        ({"file": "../elsewhere.py"}, 403, "outside_project"),
        ({"file": ".env"}, 403, "sensitive_file"),
    ]
    replies = [(fields, *explain(**fields)) for fields, _, _ in refused]
    assert [(fields, status, body["error"]["code"]) for fields, status, body in replies] == refused


def test_the_bank_and_the_reading_level(project, start):
    product = start(project)
    entries = product.get("/api/knowledge/bank", lang="zh")["entries"]
    assert len(entries) >= 250
    assert {entry["practice"]["label"] for entry in entries if entry["practice"]} == {
        "本题为本项目整理的练习题，并非任何公司的面试题。"
    }
    assert product.get("/api/knowledge/bank", q="idempo")["entries"][0]["term"] == "Idempotent"

    route = "/api/knowledge/reading_level"
    assert product.get(route) == {"reading_level": "intermediate"}
    assert product.post(route, reading_level="expert") == (200, {"reading_level": "expert"})
    assert product.post(route, reading_level="wizard")[0] == 400
    assert product.get(route) == {"reading_level": "expert"}


def test_a_concept_leads_to_the_files_that_use_it(project, start):
    lay_files(project, {"library/cache.py": "KEPT = {}\n"})
    product = start(project)
    concept = product.get("/api/knowledge/bank", q="cache")["entries"][0]["id"]
    assert product.get("/api/knowledge/bank/files", id=concept)["files"][0] == "library/cache.py"
    assert product.get("/api/knowledge/bank/files", id="idempotent") == {"files": [], "total": 0}
    assert product.try_get("/api/knowledge/bank/files", id="none")[1]["error"]["code"] == "unknown_concept"
