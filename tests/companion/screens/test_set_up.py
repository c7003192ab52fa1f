from datetime import timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from companion.match.preferences import Preferences
from companion.screens.setup.names import Names
from companion.screens.setup.rule_books import JOKER_QUESTIONS, RulesChoice
from engine.referee import judge
from tests.browser import PHONE, running_server
from tests.companion.match.family import played
from tests.companion.screens.driving import (
    button,
    choose_rules,
    match_state,
    sees,
    set_up_match,
    tap,
)


@pytest.mark.parametrize("book", ["relaxed", "standard", "pressman-2009", "locked-jokers"])
def test_the_referee_takes_each_drawn_move_as_it_was_answered(book):
    lenient = {"joker_reuse": "any-meld", "joker_release": "free", "locked_joker_melds": False}
    for question, allow in product(JOKER_QUESTIONS, (False, True)):
        others = {field: to for field, to in lenient.items() if field != question.field}
        choice = RulesChoice(Preferences(preset=book, house=others))
        choice.change(question.field, question.value(choice.chosen.rules, allow))
        rules = choice.chosen.rules
        assert question.is_allowed(rules) == allow
        assert judge(question.before, question.after, rules, opening=False).legal == allow


def test_another_rule_book_keeps_the_box_and_a_timer_that_was_chosen():
    choice = RulesChoice(Preferences())
    choice.choose_book("pressman-2009")
    assert choice.chosen.rules.turn_seconds == 120
    for field, value in (("turn_seconds", 120), ("box", "six-players"), ("initial_meld", 50)):
        choice.change(field, value)
    choice.choose_book("relaxed")
    rules = Preferences.restored(choice.chosen.stored()).rules
    assert (rules.turn_seconds, rules.tile_count, rules.initial_meld) == (120, 160, 30)


def test_the_six_player_book_comes_in_its_own_box_and_ranks_by_points():
    choice = RulesChoice(Preferences(house={"box": "classic"}))
    choice.choose_book("six-players")
    rules = RulesChoice(choice.chosen).chosen.rules
    assert (rules.tile_count, rules.match_ranking) == (160, "points")


def test_five_play_by_their_own_rules(server, visit):
    page = visit(server.url)
    set_up_match(page, "Ann", "Ben", "Cy", "Di", "Ed")
    choose_rules(page, "Standard")
    sees(page, "The box: 160 tiles, 4 jokers, chosen")
    tap(page, "May a joker slide along its run?: Yes", "House rules")
    tap(page, "A 1 may follow 13, as in 12-13-1: Yes", "Close", "2 min", "Done", "Start the match")
    sees(page, "Who starts?")
    rules = match_state(server)["rules"]
    assert (rules["name"], rules["most_players"], rules["turn_seconds"]) == ("standard", 6, 120)
    assert (rules["joker_reuse"], rules["high_one"]) == ("any-meld", True)


def test_a_second_evening_starts_in_three_taps_though_the_first_was_never_ended(
    tmp_path, visit, monkeypatch
):
    played(tmp_path, turns=2, preset="standard")
    monkeypatch.setattr("companion.screens.setup.again.A_NIGHT", timedelta())
    with running_server(tmp_path) as server:
        page = visit(server.url, viewport=PHONE)
        tap(page, "Play again", "Yes, leave it", "Start round 1")
        for name in ("Ann draws a tile", "Wrong?"):
            expect(button(page, name)).to_be_in_viewport(ratio=1)
        match = match_state(server)
    assert (match["id"], match["rules"]["name"]) == (2, "standard")
    assert match["round"]["racks"] == {"Ann": 14, "Ben": 14, "Cy": 14}


def test_a_remembered_player_takes_the_first_empty_seat_and_only_one():
    names = Names(("Ann",), known=["Cy", "ann"])
    for name in ("Cy", "Cy", "ann", "Di"):
        names.seat(name, most=4)
    assert (names.players, names.seats) == (("Ann", "Cy", "Di"), 3)
