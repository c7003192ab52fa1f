"""Correcting tiles and rows by touch: the same sheets for a photo, a rack and the live table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.layout import Layout, Place
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Sheet
from engine.melds import CLASSIC, Melds
from engine.messages import phrase
from engine.tiles import JOKER, NUMBERS, Colour, Row, Tile
from engine.words import row_in_words

SHEET_WIDTH = 700  # pixels: thirteen keys and a joker


@dataclass
class Keypad:
    """Every tile, to choose from. A phone has room for one colour at a time."""

    choose: Callable[[Tile], object]
    colour: Colour = Colour.BLACK
    jokers: Row = (JOKER,)

    def draw(self) -> ft.Control:
        def keys(colour: Colour, *more: Tile) -> ft.Control:
            faces = (*(Tile(colour, number) for number in NUMBERS), *more)
            drawn = (
                tiles.tile(
                    face, 42, partial(self.choose, face), name=phrase("Choose {tile}", tile=face)
                )
                for face in faces
            )
            return w.flow(*drawn, gap=4)

        if not PageState.current().narrow:
            ends = [()] * (len(Colour) - len(self.jokers)) + [(each,) for each in self.jokers]
            return w.column(
                *(keys(ink, *end) for ink, end in zip(Colour, ends, strict=True)), gap=5
            )
        names = {colour: phrase("{colour:capital}", colour=colour.word) for colour in Colour}
        tabs = c.choices(names, self.colour, partial(setattr, self, "colour"))
        return w.column(tabs, keys(self.colour, *self.jokers))


def choose_tile(question: str, choose: Callable[[Tile], object], jokers: Row = (JOKER,)) -> None:
    page_state = PageState.current()

    def chosen(face: Tile) -> None:
        choose(face)
        page_state.close()

    keypad = Keypad(chosen, jokers=jokers)
    page_state.open(Sheet(question, lambda: [keypad.draw()], SHEET_WIDTH))


@dataclass(frozen=True)
class MoveBy:
    """Says that the editor makes a player's move, and offers the way to mend the record instead."""

    player: str
    mend_record: Action | None


@dataclass
class Editor:
    """Works on the layout as it was when the finger came down, and reports each change."""

    layout: Layout
    changed: Callable[[Layout], object]
    is_rack: bool = False
    melds: Melds = CLASSIC
    move: MoveBy | None = None  # otherwise it says what the tiles really are

    def ask_about(self, place: Place) -> None:
        laid = self.layout[place]
        keypad = Keypad(
            partial(self._correct, place), laid.tile.colour or Colour.BLACK, self.melds.jokers
        )

        title, change = phrase("Which tile is this?"), phrase("Change it to")
        if laid.alternatives:
            change = phrase("Or any other tile")
        elif self.move:
            title = phrase("{player}'s move: {tile}", player=self.move.player, tile=laid.tile)
            change = phrase("Swap it for a tile from the rack")

        def draw() -> list[ft.Control]:
            return [
                self._row(place),
                *self._likeliest(place, partial(self._correct, place)),
                w.quiet(change),
                keypad.draw(),
                self._tools(place),
                *self._mend_instead(),
            ]

        PageState.current().open(Sheet(title, draw, SHEET_WIDTH))

    def ask_about_unsure(self) -> None:
        """The unsure tiles one after another, and no others."""
        page_state = PageState.current()
        if not self.layout.unsure:
            page_state.close()
            return
        place = self.layout.unsure[0]

        def answer(layout: Layout) -> None:
            self._change(layout)
            self.ask_about_unsure()

        def draw() -> list[ft.Control]:
            other = c.button(phrase("Another tile"), partial(self.ask_about, place))
            none = c.button(phrase("It is not a tile"), lambda: answer(self.layout.without(place)))
            likeliest = self._likeliest(
                place, lambda face: answer(self.layout.corrected(place, face))
            )
            return [self._row(place), *likeliest, w.flow(other, none)]

        left = len(self.layout.unsure)
        more = phrase("Which tile is this? ({left} to check)", left=left)
        page_state.open(Sheet(more if left > 1 else phrase("Which tile is this?"), draw))

    def add_tiles(self, place: Place | None = None) -> None:
        """Tap tiles in, one after another, at a place or as a new row."""
        page_state = PageState.current()
        rows = self.layout.rows
        last = Place(len(rows) - 1, len(rows[-1])) if self.is_rack and rows else Place(len(rows), 0)
        start = place or last
        added = 0

        def add(face: Tile) -> None:
            nonlocal added
            self._change(self.layout.inserted(Place(start.row, start.column + added), face))
            added += 1

        def take_back() -> None:
            nonlocal added
            self._change(self.layout.without(Place(start.row, start.column + added - 1)))
            added -= 1

        keypad = Keypad(add, jokers=self.melds.jokers)

        def draw() -> list[ft.Control]:
            shown = Layout(self.layout.rows[start.row : start.row + 1])
            another = c.button(
                phrase("Next row"), self.add_tiles if added else None, ft.Icons.ADD_ROUNDED
            )
            return [
                tiles.felt(shown, 320, height=84, largest=34, empty=phrase("Tap the tiles below")),
                keypad.draw(),
                w.flow(
                    c.button(
                        phrase("Done"), page_state.close, ft.Icons.CHECK_ROUNDED, c.Weight.MAIN
                    ),
                    None if self.is_rack else another,
                    c.button(
                        phrase("Take back"),
                        take_back if added else None,
                        ft.Icons.BACKSPACE_OUTLINED,
                    ),
                ),
                *self._mend_instead(),
            ]

        title = phrase("Add tiles")
        if self.move:
            title = phrase("{player}'s move: add tiles", player=self.move.player)
        page_state.open(Sheet(title, draw, SHEET_WIDTH))

    def _mend_instead(self) -> list[ft.Control]:
        if not (self.move and self.move.mend_record):
            return []
        mend = c.button(phrase("Mend the record"), self.move.mend_record, weight=c.Weight.SLIGHT)
        return [w.flow(w.quiet(phrase("Was an earlier turn entered wrongly?")), mend, gap=4)]

    def _row(self, place: Place) -> ft.Control:
        alone = Layout.of([self.layout.table[place.row]])
        marks = {Place(0, place.column): theme.DOUBT_MARK}
        return tiles.felt(alone, PageState.current().width - 40, marks=marks, largest=36)

    def _likeliest(self, place: Place, choose: Callable[[Tile], object]) -> list[ft.Control]:
        laid = self.layout[place]
        if not laid.alternatives:
            return []
        faces = [
            face
            for face in dict.fromkeys((laid.tile, *laid.alternatives))
            if face in self.melds.faces
        ]
        if PageState.current().language.is_right_to_left:  # tiles are not turned with the page
            faces.reverse()

        def key(face: Tile) -> ft.Control:
            drawn = tiles.tile(
                face, 56, partial(choose, face), name=phrase("It is {tile}", tile=face)
            )
            if not (face.is_joker and self.melds.jokers[1:]):
                return drawn
            # The real jokers have other pictures than these, so each kind is named.
            return ft.Column([drawn, w.text(face.words, 13)], width=60, spacing=2)

        keys = w.flow(*map(key, faces))
        keys.vertical_alignment = ft.CrossAxisAlignment.START
        return [w.quiet(phrase("Likeliest first")), keys]

    def _tools(self, place: Place) -> ft.Control:
        layout, after = self.layout, Place(place.row, place.column + 1)
        tool = partial(c.button, size=15)
        label = phrase("Take it off") if self.move else phrase("Remove tile")
        remove = tool(label, lambda: self._finish(layout.without(place)))
        if self.is_rack:
            return w.flow(remove)
        split = partial(self._finish, layout.split(after))
        return w.flow(
            remove,
            tool(phrase("Add before"), partial(self.add_tiles, place)),
            tool(phrase("Add after"), partial(self.add_tiles, after)),
            tool(phrase("Move tile"), partial(self._move, place)),
            tool(
                phrase("Split after it"),
                split if after.column < len(layout.rows[place.row]) else None,
            ),
            tool(
                phrase("Join rows"),
                partial(self._join, place.row) if len(layout.rows) > 1 else None,
            ),
            tool(phrase("Remove row"), lambda: self._finish(layout.without_row(place.row))),
        )

    def _join(self, row: int) -> None:
        self._ask_for_row(phrase("Join it to which row?"), row, partial(self.layout.joined, row))

    def _move(self, place: Place) -> None:
        alone = self.layout.moved(place, Place(len(self.layout.rows), 0))
        title = phrase("Move {tile} to which row?", tile=self.layout[place].tile)
        self._ask_for_row(
            title,
            place.row,
            lambda row: self.layout.moved_to_row(place, row, self.melds),
            alone,
        )

    def _ask_for_row(
        self, title: str, but: int, outcome: Callable[[int], Layout], alone: Layout | None = None
    ) -> None:
        def option(index: int) -> ft.Control:
            row = self.layout.table[index]
            shown = ft.Container(tiles.row(row), padding=8)
            return c.tappable(shown, row_in_words(row), lambda: self._finish(outcome(index)), 12)

        def draw() -> list[ft.Control]:
            rows = w.flow(*(option(at) for at in range(len(self.layout.rows)) if at != but))
            if alone is None:
                return [rows]
            return [rows, c.button(phrase("A row of its own"), partial(self._finish, alone))]

        PageState.current().open(Sheet(title, draw, SHEET_WIDTH))

    def _correct(self, place: Place, face: Tile) -> None:
        self._finish(self.layout.corrected(place, face))

    def _change(self, layout: Layout) -> None:
        self.changed(layout)
        self.layout = layout

    def _finish(self, layout: Layout) -> None:
        self._change(layout)
        PageState.current().close()
