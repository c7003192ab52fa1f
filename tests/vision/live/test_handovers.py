"""The table between two players, from made-up readings. A dot is a place with no tile."""

import numpy as np
import pytest

from engine.notation import format_table, parse_tile
from engine.tiles import FACES
from vision.live.geometry import UNMOVED, stacked
from vision.live.players import Settings
from vision.live.players.handovers import Handovers, Moment
from vision.live.players.hands import Path, Stop
from vision.live.players.segmenter import Hand, Marks, around, point_of
from vision.live.settled import Settled
from vision.reading import Reading, SeenTile
from vision.rows import find_rows

BEFORE = "r4 r5 r6"
HANDED = "r4 r5 r6 r7"
AFTER = "r4 r5 r6 . | k7 b7 r7"  # the next player has taken the red 7 for a group
LEFT, RIGHT = -1, 1
CELLS = 36, 64


def seen(names, across, down):
    """Of `r7/o7`, the first is the likelier."""
    odds = np.zeros(len(FACES), np.float32)
    tiles = [parse_tile(name) for name in names.split("/")]
    odds[[tile.face for tile in tiles]] = (0.7, 0.3) if len(tiles) > 1 else 1
    corners = np.array([[0, 0], [40, 0], [40, 58], [0, 58]], np.float32)
    corners += 400 + 41 * across, 200 + 200 * down
    return SeenTile(tiles[0], float(odds.max()), len(tiles) > 1, corners, odds)


def reading(layout):
    tiles = tuple(
        seen(names, across, down)
        for down, row in enumerate(layout.split("|"))
        for across, names in enumerate(row.split())
        if names != "."
    )
    return Reading(1280, 720, tiles, find_rows(stacked(tile.corners for tile in tiles)))


def cells(layout):
    mask, marked = np.zeros(CELLS, np.bool_), reading(layout)
    for tile in marked.tiles:
        mask[around(point_of(tile, marked), 0, CELLS)] = True
    return mask


class Table:
    def __init__(self):
        self._handovers = Handovers(Settings())
        self._ids = {}
        self._time = 0
        self.settle(BEFORE)

    def frame(self, layout, *, reach=None, covered="", moving=""):
        self._time += 1
        place = point_of(reading(HANDED).tiles[-1], reading(HANDED))
        hand = Hand(self._time, place, complex(reach or 0), 0.4)
        stops = [Stop(Path(), hand, hand, hand, place)] if reach else []
        marks = Marks((), cells(covered), cells(moving), np.zeros(CELLS, np.float32))
        self._handovers.see(Moment(self._time, UNMOVED, marks), lambda: reading(layout), stops)

    def settle(self, layout):
        now = reading(layout)
        ids = [self._ids.setdefault((t.tile, *t.centre), len(self._ids)) for t in now.tiles]
        handed = self._handovers.leading_to(Settled(self._time, now, ids=tuple(ids)), UNMOVED)
        return [format_table(each.table) for each in handed]


def handed_over(glimpse, after=AFTER, *, then=RIGHT, **marks):
    table = Table()
    table.frame(BEFORE, reach=LEFT, covered=HANDED)
    table.frame(glimpse, **marks)
    table.frame(BEFORE, reach=then, covered=HANDED)
    return table.settle(after)


def test_a_tile_that_the_next_player_moves_at_once_is_seen_where_it_was_laid():
    assert handed_over(HANDED) == [HANDED]


def test_one_player_going_on_hands_nothing_over():
    assert handed_over(HANDED, then=LEFT) == []


@pytest.mark.parametrize("glimpse", ["r4 r5 r6 o7/r7", "r4 k5 r6 r7", "r4 . r6 r7 | . . . o1"])
def test_the_settled_tables_mend_what_one_frame_gets_wrong(glimpse):
    assert handed_over(glimpse) == [HANDED]


def test_a_tile_on_its_way_from_the_next_rack_is_not_the_last_players():
    carried = "| . . . . . . k7"
    assert handed_over(HANDED + carried) == [HANDED + " | k7"]
    assert handed_over(HANDED + carried, moving=carried) == [HANDED]


def test_nothing_is_made_of_a_frame_in_which_a_hand_hides_a_place_that_changed():
    assert handed_over(HANDED, covered="| k7") == []
    assert handed_over(HANDED, covered="r4") == [HANDED]


def test_nothing_is_made_of_a_frame_that_lacks_a_tile_that_was_being_moved():
    after = ". r5 r6 r7 | k4 b4 r4"
    assert handed_over(". r5 r6 r7", after) == []
    assert handed_over(HANDED, after) == [HANDED]


def test_the_frame_that_is_read_is_the_clearest_between_the_two_reaches():
    table = Table()
    table.frame(BEFORE, reach=LEFT, covered=HANDED)
    table.frame(BEFORE, covered=". . . r7")
    table.frame(HANDED)
    table.frame(BEFORE, covered=". . r6 r7")
    table.frame(BEFORE, reach=RIGHT, covered=HANDED)
    assert table.settle(AFTER) == [HANDED]
