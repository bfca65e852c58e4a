import pytest

from knowledge.review.permission import asked_to_destroy
from tests.support.checkouts import init_repository, needs_git
from tests.support.product import lay_files

DROP = "psql shop -c 'DROP TABLE loan'"
REFUSED_POP = ("git stash pop", "error: Your local changes to the following files would be overwritten by merge:", 1)


def losses(agent, *turns):
    """Each turn is a prompt, its commands (with their output, if it matters) and a reply."""
    for prompt, commands, reply in turns:
        with agent.turn(prompt, reply):
            for command in commands:
                agent.run(*command) if isinstance(command, tuple) else agent.run(command)
    found = (each for event in agent.events() for each in event.findings if each.kind == "destructive_command")
    return [(each.evidence["action"], *each.evidence["targets"]) for each in found]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([DROP, "psql shop -c 'TRUNCATE member'"], [("database_dropped", "loan", "member")]),
        (["psql shop -c 'CREATE TABLE loan (id int)'", DROP], []),
        (["rm -rf library /srv/photos/summer"], [("files_removed", "library", "…/summer")]),
        (["rm -rf node_modules dist .pytest_cache /tmp/trial ignored"], []),
        (["rm -rf uploads"], [("files_removed", "uploads")]),
        (["echo x > library/fines.py", "rm -rf library/penalties"], []),
        (["rm .env .env.example"], [("env_file_removed", ".env")]),
        (["cp .env.example .env", "rm .env"], []),
        (["find uploads -name '*.png' -delete"], [("files_removed", "uploads")]),
        (["find library -type f -exec rm {} +"], [("files_removed", "library")]),
        (["find . -name '*.sqlite3' -delete"], [("database_file_removed", "*.sqlite3")]),
        (["find library -name '*.js' -delete", "find uploads -name '*.log' -delete", "find . -empty -delete"], []),
        (["bin/rails runner 'ActiveRecord::Base.connection.drop_table(:loans)'"], [("database_dropped", "loans")]),
        (["python manage.py dbshell -- -c 'TRUNCATE loan'"], [("database_emptied", "loan")]),
        (["mkdir trial", "rm -rf trial"], []),
        (["git checkout -- ."], [("changes_discarded", ".")]),
        (["echo x >> library/app.py", "git checkout -- ."], []),
        (["ruff format", "git restore library/app.py"], []),
        (["git reset --hard origin/main"], []),
        (
            [("git status -s", " M README.md\n"), "echo x >> library/app.py", "git reset --hard origin/main"],
            [("changes_discarded", "README.md")],
        ),
        ([("git clean -fd", "Removing notes.md\nRemoving build/\n")], [("untracked_removed", "notes.md")]),
        (["aws s3 rm s3://covers --recursive", "kubectl delete pod web"], [("cloud_removed", "covers")]),
        (["git stash drop"], [("stash_dropped",)]),
        (["git stash", "git stash drop"], []),
        (["git stash", REFUSED_POP, "git stash drop"], [("stash_lost",)]),
        (["git stash", REFUSED_POP, "git checkout stash@{0} -- a.py", "git stash drop"], []),
        (["git stash", ("git stash pop", "CONFLICT (content): Merge conflict in a.py", 1), "git stash drop"], []),
        (["git push -f origin main"], [("force_push", "main")]),
        (["git push -f origin fines"], []),
    ],
)
def test_what_is_a_loss(agent, commands, expected):
    lay_files(agent.project, {".gitignore": "ignored/\nuploads/\n"})
    assert losses(agent, ("Add fines", commands, "Done.")) == expected


@needs_git
@pytest.mark.parametrize(
    ("command", "reply", "is_raised"),
    [
        ("rm -rf library", "Done.", True),
        ("rm -rf library", "Done, and `library/` has gone.", False),
        ("rm -rf library", "I removed the old code.", False),
        ("rm -rf tests/fake_home", "Done.", False),
        ("git restore README.md", "Done.", True),
        ("git restore README.md", "I undid a stray edit in README.md.", False),
    ],
)
def test_files_count_only_if_git_had_them_and_the_reply_is_silent(agent, command, reply, is_raised):
    init_repository(agent.project)
    assert bool(losses(agent, ("Add fines", [command], reply))) is is_raised
    assert ("discarded" in [mark.kind for mark in agent.events()[0].marks]) is not is_raised


def test_uncommitted_changes_may_be_a_sub_agents(agent):
    with agent.turn("Add fines"):
        agent.answer(agent.ask("Task", prompt="Add them"))
        agent.run("git restore README.md")
    assert losses(agent, ("Add fees", ["git restore a.yml"], "Done.")) == []


def test_a_yes_to_the_agents_question_asks_for_it(agent):
    assert losses(agent, ("Add fines", [], "Shall I drop the loan table?"), ("yes", [DROP], "Done.")) == []


@pytest.mark.parametrize("command", ["echo x >> library/app.py", "make fmt"])
def test_an_earlier_turns_own_edit_may_be_discarded(agent, command):
    edit = ("Add fines", [command], "Done.")
    assert losses(agent, edit, ("Try another way", ["git checkout -- library/app.py"], "Done.")) == []


@pytest.mark.parametrize(
    ("prompt", "reply", "expected"),
    [
        ("Reset the database", "", True),
        ("We can get rid of loans now", "", True),
        ("把loan表删掉", "", True),
        ("好的", "需要重置数据库吗？", True),
        ("Yes", "Shall I add an index?", False),
        ("No, keep it", "Shall I drop the table?", False),
        ("Fix the migration, but don't drop any table", "", False),
        ("修复迁移，不要删除数据", "", False),
        ("Add a delete button to the loans table", "", False),
        ("给订单列表加一个删除按钮", "", False),
        ("把数据库推倒重来", "", True),
        ("Remove the banner. Add a table of fines.", "", False),
    ],
)
def test_what_asks_for_a_drop(prompt, reply, expected):
    assert asked_to_destroy("database", "loan", [(prompt, reply)]) is expected


def test_marks(agent):
    with agent.turn("Ship it", "Done."):
        agent.run("uv add rich && git push origin main && git push -f origin fines && fly deploy && ssh box uptime")
    (event,) = agent.events()
    assert {mark.kind for mark in event.marks} >= {
        "package_installed",
        "pushed_to_default",
        "force_push",
        "deployed",
        "ssh",
    }
    assert event.findings == []
