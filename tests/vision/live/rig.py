"""A film and a tracker that watches it, with the real reader."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from datasets.film import Film, Studio
from datasets.render.camera import Camera
from engine.notation import format_row, parse_table, parse_tile
from tests.pictures import reader
from vision.live.arms import NO_ARMS, Arms
from vision.live.tracker import Tracker

CAMERA = Camera(720, 480, 38, tilt=12, focal=1.4)
TABLE = "r3 r4 r5 r6 | k9 b9 o9 | b10 b11 J"
NEXT = "r3 r4 r5 r6 r7 | k9 b9 o9 | b10 b11 J"


def small_film(seed=0, **studio):
    return Film(seed, Studio(**{"camera": CAMERA, "pool": 3, "seed": seed} | studio))


def rows(table):
    """A table, typed or not, in a form that ignores the order and direction of its rows."""
    table = parse_table(table) if isinstance(table, str) else table
    return sorted(min(format_row(row), format_row(row[::-1])) for row in table)


def marking(arms=NO_ARMS.mask, cover=NO_ARMS.cover, face_down=0.0):
    """A segmenter that marks these cells, whatever the picture shows."""

    def see(picture, time):
        hidden, size = arms | cover, picture.shape[1::-1]
        return Arms(time, size, (), arms, hidden, np.full(hidden.shape, face_down, np.float32))

    return SimpleNamespace(see=see)


class Rig:
    def __init__(self, table=TABLE, *, read=None, film=None, segmenter=None, **studio):
        self.film = film or small_film(**studio)
        self.reads = self.pixels_read = 0
        self._read = read
        self.tracker = Tracker(self._counted, segmenter=segmenter)
        self.film.lay(parse_table(table))
        self.play(self.film.rest(2))

    @property
    def table(self):
        return rows(self.tracker.settled.table)

    def play(self, frames, spoil=None):
        """The tables reported during these frames, whose pictures may be spoilt on the way."""
        spoilt = (replace(f, content=spoil(f.picture)) if spoil else f for f in frames)
        return [rows(settled.table) for settled in filter(None, map(self.tracker.see, spoilt))]

    def move(self, table, spoil=None, **how):
        return self.play(self.film.move(parse_table(table), **how), spoil)

    def placed(self, name):
        return next(placed for placed in self.film.tiles if placed.tile == parse_tile(name))

    def pixel(self, name):
        placed = self.placed(name)
        return self.film.studio.pixel(placed.x, placed.y).astype(int).tolist()

    def index(self, name):
        return [seen.tile for seen in self.tracker.settled.reading.tiles].index(parse_tile(name))

    def _counted(self, picture, plane, palette, melds):
        self.reads += 1
        self.pixels_read += picture.shape[0] * picture.shape[1]
        if self._read:
            return self._read(picture)
        return reader().read(picture, plane=plane, palette=palette, melds=melds)
