import asyncio
from contextlib import closing

import cv2
import numpy as np

from companion.cameras.feed import Feed
from companion.cameras.jobs import read_photo, table_close_up
from companion.layout import Place
from datasets.render.scene import Placed
from datasets.render.surface import plain
from engine.notation import parse_row, parse_tile
from engine.tiles import tiles_of
from tests.pictures import laid, picture_of, reader


def test_the_table_picture_for_a_phone_shows_no_tile_outside_the_melds():
    melds = laid("r1 r2 r3 r4 | k7 k8 k9 k10", angle=40)
    somebodys = Placed(parse_tile("b13"), 2.9, 2.6, 0, 1)
    reading = reader().read(picture_of(melds, surface=plain))
    close_up = table_close_up(picture_of((*melds, somebodys), surface=plain), reading)
    picture = cv2.imdecode(np.frombuffer(close_up.jpeg, np.uint8), cv2.IMREAD_COLOR)
    seen = set(tiles_of(reader().read(picture).table))
    assert parse_tile("k8") in seen and somebodys.tile not in seen
    assert all(0 < x < 1 and 0 < y < 1 for _, piece in close_up.layout for x, y in piece.outline)


def test_a_lesson_has_the_tiles_as_the_player_corrected_them():
    file = cv2.imencode(".png", picture_of(laid("r1 r2 r3"), surface=plain))[1].tobytes()
    with closing(Feed(reader)) as feed:
        photo = asyncio.run(read_photo(feed, file, "table.png", rack=False))
    layout = photo.layout.corrected(Place(0, 2), parse_tile("b3")).without(Place(0, 0))
    assert not photo.is_corrected and photo.with_layout(layout).is_corrected
    assert tiles_of(photo.with_layout(layout).corrected_reading().table) == parse_row("r2 b3")
