"""Colours and type: paper and green felt by day, the same room with the lamps low by night."""

import flet as ft

BODY_FONT = "Manrope-Medium"
HEAVY_FONT = "Manrope-ExtraBold"
HEBREW_FONT = "Heebo"  # one file has every weight

# These follow the light or dark scheme.
PAPER = ft.Colors.SURFACE
CARD = ft.Colors.SURFACE_CONTAINER_LOW
WELL = ft.Colors.SURFACE_CONTAINER_HIGH
LINE = ft.Colors.OUTLINE_VARIANT
INK = ft.Colors.ON_SURFACE
QUIET = ft.Colors.ON_SURFACE_VARIANT
ACCENT = ft.Colors.PRIMARY
ON_ACCENT = ft.Colors.ON_PRIMARY
FELT = ft.Colors.PRIMARY_FIXED
GOOD = (ft.Colors.PRIMARY_CONTAINER, ft.Colors.ON_PRIMARY_CONTAINER)  # ground and ink
DOUBT = (ft.Colors.TERTIARY_CONTAINER, ft.Colors.ON_TERTIARY_CONTAINER)
FAULT = (ft.Colors.ERROR_CONTAINER, ft.Colors.ON_ERROR_CONTAINER)
PLAIN = (WELL, INK)

# These lie on felt or on a picture, so they are the same in both.
WOOD = "#7A5233"
ON_FELT = "#DDEBE2"
LEGAL_MARK = "#5BE3A0"
FAULT_MARK = "#FF7A6B"
DOUBT_MARK = "#FFB400"
NEW_MARK = "#35B6F5"

ALERT = ("#B3261E", "#FFFFFF")  # ground and ink, for time or tiles that are running out

# White words can be read on each, and each can be read on paper by day and by night.
SEAT_COLOURS = ("#3F7BD0", "#C8621A", "#B94A92", "#238766", "#827D1E", "#8468D2")
NOBODYS = "#59635D"

_LIGHT = ft.ColorScheme(
    primary="#1C5D4A",
    on_primary="#FFFFFF",
    primary_container="#D9EBDF",
    on_primary_container="#0F3D2F",
    primary_fixed="#235646",
    secondary="#1C5D4A",
    secondary_container="#E9E2D2",
    on_secondary_container="#22302A",
    tertiary="#8A5A00",
    tertiary_container="#FBEAC0",
    on_tertiary_container="#523600",
    error="#B3261E",
    error_container="#FBDFD9",
    on_error_container="#741710",
    surface="#F6F1E6",
    surface_container_low="#FFFDF8",
    surface_container="#FFFDF8",
    surface_container_high="#EFE9DB",
    surface_container_highest="#E6DFCE",
    on_surface="#1F2925",
    on_surface_variant="#59635D",
    outline="#7C857F",
    outline_variant="#DFD8C7",
)
_DARK = ft.ColorScheme(
    primary="#8AD6B6",
    on_primary="#07291E",
    primary_container="#1D3F34",
    on_primary_container="#C9F0DE",
    primary_fixed="#193C31",
    secondary="#8AD6B6",
    secondary_container="#2B3631",
    on_secondary_container="#E8EDE7",
    tertiary="#F2C667",
    tertiary_container="#43350F",
    on_tertiary_container="#FBE3A8",
    error="#FFB0A5",
    error_container="#50211C",
    on_error_container="#FFD9D3",
    surface="#111715",
    surface_container_low="#1A221F",
    surface_container="#1A221F",
    surface_container_high="#242E2A",
    surface_container_highest="#2F3A35",
    on_surface="#ECEFE8",
    on_surface_variant="#A7B2AB",
    outline="#84908A",
    outline_variant="#303B36",
)


def lettering(size: float, colour: ft.ColorValue | None, *, heavy: bool = False) -> ft.TextStyle:
    return ft.TextStyle(
        size=size,
        color=colour,
        font_family=HEAVY_FONT if heavy else BODY_FONT,
        font_family_fallback=[HEBREW_FONT],
        weight=ft.FontWeight.W_800 if heavy else ft.FontWeight.W_500,
        height=1.2 if heavy else None,
        letter_spacing=-size / 100 if heavy else None,
    )


def dress(page: ft.Page) -> None:
    page.title = "Tilesight"
    page.fonts = {name: f"own/{name}.ttf" for name in (BODY_FONT, HEAVY_FONT, HEBREW_FONT)}
    page.theme = ft.Theme(color_scheme=_LIGHT, font_family=BODY_FONT)
    page.dark_theme = ft.Theme(color_scheme=_DARK, font_family=BODY_FONT)
    page.padding = 0
    page.spacing = 0


def follow(page: ft.Page, preferred: str) -> None:
    """Light, dark, or as the device has it."""
    mode = {each.value: each for each in ft.ThemeMode}.get(preferred)
    if page.theme_mode != mode:
        page.theme_mode = mode
        page.update()
