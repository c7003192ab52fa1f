"""A screen for moving tiles. It fills the window, so the rack and the main button stay in view."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

import flet as ft

from companion.board import Board
from companion.hand import BELOW, Room
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning.touch_table import PADDING, TouchTable
from engine.game.provenance import Known
from engine.messages import phrase
from engine.referee import Verdict
from engine.tiles import Row

GAP = 8  # pixels
LEAST_FELT = 150  # pixels of height; with less, the words and the felt scroll together
STATUS_HEIGHT = 52  # pixels: two lines. More take from the felt's window, and move no tile
LARGEST = 56  # pixels of a cell's width
FEWEST_ACROSS, FEWEST_DOWN = 8, 12  # cell widths, in the window's width and in its height
ASIDE_SHARE, WIDEST_ASIDE = 0.4, 400  # of the page's width, and in pixels
LABELS_FROM = 330  # pixels of width, below which a tool is only its icon
SORTED_FROM = 7  # tiles; a shorter rack needs no button to sort it
HOW_TO_MOVE = phrase("Drag the tiles. Or tap some, and then where they should go.")
KEYS = phrase(
    "By keyboard: the arrows go to any tile, and down to the big button. Space picks up, and "
    "Enter puts down. N makes a new row, S sorts, and Backspace undoes."
)

_serials = count()


@dataclass(frozen=True)
class Tool:
    label: str
    icon: ft.IconData
    action: Action | None


@dataclass(frozen=True)
class Status:
    """The line between the felt and the rack."""

    words: str
    tone: w.Tone = theme.PLAIN
    faulty: Collection[int] = ()  # rows of the table
    tool: Tool | None = None


def idle_tool(has_pool: bool, action: Action | None) -> Tool:
    """The turn that plays nothing."""
    if has_pool:
        return Tool(phrase("Draw"), ft.Icons.ADD_ROUNDED, action)
    return Tool(phrase("Pass"), ft.Icons.SKIP_NEXT_ROUNDED, action)


class TileScreen(Screen):
    def __init__(self, board: Board) -> None:
        self.tiles = TouchTable(board)
        self.hand = self.tiles.hand
        self._main: Action | None = None
        self._serial = next(_serials)
        self._heights: dict[str, float] = {}  # as the browser has measured them

    def space_bar(self) -> Action | None:
        return self._key(" ")

    def page(
        self,
        title: ft.Control,
        words: ft.Control,
        status: Status | None,
        main: Tool,
        tools: Sequence[Tool] = (),
        *,
        aside: ft.Control | None = None,
        in_place_of_felt: bool = False,
        new: Collection[Known] = (),
        pointed_at: Row = (),
    ) -> ft.Control:
        """`aside` follows the words in a wide window. Elsewhere it shows only `in_place_of_felt`.

        The `new` tiles of the table have a ring, and those of the rack that are `pointed_at`.
        With no `status` there is only the felt, to look at.
        """
        page_state = PageState.current()
        self._main = main.action
        page_state.typing = lambda label: None if label == " " else self._key(label)
        said = self._status_line(status) if status else None
        under_felt = None if self.is_wide and w.is_on_its_side() else said
        felt = self._felt(status, new, has_status_line=under_felt is not None)
        rack = self.tiles.rack(pointed_at) if status else None
        buttons = self._buttons(main, tools)
        if self.is_wide:
            keys = None if w.is_a_phone() or self.tiles.is_locked else w.quiet(KEYS, 14)
            told = w.column(title, _scrolling(words, aside, keys), None if under_felt else said)
            play = w.column(self._room(_scrolling(felt), under_felt), rack, buttons, gap=GAP)
            side = ft.Container(w.grouped(told), width=self.aside_width)
            return _filling(w.line(side, w.grow(w.grouped(play)), gap=w.COLUMN_GAP, top=True))
        if in_place_of_felt:
            room = self._room(_scrolling(aside), None)
        else:
            room = self._room(_scrolling(self._measured("words", words), felt), said)
        return _filling(w.column(title, room, rack, buttons, gap=GAP))

    @property
    def is_wide(self) -> bool:
        page_state = PageState.current()
        return page_state.whole_width > page_state.height

    @property
    def aside_width(self) -> float:
        width = PageState.current().width
        return min(width * ASIDE_SHARE, WIDEST_ASIDE) if self.is_wide else width

    def refusal(self, verdict: Verdict) -> Status:
        """One fault at a time, though every row at fault is marked."""
        words = verdict.faults[0].message
        if self.tiles.has_gap_beside(verdict.faulty_rows):  # plainer than "too short", twice
            words = phrase("A row still has a gap. Fill it, or put its tiles elsewhere.")
        reset = Tool(phrase("Reset"), ft.Icons.RESTART_ALT_ROUNDED, self.hand.start_again)
        return Status(words, theme.DOUBT, verdict.faulty_rows, reset)

    def progress(self, needed: int) -> Status | None:
        """Towards an initial meld, once some tiles are down."""
        board = self.hand.board
        if not (needed and (played := set(self.hand.played))):
            return None
        own = (row for row, at in zip(board.table, board.stretches, strict=True) if played >= {*at})
        worth = sum(map(board.melds.value, own))
        words = phrase(
            "Your melds are worth {worth}. You need {needed}.", worth=worth, needed=needed
        )
        return Status(words, theme.GOOD if worth >= needed else theme.PLAIN)

    def _key(self, label: str) -> Action | None:
        is_on_button = self.tiles.is_locked or self.hand.cursor == BELOW
        if is_on_button and label in (" ", "Enter", "Numpad Enter"):
            return self._main
        return self.tiles.key(label)

    def _felt(
        self, status: Status | None, new: Collection[Known], *, has_status_line: bool
    ) -> ft.Control | None:
        """None until the browser has said how much room there is."""
        page_state, heights = PageState.current(), self._heights
        width = page_state.width - (self.aside_width + w.COLUMN_GAP) * self.is_wide
        taken: float = (STATUS_HEIGHT + GAP) * has_status_line
        taken += 0 if self.is_wide else heights.get("words", 0) + GAP
        height = max(heights.get("room", 0) - taken, LEAST_FELT)
        largest = min(LARGEST, width / FEWEST_ACROSS, page_state.height / FEWEST_DOWN)
        self.hand.fit(Room(width - 2 * PADDING, height - 2 * PADDING, largest))
        if "room" not in heights or not (self.is_wide or "words" in heights):
            return None
        return self.tiles.felt(height, status.faulty if status else (), new)

    def _room(self, scrolled: ft.Control, status_line: ft.Control | None) -> ft.Control:
        room = self._measured("room", w.column(scrolled, status_line, gap=GAP))
        room.expand = True
        return room

    def _measured(self, name: str, part: ft.Control) -> ft.Container:
        page_state = PageState.current()

        def measured(event: ft.LayoutSizeChangeEvent[ft.LayoutControl]) -> None:
            if self._heights.get(name) != event.height:
                self._heights[name] = event.height
                page_state.redraw()

        # Without a key of its own, it would take over the last screen's size and not report it.
        return ft.Container(part, on_size_change=measured, key=f"{name} {self._serial}")

    def _status_line(self, status: Status) -> ft.Control:
        ground, ink = status.tone
        tool = status.tool
        return ft.Container(
            w.line(
                ft.Container(height=STATUS_HEIGHT - 8),
                w.line(
                    ft.Icon(ft.Icons.CHECK_CIRCLE_ROUNDED, color=ink)
                    if status.tone is theme.GOOD
                    else None,
                    w.announced(w.text(status.words, 15, ink, expand=True)),
                    self._tool(tool, 44) if tool else None,
                    gap=GAP,
                    expand=True,
                ),
                gap=0,
            ),
            bgcolor=ground,
            padding=ft.Padding.symmetric(vertical=4, horizontal=12),
            border_radius=14,
        )

    def _buttons(self, main: Tool, tools: Sequence[Tool]) -> ft.Control:
        hand, icons, own = self.hand, ft.Icons, []
        if not self.tiles.is_locked:
            own = [Tool(phrase("Undo"), icons.UNDO_ROUNDED, hand.undo if hand.can_undo else None)]
            if len(hand.start.held) >= SORTED_FROM:
                own.append(Tool(phrase("Sort"), icons.SORT_ROUNDED, hand.sort))
        has_cursor = hand.cursor == BELOW
        button = ft.Container(
            c.button(main.label, main.action, main.icon, c.Weight.MAIN, size=16),
            border=ft.Border.all(3, theme.DOUBT_MARK if has_cursor else ft.Colors.TRANSPARENT),
            border_radius=17,
            expand=True,
        )
        space = None if PageState.current().narrow else w.grow()
        return w.line(*map(self._tool, (*own, *tools)), space, button, gap=0)

    def _tool(self, tool: Tool, height: float = 52) -> ft.Control:
        """An icon over its label, so that several fit beside the main button."""
        ink = theme.ACCENT if tool.action else ft.Colors.with_opacity(0.4, theme.INK)
        label = ft.Text(tool.label, style=theme.lettering(12, ink, heavy=True))
        label.visible = PageState.current().width >= LABELS_FROM
        face = ft.Column(
            [ft.Icon(tool.icon, color=ink, size=22), label],
            spacing=1,
            alignment=ft.MainAxisAlignment.CENTER,
            horizontal_alignment=ft.CrossAxisAlignment.CENTER,
        )
        box = ft.Container(
            face,
            height=height,
            padding=ft.Padding.symmetric(horizontal=10 if w.is_a_phone() else 20),
        )
        return c.tappable(box, tool.label, tool.action, 14) if tool.action else box


def _filling(content: ft.Control) -> ft.Control:
    page_state = PageState.current()
    return ft.Container(content, height=page_state.height - 2 * page_state.margin)


def _scrolling(*parts: ft.Control | None) -> ft.Control:
    column = w.column(*parts, gap=GAP, expand=True)
    column.scroll, column.tight = ft.ScrollMode.AUTO, False
    return column
