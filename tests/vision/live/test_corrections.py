import pytest

from engine.notation import parse_table, parse_tile
from tests.vision.live.rig import NEXT, TABLE, Rig, rows


def test_a_correction_sticks_until_its_tile_moves():
    rig = Rig()
    settled = rig.tracker.correct(rig.index("o9"), parse_tile("r9"))
    assert settled.by_hand
    assert not settled.reading.tiles[rig.index("r9")].unsure
    assert rig.play(rig.film.rest(4)) + rig.move(NEXT) == [rows(NEXT.replace("o9", "r9"))]
    moved = "r3 r4 r5 r6 r7 | k9 b9 | b10 b11 J | o9 o10 o11"
    assert rig.move(moved) == [rows(moved)]


@pytest.mark.parametrize(
    "told",
    [
        "r3 r4 r5 r6 | k9 b9 r9 | b10 b11 J",
        "r3 r4 r5 r6 | k9 b9 | b10 b11 J",
        "r3 r4 r5 r6 | k9 r9 b9 o9 | b10 b11 J b13",
        "r3 r4 r5 r6 | k9 | b9 o9 | b10 b11 J",
        "r3 r4 r5 r6 | b10 b11 J k9 b9 o9",
        "r3 r4 r5 r6 | k9 b9 o9 | b10 b11 J | k1 k2 k3",
        "o3 r4 r5 r6 | k9 b9 o9 | k10 k11 k12",
    ],
    ids=["renamed", "removed", "added", "split", "joined", "new row", "all of a row"],
)
def test_a_table_as_told_lasts_and_can_be_played_on(told):
    rig = Rig()
    assert rows(rig.tracker.correct_table(parse_table(told)).table) == rows(told)
    assert rig.move(NEXT) == [rows(told.replace("r6", "r6 r7"))]


def test_a_tile_added_by_hand_goes_with_its_row():
    rig = Rig()
    rig.tracker.correct_table(parse_table(TABLE.replace("J", "J b13")))
    assert rig.move("r3 r4 r5 r6 | k9 b9 o9") == [rows("r3 r4 r5 r6 | k9 b9 o9")]


def test_restarting_forgets_corrections():
    rig = Rig()
    rig.tracker.correct(rig.index("o9"), None)
    rig.tracker.restart()
    assert rig.play(rig.film.rest()) == [rows(TABLE)]
