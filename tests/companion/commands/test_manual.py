import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from engine.referee import FaultCode
from engine.rules import PRESETS, Rules
from tests.companion.commands.running import tilesight

DOCS = Path(__file__).parents[3] / "docs"
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")
README = (DOCS.parent / "README.md").read_text(encoding="utf-8")
EXAMPLE = re.compile(r"```console\n\$ tilesight (.*?)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize("page", [README, COMMANDS], ids=["README", "commands"])
def test_the_manuals_examples_print_what_it_shows(page):
    words, shown = zip(*EXAMPLE.findall(page), strict=True)
    assert tuple(tilesight(*shlex.split(each)).out for each in words) == shown


def test_every_link_in_the_manual_leads_to_a_file():
    pages = [*DOCS.glob("*.md"), DOCS.parent / "README.md", DOCS.parent / "models" / "README.md"]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_manual_names_every_fault_preset_and_house_rule():
    rules = (DOCS / "rules.md").read_text(encoding="utf-8")
    assert [code for code in FaultCode if f"`{code}`" not in COMMANDS] == []
    names = [*PRESETS, *(field.name for field in fields(Rules))]
    assert [name for name in names if f"`{name}`" not in rules] == []
