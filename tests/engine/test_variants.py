"""The seam: all other code asks a game what to do, and never which game it is."""

import ast
from pathlib import Path

import pytest

from engine import variants
from engine.game import events
from engine.notation import parse_row, parse_table, parse_tile
from engine.rules import VariantName, house_rules

ROOT = Path(__file__).parents[2]
PACKAGES = ("engine", "vision", "companion", "datasets")
MAY_KNOW = ("engine/variants/", "engine/rules/", "companion/storage/codec.py")
# The keys of a rule set that say which game it is.
KEYS = {"variant", "high_one", "has_discards", "VariantName", "VARIANTS"}


def family(base):
    return {base.__name__}.union(*map(family, base.__subclasses__()))


GAMES = {"CLASSIC", "HIGH_ONES", "TwistMelds", *(set(VariantName) - {"tile"})}.union(
    *map(family, (variants.Variant, variants.Scoring)), *map(family, variants.Turn.__subclasses__())
)


def word(node):
    return next((getattr(node, key) for key in ("id", "attr", "value") if hasattr(node, key)), None)


def lines_that_ask(source):
    """The lines that read a key of the game, or compare something with a game or a part of one."""
    lines = set()
    for node in ast.walk(ast.parse(source)):
        compared = []
        if isinstance(node, ast.Name | ast.Attribute) and word(node) in KEYS:
            lines.add(node.lineno)
        elif isinstance(node, ast.Compare):
            compared = [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and word(node.func) in ("isinstance", "issubclass"):
            compared = node.args[1:]
        elif isinstance(node, ast.match_case):
            compared = [node.pattern]
        leaves = (leaf for each in compared for leaf in ast.walk(each))
        named = (leaf for leaf in leaves if isinstance(leaf, ast.Name | ast.Constant))
        lines.update(leaf.lineno for leaf in named if word(leaf) in GAMES)
    return sorted(lines)


def test_no_other_code_tests_which_game_is_played():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    found = [
        f"{name}:{line}"
        for path in paths
        if not (name := path.relative_to(ROOT).as_posix()).startswith(MAY_KNOW)
        for line in lines_that_ask(path.read_text(encoding="utf-8"))
    ]
    assert len(paths) > 100
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "x = rules.high_one",
        "x = rules.variant",
        "x = rules.name in ('twist', 'american')",
        "x = rules.melds is CLASSIC",
        "x = isinstance(rules.turn, DiscardTurn)",
        "match rules.scoring:\n case InternationalScoring(): pass",
    ],
)
def test_each_way_to_test_the_game_is_found(source):
    assert lines_that_ask(source)


@pytest.mark.parametrize("name", VariantName)
def test_each_game_judges_and_records_a_turn_by_the_same_calls(name):
    turn, table = house_rules({"variant": name}).turn, parse_table("r10-12")
    discard = parse_tile("k1") if turn.kept_back else None
    rack = parse_row("r10-12 k1")
    verdict = turn.judge((), table, opening=True, rack=rack, discard=discard)
    assert verdict.legal
    event = turn.recorded("Ann", table, verdict, discard=discard)
    assert isinstance(event, turn.moves)
    assert (event.table, event.overruled) == (table, False)
    assert (turn.idle("Ann", pool=1) == events.Drew("Ann")) == (events.Drew in turn.moves)
