import pytest

from platforms.shell import examine
from tests.support.logs import ClaudeLog
from tests.support.product import observe

HEREDOC = "git commit -q -m \"$(cat <<'EOF'\nLend books\n\nThe body stays out.\nEOF\n)\""
ADDRESS = "https://example.com/town/library/pull/7"


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("git commit -am x", 0, "[main (root-commit) 1a2b3c4] Lend\n", [("1a2b3c4", "Lend")]),
        ("git commit -m Lend && git push", 1, "[main 1a2b3c4] Lend\nfatal: no remote", [("1a2b3c4", "Lend")]),
        ("git commit -qm Lend -m 'The body'", 0, "", [(None, "Lend")]),
        (HEREDOC, 0, "", [(None, "Lend books")]),
        (f"{HEREDOC}\ngit log --oneline -2", 0, "1a2b3c4 Lend books\n5d6e7f8 Start", [("1a2b3c4", "Lend books")]),
        ("git commit -qF - <<'EOF'\nLend\n\nBody\nEOF", 0, "", [(None, "Lend")]),
        ("git cherry-pick a b", 0, "[x 1a2b3c4] One\n[x 5d6e7f8] Two", [("1a2b3c4", "One"), ("5d6e7f8", "Two")]),
        ("git commit -m Lend", 1, "husky - pre-commit script failed (code 1)", []),
        ("git commit -qm Lend; echo done", 0, "nothing to commit, working tree clean\ndone", []),
        ("git commit --dry-run -m Lend", 0, "", []),
        ("git log --grep commit", 0, "[main 1a2b3c4] Lend", []),
    ],
)
def test_commits_of_a_command(command, code, output, expected):
    assert [(commit.sha, commit.subject) for commit in examine(command, "/p", code, output).commits] == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("gh pr create --fill", f"{ADDRESS}\n", ADDRESS),
        ("glab mr create", "!3 Lend\n http://git.test/a/-/merge_requests/3", "http://git.test/a/-/merge_requests/3"),
        ("gh pr list", ADDRESS, None),
        ("gh pr create", "javascript://example.com/a/pull/7", None),
    ],
)
def test_pull_request_of_a_command(command, output, expected):
    assert examine(command, "/p", 0, output).pull_request == expected


def test_a_turn_keeps_its_own_repositorys_last_word(home):
    project = home / "library"
    project.mkdir()
    log = ClaudeLog(home, project)
    with log.turn("Commit this"):
        log.run("git commit -am Lnd", "[main 1a2b3c4] Lnd")
        log.run("git commit --amend -m Lend", "[main 5d6e7f8] Lend")
        log.run("git -C /elsewhere commit -m Other", "[main 9a9a9a9] Other")
        log.record("pr-link", prUrl=ADDRESS)
    with log.turn("Thanks"):
        log.record("pr-link", prUrl=ADDRESS)
        log.record("pr-link", prUrl="javascript:alert(1)")
    shown = [([(one.sha, one.subject) for one in event.commits], event.pull_request) for event in observe(project)]
    assert shown == [([("5d6e7f8", "Lend")], ADDRESS), ([], None)]
