"""The public surface and the manual stay in step with the code."""

import pkgutil
import re
import runpy
from pathlib import Path

import pytest

import webominer
from webominer.cli import COMMANDS, commands

ROOT = Path(__file__).parents[2]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])


def test_the_command_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs" / "generate_commands.py"))["reference"]
    assert (ROOT / "docs" / "commands.md").read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_the_help_lists_every_command_under_a_topic(run):
    shown = run("-h").out

    assert sorted(COMMANDS) == sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
    assert shown.index("Start here") < shown.index("demo") < shown.index("Fill the warehouse") < shown.index("crawl ")
    assert "--below" in run("watch", "add", "-h").out


def test_every_public_name_exists_and_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in webominer.__all__ if not getattr(webominer, name).__doc__ or name not in manual] == []
    assert set(webominer.__all__) <= set(dir(webominer))


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
