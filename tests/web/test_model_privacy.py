"""No request of any kind carries source or a credential."""

import re

from tests.support.logs import ClaudeLog, CodexLog
from tests.support.model import ANALYSIS, ScriptedModel, analyst
from tests.support.product import ROOT, lay_files, wait_for

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
KEY = "own-endpoint-key"
SOURCE = f'''"""Guards the vault with {TOKEN}. LEAK_SECOND_SENTENCE stays here."""
import os

PASSWORD = "LEAK_CONSTANT"


def unlock(code="LEAK_DEFAULT"):
    # LEAK_COMMENT
    return check(code + "LEAK_BODY")


def check(code):
    return code == os.environ["LEAK_ARGUMENT"]
'''
FENCED = "```python\ndef pasted():\n    return 'LEAK_FENCE'\n```"
# Each module that calls a model, and the purpose under which its requests are counted.
CALLERS = {
    "knowledge/explain/analysis.py": "analysis",
    "knowledge/explain/architect/__init__.py": "architecture",
    "knowledge/explanations.py": "explain",
    "knowledge/memory/notebook/answers.py": "memory",
    "knowledge/memory/brief/historian.py": "historian",
    "knowledge/memory/notebook/decisions.py": "memory",
    "knowledge/memory/notebook/vectors.py": "embedding",
    "knowledge/explain/reading_steps.py": "reading_steps",
}


def careless_turn(log, number):
    prompt = f"Secure vault {number} with {TOKEN} or {KEY}, password=hunter2Leak9, like so:\n{FENCED}"
    with log.turn(prompt, f"I decided that the vault takes {TOKEN}:\n{FENCED}"):
        log.write("library/vault.py", SOURCE)
        log.edit("library/shelf.py", "return 'LEAK_OLD'", "return 'LEAK_NEW'")
        log.run("cat library/vault.py .env", SOURCE + "LEAK_OUTPUT")
        log.run("cat > library/made.py <<'EOF'\nvalue = 'LEAK_HEREDOC'\nEOF")
        log.run("python3 -c \"import os; print('LEAK_INLINE')\"", "Traceback: LEAK_ERROR", 1)
        log.run(f"curl -H 'Authorization: Bearer {TOKEN}' https://user:LEAK_URL@vault.example")


def test_every_caller_of_a_model_is_listed_here():
    files = (path for package in ("knowledge", "web") for path in (ROOT / package).rglob("*.py"))
    callers = {path for path in files if re.search(r"\.(chat|embed)\(", path.read_text("utf-8"))}
    assert {path.relative_to(ROOT).as_posix() for path in callers if path.parent.name != "model"} == CALLERS.keys()


def test_no_request_carries_source_or_a_credential(start, home, project):
    lay_files(project, {"library/vault.py": SOURCE, ".env": "SECRET=LEAK_ENV\n"})
    log = ClaudeLog(home, project)
    with CodexLog(home, project).turn(f"Add a lock\n{FENCED}", f"Added, with {TOKEN}.") as other:
        other.add("library/lock.py")
    for number in range(9):
        careless_turn(log, number)
    # What a model says is sent on later, so it is careless too.
    with ScriptedModel(analyst({**ANALYSIS, "technical_meaning": f"It uses {TOKEN}.\n{FENCED}"})) as endpoint:
        product = start(project)
        for kind in ("chat", "embeddings"):
            product.post("/api/models", base_url=endpoint.url, model="m", api_key=KEY, kind=kind)
        product.settle().post("/api/backfill", recent_rounds=10)
        careless_turn(log, 9)
        wait_for(lambda: len(endpoint.asked("dialogue.v4")) == 11 and endpoint.asked("just changed"))
        product.settle().post("/api/models/test", base_url=endpoint.url, model="m")
        product.post("/api/architecture/revise", mode="full")
        product.post("/api/reading_steps", file="library/vault.py")
        product.get("/api/brief", session_id=log.session, budget=900)
        product.post("/api/memory/pin", text=f"The vault takes {TOKEN}")
        product.post("/api/memory/ask", question=f"Why does the vault take {TOKEN}?")
        origins = [{"event_id": product.events()[-1]["event_id"]}, {"file": "library/vault.py"}, {"component": "vault"}]
        for origin in origins:
            product.post("/api/knowledge/explain", text=f"unlock in vault.py {TOKEN}", question=FENCED, **origin)
        wait_for(lambda: endpoint.asked("decisions:"))
        purposes = {used["purpose"] for used in product.settle().get("/api/models")["usage"]["total"]}

    assert purposes == {*CALLERS.values(), "test"}
    assert endpoint.asked("Why does the vault") and endpoint.asked("Guards the vault")
    for request in endpoint.requests:
        assert request.headers["x-opencode-session"]
        del request.headers["Authorization"]
        sent = f"{request.path}\n{request.headers}\n{request.raw.decode()}"
        assert re.findall(rf"LEAK_\w+|hunter2|{TOKEN[4:16]}|{KEY}", sent) == []


def test_no_request_carries_a_credential_from_the_name_of_a_file_or_folder(start, home, project):
    files = [f"{TOKEN}/{name}.py" for name in ("doors", "keys", "locks")]
    files += [f"{TOKEN}.py", f"library/old_{TOKEN}.py", f"library/{'long_' * 12}{TOKEN}.py"]
    lay_files(project, dict.fromkeys(files, SOURCE + "import library.shelf\n"))
    log = ClaudeLog(home, project)
    with ScriptedModel(analyst(ANALYSIS)) as endpoint:
        product = start(project)
        for kind in ("chat", "embeddings"):
            product.post("/api/models", base_url=endpoint.url, model="m", api_key=KEY, kind=kind)
        with log.turn("Add the vault"):
            for file in files:
                log.write(file, SOURCE)
        wait_for(lambda: endpoint.asked("dialogue.v4"))
        product.settle().post("/api/architecture/revise", mode="full")
        for file in files:
            product.post("/api/reading_steps", file=file)
            product.post("/api/knowledge/explain", text="unlock", file=file, refresh=True)
        product.post("/api/memory/ask", question="Where is the vault?")
        product.settle()

    assert endpoint.asked("[redacted]/doors.py")
    for request in endpoint.requests:  # in any case, and however it was split into words
        assert "a1b2c3" not in re.sub(r"[\W_]", "", request.raw.decode().lower())
