TAKE = {"path": "library/shelf.py", "name": "take", "kind": "function", "start": 4, "end": 5}


def test_a_symbol_gives_its_definition_and_its_users(start, project):
    product = start(project)
    answer = product.get("/api/symbol", file="library/shelf.py", name="take")
    assert (answer["definition"], answer["may_be_used_in"], answer["total"]) == (TAKE, [], 1)
    assert answer["used_in"] == [{"path": "library/loans.py", "line": 6, "symbol": "lend"}]
    assert product.get("/api/symbol", file="library/loans.py", name="take", line=6)["definition"] == TAKE
    assert product.get("/api/names", file="library/loans.py", start=5, end=6) == {
        "names": [{"line": 6, "column": 17, "text": "take", "target": TAKE, "sure": True}]
    }
    assert product.get("/api/names", file="library/gone.py") == {"names": []}
    asked = [("library/shelf.py", "nothing"), ("../x.py", "take")]
    assert [product.try_get("/api/symbol", file=file, name=name)[0] for file, name in asked] == [404, 403]
