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
EXAMPLES = re.findall(r"```console\n\$ tilesight (.*?)\n(.*?)```", COMMANDS, re.DOTALL)


@pytest.mark.parametrize("command", ["judge", "hint", "score"])
def test_the_manuals_examples_print_what_it_shows(command):
    ((words, shown),) = (example for example in EXAMPLES if example[0].startswith(command))
    assert tilesight(*shlex.split(words)).out == shown


def test_the_manual_names_every_fault_preset_and_house_rule():
    rules = (DOCS / "rules.md").read_text(encoding="utf-8")
    assert [code for code in FaultCode if f"`{code}`" not in COMMANDS] == []
    names = [*PRESETS, *(field.name for field in fields(Rules))]
    assert [name for name in names if f"`{name}`" not in rules] == []
