from itertools import permutations
from random import Random

import pytest

from companion.board import Board, Gap, faces
from companion.hand import BELOW, Hand, Kind, Point, Room
from engine.errors import BadInput
from engine.lesson import LESSON, TWIST_LESSON
from engine.melds import CLASSIC
from engine.notation import format_row, parse_row, parse_table
from engine.rules import STANDARD
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import simplest
from engine.tiles import sorted_tiles, tiles_of

PHONE = Room(346, 300, 44)


def hand_on(table, rack, melds=CLASSIC):
    hand = Hand(Board.of(parse_table(table), parse_row(rack), melds))
    hand.fit(PHONE)
    return hand


def spot(hand, name):
    return next(each for each in hand.spots() if each.name == name)


def drag(hand, *moves):
    for move in moves:
        tile, onto = move.split(" > ")
        hand.drop(spot(hand, tile).tile, spot(hand, onto).point)


def lying(hand):
    return " | ".join(
        " ".join("_" if isinstance(each, Gap) else each.tile.notation for each in row)
        for row in hand.board.rows
    )


def racked(hand):
    return " ".join(each.tile.notation if each else "_" for each in hand.board.rack)


@pytest.mark.parametrize(
    ("table", "rack", "moves", "after"),
    [
        ("r4 J r6", "r5", ["joker > New row"], "r4 _ r6 | J"),
        ("r4 J r6", "r5", ["joker > New row", "Your red 5 > red 6"], "r4 r5 r6 | J"),
        ("r4 r5 J", "r3", ["joker > New row"], "r4 r5 _ | J"),
        ("r4 r5 J", "r3", ["joker > New row", "Your red 3 > red 4"], "r3 r4 r5 | J"),
        ("k7 J b7", "r7", ["joker > New row"], "k7 _ b7 | J"),
        ("k7 J b7 o7", "r7", ["joker > New row"], "k7 b7 o7 | J"),
        ("k4 b4 o4", "r7", ["blue 4 > New row"], "k4 o4 | b4"),
        ("r1-7", "k4", ["red 4 > New row"], "r1 r2 r3 _ r5 r6 r7 | r4"),
        ("r1-5", "k1", ["red 2 > New row", "Your black 1 > red 1"], "r1 k1 | r3 r4 r5 | r2"),
        ("r1-5", "k1", ["red 2 > New row", "red 1 > red 2"], "r3 r4 r5 | r1 r2"),
        ("b4-8", "b6", ["Your blue 6 > blue 8"], "b4 b5 b6 | b6 b7 b8"),
        ("b4-6", "b3", ["Your blue 3 > blue 6"], "b3 b4 b5 b6"),
        ("b4-6", "J", ["Your joker > blue 4"], "J b4 b5 b6"),
        ("b4-6", "J", ["Your joker > Put on blue 4-5-6"], "b4 b5 b6 J"),
        ("b4 b5 J", "k1", ["joker > blue 4"], "J b4 b5"),
    ],
)
def test_tiles_land_as_a_hand_would_lay_them(table, rack, moves, after):
    hand = hand_on(table, rack)
    drag(hand, *moves)
    assert lying(hand) == after


def test_a_gap_parts_its_row_for_the_referee():
    hand = hand_on("r1 r2 r3 J r5 r6 r7", "k1")
    drag(hand, "joker > New row")
    assert hand.board.table == parse_table("r1-3 | r5-7 | J")


@pytest.mark.parametrize(
    "moves", list(permutations(["joker > New row", "Your red 5 > red 4", "Your blue 10 > New row"]))
)
def test_the_joker_of_the_lesson_is_freed_in_any_order(moves):
    (exercise,) = (topic for topic in LESSON if topic.title == "Freeing a joker")
    hand = hand_on(exercise.table, exercise.rack)
    drag(hand, *moves, "Your black 10 > blue 10", "joker > blue 10")
    assert exercise.puzzle.attempt(hand.board.table).solved


@pytest.mark.parametrize("exercise", TWIST_LESSON, ids=lambda exercise: exercise.title)
def test_the_jokers_of_twist_find_their_places_whatever_the_order(exercise):
    played = exercise.puzzle.solution.played
    for order in set(permutations(played)):
        hand = hand_on(exercise.table, format_row(order), exercise.rules.melds)
        for tile in hand.board.held:
            starts_a_row = len(exercise.puzzle.solution.table) > len(hand.board.rows)
            ends = [each for each in hand.spots() if each.kind is Kind.ROW_END]
            hand.drop(tile, (spot(hand, "New row") if starts_a_row else ends[-1]).point)
        assert exercise.puzzle.attempt(hand.board.table).solved, order


def test_only_the_players_own_tiles_go_back_to_the_rack():
    hand = hand_on("r1-4", "r5 k9")
    drag(hand, "Your red 5 > red 4")
    with pytest.raises(BadInput, match="stays on the table"):
        drag(hand, "red 4 > Your black 9")
    drag(hand, "red 5 > Put on the rack, place 4")
    assert (lying(hand), racked(hand), hand.is_changed) == ("r1 r2 r3 r4", "_ k9 _ r5", False)


def test_a_rack_keeps_its_arrangement_through_an_undo_and_a_draw():
    hand = hand_on("r1-3", "k1 k2 b1 r4")
    drag(hand, "Your black 1 > Your blue 1")
    assert racked(hand) == "k2 b1 k1 r4"
    drag(hand, "Your red 4 > red 3", "Your black 2 > Put on the rack, place 6")
    hand.undo()
    assert (lying(hand), racked(hand)) == ("r1 r2 r3", "_ b1 k1 r4 _ k2")
    hand.next_turn(hand.board.table, parse_row("k1 k2 b1 r4 o9"))
    assert racked(hand) == "_ b1 k1 r4 _ k2 o9"
    hand.sort()
    assert racked(hand) == "k1 k2 b1 r4 o9"
    hand.sort()
    assert racked(hand) == "k1 b1 k2 r4 o9"


def test_a_row_lies_where_it_is_dropped_and_the_others_stay():
    hand = hand_on("r1-3 | k5-7", "b9 b10")
    before = hand.felt.starts
    hand.drop(spot(hand, "Your blue 9").tile, Point(False, 3, 4.5))
    assert hand.felt.starts == (*before, (3, 4))


def test_the_arrows_reach_every_tile_and_the_button_and_with_tiles_in_hand_every_place():
    hand = hand_on("r1-3 | k5-7 | b1-5", "b9 b10")

    def tour():
        seen = set()
        for _ in range(len(hand.spots()) + 1):
            hand.step(1, 0)
            seen.add(hand.pointed_at())
        return seen

    assert tour() == {each for each in hand.spots() if each.tile} | {None}
    hand.pick(spot(hand, "Your blue 9").tile)
    assert tour() >= {each for each in hand.spots() if each.kind is not Kind.SLOT}
    for _ in range(5):
        hand.step(0, 1)
    assert hand.cursor == BELOW


@pytest.mark.parametrize("seed", range(3))
def test_no_drop_loses_a_tile_or_lays_one_on_another_and_all_can_be_undone(seed):
    random, game = Random(seed), SelfPlayedRound(STANDARD, [simplest] * 4, seed)
    at = game.turns[-2].position
    hand = Hand(Board.of(at.table, at.rack))
    hand.fit(PHONE)
    for _ in range(120):
        spots = hand.spots()
        onto = random.choice(spots)
        movable = hand.start.held if onto.on_rack else [each.tile for each in spots if each.tile]
        hand.picked = random.sample(movable, min(len(movable), random.randint(1, 3)))
        hand.put(onto.point)
        board, spots = hand.board, hand.spots()
        assert sorted_tiles(tiles_of((*board.table, faces(board.held)))) == sorted_tiles(
            tiles_of((*at.table, at.rack))
        )
        assert len({each.point for each in spots}) == len(spots)
        columns = {False: hand.felt.grid.columns, True: hand.rack.columns}
        assert all(0 <= each.cell.column < columns[each.on_rack] for each in spots)
    hand.start_again()
    assert (hand.board.table, {*hand.board.held}) == (at.table, {*hand.start.held})
