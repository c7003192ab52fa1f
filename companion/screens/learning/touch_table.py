"""The felt and the rack on the screen, whose tiles are dragged, tapped or moved by keys."""

from collections import Counter
from collections.abc import Collection
from functools import partial

import flet as ft

from companion.board import Board, faces, stretches_of
from companion.felt import NEW_ROW_LENGTH, Cell, Grid
from companion.hand import Hand, Kind, Point, Spot
from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import Action, PageState, handler
from companion.screens.kit.tile_art import TALLNESS
from engine.game.provenance import Known, KnownRow
from engine.messages import phrase
from engine.tiles import Row
from engine.words import row_in_words

PADDING = 8  # pixels around a grid
LIFT = 4  # pixels that a picked tile rises
SLIDE = ft.Animation(220, ft.AnimationCurve.EASE_OUT)  # milliseconds
ARROWS = {"Arrow Left": (-1, 0), "Arrow Right": (1, 0), "Arrow Up": (0, -1), "Arrow Down": (0, 1)}
FAINT, CLEAR = "#40FFFFFF", "#FFFFFF"


class TouchTable:
    def __init__(self, board: Board) -> None:
        self.hand = Hand(board)
        self.is_locked = False
        self._dragged: Known | None = None
        self._aim: Point | None = None  # where that would land
        self._drops = Counter[Known]()

    def felt(self, height: float, faulty: Collection[int], new: Collection[Known]) -> ft.Control:
        """At least so tall. `faulty` are rows of the board's table, and `new` tiles get a ring."""
        hand, felt = self.hand, self.hand.felt
        cells = felt.cells
        outlines = [
            self._outline(row, felt.grid, cells[row[0]], is_faulty=index in faulty)
            for index, row in enumerate(hand.board.stretches)
        ]
        marked = new if self.is_locked else {*new, *hand.played}
        return self._surface(False, felt.grid, height, outlines, marked)

    def rack(self, pointed_at: Row = ()) -> ft.Control:
        grid, wanted, marked = self.hand.rack, Counter(pointed_at), set()
        for each in reversed(self.hand.board.held):
            if wanted[each.tile] > 0:
                wanted[each.tile] -= 1
                marked.add(each)
        ledges = [
            ft.Container(
                bgcolor="#40000000", left=0, right=0, height=5, top=top + grid.line_height - 3
            )
            for top in (PADDING + line * grid.line_height for line in range(grid.lines))
        ]
        return self._surface(True, grid, 0, ledges, marked)

    def has_gap_beside(self, faulty: Collection[int]) -> bool:
        board = self.hand.board
        parted = [each for row in board.rows for each in stretches_of(row) if each != row]
        return any(board.stretches[index] in parted for index in faulty)

    def key(self, label: str) -> Action | None:
        hand = self.hand
        if self.is_locked:
            return None
        if label in ARROWS:
            return partial(hand.step, *ARROWS[label])
        if (spot := hand.pointed_at()) and label in (" ", "Enter", "Numpad Enter"):
            if spot.tile and (label == " " or not hand.picked):
                return partial(hand.pick, spot.tile)
            return partial(hand.put, spot.point)
        return {
            "N": lambda: hand.put(Point(False, *hand.felt.new_row)),
            "S": hand.sort,
            "Backspace": hand.undo,
            "Escape": hand.let_go,
        }.get(label)

    def _surface(
        self,
        on_rack: bool,
        grid: Grid,
        least_height: float,
        ground: list[ft.Control] | list[ft.Container],
        marked: Collection[Known],
    ) -> ft.Control:
        spots = [spot for spot in self.hand.spots() if spot.on_rack == on_rack]
        places = [] if self.is_locked else [self._place(at, grid) for at in spots if not at.tile]
        # In an order that a move doesn't change, or the tiles would be made anew and not slide.
        lying = sorted((at.tile, at) for at in spots if at.tile)
        aim = partial(self._aim_mark, on_rack, grid)
        layers = [
            ft.Stack([*ground]),
            ticking(f"aim {on_rack}", self._target, aim),
            ft.Stack([*filter(None, places)]),
            ft.Stack([self._tile(tile, at, grid, tile in marked) for tile, at in lying]),
            ft.Stack([*filter(None, [self._cursor(on_rack, grid)])]),
        ]
        put = handler(self._put_at_aim)
        drop = handler(self._drop)
        size = grid.pitch - tiles.SEAM

        def point(x: float, y: float) -> Point:
            return Point(on_rack, grid.line_at(y - PADDING), grid.column_at(x - PADDING))

        def moved(event: ft.DragTargetEvent) -> None:
            corner = event.local_position  # of the dragged tile
            self._aim = point(corner.x + size / 2, corner.y + size * TALLNESS / 2)

        async def dropped(event: ft.DragTargetEvent) -> None:
            moved(event)
            assert drop is not None
            await drop()

        async def tapped(event: ft.TapEvent[ft.GestureDetector]) -> None:
            assert put is not None
            if at := event.local_position:
                self._aim = point(at.x, at.y)
                await put()

        surface = ft.Container(
            ft.Stack(layers, fit=ft.StackFit.EXPAND),
            height=max(least_height, grid.lines * grid.line_height + 2 * PADDING),
            bgcolor=theme.WOOD if on_rack else theme.FELT,
            border_radius=14,
        )
        touched = ft.GestureDetector(surface, on_tap=tapped, exclude_from_semantics=True)
        left = partial(setattr, self, "_aim", None)
        target = ft.DragTarget(touched, on_move=moved, on_leave=lambda: left(), on_accept=dropped)
        name = phrase("Your rack") if on_rack else phrase("The table")
        return keeping_order(ft.Semantics(content=target, label=name, container=True))

    def _put_at_aim(self) -> None:
        aim, self._aim = self._aim, None
        if aim and not self.is_locked:
            self.hand.put(aim)

    def _drop(self) -> None:
        tile, aim, self._dragged, self._aim = self._dragged, self._aim, None, None
        if tile and aim and not self.is_locked:
            self._drops.update(self.hand.picked if tile in self.hand.picked else [tile])
            self.hand.drop(tile, aim)

    def _tap(self, spot: Spot) -> None:
        if self.is_locked:
            return
        if spot.tile:
            self.hand.pick(spot.tile)
        else:
            self.hand.put(spot.point)

    def _tile(self, tile: Known, spot: Spot, grid: Grid, is_marked: bool) -> ft.Control:
        size, picked = grid.pitch - tiles.SEAM, self.hand.picked
        ring = theme.DOUBT_MARK if tile in picked else theme.NEW_MARK if is_marked else None
        tap = None if self.is_locked else partial(self._tap, spot)
        drawn = tiles.tile(tile.tile, size, tap, ring=ring, name=spot.name)
        if self.is_locked:
            drawn = w.spoken(drawn, spot.name)
        else:
            carried = [tile, *(each for each in picked if each != tile and tile in picked)]
            enlarged = size * PageState.current().zoom  # it is drawn over the page, not on it
            drawn = ft.Draggable(
                drawn,
                content_feedback=w.line(
                    *(tiles.tile(each.tile, enlarged) for each in carried), gap=tiles.SEAM
                ),
                content_when_dragging=ft.Container(width=size, height=size * TALLNESS),
                max_simultaneous_drags=1,
                on_drag_start=lambda: setattr(self, "_dragged", tile),
            )
        placed = _in_cells(drawn, grid, spot.cell)
        assert placed.top is not None
        placed.top -= LIFT * (tile in picked)
        placed.animate_position = SLIDE
        # A tile that was dropped is there already, and must not slide from where it came.
        placed.key = f"{tile.id} {self._drops[tile]}"
        return placed

    def _place(self, spot: Spot, grid: Grid) -> ft.Control | None:
        """It shows where tiles can go, the more clearly while some are held."""
        is_holding = bool(self.hand.picked)
        if not is_holding and spot.kind in (Kind.ROW_END, Kind.SLOT):
            return None
        ink = CLEAR if is_holding else "#99FFFFFF"
        sign: ft.Control | None = None
        if spot.kind is Kind.NEW_ROW:
            sign = ft.Text(spot.name, style=theme.lettering(grid.pitch * 0.36, ink, heavy=True))
        elif is_holding and spot.kind is not Kind.SLOT:
            sign = ft.Icon(ft.Icons.ADD_ROUNDED, color=ink, size=grid.pitch * 0.6)
        edge = {Kind.GAP: theme.DOUBT_MARK, Kind.NEW_ROW: ink if is_holding else FAINT}
        box = ft.Container(
            sign,
            alignment=ft.Alignment.CENTER,
            bgcolor="#18FFFFFF" if is_holding else None,
            border=ft.Border.all(2, edge[spot.kind]) if spot.kind in edge else None,
            border_radius=grid.pitch * 0.15,
        )
        named = c.tappable(box, spot.name, partial(self._tap, spot), grid.pitch * 0.15)
        return _in_cells(named, grid, spot.cell, spot.length)

    def _outline(self, row: KnownRow, grid: Grid, start: Cell, *, is_faulty: bool) -> ft.Control:
        """Green, once a row that was worked on is a meld."""
        hand, words, ink = self.hand, row_in_words(faces(row)), None
        if is_faulty:
            words, ink = phrase("{row}, at fault", row=words), theme.FAULT_MARK
        elif row not in hand.start.rows and hand.board.melds.is_meld(faces(row)):
            ink = theme.LEGAL_MARK
        mat = w.spoken(ft.Container(bgcolor=ink, border_radius=grid.pitch * 0.15 + 3), words)
        return _in_cells(mat, grid, start, len(row), grow=3)

    def _target(self) -> tuple[bool, Cell, int] | None:
        """The cells that light up under a dragged tile: a row that it would join, or one cell."""
        if (aim := self._aim) is None:
            return None
        felt = self.hand.felt
        if aim.on_rack:
            return True, aim.cell, 1
        if (row := felt.row_at(aim.line, aim.column)) is None:
            start = felt.start_at(aim.cell)
            return False, start, NEW_ROW_LENGTH if start == felt.new_row else 1
        return False, felt.starts[row], len(felt.rows[row]) + 1

    def _aim_mark(self, on_rack: bool, grid: Grid) -> ft.Control:
        if not (target := self._target()) or target[0] != on_rack:
            return ft.Stack([])
        light = ft.Container(bgcolor="#66FFFFFF", border_radius=grid.pitch * 0.25)
        return ft.Stack([_in_cells(light, grid, *target[1:], grow=5)])

    def _cursor(self, on_rack: bool, grid: Grid) -> ft.Control | None:
        spot = self.hand.pointed_at()
        if self.is_locked or not spot or spot.on_rack != on_rack:
            return None
        ring = ft.Container(border=ft.Border.all(3, CLEAR), border_radius=grid.pitch * 0.25)
        said = w.announced(w.spoken(ring, phrase("Cursor: {spot}", spot=spot.name)))
        cursor = _in_cells(said, grid, spot.cell, spot.length, grow=6)
        cursor.ignore_interactions = True
        return cursor


def _in_cells(
    part: ft.Control, grid: Grid, start: Cell, length: int = 1, grow: float = 0
) -> ft.Container:
    """Over so many tiles, and `grow` pixels more on every side."""
    x, y = grid.corner(start)
    height = (grid.pitch - tiles.SEAM) * TALLNESS
    return ft.Container(
        part,
        left=PADDING + x + tiles.SEAM / 2 - grow,
        top=PADDING + y + (grid.line_height - height) / 2 - grow,
        width=length * grid.pitch - tiles.SEAM + 2 * grow,
        height=height + 2 * grow,
    )
