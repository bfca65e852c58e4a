from tests.support.logs import ClaudeLog

LEAK = "TOKEN = 'ghp_" + "Zx8Qw3Lm9Rt2Vb7Nc4Hs6Jd1Kf5Gp0Ya3Ue8'\n"


def test_what_the_user_did_with_a_finding_outlives_a_second_review(start, project, home):
    log = ClaudeLog(home, project)
    with log.turn("Try"):
        log.write("library/app.py", LEAK)
        log.write("library/shelf.py", LEAK)
    product = start(project)
    first, second = (finding["id"] for finding in product.events()[0]["findings"])
    assert product.get("/api/status")["unseen_findings"] == {product.project: 2}
    assert product.post("/api/findings/dismiss", id=first) == (200, {"dismissed": True})
    assert product.post("/api/findings/seen", ids=[second]) == (200, {"unseen": 0})
    log.write("library/loans.py", LEAK)
    log.reply("Done again.")
    found = [(each["path"], each["dismissed"], each["seen"]) for each in product.settle().events()[0]["findings"]]
    assert found == [
        ("library/app.py", True, True),
        ("library/loans.py", False, False),
        ("library/shelf.py", False, True),
    ]
    assert product.post("/api/findings/dismiss", id="nothing")[1]["error"]["code"] == "unknown_finding"
    assert product.post("/api/findings/seen", ids="all")[0] == 400
