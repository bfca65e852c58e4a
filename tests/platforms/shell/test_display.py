import pytest

from platforms.shell import command_line, shown

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


@pytest.mark.parametrize(
    "command",
    [
        "cd web && npm test 2>&1 | tail -5",
        "git commit -m 'Fix the total'",
        "sed -n '1,20p' a.py",
        "find . -name '*.py' -exec wc {} \\;",
        "grep -e 'def total' -r . > /dev/null",
        "python -m pytest -c setup.cfg -k 'a or b'",
        "(cd sub; make) && echo done",
        "for f in *.py; do wc -l $f; done",
        "cd $(git rev-parse --show-toplevel)",
    ],
)
def test_an_ordinary_command_is_kept_as_it_is(command):
    assert shown(command) == command


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat > a.py <<'EOF'\nBODY\nEOF\npytest # BODY", "cat > a.py << …; pytest"),
        ("bash -lc 'python3 -c \"BODY\" && ls'", "python3 -c … && ls"),
        ("sed -i '' -e s/BODY/b/ a.py", "sed -i '' -e … a.py"),
        ("echo BODY more >> a.py", "echo … >> a.py"),
        ("git commit -m \"$(cat <<'EOF'\nBODY\nEOF\n)\"", "git commit -m …"),
        ("docker exec app sh -c 'echo BODY > a'", "docker exec app sh -c 'echo … > a'"),
        ("if true\nthen\n  ls\nfi", "if true; then ls; fi"),
    ],
)
def test_what_is_left_out_leaves_a_mark(command, expected):
    assert shown(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "node -e BODY",
        "node --eval='BODY'",
        "python -c'BODY'",
        "uv run python -uc 'BODY'",
        "perl -0pi -e 's/BODY//' a",
        "php -r 'BODY'",
        "find . -exec sed -i s/BODY/b/ {} +",
        "find . -exec sed -n 1p {} \\; -exec sed s/BODY/b/ {} \\;",
        "awk -F, -v a=1 '/BODY/' a",
        "printf 'BODY' | tee a",
        "{ echo BODY; } > a",
        "tee a <<< BODY",
        "cat > a <<EOF\nBODY",
        "python manage.py shell -c 'BODY'",
        "sqlite3 db 'BODY'",
        "CODE='x = BODY' run",
        "x=$(python -c 'BODY')",
        "tool 'BODY\nmore'",
        f"tool 'BODY {'word ' * 20}'",
        "tool 'BODY never closed",
        "Set-Content a.py 'BODY'",
        "Set-Content -Value BODY -Path a.py",
        "'BODY' | Out-File a.py",
        "[IO.File]::WriteAllText('a.py', 'BODY')",
        "powershell -Command \"@'\nBODY\n'@ > a.py\"",
    ],
)
def test_code_is_never_kept(command):
    assert "BODY" not in shown(command)


@pytest.mark.parametrize("padding", [0, 135, 140, 145])
def test_a_credential_is_redacted_before_the_cut(padding):
    text = shown(f"tool {'a ' * padding}{TOKEN} {'b ' * 2000}")
    assert "ghp_" not in text
    assert len(text) <= 300
    assert text.endswith("…")


def test_a_random_argument_is_redacted():
    assert shown("./deploy q7ZrX2mK9vLp" + "4TnB8wYc3HdF6sJg --now") == "./deploy [redacted] --now"


def test_command_line():
    assert command_line(["/bin/bash", "-lc", "ls | wc"]) == "ls | wc"
    assert command_line(["powershell.exe", "-NoProfile", "-Command", "dir"]) == "dir"
    assert command_line(["rg", "a > b", "src"]) == "rg 'a > b' src"
    assert command_line(["bash", "run.sh", "-c", "x"]) == "bash run.sh -c x"
    assert command_line([]) == ""
