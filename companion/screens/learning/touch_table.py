"""A table and a rack on the screen, whose tiles are moved by touch."""

from collections.abc import Collection
from functools import partial

import flet as ft

from companion.board import Board
from companion.layout import Layout, Place
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState
from engine.hints import Position
from engine.messages import phrase
from engine.steps import RACK
from engine.tiles import Row, Table, sorted_tiles, without


class TouchTable:
    def __init__(self, position: Position) -> None:
        rack = sorted_tiles(position.rack)
        self._boards = [Board(position.table, rack, position.rules.melds)]  # the latest last
        self._picked: set[Place] = set()

    @property
    def table(self) -> Table:
        return self._boards[-1].table

    @property
    def is_changed(self) -> bool:
        return self._boards[-1] != self._boards[0]

    def felt(
        self,
        width: float,
        height: float,
        faulty: Collection[int] = (),
        marks: tiles.Marks | None = None,
    ) -> ft.Control:
        """`marks` are shown until the table is changed. A phone's felt is as tall as its rows."""
        first, board, narrow = self._boards[0], self._boards[-1], PageState.current().narrow
        layout = Layout.of(board.table)
        if self.is_changed or not marks:
            marks = tiles.marks_on(layout, without(first.rack, board.rack), first.table)
        put = self._put(len(board.table))
        return tiles.felt(
            layout,
            width,
            height=None if narrow else height,
            tap=self._pick,
            faulty=faulty,
            marks={**marks, **dict.fromkeys(self._picked, theme.DOUBT_MARK)},
            largest=34 if narrow else 48,
            put=self._put,
            extra=c.button(phrase("New row"), put, ft.Icons.ADD_ROUNDED, c.Weight.ON_FELT),
        )

    def rack(self, pointed_at: Row = (), *, by_number: bool = False) -> ft.Control:
        rack = self._boards[-1].rack
        marked = {at.column for at in tiles.marks_on(Layout.of([rack]), pointed_at)}
        size = 38 if PageState.current().narrow else 42

        def held(column: int) -> ft.Control:
            place, face = Place(RACK, column), rack[column]
            name, ring = phrase("Your {tile}", tile=face), None
            if place in self._picked:
                name, ring = phrase("Your {tile}, picked up", tile=face), theme.DOUBT_MARK
            elif column in marked:
                ring = theme.NEW_MARK
            return tiles.tile(face, size, partial(self._pick, place), ring=ring, name=name)

        back = c.button(phrase("Back to the rack"), self._put(RACK), weight=c.Weight.ON_FELT)
        from_table = tuple(self.table[row][column] for row, column in self._picked if row != RACK)
        can_go_back = from_table and not without(from_table, without(self._boards[0].rack, rack))
        order = sorted(
            range(len(rack)), key=lambda at: (rack[at].is_joker, rack[at].number * by_number)
        )
        drawn = w.flow(*map(held, order), back if can_go_back else None, gap=4)
        drawn.alignment = ft.MainAxisAlignment.CENTER
        return ft.Container(
            w.line(ft.Container(height=59), w.grow(drawn), gap=0),
            bgcolor=theme.WOOD,
            padding=12,
            border_radius=w.RADIUS,
        )

    def undo_buttons(self) -> list[ft.Control]:
        def back_to(length: int) -> Action | None:
            return partial(self._go_back_to, length) if len(self._boards) > 1 else None

        return [
            c.button(phrase("Undo"), back_to(len(self._boards) - 1)),
            c.button(phrase("Start again"), back_to(1)),
        ]

    def _pick(self, place: Place) -> None:
        self._picked ^= {place}

    def _put(self, row: int) -> Action | None:
        def put() -> None:
            if self._picked:  # not at the second half of a double tap
                self._boards.append(self._boards[-1].moved(self._picked, row))
                self._picked = set()

        return put if self._picked else None

    def _go_back_to(self, length: int) -> None:
        del self._boards[length:]
        self._picked = set()
