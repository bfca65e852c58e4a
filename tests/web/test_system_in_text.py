from tests.support.logs import ClaudeLog


def test_the_brief_tells_of_the_application_only_where_there_is_room(home, project, start):
    (project / "library/mail.py").write_text('import os\n\nHOST = os.environ["SMTP_HOST"]\n')
    log = ClaudeLog(home, project)
    with log.turn("Add fines"):
        log.edit("library/loans.py")
    product = start(project)
    roomy = product.get("/api/brief")
    assert "Settings (1): SMTP_HOST" in roomy["text"]
    tight = product.get("/api/brief", budget=roomy["tokens"] - 1)
    assert ("SMTP_HOST" in tight["text"], tight["stages"]) == (False, [])
