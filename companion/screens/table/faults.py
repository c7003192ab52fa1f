"""What is offered when a turn has gone wrong: illegal, or not on the record."""

import flet as ft

from companion.following.play import Play
from companion.following.turn import Stage
from companion.match import commands as do
from companion.match.descriptions import effects
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.learning import moves
from companion.screens.table.table_view import TableView
from engine.errors import BadInput
from engine.game import amendments, apply, events
from engine.hints import steps_between
from engine.messages import joined, phrase, plural_phrase
from engine.words import tiles_in_words

MOST_FAULTS_SHOWN = 3


def fault_card(table: TableView) -> ft.Control:
    faults = table.play.verdict.faults
    ground, ink = theme.FAULT
    size = 17 if w.is_a_phone() else 26
    reasons: list[ft.Control] = [
        w.strong(fault.message, size, ink) for fault in faults[:MOST_FAULTS_SHOWN]
    ]
    if more := len(faults[MOST_FAULTS_SHOWN:]):
        words = plural_phrase("And {count} more fault.", "And {count} more faults.", more)
        reasons.append(w.text(words, 16, ink))
    back = table.press(do.PutBack()) if table.play.table_changed else None
    answers = w.flow(
        c.button(phrase("Put it back"), back, ft.Icons.UNDO_ROUNDED, c.Weight.MAIN),
        c.button(phrase("Allow it"), table.press(do.Overrule())),
        w.text(phrase("Misread? Tap the tile."), 16, ink) if table.play.is_pictured else None,
        gap=10,
    )
    said = w.column(*map(w.announced, reasons), gap=8)
    return w.card(said, answers, ground=ground)


def putting_back_card(table: TableView) -> ft.Control:
    play, state = table.play, table.round
    steps = steps_between(play.layout.table, state.table) if play.table_changed else ()
    guide = moves.steps(steps) if steps else w.notice(phrase("The table is as it was."), theme.GOOD)
    if table.turn.stage is Stage.RESTORING:
        done = c.button(phrase("It is back"), table.press(do.CarryOn()), weight=c.Weight.MAIN)
        return w.card(w.flow(done), guide)

    def settle(
        label: str, ending: events.Turn | None, weight: c.Weight = c.Weight.USUAL
    ) -> ft.Control:
        return c.button(label, table.press(do.SettlePenalty(ending)), weight=weight)

    count = min(state.rules.penalty_tiles, state.pool)
    penalty = phrase("Penalty: {player} draws {count}", player=state.to_play, count=count)
    answers = w.flow(
        settle(
            penalty if count else phrase("End the turn"),
            events.Penalised(state.to_play),
            c.Weight.MAIN,
        ),
        settle(phrase("Draws just one"), amendments.idle_turn(state)) if count > 1 else None,
        settle(phrase("Tries again"), None),
    )
    return w.card(answers, guide)


def mismatch_card(table: TableView) -> ft.Control:
    """A question, since nobody saw how it came about. Each answer says what it will do."""
    play, state = table.play, table.round
    ground, ink = theme.DOUBT

    def answer(label: str, command: do.Command | None, outcome: str) -> ft.Control:
        button = c.button(label, table.press(command) if command else None, size=15)
        parts = button, w.text(outcome, 15, ink, expand=not w.is_a_phone())
        return w.column(*parts, gap=2) if w.is_a_phone() else w.line(*parts)

    def accepting(label: str, *, as_play: bool) -> ft.Control:
        try:
            after = apply(table.match.game, play.as_record(as_play=as_play)).round
        except BadInput as refusal:
            return answer(label, None, refusal.message)
        assert after is not None
        return answer(label, do.AcceptTable(as_play), joined(*effects(state, after, tiles=False)))

    played = phrase("{player} has just played them", player=state.to_play)
    answers = [
        accepting(played, as_play=True) if play.uncounted > 0 else None,
        accepting(phrase("The table is right"), as_play=False),
    ]
    if state.unseen:
        answers.append(
            answer(phrase("Go on by the counts"), do.CarryOn(), phrase("No count changes."))
        )
    else:
        misread = phrase("The camera has misread it, and is told so.")
        move = phrase("It is {player}'s move", player=state.to_play)
        answers += [
            answer(phrase("The record is right"), do.TrustRecord(), misread),
            answer(move, do.CarryOn(), phrase("The referee judges it as usual.")),
        ]
    return w.card(w.announced(w.strong(_difference(play), 17, ink)), *answers, gap=6, ground=ground)


def _difference(play: Play) -> str:
    if play.missing:
        gone = phrase(
            "Recorded, but not on the table: {tiles}.", tiles=tiles_in_words(play.missing)
        )
        more = plural_phrase(
            "There is {count} more tile.", "There are {count} more tiles.", play.uncounted
        )
        return joined(gone, more if play.uncounted > 0 else "")
    if play.shows_counted_tiles:
        return phrase("The table shows the tiles that were counted.")
    if play.uncounted > 0:
        return plural_phrase(
            "The table has {count} tile more than were counted.",
            "The table has {count} tiles more than were counted.",
            play.uncounted,
        )
    if play.uncounted < 0:
        return plural_phrase(
            "The table has {count} tile fewer than were counted.",
            "The table has {count} tiles fewer than were counted.",
            -play.uncounted,
        )
    return phrase("These are not all melds. If a tile was misread, tap it.")
