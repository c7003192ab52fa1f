import pytest

from engine.hints import Rung, advise_draw, hint, ladder
from engine.notation import format_row, parse_tile
from tests.engine.positions import position

THIRTEEN = "b1-4 k8 b8 r8 o9-11 k13 r13 o13"


@pytest.mark.parametrize(
    ("table", "rack", "win", "discard"),
    [
        ("r4-6", f"{THIRTEEN} r7 k2", "foot", "k2"),
        ("r4-6", f"{THIRTEEN} b13 k2", "hand", "k2"),
        ("r4-6", f"{THIRTEEN} r7 J", "foot", "J"),
        ("r4 J r6", f"{THIRTEEN} r5 k2", "foot", "k2"),
        ("r4-6", f"{THIRTEEN} k5 k2", None, "k5"),
    ],
)
def test_a_win_is_seen_and_named(table, rack, win, discard):
    move = hint(position(table, rack, "international", opening=True))
    assert (move.win, str(move.discard)) == (win, discard)
    assert move.steps[-1].text.startswith("Discard your")


def test_a_tile_is_kept_back_for_the_discard():
    assert hint(position("k1-3", "r7-10", "american")).win == "open"
    stuck = hint(position("k1-3", "r7-9", "american"))
    assert (stuck.played, stuck.win) == ((), None)


def test_the_discard_is_the_tile_with_least_promise():
    assert str(hint(position("", "r12 r13 k5 b5 o9 b1", "american")).discard) == "o9"


@pytest.mark.parametrize(
    ("rack", "discard", "trump", "taken"),
    [
        ("r7 r8 k1 b5", "r9", "o1", "r9"),
        ("r7 r8 k1 b5", "o12", "r9", ""),
        ("r7 r8 k1", "o12", "r9", "r9"),
        ("r7 o2 k1", "J", "o1", "J"),
    ],
)
def test_the_discard_is_taken_if_it_melds_and_the_trump_only_to_go_out(rack, discard, trump, taken):
    advice = advise_draw(position("", rack, "american"), parse_tile(discard), parse_tile(trump))
    assert format_row(advice.tiles) == taken


def test_the_ladder_works_in_a_discard_game():
    at = position("k1-3", "k4 r7-9 o1 b12", "american")
    assert ladder(at, Rung.WHICH_TILE).text == "Look at your black 4."
    assert len(ladder(at, Rung.BEST_MOVE).hint.played) == 4
    assert ladder(position("", "r1 k5", "american"), Rung.BEST_MOVE).hint.discard.number == 5
