"""The fonts that numerals are drawn in, by family, and those that training never sees."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from datasets.render.paint import Array

BUILT_IN = "built-in"  # Pillow's own, so that scenes can be rendered on a machine with no fonts
SYMBOLS = "Symbola_hint"
GLYPH_PX = 96

# A line is a family: its Debian package, then the names of its files.
_TRAINING = """
fonts-urw-base35 NimbusSans-Bold NimbusSansNarrow-Bold NimbusSans-Regular
fonts-urw-base35 NimbusSans-Bold NimbusSansNarrow-Bold
fonts-urw-base35 URWGothic-Demi URWGothic-Book
fonts-urw-base35 C059-Bold URWBookman-Demi
fonts-urw-base35 NimbusRoman-Bold P052-Bold
fonts-liberation2 LiberationSans-Bold LiberationSans-Regular LiberationMono-Bold
fonts-dejavu-core DejaVuSans-Bold DejaVuSans DejaVuSerif-Bold
fonts-roboto-unhinted Roboto-Black Roboto-Bold Roboto-Medium RobotoCondensed-Bold
fonts-roboto-slab RobotoSlab-Bold RobotoSlab-Regular
fonts-open-sans OpenSans-Bold OpenSans-CondBold OpenSans-ExtraBold OpenSans-Semibold
fonts-inter Inter-Black Inter-Bold Inter-Medium
fonts-cabin Cabin-Bold Cabin-Medium
fonts-comfortaa Comfortaa-Bold
fonts-crosextra-caladea Caladea-Bold
fonts-dosis Dosis-Bold Dosis-ExtraBold
fonts-league-spartan LeagueSpartan-Bold LeagueSpartan-Black LeagueSpartan-Medium
fonts-quicksand Quicksand-Bold
fonts-bebas-neue BebasNeue-Bold BebasNeue-Regular
fonts-comic-neue ComicNeue-Bold
fonts-b612 B612-Bold
fonts-play Play-Bold
fonts-routed-gothic routed-gothic routed-gothic-narrow
fonts-tuffy Tuffy_Bold
fonts-yanone-kaffeesatz YanoneKaffeesatz-Bold
fonts-national-park NationalPark-Heavy
fonts-opendin OSP-DIN
fonts-adf-gillius GilliusADF-Bold GilliusADFNo2-Bold GilliusADF-BoldCond
fonts-adf-universalis UniversalisADFStd-Bold UniversalisADFStd-BoldCond
fonts-adf-switzera SwitzeraADF-Bold SwitzeraADF-ExtraBold SwitzeraADF-BoldCond
fonts-allerta allerta_medium
fonts-roadgeek RG2014B RG2014D RG2014EM
fonts-gemunu-libre GemunuLibre-ExtraBold
fonts-karla Karla-Bold Karla-ExtraBold
"""
_HELD_OUT = """
fonts-tiresias tiresias_lpfont_bold
fonts-manrope Manrope-ExtraBold
fonts-paratype PTN77F PTF75F
fonts-cantarell Cantarell-Bold
fonts-sora Sora-Bold
"""
_FOLDERS = ("/usr/share/fonts", "~/.local/share/fonts", "~/Library/Fonts", "C:/Windows/Fonts")


def _families(listing: str) -> dict[tuple[str, ...], str]:
    lines = map(str.split, listing.strip().splitlines())
    return {tuple(names): package for package, *names in lines}


TRAINING_FAMILIES = tuple(_families(_TRAINING))
HELD_OUT_FAMILIES = tuple(_families(_HELD_OUT))


@cache
def _installed() -> dict[str, Path]:
    folders = (Path(folder).expanduser() for folder in _FOLDERS)
    return {path.stem: path for folder in folders for path in sorted(folder.rglob("*.[ot]tf"))}


def missing_packages() -> list[str]:
    """The Debian packages of the listed fonts that this machine lacks."""
    wanted = _families(_TRAINING) | _families(_HELD_OUT) | {(SYMBOLS,): "fonts-symbola"}
    return sorted({package for names, package in wanted.items() if not all(map(has_font, names))})


def has_font(name: str) -> bool:
    return name in _installed()


@cache
def _font(name: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if has_font(name):
        return ImageFont.truetype(_installed()[name], GLYPH_PX)
    return ImageFont.load_default(GLYPH_PX)


@lru_cache(maxsize=8192)
def glyph(font: str, text: str, stroke: int = 0) -> Array:
    """The text's ink, from 0 to 255, cut to its bounds. A missing font gives the built-in one."""
    sheet = Image.new("L", (GLYPH_PX * (len(text) + 2), GLYPH_PX * 2))
    corner = (GLYPH_PX // 2, GLYPH_PX // 4)
    stroke += 0 if has_font(font) else 2  # the built-in font has no bold
    ImageDraw.Draw(sheet).text(corner, text, 255, _font(font), stroke_width=stroke)
    return np.asarray(sheet.crop(sheet.getbbox()))
