import pytest

from platforms.shell import examine
from platforms.shell.actions import stored_packages

FORCED = "To example.org:a/b.git\n + 1a2b3c4...5d6e7f8 main -> main (forced update)\n"


def actions(command, output="", exit_code=0):
    return [f"{kind} {target}".strip() for kind, target in examine(command, "/shop", exit_code, output).actions]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('psql "$URL" -c "DROP TABLE IF EXISTS public.loan CASCADE"', "database_dropped loan"),
        ("docker compose exec -T db psql -U app <<'SQL'\nselect 1;\ntruncate loan;\nSQL", "database_emptied loan"),
        ("docker exec db sh -c 'mysql -e \"drop database shop\"'", "database_dropped shop"),
        ("echo 'DELETE FROM loan;' | sqlite3 shop.db", "database_emptied loan"),
        ("bash <<'END'\ndropdb -U app shop\nEND", "database_dropped shop"),
        ("mongosh shop --eval 'db.loans.deleteMany({})'", "database_emptied loans"),
        ("redis-cli FLUSHALL", "database_emptied Redis"),
        ("npx prisma migrate reset --force", "database_reset"),
        ("uv run python manage.py flush --no-input", "database_reset"),
        ("bin/rails db:drop db:create", "database_reset"),
        ("docker compose -f dev.yml down -v", "volumes_removed"),
        ("rm shop.sqlite3", "database_file_removed /shop/shop.sqlite3"),
        ("cd web && rm -rf pages/*", "files_removed /shop/web/pages"),
        ("git reset --hard", "changes_discarded /shop"),
        ("git -C web checkout HEAD -- a.js", "changes_discarded /shop/web/a.js"),
        ("git stash drop", "stash_dropped"),
        ("git push origin +HEAD:main", "force_push main"),
        ("sail artisan migrate:fresh", "database_reset"),
        ("psql -c 'alter table loan drop column due'", "database_dropped due"),
        ("kubectl -n shop delete pvc data-0", "cloud_removed data-0"),
        ("npm run deploy:web", "deploy npm"),
        ("dotnet add Shop.csproj package Dapper", "package_added Dapper"),
        ("fly deploy", "deploy fly"),
        ("pnpm add -D @scope/kit@2", "package_added @scope/kit"),
        ("python -m pip install 'rich>=13'", "package_installed rich"),
    ],
)
def test_actions(command, expected):
    assert actions(command) == [expected]


@pytest.mark.parametrize(
    "command",
    [
        'grep -rn "DROP TABLE" .',
        "echo 'git reset --hard; rm -rf src'",
        "cat > down.sql <<'SQL'\nDROP TABLE loan;\nSQL",
        "psql -c \"select 'a; drop table loan'\"",
        "psql -c 'delete from loan where id = 1'",
        "psql -c 'begin; drop table loan; rollback;'",
        "psql shop_test -c 'drop table loan'",
        "sqlite3 shop.db 'drop table loan; alter table loan_new rename to loan'",
        "RAILS_ENV=test bin/rails db:reset",
        "docker compose -f compose.test.yml down -v",
        "docker compose down",
        "git push --force --dry-run origin main",
        "git restore --staged a.py",
        "wrangler deploy --dry-run",
        "dotnet publish",
        "npm run deploy:dry",
        "kubectl delete namespace e2e-7",
        "ssh -T git@github.com",
        "pip install -r requirements.txt",
    ],
)
def test_no_action(command):
    assert actions(command) == []


def test_a_failed_command_did_nothing():
    assert actions("dropdb shop", "", 1) == []
    assert actions("psql -c 'drop table loan' | tail", "ERROR:  permission denied") == []
    assert actions("git push -f origin main | tail", "error: failed to push some refs") == []


def test_ssh_is_read_through():
    assert actions("ssh -p 22 me@box 'cd app && dropdb shop; rm -rf dist'") == ["ssh box", "database_dropped shop"]


def test_gits_report_names_the_branch_and_the_force():
    assert actions("git push -f", FORCED) == ["force_push main"]
    assert actions("git push -f", "To example.org:a/b.git\n   1a2b3c4..5d6e7f8  fix -> fix\n") == ["push fix"]
    tagged = "To example.org:a/b.git\n * [new tag]  v1 -> v1\n"
    assert actions("git push -q origin main && git push origin v1", tagged) == ["push main"]


def test_skipped_hooks():
    assert actions("git commit -nm 'Lend'") == ["no_verify commit", "committed"]
    assert actions("git commit -m 'Never use --no-verify'") == ["committed"]


def test_steps_stored_without_actions_keep_their_packages():
    assert stored_packages("cd web && npm i left-pad") == [("package_added", "left-pad")]


def test_a_restore_whose_error_is_hidden_proves_no_loss():
    assert actions("git checkout -- shop 2>/dev/null; echo done", "done") == []
    assert actions("git checkout -- . 2>/dev/null; echo done", "done") == ["changes_discarded /shop"]
