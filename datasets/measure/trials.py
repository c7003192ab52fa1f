"""Whole pictures to measure on: tables of melds, racks and empty tables, in a given set."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from datasets.render.camera import Camera
from datasets.render.clutter import LOOK_ALIKES, THINGS
from datasets.render.labels import Label
from datasets.render.layout import Tabletop, lay_row
from datasets.render.lens import odd_light, photograph
from datasets.render.paint import Rng, pick
from datasets.render.scene import Placed, Scene, render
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
    pile: tuple[Label, ...] = ()  # a tile that is half covered, and the one on it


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


def _laid(scene: Scene, rng: Rng, rows: list[Row], harshness: float = HARSHNESS) -> Trial:
    table = Tabletop(scene.camera, scene.style.aspect, rng, margin=4)
    spots = [table.room(5, 5, 0) for _ in range(rng.integers(3))]
    heading, spread = pick(rng, (0, 0, 180, rng.uniform(0, 360))), pick(rng, (4, 15, 60))
    laid = [table.add_row(row, heading + rng.normal(0, spread), 0.6, 1.6) for row in rows]
    tiles = (replace(t, angle=t.angle + 180 * (rng.random() < 0.03)) for row in laid for t in row)
    clutter = tuple((pick(rng, THINGS), *spot) for spot in spots if spot)
    scene = replace(scene, tiles=tuple(tiles), clutter=clutter)
    return _shot(
        scene, rng, [row for row, placed in zip(rows, laid, strict=True) if placed], harshness
    )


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


def look_alikes(style: Style, rng: Rng) -> Trial:
    """No tiles, but letter tiles, cards, stains and an empty rack."""
    camera = _above(rng)
    room = Tabletop(camera, style.aspect, rng)
    spots = [room.room(7, 7, 0) for _ in range(4)]
    clutter = tuple((pick(rng, LOOK_ALIKES), *spot) for spot in spots if spot)
    empty = replace(random_rack(rng, style, []), rows=((None,) * 11,) * 2, y=6)
    scene = replace(_setting(style, camera, rng), clutter=clutter, racks=(empty,))
    return replace(_shot(scene, rng, []), is_rack=False)


def in_odd_light(style: Style, rng: Rng) -> Trial:
    """Low sun, a hard blue shadow, overexposure, or a white that is not balanced."""
    clean = _laid(_setting(style, _above(rng), rng), rng, melds(rng, 40), harshness=0)
    return replace(clean, picture=photograph(odd_light(clean.picture, rng), rng, 45, 0.4))


def _in_lines(rows: list[Row], rng: Rng, gap: float, lines: int = 3) -> list[Placed]:
    """Two rows end to end in each line."""
    tiles = []
    for line, (left, right) in enumerate(list(zip(rows[::2], rows[1::2], strict=False))[:lines]):
        y = 2.6 * line - 4.5
        tiles += lay_row(left, -(len(left) + gap) / 2, y, 0, rng, 0)
        tiles += lay_row(right, (len(right) + gap) / 2, y, 0, rng, 0)
    return tiles


def end_to_end(style: Style, rng: Rng) -> Trial:
    """Rows half a tile apart, of which half are no melds."""
    rows = [*melds(rng, 30)[:3], *_dealt(rng, rng.integers(2, 6, 3).tolist())]
    rows = [rows[at] for at in rng.permutation(len(rows))]
    scene = replace(_setting(style, _above(rng), rng), tiles=tuple(_in_lines(rows, rng, 0.5)))
    return _shot(scene, rng, rows)


def half_covered(style: Style, rng: Rng) -> Trial:
    """Melds, with one more tile dropped half over one of theirs. Both must be accounted for."""
    tiles, way = _in_lines(melds(rng, 40), rng, 2), rng.normal(0, 1, 2)
    under, (x, y) = pick(rng, tiles), way / np.abs(way).max() * rng.uniform(0.4, 0.65)
    top = Placed(pick(rng, NUMBERED), under.x + x, under.y + y * style.aspect, rng.normal(0, 20))
    tiles.append(replace(top, on_top=True))
    shot = _shot(replace(_setting(style, _above(rng), rng), tiles=tuple(tiles)), rng, [])
    labels = tuple(replace(label, shown=1) for label in shot.labels)
    return replace(shot, labels=labels, pile=(labels[tiles.index(under)], labels[-1]))


def behind_a_rack(style: Style, rng: Rng) -> Trial:
    """From a player's seat: a meld or two, beyond a full rack that is to be left out."""
    stand = replace(random_rack(rng, style, [*map(list, _dealt(rng, [12, 12]))]), y=4)
    rows = melds(rng, 20)[: rng.integers(1, 3)]
    laid = (lay_row(row, rng.normal(0, 2), -1.5 - 2.5 * at, 0, rng) for at, row in enumerate(rows))
    camera = Camera(1280, 960, rng.uniform(48, 60), rng.uniform(35, 55), rng.normal(0, 3), 0.7)
    scene = replace(_setting(style, camera, rng), racks=(stand,))
    shot = _shot(replace(scene, tiles=tuple(tile for row in laid for tile in row)), rng, rows)
    lying = tuple(label for label in shot.labels if not label.racked)
    return replace(shot, labels=lying, is_rack=False)


def heap(style: Style, rng: Rng) -> Trial:
    """Loose tiles close together beside melds, all of which are in play."""
    camera = _above(rng)
    room, rows = Tabletop(camera, style.aspect, rng, margin=4), _dealt(rng, [1] * 14)
    tiles = [tile for row in rows for tile in room.add_row(row, rng.uniform(0, 360), 0, 0)]
    tiles += [tile for row in melds(rng, 16) for tile in room.add_row(row, 0, 0.5, 1.6)]
    return _shot(replace(_setting(style, camera, rng), tiles=tuple(tiles)), rng, [])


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
