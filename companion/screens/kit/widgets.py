"""Words and cards, large enough for any eyes, and the ways to arrange them."""

from collections.abc import Iterable

import flet as ft

from companion.screens.kit import theme
from companion.screens.kit.page_state import PageState
from engine.messages import translated

CARD_PADDING = 18  # pixels
CARD_FRAME = 2 * (CARD_PADDING + 1)  # with the border, on both sides
COLUMN_GAP = 16  # pixels
LETTER_WIDTH = 0.56  # of the type's size
BRIEF = 24  # letters that leave room for a button beside them on a phone
RADIUS = 20  # pixels
PHONES_SIDE = 520  # pixels; more than a phone's shorter side, and less than its longer

Parts = Iterable[ft.Control | None]
Tone = tuple[ft.ColorValue, ft.ColorValue]


def text(
    words: str, size: float = 17, colour: ft.ColorValue = theme.INK, *, expand: bool = False
) -> ft.Control:
    return _said(ft.Text(words, style=theme.lettering(size, colour)), expand)


def quiet(words: str, size: float = 15, *, one_line: bool = False) -> ft.Control:
    return _said(ft.Text(words, style=theme.lettering(size, theme.QUIET)), one_line=one_line)


def strong(
    words: str,
    size: float = 18,
    colour: ft.ColorValue = theme.INK,
    *,
    expand: bool = False,
    one_line: bool = False,
) -> ft.Semantics:
    drawn = ft.Text(words, style=theme.lettering(size, colour, heavy=True))
    return _said(drawn, expand, one_line)


def heading(words: str, size: float = 22, colour: ft.ColorValue = theme.INK) -> ft.Semantics:
    drawn = strong(words, size, colour)
    drawn.header = True
    return drawn


def size_to_fit(words: str, room: float, smallest: float, largest: float) -> float:
    """The size of heavy type at which the words take about one line of so many pixels."""
    return max(min(largest, room / width_of(words, 1)), smallest)


def width_of(words: str, size: float) -> float:
    """About how many pixels they take in heavy type, in the page's language."""
    return LETTER_WIDTH * size * len(translated(words, PageState.current().language))


def announced(words: ft.Control) -> ft.Control:
    """Text that a screen reader speaks as soon as it appears or changes."""
    assert isinstance(words, ft.Semantics)
    words.live_region = True
    return words


def column(*parts: ft.Control | None, gap: float = 12, expand: bool = False) -> ft.Column:
    stretch = ft.CrossAxisAlignment.STRETCH
    return ft.Column(
        _present(parts),
        spacing=gap,
        horizontal_alignment=stretch,
        tight=True,
        expand=expand or None,
    )


def line(
    *parts: ft.Control | None, gap: float = 10, top: bool = False, expand: bool = False
) -> ft.Row:
    across = ft.CrossAxisAlignment.START if top else ft.CrossAxisAlignment.CENTER
    return ft.Row(_present(parts), spacing=gap, vertical_alignment=across, expand=expand or None)


def flow(*parts: ft.Control | None, gap: float = 8) -> ft.Row:
    centre = ft.CrossAxisAlignment.CENTER
    return ft.Row(
        _present(parts), spacing=gap, run_spacing=gap, wrap=True, vertical_alignment=centre
    )


def grow(part: ft.Control | None = None, share: int = 1) -> ft.Control:
    return ft.Container(part, expand=share)


def loose(part: ft.Control) -> ft.Control:
    """In a line, it takes the room that it needs, and no more than there is."""
    return ft.Container(part, expand=True, expand_loose=True)


def grouped(part: ft.Control) -> ft.Control:
    """So that a screen reader finishes one column before it starts the next."""
    return ft.Semantics(content=part, container=True)


def above(body: ft.Control, foot: ft.Control | None, gap: float = 8) -> ft.Control:
    """In a room of fixed height. The foot is at its bottom, and the body scrolls in the rest."""
    scroller = column(body, expand=True)
    scroller.scroll = ft.ScrollMode.AUTO
    return column(scroller, foot, gap=gap)


def is_on_its_side() -> bool:
    """Not by its shape: an upright phone is wider than high too, while its keyboard is up."""
    page = PageState.current().page
    return (page.height or PHONES_SIDE) < PHONES_SIDE < (page.width or 0)


def is_a_phone() -> bool:
    return PageState.current().narrow or is_on_its_side()


def half(width: float) -> float:
    """The pixels that each of two parts gets, `beside` the other."""
    return width if PageState.current().narrow else (width - COLUMN_GAP) / 2


def beside(
    *parts: ft.Control, gap: float = COLUMN_GAP, even_on_its_side: bool = False
) -> ft.Control:
    """Equal columns on a laptop; one under the other on a phone."""
    if PageState.current().narrow and not (even_on_its_side and is_on_its_side()):
        return column(*parts, gap=gap)
    return line(*(grow(grouped(part)) for part in parts), gap=gap, top=True)


def menu(*entries: ft.Control | None) -> ft.Control:
    """One under another, or on a phone on its side two by two."""
    if not is_on_its_side():
        return column(*entries, gap=6)
    cells = [*map(grow, _present(entries)), grow()]
    return column(
        *(line(*pair, gap=6) for pair in zip(cells[::2], cells[1::2], strict=False)), gap=6
    )


def card(
    *parts: ft.Control | None, gap: float = 12, ground: ft.ColorValue = theme.CARD
) -> ft.Container:
    return ft.Container(
        column(*parts, gap=gap),
        bgcolor=ground,
        padding=CARD_PADDING,
        border_radius=RADIUS,
        border=ft.Border.all(1, theme.LINE if ground is theme.CARD else ground),
    )


def inside_card(width: float) -> float:
    """The pixels that are left for the content of a card so wide."""
    return width - CARD_FRAME


def section(title: str, *parts: ft.Control | None) -> ft.Control:
    """One of a sheet's several matters, with its title nearer to it than to the one before."""
    return ft.Container(column(strong(title, 16), *parts, gap=8), padding=ft.Padding.only(bottom=8))


def notice(
    words: str, tone: Tone = theme.DOUBT, *actions: ft.Control | None, size: float = 16
) -> ft.Control:
    icons = {theme.GOOD: ft.Icons.CHECK_CIRCLE_ROUNDED, theme.FAULT: ft.Icons.ERROR_ROUNDED}
    ground, ink = tone
    icon = ft.Icon(icons.get(tone, ft.Icons.INFO_ROUNDED), color=ink)  # type: ignore[arg-type]
    said = announced(text(words, size, ink, expand=True))
    is_brief = len(words) <= BRIEF and len(_present(actions)) == 1 and not is_on_its_side()
    if is_a_phone() and any(actions) and not is_brief:
        content: ft.Control = column(line(icon, said), flow(*actions), gap=8)
    else:
        content = line(icon, said, *actions)
    return ft.Container(
        content,
        bgcolor=ground,
        padding=ft.Padding.symmetric(vertical=10, horizontal=14),
        border_radius=14,
    )


def question(words: str, *answers: ft.Control | None) -> ft.Control:
    """A notice that the whole table must read."""
    return notice(words, theme.DOUBT, *answers, size=17 if is_a_phone() else 24)


def middle(part: ft.Control) -> ft.Control:
    return ft.Row([part], alignment=ft.MainAxisAlignment.CENTER)


def centred(part: ft.Control, widest: float) -> ft.Control:
    return middle(ft.Container(part, width=min(widest, PageState.current().width)))


def spoken(part: ft.Control, words: str) -> ft.Control:
    """Something that a screen reader should say as one sentence."""
    return ft.Semantics(content=part, label=words, container=True, exclude_semantics=True)


def _said(words: ft.Text, expand: bool = False, one_line: bool = False) -> ft.Semantics:
    """Flutter would merge loose text into the page's own label, where nobody hears it."""
    if one_line:
        words.max_lines, words.overflow = 1, ft.TextOverflow.ELLIPSIS
    return ft.Semantics(content=words, container=True, expand=expand or None)


def _present(parts: Parts) -> list[ft.Control]:
    return [part for part in parts if part is not None]
