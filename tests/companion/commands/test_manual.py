import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from companion.languages import FOLDER
from companion.languages.update import forms
from engine.referee import FaultCode
from engine.rules import PRESETS, Rules
from tests.companion.commands.running import tilesight

DOCS = Path(__file__).parents[3] / "docs"
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")
README = (DOCS.parent / "README.md").read_text(encoding="utf-8")
PAGES = [*DOCS.glob("*.md"), DOCS.parent / "README.md"]
EXAMPLE = re.compile(r"```console\n\$ tilesight (.*?)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize("page", [README, COMMANDS], ids=["README", "commands"])
def test_the_manuals_examples_print_what_it_shows(page):
    words, shown = zip(*EXAMPLE.findall(page), strict=True)
    assert tuple(tilesight(*shlex.split(each)).out for each in words) == shown


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    links = [
        (page.parent / file if file else page, anchor)
        for page in (*PAGES, DOCS.parent / "models" / "README.md")
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page))
    ]
    assert links
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, at) for file, at in links if at and at not in anchors_of(file)] == []


def test_every_button_that_the_manual_names_is_on_a_screen():
    """Buttons are in bold, with a capital. A bold sentence ends in a full stop or a colon."""
    with (FOLDER / "de.po").open("rb") as file:
        wordings = [wording for each in read_po(file) for wording in forms(each.id)]
    labels = {re.sub(r"\{\w+\}", "X", wording) for wording in wordings}
    bold = {
        " ".join(words.split())
        for page in PAGES
        for words in re.findall(r"\*\*([^*]+)\*\*", text_of(page))
        if words[0].isupper() and words[-1] not in ".:"
    }
    named = {re.sub(r"Ann|Ben|\d+", "X", words) for words in bold}
    assert "New match" in named
    assert named - labels == set()


def test_the_manual_names_every_fault_preset_and_house_rule():
    rules = (DOCS / "rules.md").read_text(encoding="utf-8")
    assert [code for code in FaultCode if f"`{code}`" not in COMMANDS] == []
    names = [*PRESETS, *(field.name for field in fields(Rules))]
    assert [name for name in names if f"`{name}`" not in rules] == []
