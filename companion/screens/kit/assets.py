"""The files that the pages load besides Flet's: the fonts and the icon."""

import io
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from companion.screens.flet_support.static_files import Assets
from companion.screens.kit import theme
from companion.screens.kit.tile_art import INKS
from engine.tiles import Colour


def assets() -> Assets:
    fonts = {name: _font(name) for name in (theme.BODY_FONT, theme.HEAVY_FONT)}
    return {
        **{f"{name}.ttf": font for name, font in fonts.items()},
        "icon.png": _icon(fonts[theme.HEAVY_FONT]),
    }


def _font(name: str) -> bytes:
    return (files("font_manrope") / "files" / f"{name}.ttf").read_bytes()


def _icon(font: bytes) -> bytes:
    icon = Image.new("RGBA", (768, 768))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((0, 0, 767, 767), 170, "#235646")
    pen.rounded_rectangle((184, 130, 584, 664), 60, "#C9B891")
    pen.rounded_rectangle((184, 104, 584, 636), 60, "#FDF7E7")
    pen.text(
        (384, 360), "7", INKS[Colour.RED], ImageFont.truetype(io.BytesIO(font), 440), anchor="mm"
    )
    png = io.BytesIO()
    icon.resize((192, 192), Image.Resampling.LANCZOS).save(png, "PNG")
    return png.getvalue()
