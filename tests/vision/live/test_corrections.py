from dataclasses import replace
from functools import cache
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from engine.notation import parse_row, parse_table, parse_tile
from engine.tiles import FACES
from tests.pictures import reader
from tests.vision.live.rig import NEXT, TABLE, Rig, rows
from vision.live.corrections import Correction, Pin, amended, told_table
from vision.live.tracker import Tracker


def test_a_correction_sticks_until_its_tile_moves():
    rig = Rig()
    settled = rig.tracker.correct(rig.index("o9"), parse_tile("r9"))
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
    assert rig.tracker.advice == ()


def test_a_tile_added_by_hand_goes_with_its_row():
    rig = Rig()
    rig.tracker.correct_table(parse_table(TABLE.replace("J", "J b13")))
    assert rig.move("r3 r4 r5 r6 | k9 b9 o9") == [rows("r3 r4 r5 r6 | k9 b9 o9")]


def test_restarting_forgets_corrections():
    rig = Rig()
    rig.tracker.correct(rig.index("o9"), None)
    rig.tracker.restart()
    assert rig.play(rig.film.rest()) == [rows(TABLE)]


@cache
def layout_with_twins():
    return Rig("r3 r4 r5 r6 | k5 b5 r5 | r4 r5 J").tracker.overlay.settled


def test_rows_told_from_the_other_end_are_no_correction():
    layout = layout_with_twins()
    told = told_table(layout, tuple(row[::-1] for row in layout.reading.table[::-1]), count(100))
    assert told.is_like(layout)
    sure = [at for at, seen in enumerate(layout.reading.tiles) if not seen.unsure]
    assert sure
    assert not any(told.playing[at].told for at in sure)


def test_a_doubtful_tile_that_is_confirmed_is_no_longer_unsure():
    layout = layout_with_twins()
    first, *others = layout.tracks
    vague = replace(first, probabilities=0.3 * first.probabilities + 0.7 / len(FACES), shown=None)
    layout = replace(layout, tracks=(vague, *others)).remembered()
    alone = Correction((first.id,), (((first.id, first.shown),),))
    assert layout.reading.tiles[0].unsure
    assert not amended(layout, alone, count(100)).reading.tiles[0].unsure


TILES = st.sampled_from([*parse_table("r3 r4 r5 r6 k5 b5 J")[0], *FACES[:2]])
TABLES = st.lists(st.lists(TILES, min_size=1, max_size=6).map(tuple), max_size=5).map(tuple)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(TABLES, TABLES)
def test_whatever_is_told_and_told_again_becomes_the_table(first, second):
    layout, ids = layout_with_twins(), count(100)
    for table in (first, second):
        layout = told_table(layout, table, ids).remembered()
        assert rows(layout.reading.table) == rows(table)


def edit(settled, **changes):
    """A correction of this table: each named tile becomes some tiles, the first keeping its id."""

    def told(index):
        tile = settled.reading.tiles[index].tile
        tiles = parse_row(changes.get(str(tile), str(tile)))
        return [(None if at else settled.ids[index], each) for at, each in enumerate(tiles)]

    told_rows = (tuple(each for i in row for each in told(i)) for row in settled.reading.rows)
    return Correction(settled.ids, tuple(told_rows))


def test_an_edit_that_crosses_a_play_keeps_the_tile_just_played():
    rig = Rig()
    late = edit(rig.tracker.settled, r3="r2", o9="", J="J b13")
    rig.move(NEXT)
    expected = rows("r2 r4 r5 r6 r7 | k9 b9 | b10 b11 J b13")
    assert rows(rig.tracker.amend(late).table) == expected
    assert rows(rig.tracker.amend(late).table) == expected  # sent twice, it adds one tile


def test_an_edit_of_tiles_that_have_gone_does_not_bring_them_back():
    rig = Rig()
    late = edit(rig.tracker.settled, o9="r9", J="J b13")
    rig.move("r3 r4 r5 r6 | k9 b9 o9")
    assert rows(rig.tracker.amend(late).table) == rows("r3 r4 r5 r6 | k9 b9 r9")


def test_pins_outlive_the_tracker_where_the_same_tiles_lie():
    rig = Rig()
    pins = rig.tracker.amend(edit(rig.tracker.settled, r3="r2", o9="", J="J b13")).pins
    stored = TypeAdapter(tuple[Pin, ...])
    pins = stored.validate_json(stored.dump_json(pins))
    rig.tracker = Tracker(reader().read)
    rig.tracker.restart(pins=pins)
    assert rig.play(rig.film.rest(2)) == [rows("r2 r4 r5 r6 | k9 b9 | b10 b11 J b13")]
    assert len(rig.tracker.settled.pins) == len(pins)

    rig.film.lay(parse_table("k1 k2 k3 k4 | r8 b8 o8 | o1 o2 o3"))
    rig.tracker.restart(pins=pins)
    assert rig.play(rig.film.rest(2)) == [rows("k1 k2 k3 k4 | r8 b8 o8 | o1 o2 o3")]
