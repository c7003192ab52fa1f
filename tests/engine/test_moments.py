from dataclasses import replace

import pytest

from engine.game import events, fold
from engine.game.match import Result
from engine.moments import Kind, moments
from engine.notation import parse_row, parse_table
from engine.review import Recalled, review_round
from engine.rules import PRESETS
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import beginner, hoarder, most_points
from engine.tiles import JOKER

TABLE = "r1-3 | k10-12"
DRAWS = events.Drew("Ben")


def played(player, table):
    return events.Played(player, parse_table(table))


def found(*moves, held, opened=("Ann", "Ben"), recalled=None, **racks):
    """Ben starts."""
    sizes = dict(zip(("Ann", "Ben"), held, strict=True))
    log = [
        events.MatchStarted(("Ann", "Ben"), PRESETS["relaxed"]),
        events.RoundStarted("Ben", parse_table(TABLE), sizes, opened),
        *moves,
        events.RoundScored(1, {name: parse_row(rack) for name, rack in racks.items()}),
    ]
    (result,) = fold(log).results
    return moments(result, review_round(result, recalled), ("Ann", "Ben"))


def test_a_win_that_was_put_off_is_said_once_and_opens_as_a_puzzle():
    tables = (f"r1-{n} | k{low}-12" for n, low in ((4, 10), (4, 9), (5, 9), (5, 8), (6, 8)))
    moves = map(played, ("Ben", "Ann") * 3, tables)
    (moment,) = found(*moves, held=(3, 3), Ann="o1", Ben="")
    assert (moment.turn.number, moment.text) == (1, "Ben could have gone out 2 turns earlier.")
    assert not moment.puzzle.attempt(parse_table("r1-4 | k10-12")).solved
    assert moment.puzzle.attempt(parse_table("r1-6 | k10-12")).solved


def test_a_puzzle_about_points_is_not_solved_by_the_very_mistake():
    mistake = f"{TABLE} | k5 b5 o5"
    moves = played("Ben", mistake), played("Ann", f"{mistake} | b1-3")
    (moment,) = found(*moves, held=(3, 5), Ann="", Ben="o6 o7")
    assert moment.text == "In their last turn, Ben could have shed 3 more points."
    assert moment.puzzle.task == "Shed 18 points from the rack."
    attempt = moment.puzzle.attempt(parse_table(mistake))
    assert (attempt.solved, "sheds 15 points" in attempt.text) == (False, True)
    assert moment.puzzle.attempt(parse_table(f"{TABLE} | o5-7")).solved


@pytest.mark.parametrize(("rack", "is_certain"), [("r4 k13 o8", True), ("r4 J o8", False)])
def test_a_draw_is_a_miss_only_if_it_was_one_whichever_tile_it_gave(rack, is_certain):
    moves = DRAWS, played("Ann", f"{TABLE} | b1-3")
    missed = found(*moves, held=(3, 2), Ann="", Ben=rack)
    assert [(each.kind, each.puzzle) for each in missed] == [(Kind.MISSED_PLAY, None)] * is_certain
    told = Recalled(drawn={0: parse_row("o8")})
    (moment,) = found(*moves, held=(3, 2), recalled=told, Ann="", Ben=rack)
    assert (moment.kind, moment.puzzle.task[:6]) == (Kind.MISSED_WIN, "Go out")


def test_any_initial_meld_solves_the_puzzle_of_a_missed_one():
    moves = DRAWS, events.Drew("Ann"), DRAWS, played("Ann", f"{TABLE} | b1-3")
    shown = Recalled(racks={0: parse_row("o10-13 k2")})
    (moment,) = found(
        *moves, held=(2, 5), opened=("Ann",), recalled=shown, Ann="", Ben="o10-13 k2 b7 r9"
    )
    assert moment.text == "Ben could have made the initial meld."
    assert moment.puzzle.attempt(parse_table(f"{TABLE} | o10-12")).solved


@pytest.mark.parametrize("name", ["standard", "american"])
def test_every_miss_in_a_self_played_round_was_one_for_the_true_rack(name):
    game = SelfPlayedRound(PRESETS[name], [beginner, hoarder, most_points], seed=3)
    result = Result(game.state, game.score, events.RoundScored(1, game.racks))
    whole = Recalled(racks={at: turn.position.rack for at, turn in enumerate(game.turns)})
    misses = [
        moment
        for recalled in (None, whole)
        for moment in moments(result, review_round(result, recalled), game.state.players)
        if moment.kind is not Kind.BIG_PLAY
    ]
    assert misses
    for miss in misses:
        real = game.turns[miss.turn.number - 1]
        assert miss.turn.player != "Seat 3"
        assert set(real.position.solve().played) - {JOKER} or miss.kind <= Kind.POINTS_KEPT
        if puzzle := miss.puzzle:
            on_true_rack = replace(puzzle, position=real.position)
            assert on_true_rack.attempt(puzzle.solution.table).solved
            assert not on_true_rack.attempt(real.move.table).solved
