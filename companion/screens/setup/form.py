"""What the set-ups share: a few cards, and one button that stays in view."""

from collections.abc import Callable, Sequence
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import pinned
from companion.screens.kit.page_state import Action, PageState, Screen
from engine.messages import phrase

WIDEST = 1000  # pixels

Cards = Sequence[ft.Control | None]


def form(
    title: str, back: Action | None, left: Cards, right: Cards, label: str, go: Action
) -> ft.Control:
    """Two columns where there is room. A phone on its side has the button beside the title."""
    columns = [w.column(*cards) for cards in (left, right)]
    body = w.beside(*columns, even_on_its_side=True)
    is_low = w.is_on_its_side()
    button = c.button(label, go, weight=c.Weight.MAIN, size=16 if is_low else 20)
    head = c.titled(title, back, button if is_low else None)
    foot = button if PageState.current().narrow else w.beside(ft.Container(), button)
    return w.centred(pinned(w.column(head, body), None if is_low else foot), WIDEST)


def column_width() -> float:
    whole = min(PageState.current().width, WIDEST)
    return (whole - w.COLUMN_GAP) / 2 if w.is_on_its_side() else w.half(whole)


class DetailsScreen(Screen):
    """The part of a set-up that a first evening can leave as it is."""

    def __init__(self, title: str, cards: Callable[[], tuple[Cards, Cards]]) -> None:
        page_state = PageState.current()
        assert page_state.screen is not None
        self.title, self.cards = title, cards
        self.back = partial(page_state.go, page_state.screen)

    def draw(self) -> ft.Control:
        return form(self.title, self.back, *self.cards(), phrase("Done"), self.back)


def details_entry(title: str, words: str, cards: Callable[[], tuple[Cards, Cards]]) -> ft.Control:
    """`words` say how the details stand, so that nobody has to open them to know."""
    page_state = PageState.current()
    return c.menu_entry(
        title, words, ft.Icons.TUNE_ROUNDED, lambda: page_state.go(DetailsScreen(title, cards))
    )
