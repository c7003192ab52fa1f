"""What a finger on the table means: with a camera a misreading, and without one a move."""

from functools import partial

from companion.layout import Layout
from companion.match import commands as do
from companion.screens.kit.editor import Editor, MoveBy
from companion.screens.kit.presses import sender
from companion.screens.table.mending import MendingScreen
from companion.screens.table.table_view import TableView


def table_editor(table: TableView) -> Editor:
    host, state, layout = table.host, table.round, table.play.layout
    send = sender(host.app)

    def corrected(layout: Layout) -> None:
        send(do.CorrectReading(layout))
        table.say_effects()

    if table.has_picture:
        return Editor(layout, corrected, melds=state.rules.melds)
    mend = partial(host.page_state.go, MendingScreen(host)) if state.down else None
    move = MoveBy(state.to_play, mend)
    return Editor(layout, lambda laid: send(do.LayTiles(laid)), melds=state.rules.melds, move=move)
