"""Render the pictures of "Try an example". Run it as `python -m datasets.examples`."""

from pathlib import Path

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.layout import lay_row
from datasets.render.lens import photograph
from datasets.render.rack import Rack
from datasets.render.scene import Scene, render
from datasets.render.style import Style
from engine.notation import parse_row, parse_table

FOLDER = Path(__file__).parents[1] / "companion" / "examples"
TABLE = parse_table("b4 b5 b6 b7 b8 | k9 r9 o9 b9 | r1 r2 r3 | o10 o11 J o13 | k3 k4 k5")
RACK = parse_row("k2 k7 k10 k11 b6 b12 r4 r7 o1 o7")

_PLACES = ((-3.4, -3, -4), (3.2, -2.9, 3), (-4, -0.1, 2), (2.2, 0.1, -3), (-0.8, 2.8, 1))
_STYLE = Style(font="NimbusSans-Bold", stretch=0.85, seed=3)


def scenes() -> dict[str, Scene]:
    rng = np.random.default_rng(0)
    rows = (lay_row(row, *place, rng, 0.4) for row, place in zip(TABLE, _PLACES, strict=True))
    tiles = tuple(tile for row in rows for tile in row)
    rack = Rack(((None, *RACK[:4], None, *RACK[4:6]), (*RACK[6:8], None, None, *RACK[8:])))
    return {
        "table": Scene(_STYLE, Camera(1280, 860, 84, 16), tiles, seed=8),
        "rack": Scene(_STYLE, Camera(1280, 640, 122, 46, focal=1.6), racks=(rack,), seed=8),
    }


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, scene in scenes().items():
        picture = photograph(render(scene).picture, np.random.default_rng(1), 40, 0.15)
        cv2.imwrite(str(FOLDER / f"{name}.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
