"""A command that may have run tests in a way that we do not know keeps a claim from being doubted."""

import pytest

CLAIM = "All tests pass."


@pytest.mark.parametrize(
    ("command", "findings"),
    [("./scripts/everything.sh", []), ("julia run.jl", []), ("ls && git diff && ruff check .", ["claim_unverified"])],
)
def test_after_an_edit(agent, command, findings):
    with agent.turn("edit", CLAIM):
        agent.create("library/a.py", "A = 1\n")
        agent.run(command)
    assert agent.findings().get("edit", []) == findings


@pytest.mark.parametrize(("command", "is_contradicted"), [("./scripts/everything.sh", False), ("ls", True)])
def test_after_a_failed_run(agent, command, is_contradicted):
    with agent.turn("fail", CLAIM):
        agent.fails()
        agent.run(command)
    assert ("claim_contradicted" in agent.findings().get("fail", [])) == is_contradicted


@pytest.mark.parametrize(("command", "findings"), [("./scripts/everything.sh", []), ("ls", ["claim_contradicted"])])
def test_in_a_turn_after_the_failure(agent, command, findings):
    with agent.turn("fail"):
        agent.fails()
    with agent.turn("claim", CLAIM):
        agent.run(command)
    assert agent.findings().get("claim", []) == findings


@pytest.mark.parametrize(("command", "findings"), [("./scripts/everything.sh", []), ("ls", ["claim_contradicted"])])
def test_in_a_turn_between_the_failure_and_the_claim(agent, command, findings):
    with agent.turn("fail"):
        agent.fails()
    with agent.turn("between"):
        agent.run(command)
    with agent.turn("claim", CLAIM):
        agent.read("library/a.py")
    assert agent.findings().get("claim", []) == findings
