"""What is drawn on the felt: the last move in words, and the melds where they lie."""

from collections.abc import Collection
from enum import Enum
from functools import partial
from itertools import count

import flet as ft

from companion.layout import Layout, Place
from companion.match.descriptions import move_in_words
from companion.match.view import Phase
from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.table.table_view import TableView
from companion.screens.table.typesetting import EDGE, SEAM, Setting, slugs_of, typeset
from engine.game.provenance import followed, identified
from engine.messages import phrase, plural_phrase
from engine.tiles import Table, tiles_of
from engine.words import row_in_words

LARGEST, LARGEST_ON_A_PHONE = 76, 46  # pixels of a tile's width
SHOWS_THE_RECORD = (Phase.PUTTING_BACK, Phase.SWEPT, Phase.DEALING)


class Mark(Enum):
    """A row's outline and its ground."""

    NONE = ft.Colors.TRANSPARENT, None
    HALF_MADE = "#99FFFFFF", "#33FFFFFF"  # quiet, since its player may still be moving
    AT_FAULT = theme.FAULT_MARK, theme.FAULT_MARK


def last_move(table: TableView, width: float) -> ft.Control | None:
    last, following = table.round.last_turn, table.match.following
    if last is None or table.match.phase in SHOWS_THE_RECORD:
        return None
    words = phrase("{move}.", move=move_in_words(last))
    if following and following.is_guess:
        words = phrase("It seems that {move}.", move=move_in_words(last))
    return w.strong(words, w.size_to_fit(words, width, 15, 24 if w.is_a_phone() else 38), "#FFFFFF")


def melds(
    table: TableView, editor: Editor, recorded: Layout, width: float, height: float
) -> ft.Control:
    play, state, phase = table.play, table.round, table.match.phase
    if phase in SHOWS_THE_RECORD:
        if not state.table:
            return w.text(phrase("The table should be empty"), 20, theme.ON_FELT)
        return laid_out(recorded, width, height)
    if not play.layout.rows:
        unseen = plural_phrase(
            "{count} tile played, but not tapped in",
            "{count} tiles played, but not tapped in",
            play.unseen,
        )
        return w.text(unseen if play.unseen else tiles.NO_TILES, 17, theme.ON_FELT)
    new: tiles.Marks = {}
    if play.table_changed:
        new = _added(state.table, play.layout)
    elif (last := state.last_turn) and last.previous and last.played:
        new = _added(last.previous.table, play.layout)
    if phase is Phase.FAULT:
        marked, mark = set(play.verdict.faulty_rows), Mark.AT_FAULT
    else:
        is_meld, rows = state.rules.melds.is_meld, enumerate(play.layout.table)
        marked = {at for at, row in rows if not (is_meld(row) or row in state.accepted)}
        mark = Mark.HALF_MADE
    return laid_out(play.layout, width, height, editor, new, marked, mark)


def _added(before: Table, layout: Layout) -> tiles.Marks:
    """Of two copies of a tile, the old one is that which has kept its neighbours."""
    ids, known = count(), len(tiles_of(before))
    now = followed(identified(before, ids), layout.table, ids)
    return {
        place: theme.NEW_MARK for place, _ in layout if now[place.row][place.column].id >= known
    }


def height_of(layout: Layout, width: float, offered: float) -> float:
    """More than is offered, if even the smallest tiles need it."""
    return _setting(layout, width, offered).height


def _setting(layout: Layout, width: float, height: float) -> Setting:
    largest = LARGEST_ON_A_PHONE if w.is_a_phone() else LARGEST
    return typeset(slugs_of(layout), width, height, largest)


def laid_out(
    layout: Layout,
    width: float,
    height: float,
    editor: Editor | None = None,
    new: tiles.Marks | None = None,
    marked: Collection[int] = (),
    mark: Mark = Mark.NONE,
) -> ft.Control:
    """Each row where it lies, if a picture has shown that. The `marked` ones have the mark."""
    setting = _setting(layout, width, height)

    def tile(place: Place) -> ft.Control:
        laid, ring = layout[place], (new or {}).get(place)
        ask = partial(editor.ask_about, place) if editor else None
        return tiles.tile(laid.tile, setting.size, ask, ring=ring, unsure=laid.unsure)

    def row(index: int) -> ft.Control:
        own = mark if index in marked else Mark.NONE
        (outline, ground), words = own.value, row_in_words(layout.table[index])
        names = {
            Mark.HALF_MADE: phrase("{row}, not a meld yet", row=words),
            Mark.AT_FAULT: phrase("{row}, at fault", row=words),
        }
        drawn = [tile(Place(index, column)) for column in range(len(layout.rows[index]))]
        outlined = ft.Container(
            ft.Row(drawn, spacing=SEAM, tight=True),
            padding=EDGE / 2,
            border=ft.Border.all(EDGE / 2, outline),
            border_radius=setting.size * 0.15 + EDGE,
            bgcolor=ground,
        )
        left, top = setting.corners[index]
        named = ft.Semantics(content=outlined, label=names.get(own, words), container=True)
        return ft.Container(named, left=left, top=top)

    rows = ft.Stack(list(map(row, range(len(layout.rows)))), width=width, height=setting.height)
    return keeping_order(rows)
