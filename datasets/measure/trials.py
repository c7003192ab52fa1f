"""Whole pictures to measure on: tables of melds, racks and empty tables, in a given set."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from datasets.render.camera import Camera
from datasets.render.clutter import THINGS
from datasets.render.labels import Label
from datasets.render.layout import Tabletop, lay_row
from datasets.render.lens import photograph
from datasets.render.paint import Rng, pick
from datasets.render.scene import Scene, render
from datasets.render.style import Style
from datasets.render.surface import SURFACES, white
from datasets.render.variety import random_rack
from engine.melds import CLASSIC
from engine.notation import parse_table
from engine.tiles import JOKER, JOKERS, NUMBERED, NUMBERS, Colour, Row, Tile
from vision.reading import Picture

HARSHNESS = 0.8  # see lens.photograph


@dataclass(frozen=True, eq=False)
class Trial:
    picture: Picture
    labels: tuple[Label, ...]
    rows: tuple[Row, ...] = ()
    is_rack: bool = False


def melds(rng: Rng, most_tiles: int) -> list[Row]:
    """Random melds that one set could make."""
    pool, rows = list(CLASSIC.faces * 2), list[Row]()
    for _ in range(300):
        colour, number = pick(rng, list(Colour)), int(rng.integers(1, 14))
        run = [Tile(colour, each) for each in NUMBERS[number - 1 :][: rng.integers(3, 7)]]
        group = [Tile(list(Colour)[at], number) for at in rng.permutation(4)[: rng.integers(3, 5)]]
        row = pick(rng, (run, group))
        if rng.random() < 0.12:
            row[rng.integers(len(row))] = JOKER
        if len(row) >= 3 and set(row) <= set(pool) and 106 - len(pool) + len(row) <= most_tiles:
            rows.append(tuple(row))
            for tile in row:
                pool.remove(tile)
    return rows


def _dealt(rng: Rng, lengths: list[int]) -> list[Row]:
    tiles = (
        CLASSIC.faces[index % len(CLASSIC.faces)]
        for index in rng.permutation(2 * len(CLASSIC.faces))
    )
    return [tuple(next(tiles) for _ in range(length)) for length in lengths]


def _shot(scene: Scene, rng: Rng, rows: list[Row], harshness: float = HARSHNESS) -> Trial:
    clean = render(scene)
    # A lens blurs by pixels, so a close-up is no softer than a tile of middling size.
    picture = photograph(clean.picture, rng, min(scene.camera.scale, 50), harshness)
    return Trial(picture, clean.labels, tuple(rows), bool(scene.racks))


def _setting(style: Style, camera: Camera, rng: Rng) -> Scene:
    return Scene(style, camera, surface=pick(rng, SURFACES), seed=int(rng.integers(2**31)))


def _laid(scene: Scene, rng: Rng, rows: list[Row], things: int = 2) -> Trial:
    table = Tabletop(scene.camera, scene.style.aspect, rng, margin=4)
    spots = [table.room(5, 5, 0) for _ in range(rng.integers(things + 1))]
    heading, spread = pick(rng, (0, 0, 180, rng.uniform(0, 360))), pick(rng, (4, 15, 60))
    laid = [table.add_row(row, heading + rng.normal(0, spread), 0.6, 1.6) for row in rows]
    tiles = (replace(t, angle=t.angle + 180 * (rng.random() < 0.03)) for row in laid for t in row)
    clutter = tuple((pick(rng, THINGS), *spot) for spot in spots if spot)
    scene = replace(scene, tiles=tuple(tiles), clutter=clutter)
    return _shot(scene, rng, [row for row, placed in zip(rows, laid, strict=True) if placed])


def _above(rng: Rng, tilts: tuple[float, float] = (0, 40)) -> Camera:
    return Camera(1280, 720, rng.uniform(34, 56), rng.uniform(*tilts), rng.normal(0, 4), 1.1)


def table(style: Style, rng: Rng) -> Trial:
    return _laid(_setting(style, _above(rng), rng), rng, melds(rng, 60))


def steep(style: Style, rng: Rng) -> Trial:
    camera = replace(_above(rng, (45, 55)), scale=rng.uniform(44, 60))
    return _laid(_setting(style, camera, rng), rng, melds(rng, 50))


def laptop(style: Style, rng: Rng) -> Trial:
    """From a laptop's own camera, with melds only where it can read them."""
    camera = Camera(1920, 1080, rng.uniform(50, 60), rng.uniform(64, 70), rng.normal(0, 1), 0.66)
    scene, rows = _setting(style, camera, rng), melds(rng, 30)[:8]
    places = [(x, y) for y in (-4.5, -1.5, 1.5, 4.5) for x in (-4, 4)]
    laid = (lay_row(row, *at, rng.normal(0, 6), rng) for row, at in zip(rows, places, strict=False))
    tiles = tuple(tile for row in laid for tile in row)
    return _shot(replace(scene, tiles=tiles), rng, rows, HARSHNESS / 2)


def white_table(style: Style, rng: Rng) -> Trial:
    return _laid(replace(_setting(style, _above(rng), rng), surface=white), rng, melds(rng, 60))


def random_rows(style: Style, rng: Rng) -> Trial:
    """Nearly all illegal, and half of them only one tile away from a meld."""
    rows = _dealt(rng, rng.integers(3, 6, 6).tolist())
    for meld in melds(rng, 24):
        at = int(rng.integers(len(meld)))
        rows.append((*meld[:at], pick(rng, CLASSIC.faces), *meld[at + 1 :]))
    return _laid(_setting(style, _above(rng), rng), rng, rows)


def close_up(style: Style, rng: Rng) -> Trial:
    camera = Camera(1280, 960, rng.uniform(170, 300), rng.uniform(0, 30), rng.normal(0, 8))
    row = melds(rng, 3)[0]
    scene = replace(_setting(style, camera, rng), tiles=tuple(lay_row(row, 0, 0, 0, rng)))
    return _shot(scene, rng, [row])


def full_table(style: Style, rng: Rng, count: int = 106, harshness: float = HARSHNESS) -> Trial:
    """So many tiles in a 1080p frame, in lines of rows."""
    rows = melds(rng, count)
    spare = list(CLASSIC.faces * 2)
    for tile in (tile for row in rows for tile in row):
        spare.remove(tile)
    rest = spare[: count - sum(map(len, rows))]
    rows += [tuple(rest[at : at + 4]) for at in range(0, len(rest), 4)]
    tiles, x, y = [], -14.5, -6.2
    for row in rows:
        if x + len(row) > 15:
            x, y = -14.5, y + 2.15
        tiles += lay_row(row, x + len(row) / 2, y, rng.normal(0, 2), rng, 0.35)
        x += len(row) + 1.3
    camera = Camera(1920, 1080, rng.uniform(48, 54), rng.uniform(0, 25), rng.normal(0, 1.5))
    return _shot(replace(_setting(style, camera, rng), tiles=tuple(tiles)), rng, rows, harshness)


def rack(style: Style, rng: Rng) -> Trial:
    return _racked(style, rng, [*map(list, _dealt(rng, [11] * int(rng.integers(2, 5))))])


def _racked(style: Style, rng: Rng, rows: list[list[Tile]]) -> Trial:
    stand = random_rack(rng, style, rows)
    tilt = stand.lean + rng.uniform(-22, 0)
    camera = Camera(1280, 720, rng.uniform(55, 85), min(tilt, 58), rng.normal(0, 3))
    return _shot(replace(_setting(style, camera, rng), racks=(stand,)), rng, [])


def rack_from_side(style: Style, rng: Rng) -> Trial:
    stand = random_rack(rng, style, [*map(list, _dealt(rng, [11, 11]))])
    stand = replace(stand, angle=rng.uniform(30, 45) * rng.choice((-1, 1)))
    camera = Camera(1280, 960, rng.uniform(60, 75), min(stand.lean, 58), rng.normal(0, 3), 0.55)
    return _shot(replace(_setting(style, camera, rng), racks=(stand,)), rng, [])


_TWIST_MELDS = parse_table(
    "k4 J k6 | b9 o9 J | o1 JD o4 | k11 r11 JD | r2 r3 JM r3 r2 | b8 JM b8 | o6 o7 JC b9 | k1 JC r3"
)


def twist_table(style: Style, rng: Rng) -> Trial:
    """All eight jokers of Twist, in melds."""
    scene = _setting(replace(style, red_jokers=True), _above(rng), rng)
    return _laid(scene, rng, list(_TWIST_MELDS))


def twist_rack(style: Style, rng: Rng) -> Trial:
    """The same jokers on a rack, where only their ink tells them apart."""
    style, numbered = replace(style, red_jokers=True), rng.choice(len(NUMBERED), 14, replace=False)
    tiles = [*JOKERS, *JOKERS, *(NUMBERED[at] for at in numbered)]
    mixed = [tiles[at] for at in rng.permutation(len(tiles))]
    return _racked(style, rng, [mixed[:11], mixed[11:]])


def no_tiles(style: Style, rng: Rng) -> Trial:
    camera = _above(rng)
    room = Tabletop(camera, style.aspect, rng)
    spots = [room.room(4, 4, 0) for _ in range(9)]
    clutter = tuple((pick(rng, THINGS), *spot) for spot in spots if spot)
    pool = [tile for _ in range(12) for tile in room.add_row([None], rng.uniform(0, 360), 0, 0)]
    return _shot(replace(_setting(style, camera, rng), clutter=clutter, tiles=tuple(pool)), rng, [])


def laid_in_order(style: Style, rng: Rng) -> Trial:
    """As a user lays a set out to teach it: each colour from 1 to 13, and the jokers."""
    rows = [*(CLASSIC.faces[at : at + 13] for at in range(0, 52, 13)), (JOKER, JOKER)]
    tiles = (t for line, row in enumerate(rows) for t in lay_row(row, 0, 2 * line - 4, 0, rng, 0.3))
    camera = Camera(1280, 960, 70, rng.uniform(0, 15), rng.normal(0, 2))
    return _shot(replace(_setting(style, camera, rng), tiles=tuple(tiles)), rng, rows, 0.4)


View = Callable[[Style, Rng], Trial]


def trial(view: View, style: Style, seed: int) -> Trial:
    """Its random stream is one that training never draws from."""
    return view(style, np.random.default_rng([3, style.seed, seed, *view.__name__.encode()]))
