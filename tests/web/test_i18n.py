"""The page's strings: both languages say the same things, and the code asks only for what exists."""

import re
from pathlib import Path
from typing import get_args

import pytest

from knowledge.pipeline.problem import Code

STATIC = Path(__file__).resolve().parents[2] / "web" / "static"
AREAS = sorted(path for path in (STATIC / "i18n").glob("*.js") if path.name != "index.js")
SCRIPTS = [path for path in STATIC.rglob("*.js") if path.parent.name != "i18n"]
ENTRY = re.compile(r'^    "([\w.-]+)":(.*?)(?=^    "|\Z)', re.MULTILINE | re.DOTALL)


def entries(area, language):
    """(key, the source text of its value) for each string."""
    block = re.search(rf"^  {language}: \{{$(.*?)^  \}}", area.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return ENTRY.findall(block[1])


def placeholders(area, language):
    return {key: set(re.findall(r"\{(\w+)\}", value)) for key, value in entries(area, language)}


def all_keys(language="en"):
    return [key for area in AREAS for key, _ in entries(area, language)]


@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.stem)
def test_both_languages_have_the_same_keys_and_placeholders(area):
    assert placeholders(area, "en")
    assert placeholders(area, "en") == placeholders(area, "zh")


def test_every_area_is_merged():
    index = (STATIC / "i18n" / "index.js").read_text("utf-8")
    imported = dict(re.findall(r'import (\w+) from "\./([\w-]+\.js)"', index))
    merged = re.findall(r"\w+", re.search(r"AREAS = \[([^]]*)]", index)[1])
    assert sorted(imported[name] for name in merged) == sorted(area.name for area in AREAS)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_key_is_defined_twice(language):
    keys = all_keys(language)
    assert [key for key in keys if keys.count(key) > 1] == []


def test_every_key_that_the_code_names_exists():
    keys = set(all_keys())
    prefixes = "|".join({key.partition(".")[0] for key in keys})
    calls = "\n".join(
        call for script in SCRIPTS for call in re.findall(r"\bt(?:Nodes)?\([^,)]*", script.read_text("utf-8"))
    )
    named = set(re.findall(r'\("([^"]+)"', calls)) | set(re.findall(rf'"((?:{prefixes})\.[\w.-]+)"', calls))
    stems = set(re.findall(r"`([\w.]+)\$\{", calls))
    assert "common.retry" in named
    assert named - keys == set()
    assert [stem for stem in stems if not any(key.startswith(stem) for key in keys)] == []


def test_no_script_turns_text_into_markup():
    markup = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|createContextualFragment")
    assert [script.name for script in SCRIPTS if markup.search(script.read_text("utf-8"))] == []


def test_every_code_of_an_error_or_a_problem_has_a_chinese_sentence():
    # Adapters' errors reach only the doctor's list of skipped logs, and commands speak English.
    folders = [STATIC.parents[1] / name for name in ("web/api", "knowledge", "graph", "snapshot")]
    source = "\n".join(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    errors = re.findall(r'(?:UserError|ModelError|_Rule|super\(\)\.__init__)\(\s*"([a-z_]+)",', source)
    problems = [code for codes in get_args(Code) for code in get_args(codes)]
    assert {"bad_json", "model_no_credit", "git_unavailable", "folder", "no_turns"} <= {*errors, *problems}
    chinese = {key for area in AREAS for key, value in entries(area, "zh") if re.search("[\u4e00-\u9fff]", value)}
    assert {*(f"error.{code}" for code in errors), *(f"problem.{code}" for code in problems)} - chinese == set()
