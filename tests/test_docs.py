"""The manual names all that the product offers, and nothing that it lacks."""

import argparse
import re
from importlib import import_module

import pytest

from knowledge.store.settings import SETTINGS
from platforms.agents.registry import AGENTS
from tests.support.product import ROOT
from web.api.routes import ROUTES
from web.cli import COMMANDS

PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def offered_by(parser):
    """Its flags, and its sub-commands with theirs."""
    for action in parser._actions:
        yield from (flag for flag in action.option_strings if flag.startswith("--"))
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from (name, *offered_by(inner))


def test_the_routes_are_those_documented():
    reference = (ROOT / "docs/http.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(GET|POST) (/[\w/]*)", reference)) == set(ROUTES)


def test_every_setting_is_documented():
    assert [name for name in SETTINGS if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("command", ["serve", *COMMANDS])
def test_every_command_is_documented_with_its_flags(command):
    parser = argparse.ArgumentParser()
    import_module(f"web.cli.{command}").configure(parser)
    assert command == "serve" or f"`{command}" in (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [word for word in offered_by(parser) if not re.search(rf"[` \[|]{word}(?![\w-])", MANUAL)] == []


def test_every_agent_is_documented():
    page = (ROOT / "docs/agents.md").read_text(encoding="utf-8")
    assert [agent.name for agent in AGENTS if agent.name not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_source_paths_exist(page):
    named = re.findall(
        r"(?<![\w/])(?:web|knowledge|graph|platforms|snapshot|tests)/[a-z0-9_./-]*", page.read_text("utf-8")
    )
    assert [path for path in named if not (ROOT / path.rstrip(".")).exists()] == []
