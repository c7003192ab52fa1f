"""The files that the pages load besides Flet's: the fonts, the chimes and the icon."""

import io
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from companion.match.announcements import Chime
from companion.screens.flet_support.static_files import Assets
from companion.screens.kit import theme
from companion.screens.kit.sounds import chime
from companion.screens.kit.tile_art import INKS
from engine.tiles import Colour


def assets() -> Assets:
    png = io.BytesIO()
    icon(192).save(png, "PNG")
    fonts = {f"{name}.ttf": _font(name) for name in (theme.BODY_FONT, theme.HEAVY_FONT)}
    fonts[f"{theme.HEBREW_FONT}.ttf"] = (
        files("fontpkg_heebo") / "files" / "Heebo[wght].ttf"
    ).read_bytes()
    return {**fonts, **{f"{name}.wav": chime(name) for name in Chime}, "icon.png": png.getvalue()}


def icon(side: int) -> Image.Image:
    """A red 7 on green felt, so many pixels square."""
    drawn = Image.new("RGBA", (768, 768))
    pen = ImageDraw.Draw(drawn)
    pen.rounded_rectangle((0, 0, 767, 767), 170, "#235646")
    pen.rounded_rectangle((184, 130, 584, 664), 60, "#C9B891")
    pen.rounded_rectangle((184, 104, 584, 636), 60, "#FDF7E7")
    font = ImageFont.truetype(io.BytesIO(_font(theme.HEAVY_FONT)), 440)
    pen.text((384, 360), "7", INKS[Colour.RED], font, anchor="mm")
    return drawn.resize((side, side), Image.Resampling.LANCZOS)


def _font(name: str) -> bytes:
    return (files("font_manrope") / "files" / f"{name}.ttf").read_bytes()
