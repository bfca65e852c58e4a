import random

import pytest

from platforms.shell import examine, shown

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** End Patch"
DIFF = "--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1 @@\n-x\n+y"


def changed(command, code=0, output="", cwd="/p"):
    """Each edit as its status's initial and its path, with a slash after a folder."""
    edits = examine(command, cwd, code, output).edits
    return ", ".join(f"{e.status[0].upper()} {e.path.removeprefix('/p/')}{'/' * e.is_folder}" for e in edits)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("date>a.txt; date >> b.txt 2> c.log", "W a.txt, M b.txt, W c.log"),
        ("make &> out.log", "W out.log"),
        ("{ echo a; echo b; } > both.txt", "W both.txt"),
        ("for f in a b; do echo $f; done > list.txt", "W list.txt"),
        ("echo x | sudo tee -a a.txt 'b c.txt' >/dev/null", "M a.txt, M b c.txt"),
        ("sed -i 's/a/b/' a.py b\\ c.py", "M a.py, M b c.py"),
        ("sed -i '' -e 's/a/b/' a.py", "M a.py"),
        ("sed -i .orig 's/a/b/' a.py", "M a.py"),
        ('sed -Ei.old "s/$A/b/" a.py', "M a.py"),
        ("sed --in-place --expression=s/a/b/ a.py", "M a.py"),
        ("sed -e s/a/b/ -i .env", "M .env"),
        ("perl -0pi -e 's/a/b/' a.py; perl -i.bak -pe 's/a/b/' b.py", "M a.py, M b.py"),
        ("gawk -i inplace '{print}' a.csv", "M a.csv"),
        ("mv a.py b.py", "D a.py, A b.py"),
        ("mv a.py b.py lib", "D a.py, A lib/a.py, D b.py, A lib/b.py"),
        ("mv a.py lib", "D a.py, A lib/a.py"),
        ("mv run.sh bin/run", "D run.sh, A bin/run"),
        ("jq . a.json > tmp && mv tmp a.json", "A tmp, D tmp, W a.json"),
        ("cat > try.py <<EOF\nx\nEOF\npython try.py; rm try.py", "A try.py, D try.py"),
        ("sed -i.bak s/a/b/ a.py && rm a.py.bak b.py.bak", "M a.py, D b.py.bak"),
        ("cp a.py a.py.bak", "A a.py.bak"),
        ("perl -p -i -e's/a/b/' a.py", "M a.py"),
        ('D=src; F="$D/a.py" && sed -i s/a/b/ "$F"; echo x > ${D}/b.py', "M src/a.py, W src/b.py"),
        ("R=/q\ncd $R && rm a.py", "D /q/a.py"),
        ("touch app/[id]/page.tsx pages/[...slug].tsx", "W app/[id]/page.tsx, W pages/[...slug].tsx"),
        ("mv a.py.bak a.py", "D a.py.bak, W a.py"),
        ("mv old new", "D old/, A new/"),
        ("mkdir -p v1.x && cp a.py v1.x", "W v1.x/a.py"),
        ("cp .env.example .env", "W .env"),
        ("cp -r lib vendor/lib", "W vendor/lib/"),
        ('cp "$SOURCE" a.py', "W a.py"),
        ("git -C sub mv a.py ../b.py", "D sub/a.py, A b.py"),
        ("rm -rf build a.py -- -odd", "D build/, D a.py, D -odd/"),
        ("git rm -q a.py && touch b.py", "D a.py, W b.py"),
        ("git restore a.py && git checkout HEAD~1 -- b.py", "M a.py, M b.py"),
        (f"git apply <<'EOF'\n{DIFF}\nEOF", "M src/a.py"),
        (f"cat <<'EOF' | patch -p1\n{DIFF}\nEOF", "M src/a.py"),
        ("curl -fsSLo a.js https://example.com/a.js", "W a.js"),
        ("(cd sub && rm a.py); rm b.py", "D sub/a.py, D b.py"),
        ("cd sub; cd ../lib; rm a.py; cd -; rm b.py", "D lib/a.py, D sub/b.py"),
        ("pushd sub && rm a.py && popd && rm b.py", "D sub/a.py, D b.py"),
        ("git checkout -- docs/ a.py", "M a.py"),
        ("cd /d sub && rm a.py", "D sub/a.py"),
        ("cd sub || exit 1\nrm a.py", "D sub/a.py"),
        ('cd "$DIR" && rm a.py /q/b.py', "D /q/b.py"),
        ("cd ~/x && touch a.py ~/b.py", "W ~/x/a.py, W ~/b.py"),
        ("bash -lc 'cd sub && rm a.py' && rm b.py", "D sub/a.py, D b.py"),
        ("A=1 timeout 5 /bin/rm \\\n  a.py # and b.py", "D a.py"),
        ("git commit -m \"$(cat <<'EOF'\nit's done :) > a.py\nEOF\n)\" && rm b.py", "D b.py"),
        ("cat <<A > a.txt; cat <<-B > b.txt\nrm x\nA\n\trm y\n\tB\nrm c.txt", "W a.txt, W b.txt, D c.txt"),
        ("case $1 in a) rm a.py;; *) ls;; esac; rm b.py", "D b.py"),
    ],
)
def test_plain_writes(command, expected):
    assert changed(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "ls 2>&1 >/dev/null >&2 3>&-",
        "echo 'a -> b' \"c > d\" e \\> f # > g",
        "[[ a > b ]] && (( 3 > 2 )) && echo $((1 > 2))",
        "rm *.pyc $FILE {a,b}.py `which x` $(cat list) a?.py",
        "rm a[12].py logs/[0-9].txt app/[id]/*.tsx",
        "F=a.py; F=$(ls); rm $F",
        "F=a.py; F+=c; rm $F",
        "F=a.py; read F; rm $F",
        "F=a.py rm $F",
        "make || F=a.py; rm $F",
        "F='a b'; rm $F $FILE",
        "F=a.py; rm $F* ${F%.py}; echo a -> $F",
        "git restore -p a.py",
        "diff <(sort a) >(cat)",
        "python3 - <<'EOF'\nrm a.py\nprint(1 > 2)\nEOF",
        "if test -f a.py; then rm a.py; fi",
        "while read f; do touch a.py; done",
        "clean() { rm a.py; }",
        "test -f a.py && rm a.py; ls",
        "true || rm a.py",
        "false && rm a.py",
        "exit 0; rm a.py",
        "git rm --cached a.py; git restore --staged a.py; git checkout main; git checkout -b a.py main; git restore .",
        f"git apply --check <<'EOF'\n{DIFF}\nEOF",
        "sed 's/-i/b/' a.py; perl -Mstrict -ne print a.py",
        "find . -name a.py | xargs rm",
        "docker exec app rm a.py; docker compose exec app sh -c 'echo x > a.py'; ssh host rm a.py",
        "echo 'never closed > a.py",
        "curl -so a.js https://example.com; ls",
    ],
)
def test_no_path_is_invented(command):
    assert changed(command) == ""


def test_an_unquoted_arrow_is_not_taken_for_a_write():
    assert changed("echo step one -> done") == ""


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("sed -i s/a/b/ a.py && pytest", 1, "", "M a.py"),
        ("sed -i s/a/b/ a.py && pytest", 1, "sed: -e expression #1, char 3: unterminated `s' command", ""),
        ("sed -i s/a/b/ a.py b.py", 2, "sed: can't read a.py: No such file or directory", "M b.py"),
        ("pytest && rm a.py", 1, "1 failed in 0.1s", ""),
        ("make && rm a.py && pytest", 1, "1 failed in 0.1s", "D a.py"),
        ("make && rm a.py && pytest", 2, "", ""),
        ("rm a.py", 1, "", ""),
        ("F=a.py; rm $F; ls", 0, "rm: cannot remove 'a.py': No such file or directory", ""),
        ("git checkout a.py", 0, "Updated 1 path from the index", "M a.py"),
        ("git checkout a.py", 0, "Updated 0 paths from the index", ""),
        ("rm a.py; ls", 0, "rm: cannot remove 'a.py': No such file or directory", ""),
        ("rm a.py; rm b.py; ls", 0, "rm: a.py: No such file or directory", "D b.py"),
        ("rm a.py b.py", 1, "rm: cannot remove ‘b.py’: Permission denied", "D a.py"),
        ("rm a.py 2>/dev/null; ls", 0, "", ""),
        ("rm a.py || touch b.py", 0, "rm: cannot remove 'a.py': No such file or directory", "W b.py"),
        ("mv a.py no/b.py; ls", 0, "mv: cannot move 'a.py' to 'no/b.py': No such file or directory", ""),
        ("git mv a.py b.py; ls", 0, "fatal: bad source, source=a.py, destination=b.py", ""),
        ("git mv a.rs b.rs && cargo build", 101, "error: could not compile `shop`", "D a.rs, A b.rs"),
        ("echo x > no/a.py; ls", 0, "bash: line 1: no/a.py: No such file or directory", ""),
        ("cd s || touch a.py; cd s", 1, "bash: cd: s: No such file or directory", ""),
        ("cd no; touch a.py", 0, "bash: cd: no: No such file or directory", "W a.py"),
        ("cd no && touch a.py", 1, "(eval):cd:1: no such file or directory: no", ""),
        ("cat > a.py <<EOF\nx\nEOF\npython a.py", 1, "Traceback", "W a.py"),
        ("cat > a.sh <<EOF\nx\nEOF\n./a.sh", 126, "bash: ./a.sh: Permission denied", "W a.sh"),
        ("set -e\ntouch a.py\nmake\ntouch b.py", 2, "", "W a.py"),
        ("set -euo pipefail\nmake\ntouch b.py", 0, "", "W b.py"),
        ("touch a.py; sleep 100; touch b.py", None, "", "W a.py"),
        ("touch a.py && sleep 100 && touch b.py", 137, "", "W a.py"),
    ],
)
def test_only_what_succeeded_counts(command, code, output, expected):
    assert changed(command, code, output) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm ../../a.py", "D C:/a.py"),
        ("Set-Content -Path src\\a.py -Value 'x' -Encoding utf8", "W C:/x/src/a.py"),
        ("@'\nit's > b\n'@ | Out-File -Append D:\\a.py", "M D:/a.py"),
        ("(Get-Content a.py) -replace 'a','b' | Set-Content a.py", "W C:/x/a.py"),
        ("Push-Location api; Remove-Item a.py; Pop-Location; Remove-Item b.py", "D C:/x/api/a.py, D C:/x/b.py"),
        ("if (Test-Path a.py) { Remove-Item a.py } else { ls | % { $_ } }; Remove-Item b.py", "D C:/x/b.py"),
        ("Remove-Item -Recurse -Force .\\build; Remove-Item a.py -WhatIf", "D C:/x/build/"),
        ("Rename-Item src\\a.py b.py", "D C:/x/src/a.py, A C:/x/src/b.py"),
        ("New-Item -ItemType Directory docs > $null; dir > NUL", ""),
    ],
)
def test_windows(command, expected):
    assert changed(command, cwd="C:/x") == expected


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("cat > a <<'EOF'\nx\n\ny\nEOF", ["+x", "+", "+y"]),
        ("cat <<EOF | tee a\nx\nEOF", ["+x"]),
        ("echo -e 'x\\ny' >> a", ["+x", "+y"]),
        ("printf '%s\\n' x y > a", ["+x", "+y"]),
        ("echo $HOME > a", None),
        ("cat b - > a <<EOF\nx\nEOF", None),
    ],
)
def test_text_that_is_spelled_out_gives_hunks(command, lines):
    (edit,) = examine(command, "/p", 0, "").edits
    assert (edit.hunks and edit.hunks[0].lines) == lines


@pytest.mark.parametrize("command", [f"cd s && apply_patch <<'P'\n{PATCH}\nP", f"cd s; apply_patch '{PATCH}'"])
def test_a_patch_counts_only_when_its_output_proves_it(command):
    def outcome(code, output):
        found = examine(command, "/p", code, output)
        return [edit.path for edit in found.patched], found.failed_patches

    assert outcome(0, "Success. Updated the following files:\nM a.py\n") == (["/p/s/a.py"], [])
    assert outcome(None, "apply_patch verification failed: no such lines") == ([], ["/p/s/a.py"])
    assert outcome(1, "aborted by user") == ([], [])
    assert outcome(0, "") == ([], [])


def test_reads():
    command = "cat a.py | head -n 5; sed -n '1,9p' b.py; tail -20 c.log; cat no.py; grep x d.py"
    found = examine(command, "/p", 0, "cat: no.py: No such file or directory")
    assert found.reads == ["/p/a.py", "/p/b.py", "/p/c.log"]


def test_any_text_is_read_without_raising():
    marks = "( ) { } [[ ]] (( $( ${ ` ' \" \\ $' @' < > >> << <<< 2>&1 && || | & ; ;; ! # = -c -i -e -- . / a.py"
    keywords = "if then fi for do done case in esac function cd set exit"
    programs = "rm mv sed git echo bash pytest apply_patch docker compose Set-Content patch npm python"
    pieces = [*marks.split(), *keywords.split(), *programs.split(), *"\n   \ud83d\f"]
    dice = random.Random(3)
    for _ in range(2000):
        command = dice.choice(("", " ")).join(dice.choices(pieces, k=dice.randrange(12)))
        found = examine(command, "/p", dice.choice((0, 1, None)), "rm: a.py: no\n1 passed in 1s")
        assert all(edit.path.startswith("/") for edit in found.edits), command
        assert len(shown(command)) <= 300


@pytest.mark.parametrize("opener", ["(", "$(", '"$(', "{ ", "if ", "bash -c ", "<("])
def test_endless_nesting_is_no_evidence(opener):
    command = opener * 3000 + "rm a.py"
    assert changed(command) == ""
    assert len(shown(command)) <= 300


@pytest.mark.parametrize("unit", ["'", "\\", "<<E\n", "cd a && ", "${", "`", "2>&1 ", "../", "1 passed ", "\x1b["])
def test_hostile_repetition_in_a_command_or_its_output_finishes(unit):
    text = unit * (200_000 // len(unit))
    assert changed(text) == ""
    assert changed("rm a.py && pytest | tail", output=text) == "D a.py"
    assert len(shown(text)) <= 300
