"""This computer's fonts, for names in scripts that the app's own font lacks.

A page sees no system fonts. For a letter that it can't draw it asks for one of Google's Noto
families, and gets the nearest thing that is installed.
"""

import os
from functools import cache
from pathlib import Path

FOLDERS = (
    os.path.expandvars(r"%WINDIR%\Fonts"),
    "/System/Library/Fonts",
    "/Library/Fonts",
    "/usr/share/fonts",
)

# Files' names without their endings, for Linux, Windows and macOS.
_CHINESE = ("notosanscjk-regular", "msyh", "hiragino sans gb")
_INDIC = ("nirmala",)
_NEAREST = {
    "notosanssc": _CHINESE,
    "notosanstc": _CHINESE,
    "notosanshk": _CHINESE,
    "notosansjp": _CHINESE,
    "notosanskr": ("notosanscjk-regular", "malgun", "applesdgothicneo"),
    "notosans": ("notosansdevanagari-regular", *_INDIC),  # Google's has that script too
    "notosansbengali": _INDIC,
    "notosanstamil": _INDIC,
    "notosansthai": ("leelawui",),
    "notocoloremoji": ("seguiemj",),
}
_BROAD = ("arial unicode", "arial", "dejavusans")


def system_font(family: str) -> Path | None:
    names = (*_NEAREST.get(family, ()), f"{family}-regular", family, *_BROAD)
    return next(filter(None, map(_installed().get, names)), None)


@cache
def _installed() -> dict[str, Path]:
    fonts = (path for folder in FOLDERS for path in Path(folder).rglob("*.[ot]t[cf]"))
    return {path.stem.lower(): path for path in fonts if os.access(path, os.R_OK)}
