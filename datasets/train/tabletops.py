"""Tables as a thumbnail shows them: rows, a pool, racks and clutter, with nobody at them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.render.paint import (
    Array,
    Paint,
    Rng,
    any_paint,
    clouds,
    dimmed,
    hsv,
    lit,
    log_uniform,
    pale_paint,
    pick,
)
from datasets.render.surface import SURFACES, patterned

SIDE, FINE = 256, 2  # pixels of a table, which is drawn larger at first
INKS = ((30, 30, 30), (170, 90, 20), (40, 40, 200), (30, 140, 230))

Box = tuple[Iterable[float], Iterable[float], float]  # its centre, its sides, and degrees


@dataclass(frozen=True, eq=False)
class Tabletop:
    picture: Array  # blue, green, red, and where face-down tiles lie
    tile_px: float


def tabletop(rng: Rng, photos: Sequence[Array] = ()) -> Tabletop:
    """`photos` show no hands and no face-down tiles, and now and then serve as the surface."""
    side, unit = SIDE * FINE, pick(rng, (rng.uniform(5, 9), log_uniform(rng, 4, 17))) * FINE
    body = pick(
        rng, (pale_paint(rng), hsv(rng.uniform(28, 50), *rng.uniform((0, 0.6), (0.35, 0.9))))
    )
    squash = np.array([1, pick(rng, (1, rng.uniform(0.6, 1), rng.uniform(0.25, 0.7)))])
    sheet, face_down = _surface(rng, photos, side), np.zeros((side, side), np.uint8)
    rise = np.array([rng.normal(0, 0.04), -0.03 - 0.18 * (1 - squash[1])]) * unit
    edge, rim = rng.uniform(0.5, 0.92), rng.uniform(0, 0.14)

    mottle = rng.uniform(0, 0.03)

    def tile(at: Array, angle: float, ink: Paint | None, level: int = 0) -> None:
        def outline(wide: float, tall: float, up: float, level: int) -> Array:
            corners = cv2.boxPoints(((0, 0), (wide, tall), angle))
            corners += up * np.array([np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
            return np.asarray((at + corners * squash * unit + rise * level) * 8, np.int32)

        foot = outline(1.08, 1.52, 0, level)
        face = outline(1.04 - rim, 1.48 - rim, 0, level + 1)
        cv2.fillConvexPoly(sheet, foot, dimmed(body, edge), cv2.LINE_AA, 3)
        cv2.fillConvexPoly(sheet, face, dimmed(body, 1 + rng.normal(0, mottle)), cv2.LINE_AA, 3)
        cv2.fillConvexPoly(face_down, foot, (0 if ink else 255,), cv2.LINE_8, 3)
        if ink:
            numeral = outline(rng.uniform(0.05, 0.5), rng.uniform(0.3, 0.5), 0.25, level + 1)
            cv2.polylines(sheet, [numeral], True, ink, max(1, round(unit / 10)), cv2.LINE_AA, 3)

    for _ in range(rng.integers(5)):
        _clutter(sheet, face_down, rng, unit)
    for _ in range(rng.integers(1 + round(side / unit / 2.5))):
        angle = pick(rng, (0, 0, 180, 90, rng.uniform(0, 360))) + rng.normal(0, 4)
        at, step = rng.uniform(0, side, 2), np.exp(1j * np.radians(angle)) * 1.04 * unit
        for place in range(rng.integers(1, 9)):
            tile(at + place * squash * (step.real, step.imag), angle, pick(rng, INKS))
    for _ in range(pick(rng, (0, 1, 2, 2))):
        at, spread = rng.uniform(0, side, 2), rng.uniform(1.5, 6, 2)
        stacked, pitch = rng.random() < 0.4, rng.uniform(1.1, 2.4) * np.array([1, 1.3])
        for count in range(rng.integers(1, 12 if stacked else int(spread.prod() * 4))):
            if stacked:
                place = at + pitch * (count % 3, count // 3) * unit * squash
                for level in range(rng.integers(1, 8)):
                    tile(place, rng.normal(0, 3), None, level)
            else:
                place = at + rng.uniform(-1, 1, 2) * spread * unit * squash
                tile(place, rng.uniform(0, 180), None, int(rng.integers(2)))
    both = np.dstack([sheet, face_down])
    return Tabletop(cv2.resize(both, (SIDE, SIDE), interpolation=cv2.INTER_AREA), unit / FINE)


def _surface(rng: Rng, photos: Sequence[Array], side: int) -> Array:
    sheet = _material(rng, photos, side)
    if rng.random() < 0.4:  # a mat or a board, which may leave strips of table as wide as an arm
        mat, edges = _material(rng, photos, side), np.zeros((side, side), np.uint8)
        if rng.random() < 0.35:
            pitch, paint = int(rng.integers(14, 80)), pick(rng, (any_paint(rng), (20, 20, 20)))
            down, across = np.ogrid[:side, :side]
            lines = np.minimum(down % pitch, across % pitch) < rng.integers(1, 4)
            mat[pick(rng, (lines, lines, (down // pitch + across // pitch) % 2 > 0))] = paint
        centre, sides = rng.uniform(0.1, 0.9, 2) * side, rng.uniform(0.5, 1.3, 2) * side
        turn = pick(rng, (rng.normal(0, 4), rng.uniform(0, 90)))
        if rng.random() < 0.6:
            margin = rng.uniform(50, 260)
            table = corners_of((centre, sides + margin, turn + rng.normal(0, 5)))
            cv2.copyTo(_room(rng, side), cv2.fillConvexPoly(edges + 1, table, (0,)), sheet)
        cv2.copyTo(mat, cv2.fillConvexPoly(edges, corners_of((centre, sides, turn)), (1,)), sheet)
    elif rng.random() < 0.5:
        outside = np.full((side, side), 255, np.uint8)
        box = rng.uniform(0.2, 0.8, 2) * side, rng.uniform(0.8, 1.6, 2) * side, rng.normal(0, 20)
        cv2.fillConvexPoly(outside, corners_of(box), (0,))
        cv2.copyTo(_room(rng, side), outside, sheet)
    return lit(sheet, np.exp(0.45 * rng.random() ** 2 * (clouds(rng, side, side, 3, 3) - 0.5)))


def _material(rng: Rng, photos: Sequence[Array], side: int) -> Array:
    """In some, the grain is drawn out, as a low camera sees it."""
    is_photo = photos and rng.random() < 0.25
    top = pick(rng, photos) if is_photo else pick(rng, SURFACES)(rng, 3 * side // 4)
    turn = pick(rng, (0, 90, rng.uniform(0, 360)))
    view = cv2.getRotationMatrix2D((len(top) / 2,) * 2, turn, rng.uniform(0.5, 2))
    view = view * [[1], [pick(rng, (1, 1, rng.uniform(0.4, 1)))]]
    return cv2.warpAffine(top, view, (side, side), borderMode=cv2.BORDER_REFLECT)


def _room(rng: Rng, side: int) -> Array:
    """What lies beyond the table's edge, more or less in focus."""
    if rng.random() < 0.3:
        colours = rng.integers(20, 170, (*rng.integers(3, 12, 2), 3), np.uint8)
        return cv2.resize(colours, (side, side), interpolation=cv2.INTER_CUBIC)
    room = cv2.resize(patterned(rng, side // 4), (side, side)) // int(rng.integers(1, 6))
    return cv2.blur(room, (int(log_uniform(rng, 1, 90)),) * 2)


def corners_of(box: Box) -> Array:
    return cv2.boxPoints((tuple(box[0]), tuple(box[1]), box[2])).astype(np.int32)


def tan_paint(rng: Rng) -> Paint:
    """Much like skin."""
    return hsv(rng.uniform(8, 35), rng.uniform(0.2, 0.7), rng.uniform(0.2, 0.95))


def _clutter(sheet: Array, face_down: Array, rng: Rng, unit: float) -> None:
    """A rack, a score pad, a few snacks or gaudy sweets."""
    paint = pick(rng, (any_paint(rng), tan_paint(rng), pale_paint(rng), (30, 30, 30)))
    at = rng.uniform(0, len(sheet), 2)
    if (kind := rng.random()) < 0.2:
        size, paints = rng.uniform(8, 50), [paint, tan_paint(rng), pale_paint(rng)]
        paints += [hsv(rng.uniform(-30, hue), *rng.uniform(0.4, 1, 2)) for hue in (60, 60, 330)]
        for place in at + rng.normal(0, rng.uniform(0.5, 3) * size, (int(rng.integers(1, 16)), 2)):
            turn = rng.uniform(0, 90)
            for share in (1.1, 1, 0.7, 0.4):
                box = (
                    place + rng.normal(0, 0.06 * size, 2),
                    share * size * rng.uniform(0.7, 1, 2),
                    turn,
                )
                corners = corners_of(box)
                cv2.fillConvexPoly(sheet, corners, pick(rng, paints), cv2.LINE_AA)
                cv2.fillConvexPoly(face_down, corners, (0,))
        return
    if kind < 0.45:
        axes = rng.uniform(0.5, 1.6, 2) * unit
        for place in at + rng.normal(0, 3 * unit, (int(rng.integers(1, 14)), 2)):
            snack = place.tolist(), axes.tolist(), 0
            cv2.ellipse(sheet, snack, dimmed(paint, rng.uniform(0.7, 1)), -1, cv2.LINE_AA)
            cv2.ellipse(face_down, snack, (0,), -1)
        return
    sides = np.array(pick(rng, ((12, 2.5), (4, 6)))) * rng.uniform(0.6, 1.3, 2) * unit
    box = at, sides, pick(rng, (0, 90, rng.uniform(0, 180)))
    cv2.fillConvexPoly(sheet, corners_of(box), paint, cv2.LINE_AA)
    cv2.fillConvexPoly(face_down, corners_of(box), (0,))
