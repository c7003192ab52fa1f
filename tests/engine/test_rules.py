import json
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.errors import BadInput
from engine.rules import (
    PRESETS,
    Rules,
    describe,
    house_rules,
    parse_rule_file,
    preset,
    settings_of,
    stored_rules,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
FIELDS = [field.name for field in fields(Rules)]
RELEASED = json.loads((Path(__file__).parent / "released-presets.json").read_text())
SOUND = {"base": "twist", "initial_meld": 101, "joker_in_initial_meld": False}
values = st.one_of(
    st.integers(-5, 200),
    st.booleans(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(st.characters(codec="ascii"), max_size=5),
    st.sampled_from([*PRESETS, "rack-tile", "any-meld", "points", "never"]),
    st.lists(st.integers(0, 3), max_size=2),
)


def test_a_rule_file_changes_single_fields_of_its_base():
    rules = parse_rule_file('base = "spear-1988"\ninitial_meld = 50\njoker_penalty = "100"')
    assert (rules.initial_meld, rules.joker_penalty) == (50, 100)
    assert rules.joker_reuse == "two-rack-tiles"


def test_a_rule_file_is_read_as_editors_save_it():
    text = "\ufeff# ours\r\n\r\nBase = \u201cRelaxed\u201d\r\nJoker-Reuse = 'New Meld'\r\n"
    assert parse_rule_file(text) == house_rules({"base": "relaxed", "joker_reuse": "new-meld"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("inital_meld = 50", "Did you mean initial_meld"),
        ("initial_meld = true", "whole number from 0 to 300"),
        ("initial_meld = -1", "whole number"),
        ('joker_reuse = "sometimes"', '"any-meld", "new-meld" or "two-rack-tiles"'),
        ("locked_joker_melds = 1", "true or false"),
        ('base = "nope"', "standard"),
        ("initial_meld = 50\ninitial-meld = 40", "set twice"),
        ("# nothing", "sets no rule"),
        ('name = "two\\nlines"', "one line"),
        ("copies = 1", "too few to deal"),
        ("initial_meld: 50", "line 1"),
        ("a = " + "[" * 5000, "not TOML"),
    ],
)
def test_a_wrong_rule_file_names_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse_rule_file(text)


def test_the_big_set_has_160_tiles():
    assert len(preset("Six Players").tiles) == 160
    assert len(preset("standard").tiles) == 106


def test_any_rule_book_is_played_with_either_box():
    rules = house_rules({"base": "pressman-2009", "box": "Six players"})
    assert (rules.name, rules.turn_seconds) == ("pressman-2009", 120)
    assert (rules.box, rules.tile_count, rules.most_players) == ("six-players", 160, 6)
    assert house_rules({"box": "six-players", "jokers": 2}).box is None


def test_rules_made_by_a_program_are_checked_as_a_file_is():
    assert Rules(variant="american").turn.kept_back == 1
    assert Rules(initial_meld=101).initial_meld == 101
    with pytest.raises(BadInput, match=r'initial_meld must be a whole number.*"301"'):
        Rules(initial_meld=301)


@pytest.mark.parametrize("name", RELEASED)
def test_a_match_stored_by_the_first_release_keeps_its_rules(name):
    then = RELEASED["standard"] | RELEASED[name] | {"name": name}
    for stored in (then, {"base": name}):
        rules = settings_of(stored_rules(stored))
        assert rules.items() >= then.items()
        later = rules.keys() - then.keys() - {"summary"}
        assert [field for field in later if rules[field]] == ["joker_in_initial_meld"]


def test_every_field_is_explained_in_some_game():
    explained = {field for rules in PRESETS.values() for field in describe(rules)}
    assert explained == set(FIELDS) - {"name", "summary"}


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_stored_settings_give_the_same_rules(rules):
    stored = json.loads(json.dumps(settings_of(rules)))
    assert house_rules(stored) == stored_rules(stored) == rules


@seeded
@given(st.dictionaries(st.sampled_from([*FIELDS, "base", "other"]), values, max_size=3))
@example(SOUND)
def test_any_settings_are_applied_or_refused_in_one_line(chosen):
    text = "\n".join(f"{key} = {json.dumps(value)}" for key, value in chosen.items())
    try:
        rules = parse_rule_file(text)
    except BadInput as error:
        assert str(error).isprintable()
        assert chosen != SOUND
    else:
        assert all(str(getattr(rules, k)) == str(to) for k, to in chosen.items() if k != "base")


@seeded
@given(st.text())
def test_any_text_is_a_rule_file_or_bad_input(text):
    try:
        rules = parse_rule_file(text)
    except BadInput as error:
        assert str(error).isprintable()
    else:
        assert house_rules(settings_of(rules)) == rules
