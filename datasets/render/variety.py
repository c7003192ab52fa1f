"""Random scenes for training: every kind of set, surface, layout and view.

Their rows are random tiles, never melds, so that no network learns to guess from the rules.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.clutter import LOOK_ALIKES, THINGS
from datasets.render.labels import Labelled
from datasets.render.layout import Tabletop, lay_row
from datasets.render.lens import odd_light, photograph
from datasets.render.paint import Array, Rng, any_paint, hsv, log_uniform, pale_paint, pick
from datasets.render.rack import Rack
from datasets.render.scene import Placed, Scene, render
from datasets.render.style import Style, random_style
from datasets.render.surface import SURFACES, Surface
from engine.tiles import JOKER, NUMBERED, Tile

SIDE = 352  # pixels
TILE_PX = (21, 54)
_STEEP = 45  # degrees from overhead
_KINDS = ("rows",) * 5 + ("loose",) * 2 + ("grid",) * 2 + ("rack",) * 3 + ("empty",) * 3
_DECK = (*NUMBERED, *[JOKER] * 4, *(tile for tile in NUMBERED if tile.number in (6, 9)))


def training_picture(seed: int, backdrops: Sequence[Surface] = ()) -> Labelled:
    """Backdrops are real photos with no tiles, so that being drawn is no sign of being a tile."""
    rng = np.random.default_rng([1, seed])
    scene = random_scene(rng)
    if backdrops and rng.random() < 0.15:
        scene = replace(scene, surface=pick(rng, backdrops))
    clean = render(scene)
    harshness = 1.0 if rng.random() < 0.7 else rng.random()
    lit = clean.picture
    if rng.random() < 0.42:
        lit, harshness = odd_light(lit, rng), rng.uniform(0.2, 0.9)
    # From low down a numeral is few pixels high, and the usual blur would wipe it out.
    softness = scene.camera.scale * min(1, 1.6 * np.cos(np.radians(scene.camera.tilt)))
    shot = replace(clean, picture=photograph(lit, rng, softness, harshness))
    if scene.camera.tilt > _STEEP and not scene.racks and rng.random() < 0.55:
        return _from_above(shot, scene.camera, rng)
    return shot


def _from_above(shot: Labelled, camera: Camera, rng: Rng) -> Labelled:
    """Warped to the table's plane, as the reader warps a low view. Tiles' sides grow long."""
    scale = max(TILE_PX[0], camera.scale * rng.uniform(0.6, 0.9))
    above = replace(camera, scale=scale, tilt=0)
    warp = above.homography @ np.linalg.inv(camera.homography)

    def moved(corners: Array) -> Array:
        return np.asarray(cv2.perspectiveTransform(corners[None], warp)[0])

    return Labelled(
        np.asarray(cv2.warpPerspective(shot.picture, warp, (SIDE, SIDE)), np.uint8),
        tuple(replace(label, corners=moved(label.corners)) for label in shot.labels),
        tuple(map(moved, shot.decoys)),
    )


def random_scene(rng: Rng) -> Scene:
    style, kind = random_style(rng), pick(rng, _KINDS)
    tilt = rng.uniform(*pick(rng, ((0, 25), (0, 25), (20, 58), (20, 58), (55, 74))))
    scale = log_uniform(rng, *TILE_PX) * (1 + tilt / 400)
    if tilt > 58:
        scale = max(scale, rng.uniform(32, 44))
    camera = Camera(SIDE, SIDE, scale, tilt, rng.normal(0, 8), rng.uniform(1.2 + tilt / 60, 4))
    if kind == "empty":  # with no tile to set the scale, the detector meets things at any size
        camera = replace(camera, scale=log_uniform(rng, 14, 75))
    table = Tabletop(camera, style.aspect, rng, margin=-2 * camera.scale)
    clutter = []
    for _ in range(rng.integers(3, 9) if kind == "empty" else pick(rng, (0, 0, 0, 1, 1, 2))):
        if centre := table.room(2.5, 2.5, 0):
            clutter.append((pick(rng, THINGS + LOOK_ALIKES), *centre))
    hands = [rng.normal(0, 3, 2).tolist() for _ in range(rng.random() < 0.12)]
    scene = Scene(
        style,
        camera,
        clutter=tuple(clutter),
        hands=tuple((x, y) for x, y in hands),
        surface=pick(rng, SURFACES),
        seed=int(rng.integers(2**31)),
    )
    if kind == "rack":
        rack = random_rack(rng, style, [_tiles(rng, 15) for _ in range(pick(rng, (2, 2, 3, 4)))])
        if rng.random() < 0.35:  # seen from one side
            rack = replace(rack, angle=rng.uniform(-55, 55))
        tilt = float(np.clip(rack.lean + rng.uniform(-32, 12), 5, 66))
        scene = replace(scene, racks=(rack,), camera=replace(camera, tilt=tilt))
        return _beside_rows(scene, rng) if rng.random() < 0.35 else scene
    lay = {"rows": _rows, "loose": _loose, "grid": _grid, "empty": _pool}[kind]
    tiles = lay(table, rng)
    if tiles and kind != "empty" and rng.random() < 0.4:
        tiles += _dropped(tiles, style, rng)
    return replace(scene, tiles=_mixed(tiles, style, rng))


def _beside_rows(scene: Scene, rng: Rng) -> Scene:
    """The rack as a view of the table catches it: from any height, with rows lying beyond it."""
    rack = scene.racks[0]
    rack = replace(rack, rows=rack.rows[:2], y=2, angle=rng.normal(0, 9))
    rows = (lay_row(_tiles(rng, 5), rng.normal(0, 2), y, rng.normal(0, 6), rng) for y in (-2, -4))
    camera = replace(scene.camera, tilt=rng.uniform(15, 62))
    return replace(scene, racks=(rack,), tiles=tuple(t for row in rows for t in row), camera=camera)


def random_rack(rng: Rng, style: Style, rows: list[list[Tile]]) -> Rack:
    """A rack for these rows, with some of their tiles left out. It hides no numeral."""
    free = 1 - style.numeral_place - style.numeral_height / 2
    share = rng.uniform(0.55, 1.1)
    timber = hsv(rng.uniform(18, 38), rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.85))
    black = hsv(rng.uniform(0, 360), 0.1, rng.uniform(0.04, 0.22))
    return Rack(
        tuple(tuple(tile if rng.random() < share else None for tile in row) for row in rows),
        angle=rng.normal(0, 9),
        lean=rng.uniform(35, 70),
        hidden=rng.uniform(0.02, max(0.04, min(0.38, free - 0.06))),
        paint=pick(rng, (black, black, black, timber, timber, any_paint(rng), pale_paint(rng))),
        pitch=1.005 + 0.2 * rng.random() ** 4,
    )


def _tiles(rng: Rng, count: int) -> list[Tile]:
    return [pick(rng, _DECK) for _ in range(count)]


def _turned(row: list[Placed], rng: Rng) -> list[Placed]:
    return [replace(tile, angle=tile.angle + 180 * (rng.random() < 0.06)) for tile in row]


def _rows(table: Tabletop, rng: Rng) -> list[Placed]:
    heading, spread = rng.uniform(0, 360), pick(rng, (3, 12, 90))
    ragged, tiles = pick(rng, (0, 0.3, 0.6, 1.2)), []
    for _ in range(rng.integers(3, 16)):
        row = _tiles(rng, pick(rng, (1, 2, 3, 3, 3, 4, 4, 5, 7)))
        tiles += table.add_row(row, heading + rng.normal(0, spread), ragged, rng.uniform(0, 0.8))
    return _turned(tiles, rng) + (_pool(table, rng) if rng.random() < 0.2 else [])


def _loose(table: Tabletop, rng: Rng) -> list[Placed]:
    tiles = [
        None if rng.random() < 0.12 else tile for tile in _tiles(rng, int(rng.integers(2, 45)))
    ]
    return [laid for tile in tiles for laid in table.add_row([tile], rng.uniform(0, 360), 0, 0)]


def _dropped(tiles: list[Placed], style: Style, rng: Rng) -> list[Placed]:
    """Tiles that each lie half over another, and clear of each other."""
    dropped: list[Placed] = []
    for under in (pick(rng, tiles) for _ in range(5)):
        way = np.exp(2j * np.pi * rng.random())
        way *= rng.uniform(0.3, 0.75) / max(abs(way.real), abs(way.imag))
        step = complex(way.real, way.imag * style.aspect) * np.exp(1j * np.radians(under.angle))
        x, y = under.x + step.real, under.y + step.imag
        if all(np.hypot(x - other.x, y - other.y) > 1.8 for other in dropped):
            angle = under.angle + rng.normal(0, pick(rng, (3, 10, 50)))
            dropped.append(Placed(pick(rng, _DECK), x, y, angle, under.seed + 1, on_top=True))
    return dropped


def _pool(table: Tabletop, rng: Rng) -> list[Placed]:
    return [laid for _ in range(8) for laid in table.add_row([None], rng.uniform(0, 360), 0, 0)]


def _grid(table: Tabletop, rng: Rng) -> list[Placed]:
    """Rows packed close, or touching, as in the box."""
    angle, ragged, count = rng.uniform(0, 360), 0.4 * rng.random() ** 2, int(rng.integers(2, 6))
    pitch = (table.aspect + 0.3 * ragged + 0.5 * rng.random() ** 2) * np.exp(1j * np.radians(angle))
    tiles = []
    for line in range(count):
        at = pitch * complex(rng.normal(0, 0.5) * (ragged > 0.05), line - count / 2 + 0.5)
        tiles += lay_row(
            _tiles(rng, int(rng.integers(4, 10))), at.real, at.imag, angle, rng, ragged
        )
    return _turned(tiles, rng)


def _mixed(tiles: list[Placed], style: Style, rng: Rng) -> tuple[Placed, ...]:
    """Print the tiles in several fonts and inks, so that one scene teaches several sets."""
    others = [replace(random_style(rng), body=style.body, aspect=style.aspect) for _ in range(3)]
    if rng.random() < 0.5:
        return tuple(tiles)
    return tuple(replace(tile, style=pick(rng, others)) for tile in tiles)
