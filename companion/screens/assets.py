"""The files that the pages load: fonts, sounds and the icon, gathered in a temporary folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from companion.screens.kit import theme
from companion.screens.kit.tile_art import INKS
from companion.screens.sounds import CHIMES, chime
from engine.tiles import Colour

# Flet looks for its own icon under these names.
_ICONS = ("favicon.png", "icons/loading-animation.png", "icons/apple-touch-icon-192.png")
# The page is offline and sees no system fonts. Each of these has Hebrew and Arabic.
_SPARE_FONTS = (
    os.path.expandvars(r"%WINDIR%\Fonts\arial.ttf"),
    "/System/Library/Fonts/Supplemental/Arial.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
)


@contextmanager
def assets_folder() -> Iterator[Path | None]:
    """On a full disk the app goes on without them, in the browser's own font and in silence."""
    with ExitStack() as stack:
        folder = None
        with suppress(OSError):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tilesight-")))
            _fill(folder)
        yield folder


def _fill(folder: Path) -> None:
    for part in ("fonts", "icons", "sounds"):
        (folder / part).mkdir()
    for name in (theme.BODY_FONT, theme.HEAVY_FONT):
        font = files("font_manrope") / "files" / f"{name}.ttf"
        (folder / "fonts" / font.name).write_bytes(font.read_bytes())
    stand_in = folder / "fonts" / f"{theme.BODY_FONT}.ttf"
    spare = next((font for font in map(Path, _SPARE_FONTS) if os.access(font, os.R_OK)), stand_in)
    shutil.copyfile(spare, folder / "fonts" / f"{theme.SPARE_FONT}.ttf")
    for name in CHIMES:
        (folder / "sounds" / f"{name}.wav").write_bytes(chime(name))
    icon = _icon(folder / "fonts" / f"{theme.HEAVY_FONT}.ttf")
    for name in _ICONS:
        icon.save(folder / name)


def _icon(font: Path) -> Image.Image:
    icon = Image.new("RGBA", (768, 768))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((0, 0, 767, 767), 170, "#235646")
    pen.rounded_rectangle((184, 130, 584, 664), 60, "#C9B891")
    pen.rounded_rectangle((184, 104, 584, 636), 60, "#FDF7E7")
    pen.text((384, 360), "7", INKS[Colour.RED], ImageFont.truetype(font, 440), anchor="mm")
    return icon.resize((192, 192), Image.Resampling.LANCZOS)
