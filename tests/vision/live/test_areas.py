import numpy as np

from datasets.render.camera import Camera
from engine.notation import parse_row, parse_table
from tests.vision.live.rig import NEXT, TABLE, Rig, rows
from vision.live.zones import Zones, rectangle

RACK = parse_table("k1 k2 k3 o12 b5 r11 | o4 b7 r13 k6 b2")


def around(rig, *names):
    """An area that holds just these tiles."""
    reading = rig.tracker.overlay.reading
    corners = np.concatenate([reading.tiles[rig.index(name)].corners for name in names])
    shares = corners / (reading.width, reading.height)
    return rectangle(*shares.min(axis=0), *shares.max(axis=0))


def test_a_rack_and_the_pool_in_view_are_left_out():
    rig = Rig(camera=Camera(800, 640, 38, tilt=12, focal=1.4), rack=RACK)
    assert rig.table == rows(TABLE)
    assert rig.move(NEXT) == [rows(NEXT)]


def test_a_jumble_on_the_table_is_not_taken_for_a_rack():
    jumble = "k1 o12 b5 r11 k7 o2 b8 r1 k12 o6 b3"
    assert Rig("", camera=Camera(720, 180, 38, focal=1.4)).move(jumble) == [rows(jumble)]


def test_only_the_marked_area_is_the_table_and_it_follows_a_knock():
    rig = Rig()
    settled = rig.tracker.mark(Zones(play=around(rig, "k9", "o9")))
    assert rows(settled.table) == rows("k9 b9 o9")
    rig.film.change(knock=(0.07, 0.1, 0, 1))
    assert rig.play(rig.film.rest()) == []
    assert rig.move(NEXT) == [rows("k9 b9 o9")]
    assert rows(rig.tracker.settled.aside.table) == rows(NEXT.replace("| k9 b9 o9", ""))
    assert rows(rig.tracker.mark(Zones()).table) == rows(NEXT)


def test_a_single_tile_in_the_discard_area_is_a_discard_but_a_meld_there_is_not():
    rig = Rig(f"{TABLE} | k13")
    settled = rig.tracker.mark(Zones(discard=rectangle(0, 0, 1, 1)))
    assert (rows(settled.table), settled.discards) == (rows(TABLE), parse_row("k13"))
    rig.move(f"{TABLE} | k13 | o2")
    assert rig.tracker.settled.discards == parse_row("k13 o2")
