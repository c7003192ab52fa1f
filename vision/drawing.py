"""A reading drawn over its picture: rows outlined, tiles named, doubts marked."""

import cv2
import numpy as np

from engine.tiles import Colour
from vision.reading import Floats, Picture, Reading, SeenTile

# Blue first. An illegal row also gets a cross and an unsure tile a "?", for the colour-blind.
_LEGAL, _ILLEGAL, _RACK, _UNSURE = (110, 190, 40), (50, 50, 235), (230, 160, 70), (0, 205, 255)
_PAPER = (255, 255, 255)
_INKS = {
    Colour.BLACK: (30, 30, 30),
    Colour.BLUE: (190, 95, 15),
    Colour.RED: (40, 30, 200),
    Colour.ORANGE: (0, 125, 225),
    None: (140, 50, 120),
}
_FONT = cv2.FONT_HERSHEY_DUPLEX


def draw_reading(picture: Picture, reading: Reading) -> Picture:
    """The picture may be a scaled copy of the one that was read."""
    sheet, scale = picture.copy(), picture.shape[1] / reading.width
    for row, fault in zip(reading.rows, reading.faults, strict=True):
        tiles = [reading.tiles[index] for index in row]
        width = scale * float(np.mean([tile.width for tile in tiles]))
        paint = _RACK if reading.is_rack else _ILLEGAL if fault else _LEGAL
        grown = [tile.centre + (tile.corners - tile.centre) * 1.12 for tile in tiles]
        _outline(sheet, np.asarray(cv2.convexHull(np.vstack(grown) * scale)), paint, width)
        if fault:
            _badge(sheet, "X", grown[0][0] * scale, width, _PAPER, _ILLEGAL)
    for tile in reading.tiles:
        _mark(sheet, tile, scale)
    return sheet


def _mark(sheet: Picture, tile: SeenTile, scale: float) -> None:
    corners, width = tile.corners * scale, tile.width * scale
    foot = 0.2 * corners[:2].mean(axis=0) + 0.8 * corners[2:].mean(axis=0)
    name = str(tile.tile)
    if tile.unsure:
        _outline(sheet, corners, _UNSURE, width)
        _badge(sheet, f"{name}?", foot, width, _INKS[Colour.BLACK], _UNSURE)
    else:
        _badge(sheet, name, foot, width, _PAPER, _INKS[tile.tile.colour])


def _outline(sheet: Picture, points: Floats, paint: tuple[int, ...], width: float) -> None:
    weight = max(2, round(width / 16))
    cv2.polylines(sheet, [points.round().astype(np.int32)], True, paint, weight, cv2.LINE_AA)


def _badge(
    sheet: Picture,
    text: str,
    centre: Floats,
    width: float,
    ink: tuple[int, ...],
    paper: tuple[int, ...],
) -> None:
    size, weight = max(0.35, width / 85), max(1, round(width / 60))
    extent = np.array(cv2.getTextSize(text, _FONT, size, weight)[0])
    corner, margin = np.round(centre - extent / 2).astype(int), 1 + extent[1] // 5
    cv2.rectangle(sheet, (corner - margin).tolist(), (corner + extent + margin).tolist(), paper, -1)
    origin = int(corner[0]), int(corner[1] + extent[1])
    cv2.putText(sheet, text, origin, _FONT, size, ink, weight, cv2.LINE_AA)
